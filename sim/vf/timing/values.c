#include "sim/vf/timing/values.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/hash.h"
#include "sim/base/vectorise.h"

bool values_start(Values *values, int count, int threads, bool plain) {
    if (values->capacity < count) {
        values_free(values);
        values->items = malloc((size_t)count * sizeof *values->items);
        values->rooms = calloc((size_t)count, sizeof *values->rooms);
        if (!values->items || !values->rooms)
            return false;
        values->capacity = count;
    }
    values->threads = threads;
    values->most_pieces = plain ? 0 : threads / WARP_THREADS + SPARE_PIECES;
    for (int reg = 0; reg < count; reg++)
        values_set(values, reg, 0);
    return true;
}

void values_free(Values *values) {
    free(values->items);
    free(values->rooms);
    *values = (Values){0};
}

/* ---- Between forms ---- */

const uint64_t *values_lanes(Values *values, int reg, int first, int end) {
    const Value *value = &values->items[reg];
    uint64_t *lanes = values->rooms[reg].lanes;
    if (value->form == AS_RAMP)
        for (int t = (int)aiv_max(first, value->ramp_first); t < aiv_min(end, value->ramp_end); t++)
            lanes[t] = ramp_at(&value->ramp, t - value->ramp_first);
    const Piece *piece = value->form == AS_RAMP ? NULL : values_pieces(values, reg);
    for (; piece && first < end; first = piece->end) {
        piece = piece_of(piece, first);
        line_fill(lanes + first, piece_at(piece, first), (uint64_t)piece->line.step,
                  (int)aiv_min(piece->end, end) - first);
    }
    return lanes;
}

static void turn_to_lanes(Values *values, int reg) {
    values_lanes(values, reg, 0, values->threads);
    values->items[reg].form = AS_LANES;
}

void values_set_to_threads(Values *values, int reg) {
    values->items[reg].one.line.step = 1;
    if (values->most_pieces == 0)
        turn_to_lanes(values, reg);
}

/* Pieces in the making. */
typedef struct Draft {
    int count, most, end;
    Piece pieces[MAX_PIECES];
} Draft;

static void start_draft(Draft *draft, const Values *values) {
    draft->count = draft->end = 0;
    draft->most = values->most_pieces;
}

/* Puts the threads up to `end` on a line. False if there is no room. */
static inline bool extend(Draft *draft, Line line, int end) {
    int start = draft->end;
    draft->end = end;
    if (draft->count > 0) {
        Piece *last = &draft->pieces[draft->count - 1];
        int64_t next;
        if ((last->line.step == line.step || end == start + 1) &&
            !__builtin_add_overflow((int64_t)piece_at(last, start - 1), last->line.step, &next) &&
            next == line.first) {
            last->end = end;
            return true;
        }
    }
    if (draft->count == draft->most)
        return false;
    draft->pieces[draft->count++] = (Piece){
        {(int64_t)((uint64_t)line.first - (uint64_t)line.step * (uint64_t)start), line.step}, end};
    return true;
}

static Line line_from(const Piece *piece, int thread) {
    return (Line){(int64_t)piece_at(piece, thread), piece->line.step};
}

static inline bool extend_with(Draft *draft, const Piece *piece, int end) {
    while (draft->end < end) {
        piece = piece_of(piece, draft->end);
        if (!extend(draft, line_from(piece, draft->end), (int)aiv_min(piece->end, end)))
            return false;
    }
    return true;
}

static const Piece ZEROS = {{0}, MAX_THREADS};

/* The threads that the draft lacks get their values from `rest`. */
static bool finish_draft(Draft *draft, const Piece *rest, Values *values, int reg) {
    if (!extend_with(draft, rest, values->threads))
        return false;
    Value *value = &values->items[reg];
    draft->pieces[draft->count - 1].end = MAX_THREADS;
    value->form = draft->count == 1 ? AS_LINE : AS_PIECES;
    Piece *to = draft->count == 1 ? &value->one : values->rooms[reg].pieces;
    memcpy(to, draft->pieces, (size_t)draft->count * sizeof *to);
    return true;
}

