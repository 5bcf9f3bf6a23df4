/* The scalar unit's ways to GM past its cache, and its other dealings with memory. */
#pragma once

#include "aivsim_device/sync.h"
#include "aivsim_device/tensors.h"

enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

namespace aivsim {

template <class T> T update(AivUpdate how, T *element, T value, T compared = 0) {
    AivCall at = here();
    return from_bits<T>(
        (aiv_update)(at, how, global_at(element).operand(), bits_of(value), bits_of(compared)));
}

/* What the scalar unit has stored is then ordered before all later work. An access past the cache
 * has been waited for already. */
inline void finish_scalar_accesses() {
    AivCall at = here();
    for (int pipe = AIV_V; pipe < AIV_ALL; pipe++)
        (aiv_sync_pipes)(at, AIV_S, AivPipe(pipe));
}

} // namespace aivsim

namespace AscendC {

enum class MemDsbT { ALL, DDR, UB, SEQ };

template <MemDsbT> void DataSyncBarrier() {
    aivsim::finish_scalar_accesses();
}

template <class T> T ReadGmByPassDCache(T *element) {
    AivCall at = aivsim::here();
    return aivsim::from_bits<T>((aiv_get_uncached)(at, aivsim::global_at(element).operand()));
}

template <class T> void WriteGmByPassDCache(T *element, std::common_type_t<T> value) {
    AivCall at = aivsim::here();
    (aiv_set_uncached)(at, aivsim::global_at(element).operand(), aivsim::bits_of(value));
}

template <class T> void DataCachePreload(const GlobalTensor<uint64_t> &tensor, T offset_bytes) {
    AivCall at = aivsim::here();
    (aiv_preload)(at, tensor.ReinterpretCast<uint8_t>()[offset_bytes].operand());
}

#if __NPU_ARCH__ == 3510
#define AIVSIM_UPDATE(Name, how)                     \
    template <class T> T Name(T *element, T value) { \
        return aivsim::update(how, element, value);  \
    }
AIVSIM_UPDATE(AtomicAdd, AIV_UPDATE_ADD)
AIVSIM_UPDATE(AtomicMax, AIV_UPDATE_MAX)
AIVSIM_UPDATE(AtomicMin, AIV_UPDATE_MIN)
AIVSIM_UPDATE(AtomicExch, AIV_UPDATE_EXCHANGE)
#undef AIVSIM_UPDATE

template <class T> T AtomicCas(T *element, T compared, T value) {
    return aivsim::update(AIV_UPDATE_COMPARE_EXCHANGE, element, value, compared);
}
#endif

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

/* Each that arrives counts its arrivals in a word of its own, which those that wait poll. The
 * library does so by copies, and not as here by the scalar unit. */
template <PipeMode> class GroupBarrier {
  public:
    GroupBarrier(GM_ADDR words, uint32_t arrivers, uint32_t waiters)
        : words(reinterpret_cast<uint32_t *>(words)), arrivers(arrivers), waiters(waiters) {}

    void Arrive(uint32_t index) {
        PipeBarrier<PIPE_ALL>();
        aivsim::update(AIV_UPDATE_ADD, words + index * spacing, 1U);
    }

    void Wait(uint32_t) {
        waits++;
        for (uint32_t index = 0; index < arrivers;)
            index += aivsim::update(AIV_UPDATE_ADD, words + index * spacing, 0U) >= waits;
    }

    uint64_t GetWorkspaceLen() const {
        return aiv_max(arrivers, waiters) * spacing * sizeof *words;
    }

  private:
    static constexpr int spacing = 128;
    uint32_t *words, arrivers, waiters, waits = 0;
};

} // namespace AscendC
