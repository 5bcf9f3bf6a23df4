#include "sim/vector/values.h"

#include <string.h>

#include "sim/base/vectorise.h"

/* Some consecutive repeats of an instruction. */
typedef struct Stretch {
    const Geometry *geometry;
    int64_t first, repeats;
} Stretch;

static int64_t start_of(const Place *place, const Stretch *s) {
    return place->at.address + s->first * place->repeat_stride;
}

static bool is_contiguous(const Place *place, const Stretch *s) {
    return place->block_stride == UB_BLOCK_BYTES && s->geometry->first == 0 &&
           (s->repeats == 1 || place->repeat_stride == place_bytes(place, s->geometry->lanes));
}

static inline void copy_piece(uint8_t *to, const uint8_t *from, int bytes) {
    if (bytes == UB_BLOCK_BYTES)
        memcpy(to, from, UB_BLOCK_BYTES);
    else
        memcpy(to, from, (size_t)bytes);
}

/* Copies an operand's active lanes from UB to a line, or from a line to UB. */
VECTORISED static void transfer(const Stretch *s, VectorRole role, uint8_t *to, const uint8_t *from,
                                bool to_ub) {
    const Geometry *g = s->geometry;
    const Place *place = &g->places[role];
    Piece pieces[MAX_PIECES];
    int count = 0;
    int64_t shift = 0, line = 0, pitch = place_bytes(place, g->lanes);
    for (int64_t r = s->first; r < s->first + s->repeats; r++) {
        if (r == s->first || geometry_end(g, r) != g->end) {
            count = geometry_pieces(g, role, r, pieces);
            shift = 0;
        }
        for (int i = 0; i < count; i++) {
            int64_t in_ub = pieces[i].address + shift, in_line = line + pieces[i].offset;
            copy_piece(to + (to_ub ? in_ub : in_line), from + (to_ub ? in_line : in_ub),
                       pieces[i].bytes);
        }
        shift += place->repeat_stride;
        line += pitch;
    }
}

static const uint8_t *line_up(const Stretch *s, VectorRole role, const uint8_t *ub, Batch *batch) {
    const Place *place = &s->geometry->places[role];
    if (place->layout == LAYOUT_ABSENT)
        return NULL;
    if (is_contiguous(place, s))
        return ub + start_of(place, s);
    transfer(s, role, batch->operands[role], ub, false);
    return batch->operands[role];
}

/* A compare writes whole bytes, with 0 for an inactive lane. */
static void clear_inactive_bits(const Stretch *s, uint8_t *bits) {
    const Geometry *g = s->geometry;
    for (int64_t r = s->first; r < s->first + s->repeats; r++, bits += g->lanes / 8) {
        int end = geometry_end(g, r);
        for (int lane = g->first == 0 && !g->gaps ? end : 0; lane < end || lane % 8; lane++)
            if (!geometry_lane_active(g, r, lane))
                bits[lane / 8] &= (uint8_t) ~(1U << lane % 8);
    }
}

static void reduce(const Instruction *in, const Stretch *s, const uint8_t *ub, uint8_t *results,
                   Batch *batch) {
    const Geometry *g = s->geometry;
    uint8_t *line = batch->operands[ROLE_A];
    int count = (int)s->repeats * g->lanes;
    fill_lanes(line, reduction_identity(in), g->places[ROLE_A].size, count);
    transfer(s, ROLE_A, line, ub, false);
    reduce_lanes(in, results, line, count, g->places[ROLE_DST].shift);
}

static void compute_stretch(const Instruction *in, const Stretch *s, const uint8_t *from,
                            uint8_t *to, Batch *batch) {
    const Geometry *g = s->geometry;
    const Place *dst = &g->places[ROLE_DST];
    bool direct = from != to && dst->layout == LAYOUT_LANES && is_contiguous(dst, s);
    uint8_t *results = direct ? to + start_of(dst, s) : batch->results;
    if (dst->layout == LAYOUT_RESULTS) {
        reduce(in, s, from, results, batch);
    } else {
        int count = (int)(s->repeats - 1) * g->lanes + geometry_end(g, s->first + s->repeats - 1);
        Lanes lanes = {.results = results, .count = count};
        for (VectorRole role = vector_first_source(in); role < ROLE_COUNT; role++)
            lanes.sources[role] = line_up(s, role, from, batch);
        compute_lanes(in, &lanes);
    }
    if (dst->layout == LAYOUT_BITS)
        clear_inactive_bits(s, results);
    if (!direct)
        transfer(s, ROLE_DST, to, results, true);
}

void vector_values(const Instruction *in, const Geometry *geometry, const uint8_t *from,
                   uint8_t *to, Batch *batch) {
    int64_t step = from == to ? 1 : BATCH_BYTES / REPEAT_BYTES;
    for (int64_t first = 0; first < geometry->repeats; first += step) {
        Stretch stretch = {geometry, first, aiv_min(step, geometry->repeats - first)};
        compute_stretch(in, &stretch, from, to, batch);
    }
}
