/* The C API. */
#pragma once

#include "aivsim_device/c_api.h"
#include "kernel_operator.h"

#if __NPU_ARCH__ == 3510
#include "aivsim_device/reg/c_calls.h"
#include "aivsim_device/reg/c_casts.h"
#endif
