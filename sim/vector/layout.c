#include "sim/vector/layout.h"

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

static int element_bytes(const Instruction *in, VectorRole role) {
    return aiv_dtype_bytes(in->opcode == OP_CAST && role == ROLE_A ? in->vector.from : in->dtype);
}

int vector_lanes(const Instruction *in) {
    return REPEAT_BYTES / (int)aiv_max(element_bytes(in, ROLE_DST), element_bytes(in, ROLE_A));
}

static bool reduces_blocks(const Instruction *in) {
    return in->opcode == OP_BLOCK_REDUCE_SUM || in->opcode == OP_BLOCK_REDUCE_MAX ||
           in->opcode == OP_BLOCK_REDUCE_MIN;
}

VectorOperand vector_default_strides(const Instruction *in, VectorRole role) {
    int size = element_bytes(in, role);
    int repeat_bytes = vector_lanes(in) * size;
    switch (vector_layout(in, role)) {
    case LAYOUT_BITS: repeat_bytes = vector_lanes(in) / 8; break;
    case LAYOUT_RESULTS: repeat_bytes = reduces_blocks(in) ? REPEAT_BLOCKS * size : size; break;
    case LAYOUT_SEEDS: repeat_bytes = REPEAT_BLOCKS * size; break;
    default: break;
    }
    return (VectorOperand){.block_stride = UB_BLOCK_BYTES, .repeat_stride = repeat_bytes};
}

static uint64_t low_bits(int64_t count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << aiv_max(count, 0)) - 1;
}

void vector_lane_mask(const Instruction *in, int64_t lanes, uint64_t mask[2]) {
    int most = vector_lanes(in);
    int64_t bits = aiv_min(aiv_max(lanes, 0), most);
    if (most > MAX_MASK_LANES)
        bits = (bits + 1) / 2;
    mask[0] = low_bits(bits);
    mask[1] = low_bits(bits - 64);
}
