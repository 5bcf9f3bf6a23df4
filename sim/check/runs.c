#include "sim/check/runs.h"

#include <string.h>

size_t runs_find(const RunMap *map, int64_t address) {
    size_t low = 0, high = map->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (map->items[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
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

bool runs_put(RunMap *map, const Run *run) {
    size_t first = runs_find(map, run->start), past = first;
    while (past < map->count && map->items[past].start < run->end)
        past++;
    if (past == first + 1 && map->items[first].start == run->start &&
        map->items[first].end == run->end) {
        map->items[first] = *run;
        return true;
    }

    /* What takes the place of the runs from `first` up to `past`. */
    Run fresh[3];
    size_t count = 0;
    if (first < past && map->items[first].start < run->start) {
        fresh[count] = map->items[first];
        fresh[count++].end = run->start;
    }
    if (count > 0 || first == 0 || !join(&map->items[first - 1], run))
        fresh[count++] = *run;
    if (first < past && map->items[past - 1].end > run->end) {
        fresh[count] = map->items[past - 1];
        fresh[count++].start = run->end;
    }

    size_t total = map->count - (past - first) + count;
    if (!ARRAY_RESERVE(map, total))
        return false;
    if (past != first + count)
        memmove(map->items + first + count, map->items + past, (map->count - past) * sizeof(Run));
    memcpy(map->items + first, fresh, count * sizeof(Run));
    map->count = total;
    return true;
}
