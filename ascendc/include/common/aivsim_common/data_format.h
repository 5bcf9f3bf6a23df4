/* The formats of a tensor, as kernels and the high-level calls' host helpers name them. */
#pragma once

#include <cstdint>

namespace AscendC {
enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };
} // namespace AscendC
