/* What the benchmark kernels share: their settings, their launch and their loop over slots. */
#pragma once

#include "analysis/validate/kernels/kernels.h"

enum { VECTOR_BYTES = 256, BLOCK_BYTES = 32, WARP_THREADS = 32, MOST_SLOTS = 2 };

// clang-format off
#define SETTINGS(...) (const AivSetting[]){{"cores", "Blocks, unless `blocks` is set", 1, 1 << 20}, __VA_ARGS__, {0}}
#define BLOCKS_SETTING {"blocks", "Blocks launched", 1, 1 << 20}
#define THREADS_SETTING {"threads", "SIMT threads; default 1024", WARP_THREADS, 2048}
#define TILE_SETTING {"tile_bytes", "Of each operand", BLOCK_BYTES, 1 << 24}
#define BUFFERS_SETTING {"buffers", "Slots; default 1", 1, MOST_SLOTS}
#define FLAG_SETTING(name, help) {name, help, 0, 1}
// clang-format on

static inline int64_t setting(const AivKernel *k, const char *name, int64_t fallback) {
    return aiv_setting(aiv_problem(k), name, fallback);
}

static inline int64_t threads_of(const AivKernel *k) {
    return setting(k, "threads", 1024);
}

/* The first input, as a matrix whose columns are its last dimension. */
typedef struct Matrix {
    AivDtype dtype;
    int64_t element_bytes, elements, rows, columns;
} Matrix;

Matrix skeleton_matrix_of(const AivProblem *problem);

/* The tiling of most: `blocks`, or else `cores`, or else a block for each core. The kernels
 * synchronise their own pipes. */
bool skeleton_launch_blocks(const AivProblem *problem, AivPlan *plan, AivError *error);

/* The same, and leaves the SIMT data cache its full size. */
bool skeleton_launch_simt(const AivProblem *problem, AivPlan *plan, AivError *error);

/* A part of `total` things, when the first of `parts` each take one of those left over. */
typedef struct Share {
    int64_t first, count;
} Share;

Share skeleton_share_of(int64_t total, int64_t parts, int64_t part);

/* The loop in which each tile is loaded, computed and stored in the next of one or two slots. A
 * slot's load waits for its last computation, and its computation for its last store. `ops` is the
 * scalar work for a tile, as many cycles as our compiler counts in the original's source.
 *
 *     int slots = skeleton_open_slots(k);
 *     for (each tile) {
 *         int slot = tile % slots;
 *         skeleton_begin_load(k, slot, ops);  ...
 *         skeleton_begin_compute(k, slot);  ...
 *         skeleton_begin_store(k, slot);    ...
 *         skeleton_end_store(k, slot);
 *     }
 *     skeleton_close_slots(k, slots);
 */
int skeleton_open_slots(AivKernel *k);
void skeleton_begin_load(AivKernel *k, int slot, int64_t ops);
void skeleton_begin_compute(AivKernel *k, int slot);
void skeleton_begin_store(AivKernel *k, int slot);
void skeleton_end_store(AivKernel *k, int slot);
void skeleton_close_slots(AivKernel *k, int slots);

/* One burst, in the direction that the tensors give. */
#define copy_elements(k, dst, src, count, ...)       \
    aiv_data_copy_pad(k, dst, src, .block_count = 1, \
                      .block_len = (count)*aiv_dtype_bytes((src).dtype), __VA_ARGS__)

/* Calls a SIMT function that is a grid-stride loop. After the arguments given come its block's
 * first element, the stride and `count`. */
#define call_on_grid(k, function, dtype, count, ...)              \
    aiv_call_simt(k, function, dtype, threads_of(k), __VA_ARGS__, \
                  aiv_block_idx(k) * threads_of(k), aiv_block_num(k) * threads_of(k), count)
