/* The 950's register API, AscendC::Reg, whose former name is MicroAPI. */
#pragma once

#if __NPU_ARCH__ == 3510
#include "aivsim_device/high.h"
#include "aivsim_device/reg/access.h"
#include "aivsim_device/reg/arithmetic.h"
#include "aivsim_device/reg/intrinsics.h"
#include "aivsim_device/reg/rearrange.h"
#endif
