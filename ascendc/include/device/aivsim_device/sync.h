/* Flags, locks and barriers between pipes and between cores, and the scalar cache's flush. */
#pragma once

#include <aivsim/cores.h>

#include "aivsim_device/tensors.h"

/* The events of a vector core, each from one pipe to another. */
// clang-format off
#define AIVSIM_EVENTS(EVENT)                                                      \
    EVENT(MTE2, V) EVENT(V, MTE2) EVENT(MTE3, V) EVENT(V, MTE3) EVENT(V, V)       \
    EVENT(MTE3, MTE2) EVENT(MTE2, MTE3) EVENT(S, V) EVENT(V, S)                   \
    EVENT(S, MTE2) EVENT(MTE2, S) EVENT(S, MTE3) EVENT(MTE3, S)
// clang-format on

/* What a flush makes the scalar cache agree with. All that are modelled mean GM. */
#define AIVSIM_CACHED_MEMORIES                                                                  \
    CACHELINE_ALL, CACHELINE_UB __attribute__((unavailable("a flush for UB is not modelled"))), \
        CACHELINE_OUT, CACHELINE_ATOMIC

namespace AscendC {

using TEventID = int8_t;

#define AIVSIM_EVENT(from, to) from##_##to = AIV_##from << 2 | AIV_##to,
#define AIVSIM_CUBE_EVENT(name) name __attribute__((unavailable(AIVSIM_CUBE))),
// clang-format off
enum class HardEvent : uint8_t {
    AIVSIM_EVENTS(AIVSIM_EVENT)
    MAX = 16,
    AIVSIM_CUBE_EVENT(MTE2_MTE1) AIVSIM_CUBE_EVENT(MTE1_MTE2) AIVSIM_CUBE_EVENT(MTE1_M)
    AIVSIM_CUBE_EVENT(M_MTE1) AIVSIM_CUBE_EVENT(M_V) AIVSIM_CUBE_EVENT(V_M)
    AIVSIM_CUBE_EVENT(M_FIX) AIVSIM_CUBE_EVENT(FIX_M) AIVSIM_CUBE_EVENT(MTE2_FIX)
    AIVSIM_CUBE_EVENT(FIX_MTE2) AIVSIM_CUBE_EVENT(MTE3_MTE1) AIVSIM_CUBE_EVENT(MTE1_MTE3)
};
// clang-format on

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { AIVSIM_CACHED_MEMORIES };

} // namespace AscendC

namespace aivsim {

constexpr AivPipe setter_of(AscendC::HardEvent event) {
    return AivPipe(int(event) >> 2);
}

constexpr AivPipe waiter_of(AscendC::HardEvent event) {
    return AivPipe(int(event) & 3);
}

/* One of the cube's is no pipe here, and the simulator says so. */
constexpr AivPipe pipe_of(pipe_t pipe) {
    // NOLINTBEGIN(clang-analyzer-optin.core.EnumCastOutOfRange)
    return pipe == PIPE_S      ? AIV_S
           : pipe == PIPE_V    ? AIV_V
           : pipe == PIPE_MTE2 ? AIV_MTE2
           : pipe == PIPE_MTE3 ? AIV_MTE3
                               : AivPipe(AIV_ALL + (pipe != PIPE_ALL));
    // NOLINTEND(clang-analyzer-optin.core.EnumCastOutOfRange)
}

template <pipe_t pipe> constexpr AivPipe pipe_of() {
    static_assert(pipe_of(pipe) <= AIV_ALL, "aivsim: " AIVSIM_CUBE);
    return pipe_of(pipe);
}

} // namespace aivsim

namespace AscendC {

template <HardEvent event> void SetFlag(int32_t id) {
    (aiv_set_flag)(aivsim::here(), aivsim::setter_of(event), aivsim::waiter_of(event), id);
}

template <HardEvent event> void WaitFlag(int32_t id) {
    (aiv_wait_flag)(aivsim::here(), aivsim::setter_of(event), aivsim::waiter_of(event), id);
}

template <pipe_t from, pipe_t to> struct TQueSync {
    void SetFlag(TEventID id) const {
        (aiv_set_flag)(aivsim::here(), aivsim::pipe_of<from>(), aivsim::pipe_of<to>(), id);
    }

    void WaitFlag(TEventID id) const {
        (aiv_wait_flag)(aivsim::here(), aivsim::pipe_of<from>(), aivsim::pipe_of<to>(), id);
    }
};

template <pipe_t pipe> void PipeBarrier() {
    static_assert(pipe != PIPE_S, "aivsim: PipeBarrier does not take PIPE_S");
    (aiv_pipe_barrier)(aivsim::here(), aivsim::pipe_of<pipe>());
}

template <bool vector_cores_only = true> void SyncAll() {
    (aiv_sync_all)(aivsim::here());
}

template <bool vector_cores_only = true>
void SyncAll(const GlobalTensor<int32_t> &words, const LocalTensor<int32_t> &local,
             int32_t blocks = 0) {
    AivCall at = aivsim::here();
    (aiv_soft_sync_all)(at, words.operand(), local.operand(), blocks);
}

template <bool vector_cores_only = true>
void IBSet(const GlobalTensor<int32_t> &words, const LocalTensor<int32_t> &local, int32_t block,
           int32_t event) {
    AivCall at = aivsim::here();
    (aiv_ib_set)(at, words.operand(), local.operand(), block, event);
}

template <bool vector_cores_only = true>
void IBWait(const GlobalTensor<int32_t> &words, const LocalTensor<int32_t> &local, int32_t block,
            int32_t event) {
    AivCall at = aivsim::here();
    (aiv_ib_wait)(at, words.operand(), local.operand(), block, event);
}

#define AIVSIM_TURN(Name, call)                                                               \
    inline void Name(const GlobalTensor<int32_t> &words, const LocalTensor<int32_t> &local) { \
        AivCall at = aivsim::here();                                                          \
        (call)(at, words.operand(), local.operand());                                         \
    }
AIVSIM_TURN(InitDetermineComputeWorkspace, aiv_start_turns)
AIVSIM_TURN(WaitPreBlock, aiv_await_turn)
AIVSIM_TURN(NotifyNextBlock, aiv_end_turn)
#undef AIVSIM_TURN

template <uint8_t mode, pipe_t pipe> void CrossCoreSetFlag(uint16_t id) {
    (aiv_cross_core_set)(aivsim::here(), mode, aivsim::pipe_of(pipe), id);
}

template <uint8_t mode = 0, pipe_t pipe = PIPE_S> void CrossCoreWaitFlag(uint16_t id) {
    (aiv_cross_core_wait)(aivsim::here(), mode, aivsim::pipe_of(pipe), id);
}

#if __NPU_ARCH__ == 3510
using MutexID = uint8_t;

struct Mutex {
    template <pipe_t pipe> static void Lock(MutexID id) {
        (aiv_lock)(aivsim::here(), aivsim::pipe_of<pipe>(), id);
    }

    template <pipe_t pipe> static void Unlock(MutexID id) {
        (aiv_unlock)(aivsim::here(), aivsim::pipe_of<pipe>(), id);
    }
};
#endif

template <class T, CacheLine extent, DcciDst = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T> &address) {
    AivCall at = aivsim::here();
    if (extent == CacheLine::ENTIRE_DATA_CACHE)
        (aiv_flush_cache)(at);
    else
        (aiv_flush_line)(at, address.operand());
}

} // namespace AscendC
