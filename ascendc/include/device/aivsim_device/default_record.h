/* What GET_TILING_DATA loads, unless the kernel has REGISTER_TILING_DEFAULT. */
#pragma once

#ifdef AIVSIM_TILING_TYPE
using AivsimDefaultRecord = AIVSIM_TILING_TYPE;
#else
struct __attribute__((unavailable("the host registers no tiling record with "
                                  "REGISTER_TILING_DATA_CLASS, and this function none with "
                                  "REGISTER_TILING_DEFAULT"))) AivsimDefaultRecord {};
#endif
