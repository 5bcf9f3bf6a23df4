#include "sim/vector/work.h"

#include <string.h>

#include "sim/base/vectorise.h"
#include "sim/data/dtype.h"

static bool is_contiguous(const Work *work, const Batch *batch, const Place *place) {
    return place->block_stride == UB_BLOCK_BYTES && work->geometry->first == 0 &&
           (batch->repeats == 1 || place->step == place_bytes(place, work->geometry->lanes));
}

static inline void copy_piece(uint8_t *to, const uint8_t *from, int bytes) {
    if (bytes == UB_BLOCK_BYTES)
        memcpy(to, from, UB_BLOCK_BYTES);
    else
        memcpy(to, from, (size_t)bytes);
}

/* Copies an operand's active lanes from UB to a line, or from a line to UB. */
VECTORISED static void transfer(const Geometry *g, const Batch *batch, int role, uint8_t *to,
                                const uint8_t *from, bool to_ub) {
    const Place *place = &g->places[role];
    Piece pieces[MAX_PIECES];
    int count = 0;
    int64_t shift = 0, line = 0, pitch = place_bytes(place, g->lanes);
    for (int64_t r = batch->first; r < batch->first + batch->repeats; r++) {
        if (r == batch->first || geometry_end(g, r) != g->end) {
            count = geometry_pieces(g, role, r, pieces);
            shift = 0;
        }
        for (int i = 0; i < count; i++) {
            int64_t in_ub = pieces[i].address + shift, in_line = line + pieces[i].offset;
            copy_piece(to + (to_ub ? in_ub : in_line), from + (to_ub ? in_line : in_ub),
                       pieces[i].bytes);
        }
        shift += place->step;
        line += pitch;
    }
}

/* Bits are written in whole bytes, with 0 for an inactive lane. */
static void clear_inactive_bits(const Geometry *g, const Batch *batch, uint8_t *bits) {
    for (int64_t r = batch->first; r < batch->first + batch->repeats; r++, bits += g->lanes / 8) {
        int end = geometry_end(g, r);
        for (int lane = g->first == 0 && !g->gaps ? end : 0; lane < end || lane % 8; lane++)
            if (!geometry_lane_active(g, r, lane))
                bits[lane / 8] &= (uint8_t) ~(1U << lane % 8);
    }
}

static void keep_results(const Work *work, const Batch *batch) {
    const Geometry *g = work->geometry;
    if (work->overflow == OVERFLOW_SATURATES_ALL && batch->out[0] && dtype_is_float(g->dtype))
        convert_saturate_floats(g->dtype, batch->out[0],
                                place_bytes(&g->places[0], batch->count) / g->places[0].size);
    for (int role = 0; role < MAX_VECTOR_OPERANDS && batch->out[role]; role++) {
        if (g->places[role].layout == LAYOUT_BITS)
            clear_inactive_bits(g, batch, batch->out[role]);
        if (batch->out[role] == work->lines->out[role])
            transfer(g, batch, role, work->to, batch->out[role], true);
    }
}

static void line_up(const Work *work, Batch *batch, int role) {
    const Geometry *g = work->geometry;
    const Place *place = &g->places[role];
    int64_t start = geometry_start(g, place, batch->first);
    bool contiguous = is_contiguous(work, batch, place);
    if (place->reads) {
        batch->in[role] = contiguous ? work->from[role] + start : work->lines->in[role];
        if (!contiguous)
            transfer(g, batch, role, work->lines->in[role], work->from[role], false);
    }
    /* Inactive lanes of one repeat may be active ones of another, unless all lie end to end. */
    bool direct = contiguous && !work->feedback && place->layout == LAYOUT_LANES &&
                  (!g->gaps || batch->repeats == g->repeats);
    if (place->writes && !work->row->operands[role].still)
        batch->out[role] = direct ? work->to + start : work->lines->out[role];
}

bool batch_next(const Work *work, Batch *batch) {
    const Geometry *g = work->geometry;
    keep_results(work, batch);
    batch->first += batch->repeats;
    if (batch->first >= g->repeats)
        return false;
    batch->repeats = aiv_min(work->feedback ? 1 : BATCH_REPEATS,
                             g->row_repeats - geometry_repeat_in_row(g, batch->first));
    int64_t last = batch->first + batch->repeats - 1;
    batch->count = (int)(batch->repeats - 1) * g->lanes + geometry_end(g, last);
    for (int role = 0; role < MAX_VECTOR_OPERANDS; role++)
        if (place_is_known(&g->places[role]))
            line_up(work, batch, role);
    return true;
}

uint64_t work_scalar(const Work *work, int role) {
    const Place *place = &work->geometry->places[role];
    uint64_t bits = work->value;
    if (place->layout == LAYOUT_PER_REPEAT)
        memcpy(&bits, work->from[role] + place->at.address, (size_t)place->size);
    return bits;
}

void batch_mask(const Work *work, const Batch *batch, int role, uint64_t bits, void *line) {
    const Geometry *g = work->geometry;
    arithmetic_fill(line, bits, g->places[role].size, (int)batch->repeats * g->lanes);
    transfer(g, batch, role, line, work->from[role], false);
}

bool work_find_bytes(const Work *work, int role, int64_t offset, int bytes, int64_t *address) {
    Found *found = &work->found[role];
    *address = work->geometry->places[role].at.address + offset;
    if (offset & (bytes - 1) || *address < 0 || *address + bytes > work->chip->ub_bytes) {
        found->stray_bytes = bytes;
        found->stray = *address;
        return false;
    }
    memset(found->touched + *address, 1, (size_t)bytes);
    found->start = aiv_min(found->start, *address);
    found->end = aiv_max(found->end, *address + bytes);
    return true;
}
