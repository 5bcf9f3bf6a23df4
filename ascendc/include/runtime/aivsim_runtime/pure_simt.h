/* Comes after the prelude under --enable-simt, where every kernel is the program of one thread. */
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier): the vendor's names
#define __NPU_COMPILER_INTERNAL_PURE_SIMT__
#undef __global__
#define __global__ __attribute__((annotate("aivc_kernel"), annotate("aivc_pure_simt")))
// NOLINTEND(bugprone-reserved-identifier)
