#include "sim/check/runs.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/hash.h"

/* A put adds at most two, so a chunk never needs room for more than 64. */
enum { MOST_CHUNK_RUNS = 62 };

/* The last chunk that starts at or before `address`; or else the first. */
static RunChunk *chunk_at(const RunMap *map, int64_t address) {
    size_t low = 0, high = map->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (map->items[middle].items[0].start <= address)
            low = middle;
        else
            high = middle;
    }
    return &map->items[low];
}

/* The index of the first run that ends after `address`; chunk->count if there is none. */
static size_t index_after(RunChunk *chunk, int64_t address) {
    uint8_t *hint = &chunk->hints[(uint64_t)address * HASH_MULTIPLIER >> (64 - HINT_BITS)];
    if (*hint < chunk->count && chunk->items[*hint].start <= address &&
        address < chunk->items[*hint].end)
        return *hint;
    size_t low = 0, high = chunk->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (chunk->items[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    *hint = (uint8_t)low;
    return low;
}

static int64_t chunk_end(const RunChunk *chunk) {
    return chunk->items[chunk->count - 1].end;
}

const Run *runs_find(const RunMap *map, int64_t start, int64_t end) {
    if (map->count == 0 || start >= end || start >= chunk_end(&map->items[map->count - 1]))
        return NULL;
    RunChunk *chunk = chunk_at(map, start);
    chunk += chunk_end(chunk) <= start;
    const Run *run = &chunk->items[index_after(chunk, start)];
    return run->start < end ? run : NULL;
}

/* Extends `left` over `right` if every byte of both keeps its stamp. */
static bool join(Run *left, const Run *right) {
    if (left->end != right->start || left->site != right->site || left->owner != right->owner ||
        left->tag != right->tag)
        return false;
    int64_t first = run_stamp_at(right, right->start), bytes = right->end - right->start;
    if (left->step == 0 && right->step == 0) {
        if (first != left->stamp) {
            if (first < left->stamp || bytes > left->end - left->start)
                return false;
            left->origin = left->start;
            left->piece_bytes = left->end - left->start;
            left->step = first - left->stamp;
        }
    } else {
        if (left->step == 0 || run_stamp_at(left, right->start) != first)
            return false;
        bool carries_on = right->step == 0
                              ? run_stamp_at(left, right->end - 1) == first
                              : right->step == left->step &&
                                    right->piece_bytes == left->piece_bytes &&
                                    (right->origin - left->origin) % left->piece_bytes == 0;
        if (!carries_on)
            return false;
    }
    left->end = right->end;
    return true;
}

static bool chunk_put(RunChunk *chunk, const Run *run) {
    size_t first = index_after(chunk, run->start), past = first;
    while (past < chunk->count && chunk->items[past].start < run->end)
        past++;
    if (past == first + 1 && chunk->items[first].start == run->start &&
        chunk->items[first].end == run->end) {
        chunk->items[first] = *run;
        return true;
    }

    /* What takes the place of the runs from `first` up to `past`. */
    Run fresh[3];
    size_t count = 0;
    if (first < past && chunk->items[first].start < run->start) {
        fresh[count] = chunk->items[first];
        fresh[count++].end = run->start;
    }
    if (count > 0 || first == 0 || !join(&chunk->items[first - 1], run))
        fresh[count++] = *run;
    if (first < past && chunk->items[past - 1].end > run->end) {
        fresh[count] = chunk->items[past - 1];
        fresh[count++].start = run->end;
    }

    size_t total = chunk->count - (past - first) + count;
    if (!ARRAY_RESERVE(chunk, total))
        return false;
    if (past != first + count)
        memmove(chunk->items + first + count, chunk->items + past,
                (chunk->count - past) * sizeof(Run));
    memcpy(chunk->items + first, fresh, count * sizeof(Run));
    chunk->count = total;
    return true;
}

/* Takes the bytes below `end` out of the chunks that follow `chunk`. */
static void clear_later_chunks(RunMap *map, RunChunk *chunk, int64_t end) {
    RunChunk *next = chunk + 1, *kept = next, *past = map->items + map->count;
    for (; kept < past && chunk_end(kept) <= end; kept++)
        free(kept->items);
    if (kept < past && kept->items[0].start < end) {
        size_t covered = index_after(kept, end);
        kept->count -= covered;
        memmove(kept->items, kept->items + covered, kept->count * sizeof(Run));
        kept->items[0].start = aiv_max(kept->items[0].start, end);
    }
    if (kept > next)
        memmove(next, kept, (size_t)(past - kept) * sizeof *kept);
    map->count -= (size_t)(kept - next);
}

/* Makes a chunk of some runs, at `index` in the map. */
static bool insert_chunk(RunMap *map, size_t index, const Run *runs, size_t count) {
    RunChunk added = {0};
    if (!ARRAY_RESERVE(map, map->count + 1) ||
        !array_grow(&added.items, &added.capacity, count, sizeof(Run)))
        return false;
    added.count = count;
    memcpy(added.items, runs, count * sizeof(Run));
    memmove(map->items + index + 1, map->items + index, (map->count++ - index) * sizeof added);
    map->items[index] = added;
    return true;
}

bool runs_put(RunMap *map, const Run *run) {
    if (map->count == 0)
        return insert_chunk(map, 0, run, 1);
    RunChunk *chunk = chunk_at(map, run->start);
    if (map->count > 1)
        clear_later_chunks(map, chunk, run->end);
    if (!chunk_put(chunk, run))
        return false;
    if (chunk->count <= MOST_CHUNK_RUNS)
        return true;
    /* Accesses that go upward leave full chunks behind them. */
    size_t moved = chunk_end(chunk) == run->end ? 1 : chunk->count / 2;
    chunk->count -= moved;
    return insert_chunk(map, (size_t)(chunk - map->items) + 1, chunk->items + chunk->count, moved);
}

void runs_free(RunMap *map) {
    for (size_t i = 0; i < map->count; i++)
        free(map->items[i].items);
    free(map->items);
}