static bool turn_to_stairs(Values *values, int reg) {
    const Value *value = &values->items[reg];
    int first = value->ramp_first, count = value->ramp_end - first;
    Draft draft;
    start_draft(&draft, values);
    if (ramp_at(&value->ramp, count - 1) - ramp_at(&value->ramp, 0) >= (uint64_t)draft.most ||
        !extend_with(&draft, &ZEROS, first))
        return false;
    for (int i = 0; i < count; i = draft.end - first)
        if (!extend(&draft, (Line){(int64_t)ramp_at(&value->ramp, i)},
                    first + ramp_next_rise(&value->ramp, i, count)))
            return false;
    return finish_draft(&draft, &ZEROS, values, reg);
}

void values_flatten(Values *values, int reg) {
    if (!turn_to_stairs(values, reg))
        turn_to_lanes(values, reg);
}

/* ---- Operations. Each form's returns false, with the result unchanged, if it cannot hold it. ----
 */

static bool compute_pieces(Values *values, const VfOp *op, const Crowd *active, bool merges) {
    const Piece *a = values_pieces(values, op->a), *b = values_pieces(values, op->b);
    const Piece *c = values_pieces(values, op->c);
    const Piece *old = merges ? values_pieces(values, op->dst) : &ZEROS;
    if (!a || !b || !c || !old)
        return false;
    Draft draft;
    start_draft(&draft, values);
    for (int t = active->first; t < active->end; t = crowd_find(active, t, true)) {
        int end = merges && !active->solid ? crowd_find(active, t, false) : active->end;
        if (!extend_with(&draft, old, t))
            return false;
        for (; t < end; t = draft.end) {
            a = piece_of(a, t), b = piece_of(b, t), c = piece_of(c, t);
            int count = (int)aiv_min(aiv_min(a->end, b->end), aiv_min(c->end, end)) - t;
            Line result, operands[] = {line_from(a, t), line_from(b, t), line_from(c, t)};
            count = line_compute(op, &operands[0], &operands[1], &operands[2], count, &result);
            if (count == 0 || !extend(&draft, result, t + count))
                return false;
        }
    }
    return finish_draft(&draft, old, values, op->dst);
}

/* A register as one ramp, from the first active thread to the last. */
static bool as_ramp(Values *values, int reg, const Crowd *active, const VfOp *op, Ramp *ramp) {
    const Value *value = &values->items[reg];
    if (value->form == AS_RAMP) {
        *ramp = value->ramp;
        ramp->first += ramp->step * (unsigned)(active->first - value->ramp_first);
        return active->first >= value->ramp_first && active->end <= value->ramp_end;
    }
    if (value->form == AS_LANES)
        return false;
    const Piece *piece = piece_of(values_pieces(values, reg), active->first);
    return piece->end >= active->end && ramp_of_line(line_from(piece, active->first), op, ramp);
}

static bool compute_ramp(Values *values, const VfOp *op, const Crowd *active) {
    int count = active->end - active->first;
    Ramp a, b, result;
    if (!as_ramp(values, op->a, active, op, &a) || !as_ramp(values, op->b, active, op, &b) ||
        !ramp_compute(op, &a, &b, count, &result))
        return false;
    Value *to = &values->items[op->dst];
    uint64_t first = ramp_at(&result, 0);
    if (first == ramp_at(&result, count - 1))
        values_set(values, op->dst, first);
    else
        *to = (Value){AS_RAMP, to->one, .ramp_first = active->first, .ramp_end = active->end,
                      .ramp = result};
    return true;
}

