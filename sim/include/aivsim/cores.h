/* Order between blocks, other than by aiv_sync_all(). All of them must be on cores at once. */
#pragma once

#include <aivsim/kernel.h>

/* CrossCoreSetFlag and CrossCoreWaitFlag. Mode 0 is among all blocks, and mode 1 between the two
 * vector cores of an AI core. On 910B a wait has no mode or pipe of its own: it holds the scalar
 * pipe. */
AIV_API void aiv_cross_core_set(AivCall at, int mode, AivPipe pipe, int id);
AIV_API void aiv_cross_core_wait(AivCall at, int mode, AivPipe pipe, int id);
#define aiv_cross_core_set(k, ...) aiv_cross_core_set(AIV_HERE(k), __VA_ARGS__)
#define aiv_cross_core_wait(k, ...) aiv_cross_core_wait(AIV_HERE(k), __VA_ARGS__)

/* The barriers in software. `words` in GM must start as zeros, and has 32 bytes for each block, and
 * for IBSet and IBWait that much for each event. They are polled through `local` in UB. */

/* SyncAll among the first `blocks`, or all for 0. `local` needs 32 bytes for each. */
AIV_API void aiv_soft_sync_all(AivCall at, AivTensor words, AivTensor local, int64_t blocks);
/* IBSet and IBWait. `block` is the one that is waited for. `local` needs 32 bytes. */
AIV_API void aiv_ib_set(AivCall at, AivTensor words, AivTensor local, int64_t block, int64_t event);
AIV_API void aiv_ib_wait(AivCall at, AivTensor words, AivTensor local, int64_t block,
                         int64_t event);
#define aiv_soft_sync_all(k, ...) aiv_soft_sync_all(AIV_HERE(k), __VA_ARGS__)
#define aiv_ib_set(k, ...) aiv_ib_set(AIV_HERE(k), __VA_ARGS__)
#define aiv_ib_wait(k, ...) aiv_ib_wait(AIV_HERE(k), __VA_ARGS__)

/* InitDetermineComputeWorkspace, WaitPreBlock and NotifyNextBlock: the blocks take turns, in the
 * order of their numbers and then round again. `words` need not start as zeros. */
AIV_API void aiv_start_turns(AivCall at, AivTensor words, AivTensor local);
AIV_API void aiv_await_turn(AivCall at, AivTensor words, AivTensor local);
AIV_API void aiv_end_turn(AivCall at, AivTensor words, AivTensor local);
#define aiv_start_turns(k, ...) aiv_start_turns(AIV_HERE(k), __VA_ARGS__)
#define aiv_await_turn(k, ...) aiv_await_turn(AIV_HERE(k), __VA_ARGS__)
#define aiv_end_turn(k, ...) aiv_end_turn(AIV_HERE(k), __VA_ARGS__)
