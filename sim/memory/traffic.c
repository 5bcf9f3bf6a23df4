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

void traffic_add_atomics(Exec *exec, Traffic *traffic, int32_t tensor, int64_t offset, int turns,
                         bool posted) {
    Memory *memory = exec->memory->shared;
    const GmTensor *in = &memory->gm->tensors[tensor];
    if (offset < 0 || offset >= in->bytes)
        return;
    int64_t tick = exec->now * TICKS_A_CYCLE;
    int64_t served_tick =
        atomics_serve(&memory->atomics, exec->chip, tick, in->base_address + offset, turns, posted);
    traffic->turn_ticks = aiv_max(traffic->turn_ticks, served_tick - tick);
}

/* What `bytes` of the traffic take of a resource, given the share of it that is unaligned. */
static int64_t charged(const Chip *chip, const Traffic *traffic, int64_t bytes) {
    if (traffic->unaligned_bytes == 0)
        return bytes;
    int64_t unaligned = bytes * traffic->unaligned_bytes / traffic->bytes;
    return bytes + (int64_t)((double)unaligned * (chip->unaligned_factor - 1));
}

static int64_t l2_charge(const Chip *chip, const Traffic *traffic) {
    int64_t bytes = charged(chip, traffic, traffic->sector_bytes);
    return traffic->write ? (int64_t)((double)bytes * chip->l2_write_factor) : bytes;
}

/* A write is done once L2 has it. So it waits for HBM only as far as it has pushed out dirty lines,
 * has gone past L2, or shares its way there with the reads that wait. */
static int64_t backlog_wait(const Chip *chip, const Hbm *hbm, const Traffic *traffic,
                            int64_t backlog_cycles) {
    if (!traffic->write || traffic->hbm_write_bytes >= traffic->sector_bytes)
        return backlog_cycles;
    double share = hbm->reads_bypass ? chip->write_bypass_share : chip->write_backlog_share;
    return aiv_max(backlog_cycles * traffic->hbm_write_bytes / traffic->sector_bytes,
                   (int64_t)((double)backlog_cycles * share));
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
    int64_t l2_cycle = bandwidth_serve(&memory->l2_bandwidth, now, l2_charge(chip, traffic));
    int64_t backlog_cycles =
        hbm_serve(&memory->hbm, now, hbm_read_bytes, traffic->hbm_write_bytes) - now;
    if (hbm_read_bytes > 0)
        memory->hbm.reads_bypass = traffic->bypass_l2;
    int64_t hbm_cycle = now + backlog_wait(chip, &memory->hbm, traffic, backlog_cycles);
    int64_t turn_cycle = now + traffic->turn_ticks / TICKS_A_CYCLE;
    times.served_cycle =
        aiv_max(aiv_max(times.sent_cycle, turn_cycle), aiv_max(l2_cycle, hbm_cycle));

    times.done_cycle = times.served_cycle;
    if (traffic->bytes > 0)
        times.done_cycle += traffic->write ? chip_cycles(chip, chip->write_latency_ns)
                                           : traffic_read_latency_cycles(exec, hbm_read_bytes > 0,
                                                                         traffic->requests);
    l2_expect(&memory->l2, traffic, times.done_cycle);
    times.done_cycle = aiv_max(times.done_cycle, traffic->arrival_cycle);
    return times;
}