/* An operand, for the threads from `first` up to `end`. `same` has room for a warp. */
static Source source_of(Values *values, int reg, int first, int end, uint64_t *same) {
    const Value *value = &values->items[reg];
    if (value->form != AS_LINE || value->one.line.step != 0)
        return (Source){values_lanes(values, reg, first, end) + first, WARP_THREADS};
    lanes_fill(same, piece_at(&value->one, 0), WARP_THREADS);
    return (Source){same, 0};
}

VECTORISED static void blend_warp(uint64_t *restrict to, const uint64_t *from, uint64_t word) {
    for (uint64_t i = 0; i < WARP_THREADS; i++)
        to[i] ^= (to[i] ^ from[i]) & -(word >> i & 1);
}

static void compute_lanes(Values *values, const VfOp *op, const Crowd *active, bool merges) {
    int first = active->first / WARP_THREADS * WARP_THREADS;
    int end = (int)aiv_align_up(active->end, WARP_THREADS);
    uint64_t same[3][WARP_THREADS], results[MAX_LANES], *to = values->rooms[op->dst].lanes;
    Source operands[] = {source_of(values, op->a, first, end, same[0]),
                         source_of(values, op->b, first, end, same[1]),
                         source_of(values, op->c, first, end, same[2])};
    if (merges)
        turn_to_lanes(values, op->dst);
    values->items[op->dst].form = AS_LANES;
    for (; first < end; first += MAX_LANES) {
        int count = (int)aiv_min(MAX_LANES, end - first);
        lanes_compute(op, merges ? results : to + first, operands, count);
        for (int i = 0; merges && i < count; i += WARP_THREADS)
            blend_warp(to + first + i, results + i, crowd_word(active, (first + i) / WARP_THREADS));
        for (int k = 0; k < COUNT_OF(operands); k++)
            operands[k].lanes += operands[k].step * (count / WARP_THREADS);
    }
}

void values_compute_apart(Values *values, const VfOp *op, const Crowd *active) {
    bool merges = op->merges && !crowd_is_all(active, values->threads);
    if (values->most_pieces > 0) {
        /* An operand that is a ramp stays one for as long as it can. */
        bool has_ramp =
            values->items[op->a].form == AS_RAMP || values->items[op->b].form == AS_RAMP;
        if (((has_ramp || op->code == VF_MULHI) && !merges && compute_ramp(values, op, active)) ||
            compute_pieces(values, op, active, merges) ||
            (op->code == VF_SHIFT_RIGHT && !merges && compute_ramp(values, op, active)))
            return;
    }
    compute_lanes(values, op, active, merges);
}

VECTORISED static uint32_t true_threads(const uint64_t *lanes) {
    uint64_t word = 0;
    for (uint64_t i = 0; i < WARP_THREADS; i++)
        word |= (lanes[i] & 1) << i;
    return (uint32_t)word;
}

static bool test_pieces(const Piece *piece, bool wanted, const Crowd *active, Crowd *found) {
    for (int t = active->first; t < active->end; t = piece->end) {
        piece = piece_of(piece, t);
        if (piece->line.step & 1)
            return false;
        if ((piece->line.first & 1) == wanted)
            crowd_add_range(found, t, (int)aiv_min(piece->end, active->end));
    }
    return true;
}

void values_test(Values *values, int reg, bool wanted, const Crowd *active, Crowd *found) {
    const Piece *pieces = values_pieces(values, reg);
    crowd_clear(found);
    if (pieces && test_pieces(pieces, wanted, active, found))
        return;
    const uint64_t *lanes = values_lanes(values, reg, active->first, active->end);
    for (WarpSet left = active->warps; left; left &= left - 1) {
        int warp = __builtin_ctzll(left);
        uint32_t word = true_threads(lanes + warp * WARP_THREADS);
        crowd_add_word(found, warp, wanted ? word : ~word);
    }
}

uint64_t values_hash(Values *values, int reg, uint64_t hash) {
    return hash_bytes(hash, values_lanes(values, reg, 0, values->threads),
                      (size_t)values->threads * sizeof(uint64_t));
}
