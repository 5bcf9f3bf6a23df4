/* Within a repeat, a source may lie exactly on dst or clear of it. No repeat may read what an
 * earlier one wrote, except for the running total of a binary operation's second source. */
#include "sim/vector/rules.h"

#include <inttypes.h>
#include <string.h>

typedef enum Mark { UNWRITTEN, WRITTEN_NOW, WRITTEN_BEFORE } Mark;

enum { NOT_FOUND = -1 };

typedef struct Overlap {
    Mark mark; /* UNWRITTEN if there is none */
    int64_t repeat, address;
} Overlap;

static void mark_dst(const Geometry *g, int64_t repeat, uint8_t *marks, Mark mark) {
    Piece pieces[MAX_PIECES];
    for (int i = 0, n = geometry_pieces(g, ROLE_DST, repeat, pieces); i < n; i++)
        memset(marks + pieces[i].address, (int)mark, (size_t)pieces[i].bytes);
}

static int64_t find_mark(const Geometry *g, VectorRole role, int64_t repeat, const uint8_t *marks,
                         Mark mark) {
    Piece pieces[MAX_PIECES];
    for (int i = 0, n = geometry_pieces(g, role, repeat, pieces); i < n; i++) {
        const uint8_t *found = memchr(marks + pieces[i].address, mark, (size_t)pieces[i].bytes);
        if (found)
            return found - marks;
    }
    return NOT_FOUND;
}

/* A result that is narrower than its source may start where the source does, and a reduction
 * writes only when it has read the whole repeat. */
static bool may_share_repeat(const Geometry *g, VectorRole role, int64_t repeat) {
    const Place *dst = &g->places[ROLE_DST], *source = &g->places[role];
    if (dst->layout == LAYOUT_RESULTS)
        return true;
    return source->layout == LAYOUT_LANES && dst->size <= source->size &&
           (dst->block_stride == source->block_stride ||
            place_bytes(source, g->end) <= UB_BLOCK_BYTES) &&
           dst->at.address + repeat * dst->repeat_stride ==
               source->at.address + repeat * source->repeat_stride;
}

static bool is_running_total(const Instruction *in, const Geometry *g, VectorRole role) {
    return role == ROLE_DST ||
           (role == ROLE_B && instruction_info(in)->form == FORM_BINARY &&
            (g->places[ROLE_DST].repeat_stride == 0 || g->places[ROLE_B].repeat_stride == 0));
}

/* The first forbidden overlap of dst with one source. */
static Overlap find_overlap(const Instruction *in, const Geometry *g, VectorRole role,
                            uint8_t *marks, bool *feedback) {
    Overlap first = {UNWRITTEN};
    UbSpan written = geometry_span(g, ROLE_DST), read = geometry_span(g, role);
    if (read.end <= written.start || written.end <= read.start)
        return first;
    memset(marks + read.start, UNWRITTEN, (size_t)(read.end - read.start));
    for (int64_t repeat = 0; repeat < g->repeats; repeat++) {
        int64_t address = find_mark(g, role, repeat, marks, WRITTEN_BEFORE);
        *feedback |= address != NOT_FOUND;
        if (!first.mark && address != NOT_FOUND && !is_running_total(in, g, role))
            first = (Overlap){WRITTEN_BEFORE, repeat, address};
        if (!first.mark && !may_share_repeat(g, role, repeat)) {
            mark_dst(g, repeat, marks, WRITTEN_NOW);
            address = find_mark(g, role, repeat, marks, WRITTEN_NOW);
            if (address != NOT_FOUND)
                first = (Overlap){WRITTEN_NOW, repeat, address};
        }
        mark_dst(g, repeat, marks, WRITTEN_BEFORE);
    }
    return first;
}

static void report(Exec *exec, const Geometry *g, VectorRole role, Overlap overlap) {
    FaultSpec spec = {FAULT_BAD_PARAMETER, SEVERITY_ERROR, .has_address = true,
                      .address = overlap.address};
    bool now = overlap.mark == WRITTEN_NOW;
    exec_fault(exec, spec, "%s: repeat %" PRId64 " reads %s at %s, which %s\n%s\nhelp: %s",
               instruction_info(exec->instruction)->name, overlap.repeat, vector_role_name(role),
               ub_phrase(exec, overlap.address, g->places[role].at.buffer).text,
               now ? "it also writes" : "an earlier repeat wrote",
               now ? "a source and dst may coincide exactly, but must not overlap in part"
                   : "repeats overlap in time, so one must not read another's result",
               now || instruction_info(exec->instruction)->form != FORM_BINARY
                   ? "write to another buffer"
                   : "write to another buffer, or keep a running total in the second source with "
                     "a repeat stride of 0");
}

Ruling check_vector_overlap(Exec *exec, const Geometry *geometry, uint8_t *marks, bool *feedback) {
    const Instruction *in = exec->instruction;
    Ruling ruling = RULING_FINE;
    *feedback = false;
    for (VectorRole role = vector_first_source(in); role < ROLE_COUNT; role++) {
        if (geometry->places[role].layout == LAYOUT_ABSENT)
            continue;
        Overlap overlap = find_overlap(in, geometry, role, marks, feedback);
        if (overlap.mark && ruling == RULING_FINE) {
            report(exec, geometry, role, overlap);
            ruling = RULING_FLAWED;
        }
    }
    return ruling;
}
