/* The C API. */
#pragma once

#include "kernel_operator.h"

#if __NPU_ARCH__ == 3510
#include "aivsim_device/reg/c_calls.h"
#include "aivsim_device/reg/c_casts.h"
#endif
