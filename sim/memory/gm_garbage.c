#include "sim/memory/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* These bound the memory that scattered garbage can take. A chunk has up to 64 runs. */
enum { MOST_SPILLS = 1 << 19, MOST_CHUNKS = 1 << 14 };

void gm_garbage_free(GmGarbage *garbage) {
    for (size_t i = 0; i < garbage->tensors.count; i++)
        runs_free(&garbage->tensors.items[i]);
    free(garbage->tensors.items);
    free(garbage->spills.items);
}

/* NULL if the tensor has never held any. */
static RunMap *map_of(const Exec *exec, int32_t tensor) {
    const GmGarbage *garbage = &exec->memory->shared->gm_garbage;
    return (size_t)tensor < garbage->tensors.count ? &garbage->tensors.items[tensor] : NULL;
}

Garbage gm_garbage(const Exec *exec, int32_t tensor, int64_t offset, int64_t bytes,
                   Garbage *marks) {
    const RunMap *map = map_of(exec, tensor);
    const Spill *spills = exec->memory->shared->gm_garbage.spills.items;
    Garbage first = NO_GARBAGE;
    int64_t at = offset, end = offset + bytes;
    for (const Run *run; map && (run = runs_find(map, at, end)); at = run->end) {
        if (run->tag == 0)
            continue;
        Garbage garbage = spills[run->tag - 1].garbage;
        if (!marks)
            return garbage;
        if (!first)
            memset(marks, 0, (size_t)bytes * sizeof *marks);
        first = first ?: garbage;
        for (int64_t i = aiv_max(at, run->start); i < aiv_min(end, run->end); i++)
            marks[i - offset] = garbage;
    }
    return first;
}

void gm_garbage_erase(Exec *exec, int32_t tensor, int64_t offset, int64_t bytes) {
    Run clean = run_of(offset, bytes, 0);
    if (gm_garbage(exec, tensor, offset, bytes, NULL) && !runs_put(map_of(exec, tensor), &clean))
        exec_out_of_memory(exec);
}

static bool goes_on(const Spill *spill, const Exec *exec, Garbage mark) {
    return spill->core == exec->core_index && spill->number == exec->number &&
           spill->site == exec->site && spill->garbage == mark;
}

static bool add_spill(Exec *exec, int32_t tensor, int64_t start, int64_t end, Garbage mark) {
    GmGarbage *garbage = &exec->memory->shared->gm_garbage;
    while (garbage->tensors.count <= (size_t)tensor)
        if (!ARRAY_PUSH(&garbage->tensors, (RunMap){0}))
            return false;
    RunMap *map = &garbage->tensors.items[tensor];
    if (garbage->spills.count == MOST_SPILLS || map->count >= MOST_CHUNKS) {
        exec_note(
            exec, "garbage in GM",
            "garbage goes to GM in too many pieces to follow, so a report of it may be missing");
        return true;
    }
    const Instruction *in = exec->instruction;
    bool again = garbage->spills.count > 0 &&
                 goes_on(&garbage->spills.items[garbage->spills.count - 1], exec, mark);
    if (!again && !ARRAY_PUSH(&garbage->spills, (Spill){exec->site, in->site, exec->number,
                                                        exec->now, exec->core_index, exec->block,
                                                        in->tile, mark, exec->pipe, in->opcode}))
        return false;
    Run run = run_of(start, end - start, 0);
    run.tag = (uint32_t)garbage->spills.count;
    return runs_put(map, &run);
}

void gm_mark(Exec *exec, int32_t tensor, int64_t offset, int64_t bytes, const Garbage *marks) {
    int64_t end = aiv_min(offset + bytes, exec->launch->tensors[tensor].bytes);
    for (int64_t at = aiv_max(offset, 0), length; at < end; at += length) {
        length = marks_alike(marks + (at - offset), end - at);
        if (marks[at - offset] && !add_spill(exec, tensor, at, at + length, marks[at - offset])) {
            exec_out_of_memory(exec);
            return;
        }
    }
}

/* The fault is that of the instruction which wrote the run. */
static void report_run(const Exec *any, int32_t tensor, const Run *run) {
    const Spill *spill = &any->memory->shared->gm_garbage.spills.items[run->tag - 1];
    Instruction in = {spill->opcode, .tile = spill->tile, .site = spill->instruction_site};
    Exec exec = {any->launch,
                 any->chip,
                 &in,
                 spill->cycle,
                 .site = spill->site,
                 .core_index = spill->core,
                 .block = spill->block,
                 .pipe = spill->pipe,
                 .number = spill->number,
                 .attempt = any->attempt};
    char sentence[sizeof(Phrase) + 100];
    snprintf(sentence, sizeof sentence,
             "writes %" PRId64 " byte%s of garbage to %s, and nothing overwrites them",
             run->end - run->start, run->end - run->start == 1 ? "" : "s",
             gm_phrase(&exec, tensor, run->start).text);
    FaultSpec place = {.has_address = true, .address_in_gm = true, .address = run->start};
    GmTensor *left = &any->memory->shared->gm->tensors[tensor];
    left->garbage_start = left->garbage_end ? left->garbage_start : run->start;
    left->garbage_end = run->end;
    origins_report(&exec, spill->garbage, place, sentence);
}

void gm_garbage_report(const Exec *any) {
    const RunMap *map;
    for (int32_t tensor = 0; (map = map_of(any, tensor)); tensor++) {
        if (any->launch->tensors[tensor].role == TENSOR_WORKSPACE)
            continue;
        int64_t at = 0;
        for (const Run *run; (run = runs_find(map, at, INT64_MAX)); at = run->end)
            if (run->tag)
                report_run(any, tensor, run);
    }
}
