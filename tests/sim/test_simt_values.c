/* The short forms in which the timing of a SIMT call keeps its registers hold exactly what each
 * thread computes. */
#include <string.h>

#include "sim/base/hash.h"
#include "sim/vf/timing/values.h"
#include "tests/support/check.h"

enum { TID = 1, FIRST_FREE, REGISTERS = 8, CONDITION = REGISTERS - 1 };

/* The registers, and beside them the same worked out thread by thread. */
typedef struct Twin {
    uint64_t random;
    Values values;
    Crowd active;
    uint64_t expected[REGISTERS][MAX_THREADS];
} Twin;

static Twin twin;

static uint64_t pick(uint64_t count) {
    return hash_mix(++twin.random) % count;
}

static void set(int reg, uint64_t bits) {
    values_set(&twin.values, reg, bits);
    lanes_fill(twin.expected[reg], bits, MAX_THREADS);
}

static void start(int threads, bool plain) {
    assert_true(values_start(&twin.values, REGISTERS, threads, plain));
    memset(twin.expected, 0, sizeof twin.expected);
    values_set_to_threads(&twin.values, TID);
    for (int t = 0; t < threads; t++)
        twin.expected[TID][t] = (uint64_t)t;
    crowd_clear(&twin.active);
    crowd_add_range(&twin.active, 0, threads);
    crowd_measure(&twin.active);
}

static bool is_active(int thread) {
    return crowd_word(&twin.active, thread / WARP_THREADS) >> thread % WARP_THREADS & 1;
}

static void compute(VfOp op) {
    int threads = twin.values.threads;
    uint64_t(*expected)[MAX_THREADS] = twin.expected;
    values_compute(&twin.values, &op, &twin.active);
    const uint64_t *lanes = values_lanes(&twin.values, op.dst, 0, threads);
    for (int t = 0; t < threads; t++) {
        if (is_active(t))
            expected[op.dst][t] =
                scalar_compute(&op, expected[op.a][t], expected[op.b][t], expected[op.c][t]);
        else if (!op.merges)
            expected[op.dst][t] = lanes[t];
        if (lanes[t] != expected[op.dst][t])
            fail_msg("operation %d on type %d, thread %d of %d, draw %llu", op.code, op.type, t,
                     threads, (unsigned long long)twin.random);
    }
}

static uint64_t pick_constant(VfType type) {
    uint64_t power = UINT64_C(1) << pick(pick(2) ? 12 : 64);
    const uint64_t kinds[] = {pick(9),         pick(3000), -pick(3000),       power,
                              power - 1,       -power,     power - pick(900), power + pick(90),
                              pick(UINT64_MAX)};
    return scalar_compute(&(VfOp){VF_CAST, type, VF_I64}, kinds[pick(COUNT_OF(kinds))], 0, 0);
}

/* Keeps active only those whose condition is as a coin says, unless that is nobody. */
static void branch(void) {
    bool wanted = pick(2);
    Crowd found, rest = twin.active, staying = {0};
    values_test(&twin.values, CONDITION, wanted, &twin.active, &found);
    crowd_move(&rest, &found, &staying);
    for (int t = 0; t < twin.values.threads; t++)
        if ((crowd_word(&staying, t / WARP_THREADS) >> t % WARP_THREADS & 1) !=
            (is_active(t) && twin.expected[CONDITION][t] == wanted))
            fail_msg("thread %d takes the wrong way, draw %llu", t,
                     (unsigned long long)twin.random);
    crowd_measure(&staying);
    if (staying.warps)
        twin.active = staying;
}

static uint16_t pick_register(void) {
    return (uint16_t)(FIRST_FREE + pick(CONDITION - FIRST_FREE));
}

static void take_random_step(VfType type) {
    static const VfCode codes[] = {
        VF_MOVE,        VF_SELECT, VF_NEGATE,    VF_ABS,    VF_ADD,      VF_ADD,
        VF_SUBTRACT,    VF_DIVIDE, VF_REMAINDER, VF_MODULO, VF_MULTIPLY, VF_MULHI,
        VF_MIN,         VF_MAX,    VF_AND,       VF_OR,     VF_XOR,      VF_SHIFT_LEFT,
        VF_SHIFT_RIGHT, VF_EQUAL,  VF_UNEQUAL,   VF_LESS,   VF_AT_MOST};
    VfOp op = {codes[pick(COUNT_OF(codes))], type, .merges = pick(3) == 0, .dst = pick_register(),
               .a = pick_register()};
    if (pick(3) == 0)
        compute((VfOp){VF_CAST, type, VF_U32, .dst = op.a, .a = TID});
    if (vf_operand_count(op.code) > 1)
        op.b = pick_register();
    if (op.b && op.b != op.a && pick(3))
        set(op.b, pick_constant(type));
    op.c = op.code == VF_SELECT ? CONDITION : NO_REGISTER;
    op.dst = vf_is_comparison(op.code) ? CONDITION : op.dst;
    compute(op);
    if (op.dst == CONDITION && pick(3) == 0)
        branch();
}

static void random_operations_give_what_each_thread_computes(void **state) {
    (void)state;
    for (int round = 0; round < 1500; round++) {
        VfType type = (VfType)pick(VF_U64 + 1);
        type = pick(2) ? type : type | VF_I32;
        start(1 + (int)pick(round % 16 ? 300 : MAX_THREADS), round % 10 == 0);
        for (int step = 0; step < 24; step++)
            take_random_step(type);
    }
    values_free(&twin.values);
}

static int count_pieces(int reg) {
    const Piece *pieces = values_pieces(&twin.values, reg);
    int count = 1;
    assert_non_null(pieces);
    while (pieces[count - 1].end < MAX_THREADS)
        count++;
    return count;
}

static void a_division_by_multiplication_has_a_piece_for_each_quotient(void **state) {
    enum { PLACE = FIRST_FREE, CONSTANT, ROW };
    (void)state;
    for (int round = 0; round < 200; round++) {
        VfType type = round % 2 ? VF_U64 : VF_U32;
        uint64_t width = 100 + pick(5000), first = pick(1 << 30);
        int shift = 64 - __builtin_clzll(width - 1);
        __uint128_t excess = (UINT64_C(1) << shift) - width;
        start(1024, false);
        set(CONSTANT, first);
        compute((VfOp){VF_ADD, type, .dst = PLACE, .a = TID, .b = CONSTANT});
        set(CONSTANT, (uint64_t)((excess << 8 * vf_size(type)) / width) + 1);
        compute((VfOp){VF_MULHI, type, .dst = ROW, .a = PLACE, .b = CONSTANT});
        compute((VfOp){VF_ADD, type, .dst = ROW, .a = ROW, .b = PLACE});
        set(CONSTANT, (uint64_t)shift);
        compute((VfOp){VF_SHIFT_RIGHT, type, .dst = ROW, .a = ROW, .b = CONSTANT});
        assert_int_equal(count_pieces(ROW), (first + 1023) / width - first / width + 1);
        const uint64_t *rows = values_lanes(&twin.values, ROW, 0, 1024);
        for (uint64_t t = 0; t < 1024; t++)
            assert_int_equal(rows[t], (first + t) / width);
    }
    values_free(&twin.values);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_operations_give_what_each_thread_computes),
        cmocka_unit_test(a_division_by_multiplication_has_a_piece_for_each_quotient),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
