#include "sim/core/dma.h"

#include "sim/memory/traffic.h"

/* Small enough for cores to take fair turns, and large enough to keep events few. */
enum { PIECE_BYTES = 8192 };

/* Notes a piece as sent, and returns the time at which the window has room for another. */
static int64_t enter_window(DmaPipe *dma, const Exec *exec, int64_t done_cycle, int64_t bytes) {
    int newest = (dma->oldest + dma->piece_count++) % DMA_PIECES_IN_FLIGHT;
    dma->pieces[newest].done_cycle = done_cycle;
    dma->pieces[newest].bytes = bytes;
    dma->bytes_in_flight += bytes;

    int64_t room_cycle = exec->now;
    while (dma->piece_count == DMA_PIECES_IN_FLIGHT ||
           dma->bytes_in_flight >= exec->chip->dma_window_bytes) {
        room_cycle = aiv_max(room_cycle, dma->pieces[dma->oldest].done_cycle);
        dma->bytes_in_flight -= dma->pieces[dma->oldest].bytes;
        dma->oldest = (dma->oldest + 1) % DMA_PIECES_IN_FLIGHT;
        dma->piece_count--;
    }
    return room_cycle;
}

static int64_t send_piece(DmaPipe *dma, Exec *exec) {
    const CopyOperands *copy = &exec->instruction->copy;
    Traffic traffic = {.write = exec->pipe == AIV_MTE3, .bypass_l2 = copy->bypass_l2};
    int64_t bursts_begun = 0, left = PIECE_BYTES;
    while (left > 0 && dma->burst < copy->bursts) {
        int64_t offset = copy->gm.offset + dma->burst_offset;
        if (dma->burst > 0)
            offset += dma->burst * (copy->bytes + copy->gm_gap);
        int64_t bytes = copy->bytes - dma->burst_offset;
        if (bytes > left) /* end on a line, so that the next piece does not ask for it again */
            bytes = aiv_min(bytes, left + (-(offset + left) & (L2_LINE_BYTES - 1)));
        traffic_add(exec, &traffic, copy->gm.tensor, offset, bytes, 1);
        bursts_begun += dma->burst_offset == 0;
        left -= bytes;
        dma->burst_offset += bytes;
        if (dma->burst_offset == copy->bytes) {
            dma->burst++;
            dma->burst_offset = 0;
        }
    }
    TrafficTimes times = traffic_post(exec, &traffic);
    int64_t bursts_cycle =
        exec->now + (int64_t)((double)bursts_begun * exec->chip->dma_burst_cycles);
    int64_t sent_cycle = aiv_max(times.sent_cycle, bursts_cycle);
    int64_t done_cycle = times.done_cycle + aiv_max(0, sent_cycle - times.served_cycle);
    dma->end_cycle = aiv_max(dma->end_cycle, done_cycle);
    return aiv_max(sent_cycle, enter_window(dma, exec, done_cycle, traffic.sector_bytes));
}

bool dma_step(DmaPipe *dma, Exec *exec, bool resume, int64_t *next_cycle, int64_t *end_cycle) {
    if (!resume) {
        dma->burst = dma->burst_offset = 0;
        dma->start_cycle = dma->end_cycle = exec->now;
    }
    if (resume || dma_move(exec)) {
        *next_cycle = send_piece(dma, exec);
        if (dma->burst < exec->instruction->copy.bursts)
            return false;
    }
    int64_t earliest_cycle = dma->start_cycle + exec->chip->dma_start_cycles;
    if (!exec->stopped)
        *next_cycle = aiv_max(*next_cycle, earliest_cycle);
    *end_cycle = aiv_max(dma->end_cycle, earliest_cycle);
    return true;
}
