/* Kernels for scenes.asc, with a launch that is in a header and in a macro. */
#pragma once

#include "acl/acl.h"
#include "kernel_operator.h"

#define LAUNCH(kernel, ...) kernel<<<1, 0, nullptr>>>(__VA_ARGS__)

struct Wide {
    int8_t small;
    int64_t values[5];
    float *inner;
};

/* Copies `count` floats through a buffer of 72, of which it fills at most 64. */
__global__ __vector__ void move(__gm__ float *from, __gm__ float *to, uint32_t count) {
    using namespace AscendC;
    LocalMemAllocator<Hardware::UB> allocator;
    LocalTensor<float> staging = allocator.Alloc<float, 72>();
    GlobalTensor<float> in, out;
    in.SetGlobalBuffer(from);
    out.SetGlobalBuffer(to);
    DataCopy(staging, in, count < 64 ? count : 64);
    PipeBarrier<PIPE_ALL>();
    DataCopy(out, staging, count); // the copy out
}

template <class T> __global__ __vector__ void talk(Wide wide, half scale, T limit) {
    int64_t before = AscendC::GetSystemCycle();
    AscendC::GlobalTensor<float> inner;
    inner.SetGlobalBuffer(wide.inner);
    AscendC::printf("%s %d %d %.2f\n", "wide", wide.small, wide.values[4], scale);
    AscendC::DumpTensor(inner[1], 7, 2);
    AscendC::PRINTF("later %d\n", AscendC::GetSystemCycle() > before);
    assert(wide.small < limit, "too big by %d\n", wide.small - limit); // the assertion
}

__global__ void reverse(float *values, int speaker) {
    __ubuf__ float shared[64];
    uint32_t thread = threadIdx.y * blockDim.x + threadIdx.x, at = blockIdx.x * 64 + thread;
    shared[thread] = values[at];
    asc_syncthreads();
    values[at] = shared[63 - thread];
    if (at == speaker)
        printf("thread %u of block %u has %.1f\n", thread, blockIdx.x, values[at]);
    assert(speaker >= 0);
}
