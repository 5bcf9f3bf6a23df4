/* A core's unit for vector functions. */
#include "sim/vf/vf.h"

#include "sim/vf/simd.h"
#include "sim/vf/simt.h"

/* Room for one call. Most calls end in their first step, so the cores take turns with a few of
 * these, which stay in the host's cache. */
typedef struct Workspace {
    struct Workspace *next;
    SimtCall simt;
    SimdCall simd;
} Workspace;

struct VfShared {
    Arena *arena;
    Workspace *idle;
    SimdMemo memo;
};

struct VfUnit {
    VfShared *shared;
    Workspace *workspace; /* while a call is in progress, or suspended */
    DataCache *cache;     /* from its first SIMT call */
};

VfShared *vf_shared_new(Arena *arena) {
    VfShared *shared = ARENA_NEW(arena, VfShared, 1);
    if (shared)
        shared->arena = arena;
    return shared;
}

static void free_workspaces(Workspace *workspace) {
    for (; workspace; workspace = workspace->next) {
        simt_free(&workspace->simt);
        simd_free(&workspace->simd);
    }
}

void vf_shared_free(VfShared *shared) {
    free_workspaces(shared->idle);
    simd_memo_free(&shared->memo);
}

VfUnit *vf_unit_new(VfShared *shared) {
    VfUnit *unit = ARENA_NEW(shared->arena, VfUnit, 1);
    if (unit)
        unit->shared = shared;
    return unit;
}

void vf_unit_free(VfUnit *unit) {
    free_workspaces(unit->workspace);
}

static bool make_room(VfUnit *unit, bool simt) {
    VfShared *shared = unit->shared;
    if (!unit->workspace && shared->idle) {
        unit->workspace = shared->idle;
        shared->idle = unit->workspace->next;
        unit->workspace->next = NULL;
    }
    if (!unit->workspace)
        unit->workspace = ARENA_NEW(shared->arena, Workspace, 1);
    if (simt && !unit->cache)
        unit->cache = ARENA_NEW(shared->arena, DataCache, 1);
    return unit->workspace && (!simt || unit->cache);
}

bool vf_step(VfUnit *unit, Exec *exec, bool resume, int64_t *until) {
    VfShared *shared = unit->shared;
    const CallOperands *call = &exec->instruction->call;
    bool simt = call->program->signature.simt;
    const MemoPlace *known = simt || unit->workspace ? NULL : simd_memo_find(&shared->memo, call);
    *until = exec->now;
    if (known && simd_summary_repeat(&known->summary, exec, call->program->signature.name)) {
        *until += known->summary.cycles;
        if (profile_is_wanted(exec))
            profile_send(exec, &known->lines, false, *until);
        return true;
    }
    if (!make_room(unit, simt)) {
        exec_out_of_memory(exec);
        return true;
    }
    Workspace *workspace = unit->workspace;
    bool finished = simt ? simt_step(&workspace->simt, unit->cache, exec, resume, until)
                         : simd_step(&workspace->simd, &shared->memo, known, exec, resume, until);
    if (finished && !workspace->simd.unit.suspended) {
        workspace->next = shared->idle;
        shared->idle = workspace;
        unit->workspace = NULL;
    }
    return finished;
}
