#include "sim/vector/layout.h"

#include "sim/vector/vector.h"

typedef unsigned __int128 Mask;

Layout vector_layout(const Instruction *in, VectorRole role) {
    static const uint8_t layouts[FORM_COUNT][ROLE_COUNT] = {
        [FORM_FILL] = {LAYOUT_LANES},
        [FORM_UNARY] = {LAYOUT_LANES, LAYOUT_LANES},
        [FORM_BINARY] = {LAYOUT_LANES, LAYOUT_LANES, LAYOUT_LANES},
        [FORM_WITH_SCALAR] = {LAYOUT_LANES, LAYOUT_LANES},
        [FORM_CAST] = {LAYOUT_LANES, LAYOUT_LANES},
        [FORM_COMPARE] = {LAYOUT_BITS, LAYOUT_LANES, LAYOUT_LANES},
        [FORM_COMPARE_SCALAR] = {LAYOUT_BITS, LAYOUT_LANES},
        [FORM_SELECT] = {LAYOUT_LANES, LAYOUT_LANES, LAYOUT_LANES, LAYOUT_BITS},
        [FORM_SELECT_SCALAR] = {LAYOUT_LANES, LAYOUT_LANES, LAYOUT_ABSENT, LAYOUT_BITS},
        [FORM_REDUCE] = {LAYOUT_RESULTS, LAYOUT_LANES},
        [FORM_BROADCAST] = {LAYOUT_LANES, LAYOUT_SEEDS},
    };
    return layouts[instruction_info(in)->form][role];
}

const char *vector_role_name(VectorRole role) {
    static const char *const names[ROLE_COUNT] = {"dst", "a", "b", "choice"};
    return names[role];
}

static int element_bytes(const Instruction *in, VectorRole role) {
    return aiv_dtype_bytes(in->opcode == OP_CAST && role == ROLE_A ? in->vector.from : in->dtype);
}

int vector_lanes(const Instruction *in) {
    int widest = element_bytes(in, ROLE_DST);
    if (in->opcode == OP_CAST)
        widest = (int)aiv_max(widest, element_bytes(in, ROLE_A));
    return REPEAT_BYTES >> __builtin_ctz(widest);
}

static bool reduces_repeats(const Instruction *in) {
    return in->opcode == OP_REDUCE_SUM || in->opcode == OP_REDUCE_MAX ||
           in->opcode == OP_REDUCE_MIN;
}

static Place contiguous_place(const Instruction *in, VectorRole role, int lanes) {
    Place place = {vector_layout(in, role), .block_stride = UB_BLOCK_BYTES};
    if (place.layout == LAYOUT_ABSENT)
        return place;
    place.size = place.layout == LAYOUT_BITS ? 1 : element_bytes(in, role);
    if (place.layout == LAYOUT_BITS)
        place.shift = 3;
    else if (place.layout != LAYOUT_LANES)
        place.shift = __builtin_ctz(reduces_repeats(in) ? lanes : lanes / REPEAT_BLOCKS);
    place.repeat_stride = place_bytes(&place, lanes);
    return place;
}

VectorOperand vector_default_strides(const Instruction *in, VectorRole role) {
    Place place = contiguous_place(in, role, vector_lanes(in));
    return (VectorOperand){.block_stride = place.block_stride,
                           .repeat_stride = place.repeat_stride};
}

static int lanes_a_bit(int lanes) {
    return lanes > MAX_MASK_LANES ? 2 : 1;
}

static Mask first_lanes(int active, int lanes) {
    int bits = lanes_a_bit(lanes) == 2 ? (active + 1) / 2 : active;
    return bits == MAX_MASK_LANES ? ~(Mask)0 : ((Mask)1 << bits) - 1;
}

void vector_lane_mask(const Instruction *in, int64_t lanes, uint64_t mask[2]) {
    int most = vector_lanes(in);
    Mask bits = first_lanes((int)aiv_min(aiv_max(lanes, 0), most), most);
    mask[0] = (uint64_t)bits;
    mask[1] = (uint64_t)(bits >> 64);
}

static int lowest_bit(Mask mask) {
    if ((uint64_t)mask)
        return __builtin_ctzll((uint64_t)mask);
    return mask ? 64 + __builtin_ctzll((uint64_t)(mask >> 64)) : MAX_MASK_LANES;
}

static int bit_length(Mask mask) {
    uint64_t high = (uint64_t)(mask >> 64);
    return high ? 128 - __builtin_clzll(high) : 64 - __builtin_clzll((uint64_t)mask);
}

static Mask without_lowest_run(Mask mask) {
    return mask & (mask + (mask & -mask));
}

