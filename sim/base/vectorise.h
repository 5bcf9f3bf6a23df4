/* Marks a function whose loops gain from wide registers. With GCC on x86-64 it is compiled for AVX2
 * as well, and the loader picks the version for the host. Both give the same results. */
#pragma once

#if defined(__x86_64__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif
