/* Loads alone, back to back and all to the start of UB, so that they race with each other. */
#include "analysis/validate/kernels/skeleton.h"

enum { QUARTERS = 4 };

typedef struct Walk {
    AivTensor x;
    int64_t pitch_bytes, bursts, burst_bytes;
    bool bypass;
} Walk;

/* Reads a rectangle: a tile an instruction, and a burst for each of its rows. */
static void read_tiles(AivKernel *k, const Walk *walk, Share rows, Share bytes) {
    for (int64_t row = 0; row < rows.count; row += walk->bursts)
        for (int64_t at = 0; at < bytes.count; at += walk->burst_bytes) {
            int64_t length = aiv_min(walk->burst_bytes, bytes.count - at);
            int64_t offset = (rows.first + row) * walk->pitch_bytes + bytes.first + at;
            aiv_data_copy_pad(k, aiv_local(AIV_UINT8, 0), aiv_at(walk->x, offset),
                              .block_count = aiv_min(walk->bursts, rows.count - row),
                              .block_len = length, .src_stride = walk->pitch_bytes - length,
                              .bypass_l2 = walk->bypass);
        }
}

static void kernel(AivKernel *k) {
    Matrix m = skeleton_matrix_of(aiv_problem(k));
    Walk walk = {aiv_as(aiv_global(k, "x"), AIV_UINT8), m.columns * m.element_bytes,
                 setting(k, "bursts", 1), setting(k, "burst_bytes", VECTOR_BYTES),
                 setting(k, "bypass_reads", 0)};
    int64_t blocks = aiv_block_num(k), passes = setting(k, "passes", 1);
    int64_t parts = setting(k, "quarters", 0) ? QUARTERS : 1;
    bool reads_all = setting(k, "every_core_reads_all", 0);
    int64_t first_band = !reads_all || setting(k, "rotated", 0) ? aiv_block_idx(k) : 0;

    for (int64_t band = 0; band < (reads_all ? blocks : 1); band++)
        for (int64_t part = 0; part < parts; part++)
            for (int64_t pass = 0; pass < passes; pass++)
                read_tiles(k, &walk,
                           skeleton_share_of(m.rows, blocks, (first_band + band) % blocks),
                           skeleton_share_of(walk.pitch_bytes, parts, part));
    aiv_pipe_barrier(k, AIV_ALL);
}

const AivOperator read_only_benchmark = {
    .name = "read_only",
    .inputs = {"x"},
    .settings = SETTINGS(TILE_SETTING, BUFFERS_SETTING, {"bursts", "Rows of a tile", 1, 4095},
                         {"burst_bytes", "Of a tile's row", 1, 1 << 20},
                         {"passes", "Times that each byte is read", 1, 1024},
                         FLAG_SETTING("quarters", "Make the passes over a quarter at a time"),
                         FLAG_SETTING("bypass_reads", "Take no place in L2"),
                         FLAG_SETTING("every_core_reads_all", "Read every core's band of rows"),
                         FLAG_SETTING("rotated", "Start at the core's own band")),
    .tiling = skeleton_launch_blocks,
    .kernel = kernel,
};
