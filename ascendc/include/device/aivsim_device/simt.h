/* What kernel_operator.h gives of SIMT, on a chip that has it. The headers in simt_api/ add the
 * mathematics under C's names. */
#pragma once

#include "aivsim_device/base.h"

#if __NPU_ARCH__ == 3510
#include "aivsim_device/simt/launch.h"
#include "aivsim_device/simt/namespace.h"
#endif
