#include "sim/vf/simd_memo.h"

#include <stdlib.h>

#include "sim/base/hash.h"
#include "sim/simd/tape.h"

/* The same on every host, so it leaves out where the program lies in memory. */
static size_t place_of(const CallOperands *call) {
    const VfProgram *program = call->program;
    uint64_t hash = program->tape ? program->tape->entries.count : program->ops.count;
    for (int i = 0; i < call->program->signature.parameter_count; i++)
        hash = hash * 0x100000001B3U + call->arguments[i].bits;
    return hash_mix(hash) % MEMO_PLACES;
}

const MemoPlace *simd_memo_find(const SimdMemo *memo, const CallOperands *call) {
    const MemoPlace *place = &memo->places[place_of(call)];
    if (place->program != call->program)
        return NULL;
    for (int i = 0; i < call->program->signature.parameter_count; i++)
        if (place->arguments[i] != call->arguments[i].bits)
            return NULL;
    return place;
}

void simd_memo_keep(SimdMemo *memo, const CallOperands *call, const SimdSummary *summary,
                    const LineRecords *lines) {
    MemoPlace *place = &memo->places[place_of(call)];
    memo->has_lines |= lines->count > 0;
    if (lines->count > MAX_MEMO_LINES || !ARRAY_RESERVE(&place->lines, lines->count))
        return;
    place->lines.count = lines->count;
    for (size_t i = 0; i < lines->count; i++)
        place->lines.items[i] = lines->items[i];
    place->program = call->program;
    for (int i = 0; i < call->program->signature.parameter_count; i++)
        place->arguments[i] = call->arguments[i].bits;
    place->summary = *summary;
}

void simd_memo_free(SimdMemo *memo) {
    for (int i = 0; memo->has_lines && i < MEMO_PLACES; i++)
        free(memo->places[i].lines.items);
}
