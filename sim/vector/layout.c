#include "sim/vector/layout.h"

#include "sim/data/dtype.h"

typedef unsigned __int128 Mask;

static int lanes_of(const VectorRow *row, AivDtype dtype, AivDtype from) {
    if (row->operands[0].type == TYPE_RECORD)
        return REPEAT_BYTES / RECORD_BYTES;
    int result_bytes = row->operands[0].layout == LAYOUT_LANES ? aiv_dtype_bytes(dtype) : 1;
    return REPEAT_BYTES >> __builtin_ctzll(aiv_max(result_bytes, aiv_dtype_bytes(from)));
}

int vector_lanes(const Instruction *in) {
    return lanes_of(vector_row(in), in->dtype, in->vector.from);
}

AivDtype vector_value_dtype(const Instruction *in) {
    unsigned rules = vector_row(in)->rules;
    return rules & RULE_VALUE_IS_SCALE  ? AIV_FLOAT16
           : rules & RULE_VALUE_IS_WORD ? AIV_UINT64
                                        : in->vector.from;
}

static int element_bytes(OperandType type, AivDtype dtype, AivDtype from) {
    switch (type) {
    case TYPE_OWN: return aiv_dtype_bytes(dtype);
    case TYPE_FROM: return aiv_dtype_bytes(from);
    case TYPE_PAIR: return 2 * aiv_dtype_bytes(dtype);
    case TYPE_INDEX: return sizeof(uint32_t);
    case TYPE_RECORD: return RECORD_BYTES;
    default: return 1;
    }
}

static int lanes_an_element(OperandLayout layout, int lanes) {
    switch (layout) {
    case LAYOUT_BITS: return 8;
    case LAYOUT_PER_PAIR: return 2;
    case LAYOUT_PER_BLOCK: return lanes / REPEAT_BLOCKS;
    case LAYOUT_PER_REPEAT: return lanes;
    default: return 1;
    }
}

static Place contiguous_place(const OperandRow *row, AivDtype dtype, AivDtype from, int lanes) {
    Place place = {row->layout, row->access & OPERAND_READS, row->access & OPERAND_WRITES,
                   .block_stride = UB_BLOCK_BYTES};
    if (place.layout == LAYOUT_ABSENT)
        return place;
    place.size = element_bytes(row->type, dtype, from);
    place.shift = __builtin_ctz(lanes_an_element(place.layout, lanes));
    if (dtype != from) /* a cast looks into pairs */
        place.shift += dtype_is_pair(row->type == TYPE_OWN ? dtype : from);
    place.step = place.repeat_stride = row->still || row->list        ? 0
                                       : place.layout == LAYOUT_FOUND ? REPEAT_BYTES
                                                                      : place_bytes(&place, lanes);
    place.alignment = row->alignment == ALIGN_RESULTS
                          ? (int)aiv_min(place.repeat_stride, UB_BLOCK_BYTES)
                          : alignment_bytes(row->alignment, place.size);
    return place;
}

VectorOperand vector_default_strides(const Instruction *in, int role) {
    Place place = contiguous_place(&vector_row(in)->operands[role], in->dtype, in->vector.from,
                                   vector_lanes(in));
    return (VectorOperand){.block_stride = place.block_stride,
                           .repeat_stride = place.repeat_stride};
}

