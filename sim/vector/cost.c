#include "sim/vector/cost.h"

#include "sim/base/array.h"
#include "sim/chip/banks.h"

typedef struct Speed {
    int64_t cycles, latency;
} Speed;

static Speed class_speed(const Chip *chip, CostClass cost) {
#define SPEED(name)                                                 \
    (Speed) {                                                       \
        chip->vector_##name##_cycles, chip->vector_##name##_latency \
    }
    switch (cost) {
    case COST_LOGIC: return SPEED(logic);
    case COST_ADD: return SPEED(add);
    case COST_MULTIPLY: return SPEED(multiply);
    case COST_MULTIPLY_ADD: return SPEED(multiply_add);
    case COST_DIVIDE: return SPEED(divide);
    case COST_EXP: return SPEED(exp);
    case COST_LN: return SPEED(ln);
    case COST_SQRT: return SPEED(sqrt);
    case COST_CAST: return SPEED(cast);
    case COST_REDUCE: return SPEED(reduce);
    case COST_GATHER: return (Speed){chip->vector_gather_cycles, chip->vector_move_latency};
    default: return SPEED(move);
    }
#undef SPEED
}

/* The vendor's table of rates sets some operations apart from their class. */
static Speed speed_of(const Chip *chip, const Instruction *in) {
    CostClass cost = vector_row(in)->cost;
    Speed speed = class_speed(chip, cost);
    bool narrow = aiv_dtype_bytes(in->dtype) == 2;
    switch (in->opcode) {
    case OP_RSQRT:
    case OP_RECIPROCAL: return (Speed){chip->vector_multiply_cycles, speed.latency};
    case OP_GATHER_BLOCKS: return (Speed){3 * speed.cycles, speed.latency};
    case OP_MUL_ADD_DST: return (Speed){2 * speed.cycles, speed.latency};
    case OP_BLOCK_REDUCE_SUM:
    case OP_BLOCK_REDUCE_MAX:
    case OP_BLOCK_REDUCE_MIN:
        return (Speed){narrow ? speed.cycles : chip->vector_add_cycles, speed.latency};
    default: break;
    }
    bool by_element = cost == COST_DIVIDE || cost == COST_EXP || cost == COST_LN ||
                      cost == COST_SQRT || in->opcode == OP_GATHER;
    if (by_element && narrow)
        speed.cycles *= 2;
    return speed;
}

/* The library starts a select by filling a block of scratch and loading the compare mask from it,
 * and waits for each of the two. */
static int64_t set_up_cycles(const Chip *chip, const Instruction *in) {
    int64_t step = chip->vector_mask_cycles + chip->vector_move_cycles + chip->vector_move_latency;
    return vector_mask_writes(in) * chip->vector_mask_cycles +
           (vector_row(in)->rules & RULE_SCRATCH_ON_910B ? 2 * step : 0);
}

/* For each bank of a group, the set of groups. */
typedef struct Banks {
    uint32_t groups[MAX_GROUP_BANKS];
} Banks;

/* Blocks that wait for their banks. */
typedef struct Waiting {
    int count;
    struct {
        uint8_t group, bank;
    } blocks[MAX_VECTOR_OPERANDS * MAX_BLOCKS_TOUCHED];
} Waiting;

typedef struct Pipeline {
    const Chip *chip;
    const Geometry *geometry;
    int64_t passes; /* of a repeat, each of which takes a cycle at least */
    int64_t cycle;
    int64_t pass, read, written;    /* the next pass, and the repeats that are done */
    int64_t due[MAX_WRITE_LAG + 1]; /* when each repeat in flight may be written */
    Waiting reads, writes;
} Pipeline;

static void add_blocks(const Pipeline *p, Waiting *waiting, int role, int64_t repeat, int64_t pass,
                       int64_t passes) {
    int64_t blocks[MAX_BLOCKS_TOUCHED] = {0};
    int count = geometry_blocks(p->geometry, role, repeat, blocks);
    for (int64_t i = count * pass / passes; i < count * (pass + 1) / passes; i++) {
        waiting->blocks[waiting->count].group = (uint8_t)ub_bank_group(p->chip, blocks[i]);
        waiting->blocks[waiting->count++].bank = (uint8_t)ub_bank_in_group(p->chip, blocks[i]);
    }
}

/* One cycle: each group serves its first block whose bank is not taken. Returns the banks used. */
static Banks serve(Waiting *waiting, Banks taken) {
    Banks used = {0};
    uint32_t groups = 0;
    int left = 0;
    for (int i = 0; i < waiting->count; i++) {
        uint32_t group = 1U << waiting->blocks[i].group;
        int bank = waiting->blocks[i].bank;
        if ((groups | taken.groups[bank]) & group) {
            waiting->blocks[left++] = waiting->blocks[i];
        } else {
            groups |= group;
            used.groups[bank] |= group;
        }
    }
    waiting->count = left;
    return used;
}

static Banks write_cycle(Pipeline *p) {
    if (p->written == p->read || p->due[p->written % COUNT_OF(p->due)] > p->cycle)
        return (Banks){0};
    if (p->writes.count == 0)
        for (int role = 0; role < MAX_VECTOR_OPERANDS; role++)
            if (p->geometry->places[role].writes)
                add_blocks(p, &p->writes, role, p->written, 0, 1);
    Banks used = serve(&p->writes, (Banks){0});
    p->written += p->writes.count == 0;
    return used;
}

static void read_cycle(Pipeline *p, Banks taken) {
    int64_t lag = p->chip->vector_write_lag_cycles;
    if (p->read == p->geometry->repeats || p->read - p->written >= lag)
        return;
    if (p->reads.count == 0)
        for (int role = 0; role < MAX_VECTOR_OPERANDS; role++)
            if (p->geometry->places[role].reads)
                add_blocks(p, &p->reads, role, p->read, p->pass, p->passes);
    serve(&p->reads, taken);
    if (p->reads.count == 0 && ++p->pass == p->passes) {
        p->pass = 0;
        p->due[p->read++ % COUNT_OF(p->due)] = p->cycle + lag;
    }
}

static VectorCost cost_910b(const Chip *chip, const Instruction *in, const Geometry *g) {
    Speed speed = speed_of(chip, in);
    Pipeline p = {chip, g, speed.cycles};
    for (; p.written < g->repeats; p.cycle++)
        read_cycle(&p, write_cycle(&p));
    int64_t cycles = aiv_max(p.cycle - chip->vector_write_lag_cycles, 0);
    int64_t busy = aiv_max(cycles, chip->vector_least_cycles);
    int64_t set_up = set_up_cycles(chip, in);
    return (VectorCost){{set_up + busy, set_up + aiv_max(busy, cycles + speed.latency)},
                        cycles - g->repeats * speed.cycles};
}

VectorCost vector_cost(const Chip *chip, const Instruction *in, const Geometry *geometry) {
    if (vector_row(in)->cost == COST_SORT) {
        int64_t cycles = aiv_max(geometry->repeats * chip->vector_sort_cycles, 1);
        return (VectorCost){{cycles, cycles}};
    }
    return (chip->arch == AIV_ARCH_950 ? vector_loop_cost : cost_910b)(chip, in, geometry);
}

VectorTime vector_time(Exec *exec, const VectorCost *cost, const Geometry *g) {
    if (!exec->chip->simd_fuses)
        return cost->time;
    FusedLoop before = exec->fused_loop, *loop = &exec->fused_loop;
    *loop = (FusedLoop){.repeats = g->repeats};
    bool takes_result = false;
    for (const Place *place = g->places; place < g->places + MAX_VECTOR_OPERANDS; place++) {
        if (place->layout != LAYOUT_LANES)
            continue;
        takes_result |= place->reads && place->at.address == before.result_address;
        if (place->writes) {
            loop->result_address = place->at.address;
            loop->has_result = true;
        }
    }
    if (!exec->fused)
        return cost->time;
    int64_t cycles = takes_result && before.has_result && before.repeats == g->repeats
                         ? cost->same_loop_cycles
                         : cost->same_function_cycles;
    return (VectorTime){cycles, cycles};
}
