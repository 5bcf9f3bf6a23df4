/* Intrinsics for flags, barriers, the scalar unit and the core's registers. */
#pragma once

#include "aivsim_device/control.h"
#include "aivsim_device/launch.h"
#include "aivsim_device/scalar.h"
#include "aivsim_device/scalar_memory.h"

inline void set_flag(pipe_t from, pipe_t to, int32_t id) {
    (aiv_set_flag)(aivsim::here(), aivsim::pipe_of(from), aivsim::pipe_of(to), id);
}

inline void wait_flag(pipe_t from, pipe_t to, int32_t id) {
    (aiv_wait_flag)(aivsim::here(), aivsim::pipe_of(from), aivsim::pipe_of(to), id);
}

inline void pipe_barrier(pipe_t pipe) {
    (aiv_pipe_barrier)(aivsim::here(), aivsim::pipe_of(pipe));
}

#if __NPU_ARCH__ == 3510
inline void get_buf(pipe_t pipe, uint8_t id, bool no_wait) {
    (aiv_lock_as)(aivsim::here(), aivsim::pipe_of(pipe), id, no_wait, false);
}

inline void rls_buf(pipe_t pipe, uint8_t id, bool no_wait) {
    (aiv_lock_as)(aivsim::here(), aivsim::pipe_of(pipe), id, no_wait, true);
}
#endif

inline int64_t get_block_idx() {
    return AscendC::GetBlockIdx();
}

inline int64_t get_block_num() {
    return AscendC::GetBlockNum();
}

constexpr int64_t get_subblockid() {
    return AscendC::GetSubBlockIdx();
}

constexpr int64_t get_subblockdim() {
    return AscendC::GetSubBlockNum();
}

namespace aivsim {

template <int64_t (*read)()> struct BuiltInVariable {
    operator int64_t() const {
        return read();
    }
};

} // namespace aivsim

inline constexpr aivsim::BuiltInVariable<get_block_idx> block_idx;
inline constexpr aivsim::BuiltInVariable<get_block_num> block_num;

inline int64_t get_ctrl() {
    return aiv_control(aivsim::kernel());
}

inline void set_ctrl(uint64_t bits) {
    (aiv_set_control)(aivsim::here(), bits);
}

/* The flat address of a byte of UB. */
constexpr uint64_t get_imm(uint64_t offset) {
    return AIV_FLAT_UB + offset;
}

/* ---- The scalar cache ---- */

enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { AIVSIM_CACHED_MEMORIES };

template <class T> void dcci(T *address, uint64_t extent, uint64_t = CACHELINE_OUT) {
    AivCall at = aivsim::here();
    if (extent == ENTIRE_DATA_CACHE)
        (aiv_flush_cache)(at);
    else
        (aiv_flush_line)(at, aivsim::global_at((uint8_t *)address).operand());
}

inline void dc_preload(uint64_t *address, int64_t offset_bytes) {
    AscendC::DataCachePreload(aivsim::global_at(address), offset_bytes);
}

inline void dsb(mem_dsb_t) {
    aivsim::finish_scalar_accesses();
}

template <class T> T ld_dev(T *element, int16_t offset_bytes) {
    return AscendC::ReadGmByPassDCache((T *)((uint8_t *)element + offset_bytes));
}

template <class T> void st_dev(std::common_type_t<T> value, T *element, int16_t offset_bytes) {
    AscendC::WriteGmByPassDCache((T *)((uint8_t *)element + offset_bytes), value);
}

/* ---- Bits ---- */

AIVSIM_USERS_WORK int64_t sflbits(int64_t value) {
    return AscendC::CountBitsCntSameAsSignBit(value);
}

AIVSIM_USERS_WORK int64_t clz(uint64_t value) {
    return AscendC::CountLeadingZero(value);
}

#define AIVSIM_BIT_INTRINSICS(bit)                                         \
    AIVSIM_USERS_WORK int64_t bcnt##bit(uint64_t value) {                  \
        return AscendC::GetBitCount<bit>(value);                           \
    }                                                                      \
    AIVSIM_USERS_WORK int64_t sff##bit(uint64_t value) {                   \
        return AscendC::GetSFFValue<bit>(value);                           \
    }                                                                      \
    AIVSIM_USERS_WORK uint64_t sbitset##bit(uint64_t value, int place) {   \
        return (value & ~(uint64_t(1) << place)) | uint64_t(bit) << place; \
    }
AIVSIM_BIT_INTRINSICS(0)
AIVSIM_BIT_INTRINSICS(1)
#undef AIVSIM_BIT_INTRINSICS