static void find_active_lanes(const VectorOperands *vector, Geometry *g) {
    /* Far more than UB holds, yet no product of it and a stride overflows. */
    const int64_t far = INT32_MAX;
    g->mask = first_lanes(g->lanes, g->lanes);
    if (vector->count != BY_REPEATS) {
        int64_t last = aiv_max(vector->count, 0) - 1;
        g->repeats = last < 0 ? 0 : aiv_min((last >> __builtin_ctz(g->lanes)) + 1, far);
        g->last_end = (int)(last & (g->lanes - 1)) + 1;
        g->end = g->repeats == 1 ? g->last_end : g->lanes;
        g->first = 0;
    } else {
        g->mask &= (Mask)vector->mask[1] << 64 | vector->mask[0];
        g->repeats = g->mask ? aiv_min(aiv_max(vector->repeats, 0), far) : 0;
        g->first = lowest_bit(g->mask) * lanes_a_bit(g->lanes);
        g->end = g->last_end = bit_length(g->mask | 1) * lanes_a_bit(g->lanes);
    }
    g->gaps = without_lowest_run(g->mask) != 0;
}

void vector_geometry(const Instruction *in, Geometry *geometry) {
    const VectorOperand *operands[] = {&in->vector.dst, &in->vector.a, &in->vector.b};
    geometry->lanes = vector_lanes(in);
    find_active_lanes(&in->vector, geometry);
    for (VectorRole role = 0; role < ROLE_COUNT; role++) {
        Place *place = &geometry->places[role];
        *place = contiguous_place(in, role, geometry->lanes);
        place->at = role == ROLE_CHOICE ? in->vector.choice : operands[role]->at;
        if (role == ROLE_CHOICE)
            continue;
        if (place->layout == LAYOUT_LANES)
            place->block_stride = operands[role]->block_stride;
        if (place->layout == LAYOUT_LANES || place->layout == LAYOUT_RESULTS)
            place->repeat_stride = operands[role]->repeat_stride;
    }
}

static int64_t address_of(const Place *place, int64_t repeat, int offset) {
    return place->at.address + repeat * place->repeat_stride +
           (int64_t)(offset / UB_BLOCK_BYTES) * place->block_stride + offset % UB_BLOCK_BYTES;
}

static int offset_of(const Place *place, int lane) {
    return (lane >> place->shift) * place->size;
}

static void cover_repeat(UbSpan *span, const Geometry *g, const Place *place, int64_t repeat) {
    int first = offset_of(place, g->first), last = place_bytes(place, geometry_end(g, repeat)) - 1;
    /* Where blocks lie on each other, the first and last lanes are not the outermost. */
    if (place->block_stride < UB_BLOCK_BYTES && first / UB_BLOCK_BYTES != last / UB_BLOCK_BYTES) {
        first -= first % UB_BLOCK_BYTES;
        last |= UB_BLOCK_BYTES - 1;
    }
    span->start = aiv_min(span->start, address_of(place, repeat, first));
    span->end = aiv_max(span->end, address_of(place, repeat, last) + 1);
}

UbSpan geometry_span(const Geometry *geometry, VectorRole role) {
    const Place *place = &geometry->places[role];
    UbSpan span = {INT64_MAX, INT64_MIN, role == ROLE_DST};
    cover_repeat(&span, geometry, place, 0);
    for (int64_t r = aiv_max(geometry->repeats - 2, 1); r < geometry->repeats; r++)
        cover_repeat(&span, geometry, place, r);
    return span;
}

int vector_spans(const Instruction *in, UbSpan spans[MAX_VECTOR_SPANS]) {
    Geometry geometry;
    vector_geometry(in, &geometry);
    int count = 0;
    for (VectorRole role = 0; role < ROLE_COUNT && geometry.repeats > 0; role++)
        if (geometry.places[role].layout != LAYOUT_ABSENT)
            spans[count++] = geometry_span(&geometry, role);
    return count;
}

static int add_pieces(const Place *place, int64_t repeat, int first, int end, Piece *pieces) {
    int count = 0, stop = place_bytes(place, end);
    for (int offset = offset_of(place, first); offset < stop;) {
        int next = stop;
        if (place->block_stride != UB_BLOCK_BYTES)
            next = (int)aiv_min(stop, (offset | (UB_BLOCK_BYTES - 1)) + 1);
        pieces[count++] = (Piece){address_of(place, repeat, offset), offset, next - offset};
        offset = next;
    }
    return count;
}

int geometry_pieces(const Geometry *geometry, VectorRole role, int64_t repeat,
                    Piece pieces[MAX_PIECES]) {
    const Place *place = &geometry->places[role];
    if (place->layout == LAYOUT_ABSENT)
        return 0;
    if (!geometry->gaps)
        return add_pieces(place, repeat, geometry->first, geometry_end(geometry, repeat), pieces);
    int count = 0, scale = lanes_a_bit(geometry->lanes);
    for (Mask rest = geometry->mask; rest; rest = without_lowest_run(rest)) {
        int first = lowest_bit(rest), end = lowest_bit(rest + (rest & -rest));
        count += add_pieces(place, repeat, first * scale, end * scale, pieces + count);
    }
    return count;
}

bool geometry_lane_active(const Geometry *geometry, int64_t repeat, int lane) {
    return lane < geometry_end(geometry, repeat) &&
           (geometry->mask >> (lane / lanes_a_bit(geometry->lanes)) & 1);
}
