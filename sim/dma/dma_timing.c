#include "sim/dma/dma.h"

#include "sim/dma/copy_nd.h"
#include "sim/exec/traffic.h"

/* Small enough for cores to take fair turns, and large enough to keep events few. */
enum { PIECE_BYTES = 8192 };

/* These two move a copy's data, and say what the pipe has to send. False if that is nothing. */
static bool begin_bursts(DmaPipe *dma, Exec *exec) {
    const CopyOperands *copy = &exec->instruction->copy;
    if (!dma_move(exec))
        return false;
    dma->grid = (BurstGrid){copy->gm.offset,
                            copy->bytes,
                            copy->bursts * copy->inner.passes * copy->outer.passes,
                            {{copy->bursts, gm_clamp((__int128)copy->bytes + copy->gm_gap)},
                             {copy->inner.passes, copy->inner.gm_stride},
                             {copy->outer.passes, copy->outer.gm_stride}}};
    dma->tensor = copy->gm.tensor;
    dma->bypass_l2 = copy->bypass_l2;
    dma->burst_cycles = exec->chip->dma_burst_cycles;
    return true;
}

/* The engine reads whole sectors into its cache, and is taken to spend a burst's time on each run
 * that it writes to UB. */
static bool begin_box(DmaPipe *dma, Exec *exec) {
    const Instruction *in = exec->instruction;
    if (!copy_nd_move(exec))
        return false;
    dma->grid = copy_nd_source(in, L2_SECTOR_BYTES - 1);
    dma->tensor = in->nd.gm.tensor;
    dma->bypass_l2 = in->nd.bypass_l2;
    dma->burst_cycles =
        exec->chip->dma_burst_cycles * (double)copy_nd_runs(in) / (double)dma->grid.bursts;
    return true;
}

/* Adds the next piece of the copy to the traffic, and returns how many bursts it begins. */
static int64_t add_piece(DmaPipe *dma, Exec *exec, Traffic *traffic) {
    const BurstGrid *grid = &dma->grid;
    int64_t bursts_begun = 0, left = PIECE_BYTES, most_requests = exec->chip->dma_requests;
    while (left > 0 && traffic->requests < most_requests && dma->burst < grid->bursts) {
        int64_t start = burst_grid_start(grid, dma->burst);
        int64_t offset = start + dma->burst_offset, bytes = grid->bytes - dma->burst_offset;
        if (bytes > left) /* end on a line, so that the next piece does not ask for it again */
            bytes = aiv_min(bytes, left + (-(offset + left) & (L2_LINE_BYTES - 1)));
        int64_t before = traffic->bytes, skew = start & (L2_SECTOR_BYTES - 1);
        traffic_add(exec, traffic, dma->tensor, offset, bytes);
        if (skew > 0 && skew + grid->bytes > L2_SECTOR_BYTES)
            traffic->unaligned_bytes += traffic->bytes - before;
        bursts_begun += dma->burst_offset == 0;
        left -= bytes;
        dma->burst_offset += bytes;
        if (dma->burst_offset == grid->bytes) {
            dma->burst++;
            dma->burst_offset = 0;
        }
    }
    return bursts_begun;
}

/* Returns the time at which the next piece can go. */
static int64_t send_piece(DmaPipe *dma, Exec *exec) {
    const Chip *chip = exec->chip;
    Traffic traffic = {.write = exec->pipe == AIV_MTE3, .bypass_l2 = dma->bypass_l2};
    int64_t bursts = add_piece(dma, exec, &traffic);
    TrafficTimes times = traffic_post(exec, &traffic);
    int64_t sent_cycle =
        aiv_max(times.sent_cycle, exec->now + (int64_t)((double)bursts * dma->burst_cycles));
    int64_t done_cycle = times.done_cycle + aiv_max(0, sent_cycle - times.served_cycle);
    dma->end_cycle = aiv_max(dma->end_cycle, done_cycle);
    /* Little's law: the piece holds its share of the pipe's requests for its whole trip. */
    int64_t held_cycles = (done_cycle - exec->now) * traffic.requests / chip->dma_requests;
    return aiv_max(sent_cycle, exec->now + held_cycles);
}

bool dma_step(DmaPipe *dma, Exec *exec, bool resume, int64_t *next_cycle, int64_t *end_cycle) {
    if (!resume) {
        dma->burst = dma->burst_offset = 0;
        dma->start_cycle = dma->end_cycle = exec->now;
    }
    if (resume || (exec->instruction->opcode == OP_COPY_ND ? begin_box : begin_bursts)(dma, exec)) {
        *next_cycle = send_piece(dma, exec);
        if (dma->burst < dma->grid.bursts)
            return false;
    }
    int64_t earliest_cycle = dma->start_cycle + exec->chip->dma_start_cycles;
    if (!exec->stopped)
        *next_cycle = aiv_max(*next_cycle, earliest_cycle);
    *end_cycle = aiv_max(dma->end_cycle, aiv_max(*next_cycle, earliest_cycle));
    return true;
}
