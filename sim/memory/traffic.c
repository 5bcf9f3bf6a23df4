#include "sim/memory/traffic.h"

#include "sim/core/machine.h"

void traffic_add(Exec *exec, Traffic *traffic, int32_t tensor, int64_t offset, int64_t bytes,
                 int64_t weight) {
    Machine *machine = exec_machine(exec);
    const GmTensor *in = &machine->gm->tensors[tensor];
    int64_t start = aiv_max(offset, 0), end = aiv_min(offset + bytes, in->bytes);
    if (start >= end)
        return;
    traffic->bytes += weight * (end - start);
    l2_access(&machine->l2, traffic, in->base_address + start, end - start, weight);
}

TrafficTimes traffic_post(Exec *exec, const Traffic *traffic) {
    Machine *machine = exec_machine(exec);
    const Chip *chip = exec->chip;
    MemoryTotals *totals = &machine->outcome->totals.memory;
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

    Bandwidth *link = traffic->write ? &exec->core->write_link : &exec->core->read_link;
    int64_t hbm_bytes = traffic->hbm_read_bytes + traffic->hbm_write_bytes;
    TrafficTimes times = {bandwidth_serve(link, exec->now, traffic->bytes)};
    times.served_cycle =
        aiv_max(bandwidth_serve(&machine->l2_bandwidth, exec->now, traffic->sector_bytes),
                bandwidth_serve(&machine->hbm_bandwidth, exec->now, hbm_bytes));
    times.served_cycle = aiv_max(times.served_cycle, times.sent_cycle);

    double latency_ns = traffic->write ? chip->write_latency_ns : chip->l2_latency_ns;
    if (traffic->hbm_read_bytes > 0)
        latency_ns += chip->hbm_latency_ns;
    times.done_cycle =
        times.served_cycle + (traffic->bytes > 0 ? chip_cycles(chip, latency_ns) : 0);
    return times;
}