int vector_stride_unit(const Instruction *in, int role) {
    OperandLayout layout = vector_row(in)->operands[role].layout;
    if (vector_row(in)->operands[role].list)
        return RECORD_BYTES;
    return layout == LAYOUT_LANES || layout == LAYOUT_BITS || layout == LAYOUT_FOUND
               ? UB_BLOCK_BYTES
               : vector_default_strides(in, role).repeat_stride;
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

static void find_active_lanes(const VectorOperands *vector, bool whole_repeats, Geometry *g) {
    /* Far more than UB holds, yet no product of it and a stride overflows. */
    const int64_t far = INT32_MAX / REPEAT_BLOCKS;
    g->mask = first_lanes(g->lanes, g->lanes);
    if (vector->count != BY_REPEATS) {
        int64_t last = (aiv_max(vector->count, 0) & (whole_repeats ? -g->lanes : -1)) - 1;
        g->row_repeats = last < 0 ? 0 : aiv_min((last >> __builtin_ctz(g->lanes)) + 1, far);
        g->repeats = aiv_min(g->row_repeats * aiv_min(aiv_max(vector->rows, 1), far), far);
        g->last_end = (int)(last & (g->lanes - 1)) + 1;
        g->end = g->row_repeats == 1 ? g->last_end : g->lanes;
        g->first = 0;
    } else {
        if (!whole_repeats)
            g->mask &= (Mask)vector->mask[1] << 64 | vector->mask[0];
        g->repeats = g->row_repeats = g->mask ? aiv_min(aiv_max(vector->repeats, 0), far) : 0;
        g->first = lowest_bit(g->mask) * lanes_a_bit(g->lanes);
        g->end = g->last_end = bit_length(g->mask | 1) * lanes_a_bit(g->lanes);
    }
    g->gaps = without_lowest_run(g->mask) != 0;
}

void vector_geometry(AivArch arch, const Instruction *in, Geometry *geometry) {
    const VectorRow *row = vector_row(in);
    const VectorOperands *vector = &in->vector;
    bool on_910b = arch == AIV_ARCH_910B, counted = vector->count != BY_REPEATS;
    geometry->dtype = in->dtype;
    geometry->from = vector->from;
    if (on_910b && counted && row->rules & RULE_HALVES_ON_910B && aiv_dtype_bytes(in->dtype) == 4)
        geometry->dtype = geometry->from = AIV_UINT16;
    geometry->lanes = lanes_of(row, geometry->dtype, geometry->from);
    find_active_lanes(vector, on_910b && row->rules & RULE_WHOLE_ON_910B, geometry);
    for (int role = 0; role < MAX_VECTOR_OPERANDS; role++) {
        const OperandRow *operand = &row->operands[role];
        Place *place = &geometry->places[role];
        *place = contiguous_place(operand, geometry->dtype, geometry->from, geometry->lanes);
        place->at = vector->operands[role].at;
        place->whole = place->writes && !on_910b && !counted && row->rules & RULE_FILLS_ON_950;
        if (operand->most_block_stride)
            place->block_stride = vector->operands[role].block_stride;
        if (operand->most_repeat_stride)
            place->repeat_stride = vector->operands[role].repeat_stride;
        if (!counted || vector->rows == 0)
            place->step = place->repeat_stride;
        else if (operand->most_block_stride)
            place->step = place->step / UB_BLOCK_BYTES * place->block_stride;
    }
}

static int64_t address_of(const Place *place, int64_t start, int offset) {
    return start + (int64_t)(offset / UB_BLOCK_BYTES) * place->block_stride +
           offset % UB_BLOCK_BYTES;
}

static int offset_of(const Place *place, int lane) {
    return (lane >> place->shift) * place->size;
}

int64_t geometry_address(const Geometry *geometry, const Place *place, int64_t repeat, int lane) {
    return address_of(place, geometry_start(geometry, place, repeat), offset_of(place, lane));
}

static void cover_repeat(UbSpan *span, const Geometry *g, const Place *place, int64_t repeat) {
    int first = place->whole ? 0 : offset_of(place, g->first);
    int last = place_bytes(place, place->whole ? g->lanes : geometry_end(g, repeat)) - 1;
    int64_t start = geometry_start(g, place, repeat);
    /* Where blocks lie on each other, the first and last lanes are not the outermost. */
    if (place->block_stride < UB_BLOCK_BYTES && first / UB_BLOCK_BYTES != last / UB_BLOCK_BYTES) {
        first -= first % UB_BLOCK_BYTES;
        last |= UB_BLOCK_BYTES - 1;
    }
    span->start = aiv_min(span->start, address_of(place, start, first));
    span->end = aiv_max(span->end, address_of(place, start, last) + 1);
}

UbSpan geometry_span(const Geometry *geometry, int role) {
    const Place *place = &geometry->places[role];
    UbSpan span = {INT64_MAX, INT64_MIN, place->writes};
    cover_repeat(&span, geometry, place, 0);
    for (int64_t r = aiv_max(geometry->repeats - 2, 1); r < geometry->repeats; r++)
        cover_repeat(&span, geometry, place, r);
    return span;
}

static int add_pieces(const Place *place, int64_t start, int first, int end, Piece *pieces) {
    int count = 0, stop = place_bytes(place, end);
    for (int offset = offset_of(place, first); offset < stop;) {
        int next = stop;
        if (place->block_stride != UB_BLOCK_BYTES)
            next = (int)aiv_min(stop, (offset | (UB_BLOCK_BYTES - 1)) + 1);
        pieces[count++] = (Piece){address_of(place, start, offset), offset, next - offset};
        offset = next;
    }
    return count;
}

int geometry_pieces(const Geometry *geometry, int role, int64_t repeat, Piece pieces[MAX_PIECES]) {
    const Place *place = &geometry->places[role];
    if (!place_is_known(place))
        return 0;
    int64_t start = geometry_start(geometry, place, repeat);
    if (place->whole)
        return add_pieces(place, start, 0, geometry->lanes, pieces);
    if (!geometry->gaps)
        return add_pieces(place, start, geometry->first, geometry_end(geometry, repeat), pieces);
    int count = 0, scale = lanes_a_bit(geometry->lanes);
    for (Mask rest = geometry->mask; rest; rest = without_lowest_run(rest)) {
        int first = lowest_bit(rest), end = lowest_bit(rest + (rest & -rest));
        count += add_pieces(place, start, first * scale, end * scale, pieces + count);
    }
    return count;
}

int geometry_blocks(const Geometry *geometry, int role, int64_t repeat,
                    int64_t blocks[MAX_BLOCKS_TOUCHED]) {
    Piece pieces[MAX_PIECES];
    int count = 0;
    for (int i = 0, n = geometry_pieces(geometry, role, repeat, pieces); i < n; i++) {
        int64_t end = pieces[i].address + pieces[i].bytes;
        for (int64_t at = pieces[i].address & -UB_BLOCK_BYTES; at < end; at += UB_BLOCK_BYTES)
            if (count == 0 || at > blocks[count - 1])
                blocks[count++] = at;
    }
    return count;
}

bool geometry_lane_active(const Geometry *geometry, int64_t repeat, int lane) {
    return lane < geometry_end(geometry, repeat) &&
           (geometry->mask >> (lane / lanes_a_bit(geometry->lanes)) & 1);
}
