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
    bool mild; /* it only widens in place */
} Overlap;

/* A result, and a source that it may lie on. */
typedef struct Pair {
    const VectorRow *row;
    const Geometry *geometry;
    bool by_registers; /* the chip does it as a register loop */
    int result, source;
} Pair;

static void mark_result(const Pair *pair, int64_t repeat, uint8_t *marks, Mark mark) {
    Piece pieces[MAX_PIECES];
    for (int i = 0, n = geometry_pieces(pair->geometry, pair->result, repeat, pieces); i < n; i++)
        memset(marks + pieces[i].address, (int)mark, (size_t)pieces[i].bytes);
}

static int64_t find_mark(const Pair *pair, int64_t repeat, const uint8_t *marks, Mark mark) {
    Piece pieces[MAX_PIECES];
    for (int i = 0, n = geometry_pieces(pair->geometry, pair->source, repeat, pieces); i < n; i++) {
        const uint8_t *found = memchr(marks + pieces[i].address, mark, (size_t)pieces[i].bytes);
        if (found)
            return found - marks;
    }
    return NOT_FOUND;
}

/* A wider result that ends where its source does. The documents forbid it, but shipped operators
 * do it on both chips, and with registers it is sure to work. */
static bool widens_in_place(const Pair *pair, int64_t repeat) {
    const Geometry *g = pair->geometry;
    const Place *dst = &g->places[pair->result], *source = &g->places[pair->source];
    return !(pair->row->rules & RULE_APART) && source->layout == LAYOUT_LANES &&
           dst->size > source->size &&
           geometry_start(g, dst, repeat) < geometry_start(g, source, repeat);
}

/* A result that is narrower than its source may start where the source does, and a reduction or a
 * comparison writes only when it has read the whole repeat. */
static bool may_share_repeat(const Pair *pair, int64_t repeat) {
    const Geometry *g = pair->geometry;
    const Place *dst = &g->places[pair->result], *source = &g->places[pair->source];
    if (dst->layout != LAYOUT_LANES || (pair->by_registers && widens_in_place(pair, repeat)))
        return true;
    return !(pair->row->rules & RULE_APART) && source->layout == LAYOUT_LANES &&
           dst->size <= source->size &&
           (dst->block_stride == source->block_stride ||
            place_bytes(source, g->end) <= UB_BLOCK_BYTES) &&
           geometry_start(g, dst, repeat) == geometry_start(g, source, repeat);
}

static bool is_running_total(const Pair *pair) {
    enum { SECOND_SOURCE = 2 };
    const Place *places = pair->geometry->places;
    return pair->source == pair->result ||
           (pair->source == SECOND_SOURCE && pair->row->rules & RULE_RUNNING_TOTAL &&
            (places[pair->result].repeat_stride == 0 || places[pair->source].repeat_stride == 0));
}

/* The first that is forbidden. */
static Overlap find_overlap(const Pair *pair, uint8_t *marks, bool *feedback) {
    const Geometry *g = pair->geometry;
    Overlap first = {UNWRITTEN};
    UbSpan written = geometry_span(g, pair->result), read = geometry_span(g, pair->source);
    /* One element is loaded into a register before anything is stored. */
    bool loaded_once = pair->by_registers && pair->row->operands[pair->source].still;
    if (loaded_once || read.end <= written.start || written.end <= read.start)
        return first;
    memset(marks + read.start, UNWRITTEN, (size_t)(read.end - read.start));
    for (int64_t repeat = 0; repeat < g->repeats; repeat++) {
        int64_t address = find_mark(pair, repeat, marks, WRITTEN_BEFORE);
        *feedback |= address != NOT_FOUND;
        if ((!first.mark || first.mild) && address != NOT_FOUND && !is_running_total(pair))
            first = (Overlap){WRITTEN_BEFORE, repeat, address};
        if (!first.mark && !may_share_repeat(pair, repeat)) {
            mark_result(pair, repeat, marks, WRITTEN_NOW);
            address = find_mark(pair, repeat, marks, WRITTEN_NOW);
            if (address != NOT_FOUND)
                first = (Overlap){WRITTEN_NOW, repeat, address, widens_in_place(pair, repeat)};
        }
        mark_result(pair, repeat, marks, WRITTEN_BEFORE);
    }
    return first;
}

static void report(Exec *exec, const Pair *pair, Overlap overlap) {
    FaultSpec spec = {FAULT_BAD_PARAMETER, overlap.mild ? SEVERITY_WARNING : SEVERITY_ERROR,
                      .has_address = true, .address = overlap.address};
    bool now = overlap.mark == WRITTEN_NOW;
    exec_fault(
        exec, spec, "%s: repeat %" PRId64 " reads %s at %s, which %s\n%s\nhelp: %s",
        instruction_info(exec->instruction)->name, overlap.repeat,
        pair->row->operands[pair->source].name,
        ub_phrase(exec, overlap.address, pair->geometry->places[pair->source].at.buffer).text,
        now ? "it also writes" : "an earlier repeat wrote",
        pair->row->rules & RULE_APART ? "its sources and results must lie apart"
        : now ? "a source and dst may coincide exactly, but must not overlap in part"
              : "repeats overlap in time, so one must not read another's result",
        now || !(pair->row->rules & RULE_RUNNING_TOTAL)
            ? "write to another buffer"
            : "write to another buffer, or keep a running total in the second source with "
              "a repeat stride of 0");
}

/* A total is written once all has been read. */
static bool can_clash(const Pair *pair) {
    const Place *result = &pair->geometry->places[pair->result];
    const Place *source = &pair->geometry->places[pair->source];
    return result->writes && source->reads && place_is_known(result) && place_is_known(source) &&
           !pair->row->operands[pair->result].still;
}

Ruling check_vector_overlap(Exec *exec, const Geometry *geometry, uint8_t *marks, bool *feedback) {
    Pair pair = {vector_row(exec->instruction), geometry, exec->chip->arch == AIV_ARCH_950};
    Ruling ruling = RULING_FINE;
    *feedback = false;
    for (pair.result = 0; pair.result < MAX_VECTOR_OPERANDS; pair.result++)
        for (pair.source = 0; pair.source < MAX_VECTOR_OPERANDS; pair.source++) {
            if (!can_clash(&pair))
                continue;
            Overlap overlap = find_overlap(&pair, marks, feedback);
            if (overlap.mark && ruling == RULING_FINE) {
                report(exec, &pair, overlap);
                ruling = RULING_FLAWED;
            }
        }
    return ruling;
}
