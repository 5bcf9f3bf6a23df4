/* The named ranges of UB. */
#include "sim/memory/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "sim/base/hash.h"

void ub_declare_buffer(Exec *exec) {
    const BufferOperands *operands = &exec->instruction->buffer;
    const Sink *sink = exec->attempt->sink;
    int64_t start = gm_clamp(operands->start);
    UbBuffer buffer = {start, start + aiv_max(0, gm_clamp(operands->bytes)), exec->number};
    snprintf(buffer.name, sizeof buffer.name, "%s", operands->name);
    Ub *ub = &exec->memory->ub;
    if (!ARRAY_PUSH(&ub->buffers, buffer))
        exec_out_of_memory(exec);
    ub->layout = hash_mix(hash_mix(ub->layout + 1 + (uint64_t)start) + (uint64_t)buffer.end);
    ub->declared_below = exec->number + 1;

    Totals *totals = &exec->attempt->outcome->totals;
    totals->ub_allocated_bytes = aiv_max(totals->ub_allocated_bytes, buffer.end);
    if (sink->buffer)
        sink->buffer(sink->context, &(BufferRecord){exec->core_index, exec->block, buffer.name,
                                                    start, buffer.end - start, exec->site});
}

uint64_t ub_layout(const Exec *exec) {
    const Ub *ub = &exec->memory->ub;
    if (exec->number < ub->declared_below || exec->attempt->plain)
        return 0;
    return ub->layout + (uint64_t)exec->memory->shared->partition.local_bytes;
}

const UbBuffer *ub_find_buffer(const Exec *exec, int64_t address, int32_t buffer) {
    const Ub *ub = &exec->memory->ub;
    if (buffer >= 0 && (size_t)buffer < ub->buffers.count)
        return &ub->buffers.items[buffer];
    const UbBuffer *found = NULL;
    for (size_t i = 0; i < ub->buffers.count && ub->buffers.items[i].declared < exec->number; i++) {
        const UbBuffer *one = &ub->buffers.items[i];
        if (one->start <= address && address < one->end && (!found || one->end > found->end))
            found = one;
    }
    return found;
}

UbBounds ub_bounds(const Exec *exec, int64_t address, int32_t buffer) {
    const UbBuffer *found = ub_find_buffer(exec, address, buffer);
    return found ? (UbBounds){found->start, found->end} : ALL_OF_UB;
}

const char *ub_buffer_name(const Exec *exec, UbBounds bounds) {
    const Ub *ub = &exec->memory->ub;
    for (size_t i = ub->buffers.count; i-- > 0;) {
        const UbBuffer *one = &ub->buffers.items[i];
        if (one->declared < exec->number && one->start == bounds.start && one->end == bounds.end)
            return one->name;
    }
    return "its buffer";
}

Phrase ub_phrase(const Exec *exec, int64_t address, int32_t buffer) {
    const UbBuffer *in = ub_find_buffer(exec, address, buffer);
    Phrase phrase;
    address = gm_clamp(address);
    int length = snprintf(phrase.text, sizeof phrase.text, "UB %s0x%" PRIx64,
                          address < 0 ? "-" : "", (uint64_t)imaxabs(address));
    if (in)
        snprintf(phrase.text + length, sizeof phrase.text - (size_t)length, " (buffer %s %c %jd)",
                 in->name, address < in->start ? '-' : '+', imaxabs(address - in->start));
    return phrase;
}

static int64_t highest_end(const Ub *ub) {
    int64_t end = 0;
    for (size_t i = 0; i < ub->buffers.count; i++)
        end = aiv_max(end, ub->buffers.items[i].end);
    return end;
}

Phrase ub_demand_phrase(const Exec *exec) {
    const Ub *ub = &exec->memory->ub;
    int64_t local_bytes = exec->memory->shared->partition.local_bytes;
    char list[200] = "";
    size_t length = 0;
    for (size_t i = 0; i < ub->buffers.count; i++) {
        const UbBuffer *buffer = &ub->buffers.items[i];
        if (length + strlen(buffer->name) + 30 > sizeof list) {
            snprintf(list + length, sizeof list - length, ", ...");
            break;
        }
        length += (size_t)snprintf(list + length, sizeof list - length, "%s%s %" PRId64,
                                   i ? ", " : "", buffer->name, buffer->end - buffer->start);
    }
    Phrase phrase;
    if (ub->buffers.count == 0)
        snprintf(phrase.text, sizeof phrase.text, "the local memory is %" PRId64 " bytes",
                 local_bytes);
    else
        snprintf(phrase.text, sizeof phrase.text,
                 "the buffers need %" PRId64 " bytes (%s) and the local memory is %" PRId64,
                 highest_end(ub), list, local_bytes);
    return phrase;
}

void ub_end_block(Exec *exec) {
    if (highest_end(&exec->memory->ub) > exec->memory->shared->partition.local_bytes &&
        !exec_has_note(exec, "buffers"))
        exec_note(exec, "buffers", "%s; that is a fault only where the excess is touched",
                  ub_demand_phrase(exec).text);
}
