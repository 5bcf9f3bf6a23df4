/* High-level calls that fill a tensor: Broadcast, Arange and PhiloxRandom. */
#pragma once

#include "aivsim_device/high/call.h"

namespace aivsim {

constexpr uint32_t most_broadcast_axes = 9;

template <class T>
void broadcast(const AscendC::LocalTensor<T> &dst, const AscendC::LocalTensor<T> &a, uint32_t rank,
               const uint32_t *to, const uint32_t *from, const Tmp &tmp) {
    const AivRoutineCall call = {"Broadcast", false, tmp.given, tmp.tensor, tmp.bytes};
    aiv_broadcast(here(AIVC_COMPUTE), &call, dst.operand(), a.operand(), rank, to, from);
}

} // namespace aivsim

namespace AscendC {

/* Only the rank and the sizes are filled in. The rest are the library's own workings. */
struct BroadcastTiling {
    uint32_t oriRank, rank, dstSize, srcSize, loopNum = 0;
    uint32_t oriSrcShape[9], oriDstShape[9], dstShape[9], dstStride[9], srcStride[10];
};

template <class T, int constRank = -1, uint32_t * = nullptr, uint32_t * = nullptr>
void GetBroadcastTilingInfo(uint32_t rank, const uint32_t *to, const uint32_t *from, bool,
                            BroadcastTiling &tiling) {
    tiling.oriRank = tiling.rank = rank;
    tiling.dstSize = tiling.srcSize = 1;
    for (uint32_t i = 0; i < rank && i < aivsim::most_broadcast_axes; i++) {
        tiling.dstSize *= tiling.oriDstShape[i] = to[i];
        tiling.srcSize *= tiling.oriSrcShape[i] = from[i];
    }
}

template <class T, int constRank = -1, uint32_t * = nullptr, uint32_t * = nullptr,
          bool constSrcInnerPad = false>
void Broadcast(const LocalTensor<T> &dst, const LocalTensor<T> &a, const uint32_t *,
               const uint32_t *, BroadcastTiling *tiling) {
    static_assert(aivsim::on_950 || aivsim::never<T>, "only the 950 has Broadcast with a tiling");
    aivsim::broadcast(dst, a, tiling->oriRank, tiling->oriDstShape, tiling->oriSrcShape, {});
}

#define AIVSIM_BROADCAST(Name)                                                         \
    template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>          \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, const uint32_t to[], \
              const uint32_t from[], const aivsim::Tmp &tmp = {}) {                    \
        aivsim::broadcast(dst, a, dim, to, from, tmp);                                 \
    }
AIVSIM_BROADCAST(Broadcast)
AIVSIM_BROADCAST(BroadCast)

template <class T>
void Arange(const LocalTensor<T> &dst, aivsim::Scalar<T> first, aivsim::Scalar<T> step,
            int32_t count) {
    aivsim::routine("Arange", false, {}, dst, aivsim::bits_of(first), aivsim::bits_of(step), count);
}

template <class T>
void ArithProgression(const LocalTensor<T> &dst, aivsim::Scalar<T> first, aivsim::Scalar<T> step,
                      int32_t count) {
    Arange(dst, first, step, count);
}

constexpr uint16_t PHILOX_KEY_SIZE = 2, PHILOX_COUNTER_SIZE = 4;
using PhiloxKey = uint32_t[PHILOX_KEY_SIZE];
using PhiloxCounter = uint32_t[PHILOX_COUNTER_SIZE];

struct PhiloxRandomParams {
    uint32_t stride, row, column;
};

template <uint16_t Rounds = 7, class T>
void PhiloxRandom(const LocalTensor<T> &dst, const PhiloxKey &key, const PhiloxCounter &counter,
                  const PhiloxRandomParams &shape) {
    auto pair = [](const uint32_t *words) { return uint64_t(words[1]) << 32 | words[0]; };
    aivsim::routine("PhiloxRandom", false, {}, dst, pair(key), pair(counter), pair(counter + 2),
                    Rounds, shape.stride, shape.row, shape.column);
}

template <uint16_t Rounds = 7, class T>
void PhiloxRandom(const LocalTensor<T> &dst, const PhiloxKey &key, const PhiloxCounter &counter,
                  uint16_t count) {
    PhiloxRandom<Rounds>(dst, key, counter, PhiloxRandomParams{0, 1, count});
}

} // namespace AscendC
