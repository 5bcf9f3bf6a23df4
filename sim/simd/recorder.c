#include "sim/simd/recorder.h"

#include <stdlib.h>

#include "sim/base/hash.h"

/* The latest loops, of which what follows may be one more pass. */
enum { OPEN_LOOPS = 16 };

void recorder_continue(TapeRecorder *recorder) {
    recorder->tape.entries.count = recorder->items.count = recorder->loops.count = 0;
}

void recorder_start(TapeRecorder *recorder) {
    recorder_continue(recorder);
    recorder->tape.register_count = 1;
    recorder->take++;
}

void recorder_free(TapeRecorder *recorder) {
    free(recorder->tape.entries.items);
    free(recorder->items.items);
    free(recorder->loops.items);
}

/* Bytes are numbered in twos, so that the halves of a pair are neighbours. */
uint16_t recorder_register(TapeRecorder *recorder, const void *name) {
    uintptr_t key = (uintptr_t)name / 2;
    size_t at = (key * HASH_MULTIPLIER >> 32) % RECORDER_NAMES;
    while (recorder->names[at].take == recorder->take && recorder->names[at].key != key)
        at = (at + 1) % RECORDER_NAMES;
    if (recorder->names[at].take != recorder->take) {
        if (recorder->tape.register_count + 2 > TAPE_MAX_REGISTERS)
            return SIMD_NONE;
        recorder->names[at].key = key;
        recorder->names[at].take = recorder->take;
        recorder->names[at].number = (uint16_t)(recorder->tape.register_count + 1);
        recorder->tape.register_count += 2;
    }
    return (uint16_t)(recorder->names[at].number + (uintptr_t)name % 2);
}

static uint32_t hash_of(const TapeEntry *entry) {
    uint64_t hash = entry->body ? entry->numbers.of[TAPE_PASSES][0] << 20 ^ entry->body : 0;
    while (entry->body)
        entry++;
    const SimdOp *op = &entry->op;
    hash = hash * 31 + op->form.code;
    hash = hash * 31 + (op->registers[AIV_SIMD_DST] << 12 ^ op->registers[AIV_SIMD_A]);
    for (const AivSite *site = op->site; site; site = aiv_site_caller(site))
        hash = hash * 1021 + (uint64_t)site->line;
    return (uint32_t)(hash * HASH_MULTIPLIER >> 32);
}

/* Whether `later` moves in the loops around it as `first` does in as many of its own. */
static bool steps_agree(const TapeEntry *first, const TapeEntry *later) {
    for (uint32_t level = 1; level <= later->depth; level++)
        if (first->numbers.of[TAPE_ADDRESS][level] != later->numbers.of[TAPE_ADDRESS][level] ||
            first->numbers.of[TAPE_VALUE][level] != later->numbers.of[TAPE_VALUE][level])
            return false;
    return true;
}

static bool is_next_pass(const TapeEntry *loop) {
    uint64_t passes = loop->numbers.of[TAPE_PASSES][0];
    for (const TapeEntry *first = loop + 1; first <= loop + loop->body; first++) {
        const TapeEntry *later = first + loop->body;
        if (!tape_alike(first, later) || first->depth != later->depth + 1 ||
            !steps_agree(first, later))
            return false;
        for (TapeNumber number = TAPE_ADDRESS; number <= TAPE_VALUE; number++) {
            const uint64_t *of = first->numbers.of[number];
            if (later->numbers.of[number][0] != of[0] + passes * of[first->depth])
                return false;
        }
    }
    return true;
}

/* Makes the loop at the item `index` the last of the items. */
static void end_with_loop(TapeRecorder *recorder, uint32_t index) {
    TapeItem *item = &recorder->items.items[index];
    const TapeEntry *loop = &recorder->tape.entries.items[item->entry];
    item->hash = hash_of(loop);
    recorder->items.count = index + 1;
    recorder->tape.entries.count = item->entry + 1 + loop->body;
    while (recorder->loops.count && recorder->loops.items[recorder->loops.count - 1] >= index)
        recorder->loops.count--;
    recorder->loops.items[recorder->loops.count++] = index;
}

static bool extend_loop(TapeRecorder *recorder) {
    size_t count = recorder->loops.count;
    for (size_t i = count; i-- > 0 && count - i <= OPEN_LOOPS;) {
        uint32_t index = recorder->loops.items[i], head = recorder->items.items[index].entry;
        TapeEntry *loop = &recorder->tape.entries.items[head];
        if (head + 1 + 2 * loop->body == recorder->tape.entries.count && is_next_pass(loop)) {
            loop->numbers.of[TAPE_PASSES][0]++;
            end_with_loop(recorder, index);
            return true;
        }
    }
    return false;
}

static bool are_two_passes(const TapeEntry *first, uint32_t body) {
    for (const TapeEntry *entry = first; entry < first + body; entry++) {
        const TapeEntry *later = entry + body;
        if (!tape_alike(entry, later) || entry->depth != later->depth ||
            entry->depth == TAPE_DEPTH || !steps_agree(entry, later) ||
            (entry->body && entry->numbers.of[TAPE_PASSES][0] != later->numbers.of[TAPE_PASSES][0]))
            return false;
    }
    return true;
}

/* The last item was seen before, so what lies between the two may be a loop's second pass. */
static bool start_loop(TapeRecorder *recorder) {
    const TapeItem *items = recorder->items.items;
    uint32_t last = (uint32_t)recorder->items.count - 1;
    uint32_t *sighting = &recorder->sightings[items[last].hash % RECORDER_SIGHTINGS],
             seen = *sighting;
    *sighting = last;
    if (seen >= last || items[seen].hash != items[last].hash || last - seen > seen + 1)
        return false;
    uint32_t index = seen + 1 - (last - seen), body = items[seen + 1].entry - items[index].entry;
    TapeEntry *first = &recorder->tape.entries.items[items[index].entry];
    if (items[index].entry + 2 * body != recorder->tape.entries.count ||
        !are_two_passes(first, body))
        return false;
    for (TapeEntry *entry = first; entry < first + body; entry++) {
        entry->depth++;
        for (TapeNumber number = TAPE_ADDRESS; number <= TAPE_VALUE; number++)
            entry->numbers.of[number][entry->depth] =
                entry[body].numbers.of[number][0] - entry->numbers.of[number][0];
    }
    memmove(first + 1, first, body * sizeof *first);
    *first = (TapeEntry){.body = body, .numbers.of[TAPE_PASSES][0] = 2};
    end_with_loop(recorder, index);
    return true;
}

bool recorder_add(TapeRecorder *recorder, const SimdOp *op, int64_t address, uint64_t value) {
    TapeEntry entry = {*op, .numbers.of = {{(uint64_t)address}, {value}}};
    TapeItem item = {(uint32_t)recorder->tape.entries.count, hash_of(&entry)};
    if (!ARRAY_RESERVE(&recorder->loops, recorder->loops.count + 1) ||
        !ARRAY_PUSH(&recorder->tape.entries, entry) || !ARRAY_PUSH(&recorder->items, item))
        return false;
    while (extend_loop(recorder) || start_loop(recorder)) {
    }
    return true;
}
