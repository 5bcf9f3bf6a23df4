// Small kernels, one for each property of the compiler. The first word of `choice` picks one.
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t TILE = 64;
constexpr __gm__ int32_t primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
int32_t calls_so_far = 100;

class Doubler {
  public:
    __aicore__ inline Doubler(GM_ADDR x, GM_ADDR y) {
        xGm.SetGlobalBuffer((__gm__ int32_t *)x);
        yGm.SetGlobalBuffer((__gm__ int32_t *)y);
        pipe.InitBuffer(this->inQueue, 2, TILE * sizeof(int32_t));
        pipe.InitBuffer(outQueue, 1, TILE * sizeof(int32_t));
    }

    __aicore__ inline void Process(uint32_t count, uint32_t skew) {
        uint32_t done = 0;
        for (; done + TILE <= count; done += TILE) // whole tiles
            Step(done, TILE, 0);
        if (done < count)
            Step(done, count - done, skew); // the tail
    }

  private:
    __aicore__ inline void Step(uint32_t first, uint32_t count, uint32_t skew) {
        LocalTensor<int32_t> in = inQueue.AllocTensor<int32_t>();
        DataCopy(in, xGm[first], count);
        inQueue.EnQue(in);
        in = inQueue.DeQue<int32_t>();
        LocalTensor<int32_t> out = outQueue.AllocTensor<int32_t>();
        Add(out[skew], in, in, count); // doubles
        inQueue.FreeTensor(in);
        outQueue.EnQue(out);
        out = outQueue.DeQue<int32_t>();
        for (uint32_t row = 0; row < count; row += 8) // rows
            DataCopy(yGm[first + row], out[row], 8);
        outQueue.FreeTensor(out);
    }

    TPipe pipe;
    TQue<QuePosition::VECIN, 2> inQueue;
    TQue<QuePosition::VECOUT, 1> outQueue;
    GlobalTensor<int32_t> xGm, yGm;
};

struct Triple {
    int16_t a, b, c;
};

__aicore__ inline void Flush(__gm__ int32_t *y) {
    GlobalTensor<int32_t> all;
    all.SetGlobalBuffer(y);
    DataCacheCleanAndInvalid<int32_t, CacheLine::ENTIRE_DATA_CACHE>(all);
}

__aicore__ inline void RawPointers(__gm__ int32_t *x, __gm__ int32_t *y, int32_t index) {
    LocalTensor<int32_t> local(TPosition::VECCALC, 256, 8);
    auto *ub = (__ubuf__ int32_t *)local.GetPhyAddr();
    int32_t stack[8];
    for (int i = 0; i < 8; i++)
        stack[i] = ub[i] = x[i] + 1;
    y[0] = stack[index];
    y[1] = local.GetValue(index);
    y[2] = *(index & 1 ? ub : stack + 1);
    y[3] = (uint32_t)local[4].GetPhyAddr();
    ((__gm__ Triple *)(y + 4))[1] = ((__gm__ Triple *)x)[1];
    y[8] = primes[index];
    ((__gm__ float *)y)[9] = (float)(bfloat16_t)(1.0f + index / 256.0f) + (float)(half)index;
    Flush(y);
}

__aicore__ inline void Constants(GM_ADDR y) {
    GlobalTensor<int32_t> table, yGm;
    table.SetGlobalBuffer((__gm__ int32_t *)primes);
    yGm.SetGlobalBuffer((__gm__ int32_t *)y);
    LocalTensor<int32_t> local(TPosition::VECCALC, 0, 8);
    DataCopy(local, table, 8);
    PipeBarrier<PIPE_ALL>();
    DataCopy(yGm, local, 8);
}

// Each read pauses the block, so that the others run in between.
__aicore__ inline void Statics(__gm__ int32_t *x, __gm__ int32_t *y) {
    for (int i = 0; i < 4; i++)
        calls_so_far += *(volatile __gm__ int32_t *)x + GetBlockIdx();
    y[GetBlockIdx() * 32] = calls_so_far;
    Flush(y);
}

__aicore__ inline void Divisions(__gm__ int32_t *y, uint32_t count, uint32_t divisor) {
    uint32_t value = 1u << 31;
    for (uint32_t i = 0; i < count; i++)
        value = value / divisor + i; // divides
    y[0] = value;
    Flush(y);
}

__aicore__ inline void Shapes(__gm__ int32_t *y, uint32_t count, uint32_t kinds) {
    LocalTensor<half> lasting, passing;
    uint32_t dims[] = {3, 77};
    lasting.SetShapeInfo({2, dims});
    for (uint32_t i = 0; i < count; i++) {
        dims[0] = 4 + i % kinds;
        passing.SetShapeInfo({2, dims});
    }
    y[0] = GetShapeSize(lasting.GetShapeInfo()); // reads the shape
    Flush(y);
}

extern "C" __global__ __aicore__ void kernel(GM_ADDR choice, GM_ADDR x, GM_ADDR y) {
    auto *words = (__gm__ int32_t *)choice, *xs = (__gm__ int32_t *)x, *ys = (__gm__ int32_t *)y;
    int32_t a = words[1], b = words[2];
    TQue<QuePosition::VECIN, 1> empty;
    TBuf<> forgotten;
    switch (words[0]) {
    case 0: Doubler(x, y).Process(a, b); break;
    case 1: RawPointers(xs, ys, a); break;
    case 2: Constants(y); break;
    case 3: Statics(xs, ys); break;
    case 4: Divisions(ys, a, b); break;
    case 5: ys[0] = xs[a]; break;                       // strays
    case 6: *(int32_t *)((uint64_t)a << 24) = 1; break; // wild
    case 7: empty.AllocTensor<half>(); break;
    case 8:
        if (LocalTensor<half> scratch = forgotten.Get<half>(); a)
            Duplicate(scratch, half(1), a); // has no room
        break;
    case 9: Shapes(ys, a, b); break;
    default: break;
    }
}
