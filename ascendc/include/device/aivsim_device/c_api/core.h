/* The C API's calls for synchronisation, the scalar unit and the core's registers. */
#pragma once

#include "aivsim_device/debug.h"
#include "aivsim_device/intrinsics.h"

/* Another name for a call. */
#define AIVSIM_C_SAME(name, other)                                      \
    template <class... Arguments> auto name(Arguments &&...arguments) { \
        return other(arguments...);                                     \
    }

#define AIVSIM_C_SYNC(name)                                                    \
    template <class... Arguments> void name##_sync(Arguments &&...arguments) { \
        name(arguments...);                                                    \
        pipe_barrier(PIPE_ALL);                                                \
    }

AIVSIM_C_SAME(asc_init, AscendC::InitSocState)
AIVSIM_C_SAME(asc_get_block_idx, get_block_idx)
AIVSIM_C_SAME(asc_get_block_num, get_block_num)
AIVSIM_C_SAME(asc_get_sub_block_id, get_subblockid)
AIVSIM_C_SAME(asc_get_sub_block_num, get_subblockdim)
AIVSIM_C_SAME(asc_get_system_cycle, AscendC::GetSystemCycle)
AIVSIM_C_SAME(asc_get_phy_buf_addr, get_imm)
AIVSIM_C_SAME(asc_get_ctrl, get_ctrl)
AIVSIM_C_SAME(asc_set_ctrl, set_ctrl)

/* ---- Synchronisation ---- */

AIVSIM_C_SAME(asc_sync_notify, set_flag)
AIVSIM_C_SAME(asc_sync_wait, wait_flag)
AIVSIM_C_SAME(asc_sync_pipe, pipe_barrier)
AIVSIM_C_SAME(asc_sync_data_barrier, dsb)

#define AIVSIM_C_CORES(group, mode)                                             \
    inline void asc_sync_##group##_arrive(pipe_t pipe, int id) {                \
        (aiv_cross_core_set)(aivsim::here(), mode, aivsim::pipe_of(pipe), id);  \
    }                                                                           \
    inline void asc_sync_##group##_wait(pipe_t pipe, int id) {                  \
        (aiv_cross_core_wait)(aivsim::here(), mode, aivsim::pipe_of(pipe), id); \
    }
AIVSIM_C_CORES(inter, 0)
AIVSIM_C_CORES(subblock, 1)

inline void asc_sync() {
    pipe_barrier(PIPE_ALL);
}

AIVSIM_C_SAME(asc_sync_vec, asc_sync)

/* V and the other DMA pipe wait for this one. */
#define AIVSIM_C_SYNC_DMA(name, pipe, other) \
    inline void name(int id) {               \
        set_flag(pipe, other, id);           \
        set_flag(pipe, PIPE_V, id);          \
        wait_flag(pipe, other, id);          \
        wait_flag(pipe, PIPE_V, id);         \
    }
AIVSIM_C_SYNC_DMA(asc_sync_mte2, PIPE_MTE2, PIPE_MTE3)
AIVSIM_C_SYNC_DMA(asc_sync_mte3, PIPE_MTE3, PIPE_MTE2)

#if __NPU_ARCH__ == 3510
enum ascMutexExecuteMode { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK };

inline void asc_lock(pipe_t pipe, uint8_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK) {
    get_buf(pipe, id, mode);
}

inline void asc_unlock(pipe_t pipe, uint8_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK) {
    rls_buf(pipe, id, mode);
}
#endif

/* ---- The scalar unit ---- */

AIVSIM_C_SAME(asc_datacache_preload, dc_preload)
AIVSIM_C_SAME(asc_store_dev, AscendC::WriteGmByPassDCache)
AIVSIM_C_SAME(asc_clz, clz)
AIVSIM_C_SAME(asc_sflbits, sflbits)
AIVSIM_C_SAME(asc_ffs, sff1)
AIVSIM_C_SAME(asc_ffz, sff0)
AIVSIM_C_SAME(asc_popc, bcnt1)
AIVSIM_C_SAME(asc_zero_bits_cnt, bcnt0)
AIVSIM_C_SAME(asc_set_nthbit, sbitset1)
AIVSIM_C_SAME(asc_clear_nthbit, sbitset0)

inline void asc_dcci_single(void *address) {
    dcci(address, SINGLE_CACHE_LINE);
}

inline void asc_dcci_entire_out() {
    (aiv_flush_cache)(aivsim::here());
}

AIVSIM_C_SAME(asc_dcci_entire_all, asc_dcci_entire_out)

#define AIVSIM_C_TO_INTEGER(name, mode)                                        \
    AIVSIM_USERS_WORK int32_t name(float value) {                              \
        return AscendC::Cast<float, int32_t, AscendC::RoundMode::mode>(value); \
    }
AIVSIM_C_TO_INTEGER(asc_float2int32_rn, CAST_RINT)
AIVSIM_C_TO_INTEGER(asc_float2int32_rna, CAST_ROUND)
AIVSIM_C_TO_INTEGER(asc_float2int32_rd, CAST_FLOOR)
AIVSIM_C_TO_INTEGER(asc_float2int32_ru, CAST_CEIL)
