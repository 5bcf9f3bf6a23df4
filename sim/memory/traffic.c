#include "sim/exec/traffic.h"

#include "sim/memory/memory.h"

void traffic_add(Exec *exec, Traffic *traffic, int32_t tensor, int64_t offset, int64_t bytes) {
    Memory *memory = exec->memory->shared;
    const GmTensor *in = &memory->gm->tensors[tensor];
    int64_t start = aiv_max(offset, 0), end = aiv_min(offset + bytes, in->bytes);
    if (start >= end)
        return;
    traffic->bytes += end - start;
    l2_access(&memory->l2, traffic, exec->now * TICKS_A_CYCLE, in->base_address + start,
              end - start);
}

/* What `bytes` of the traffic take of a resource, given the share of it that is unaligned. */
static int64_t charged(const Chip *chip, const Traffic *traffic, int64_t bytes) {
    if (traffic->unaligned_bytes == 0)
        return bytes;
    int64_t unaligned = bytes * traffic->unaligned_bytes / traffic->bytes;
    return bytes + (int64_t)((double)unaligned * (chip->unaligned_factor - 1));
}

int64_t traffic_read_latency_cycles(const Exec *exec, bool from_hbm, int64_t requests) {
    return chip_cycles(exec->chip, exec->chip->l2_latency_ns) +
           (from_hbm ? hbm_latency_cycles(&exec->memory->shared->hbm, requests) : 0);
}

TrafficTimes traffic_post(Exec *exec, const Traffic *traffic) {
    Memory *memory = exec->memory->shared;
    const Chip *chip = exec->chip;
    MemoryTotals *totals = &exec->attempt->outcome->totals.memory;
    totals->hbm_read_bytes += traffic->hbm_read_bytes;
    totals->hbm_write_bytes += traffic->hbm_write_bytes;
    if (traffic->write) {
        totals->write_bytes += traffic->bytes;
        exec->gm_write_bytes += traffic->bytes;
    } else {
        totals->read_bytes += traffic->bytes;
        totals->l2_hit_bytes += aiv_max(0, traffic->bytes - traffic->hbm_read_bytes);
        exec->gm_read_bytes += traffic->bytes;
    }

    Bandwidth *link = traffic->write ? &exec->memory->write_link : &exec->memory->read_link;
    int64_t now = exec->now, hbm_read_bytes = charged(chip, traffic, traffic->hbm_read_bytes);
    TrafficTimes times = {bandwidth_serve(link, now, charged(chip, traffic, traffic->bytes))};
    int64_t l2_cycle =
        bandwidth_serve(&memory->l2_bandwidth, now, charged(chip, traffic, traffic->sector_bytes));
    int64_t hbm_cycle = hbm_serve(&memory->hbm, now, hbm_read_bytes, traffic->hbm_write_bytes);
    int64_t turn_cycle = now + traffic->turn_ticks / TICKS_A_CYCLE;
    times.served_cycle =
        aiv_max(aiv_max(times.sent_cycle, turn_cycle), aiv_max(l2_cycle, hbm_cycle));

    times.done_cycle = times.served_cycle;
    if (traffic->bytes > 0)
        times.done_cycle += traffic->write ? chip_cycles(chip, chip->write_latency_ns)
                                           : traffic_read_latency_cycles(exec, hbm_read_bytes > 0,
                                                                         traffic->requests);
    return times;
}
