/* Routines that fill a tensor: with a smaller one, a progression or random numbers. */
#include "sim/routine/run.h"

enum { DST, A };

/* ---- Broadcast ---- */

enum { SPREAD = 2, FIRST_DIM, MOST_DIMS = 9 };

/* Bit i of `spread` says that `a` has only one element along axis i. An axis of 0 is left out. */
PARAMETERS(broadcast_of, RESULT(dst, SHAPED, FIRST_TYPE), SOURCE(a, SHAPED, FIRST_TYPE),
           NUMBER(spread, INTEGER), NUMBER(axis0, INTEGER), NUMBER(axis1, INTEGER),
           NUMBER(axis2, INTEGER), NUMBER(axis3, INTEGER), NUMBER(axis4, INTEGER),
           NUMBER(axis5, INTEGER), NUMBER(axis6, INTEGER), NUMBER(axis7, INTEGER),
           NUMBER(axis8, INTEGER));

static bool is_spread(const Layout *layout, int axis) {
    return layout_integer(layout, SPREAD) >> axis & 1;
}

static const char *measure_broadcast(Layout *layout) {
    int64_t results = 1, sources = 1;
    for (int axis = 0; axis < MOST_DIMS; axis++) {
        int64_t length = layout_integer(layout, FIRST_DIM + axis) ?: 1;
        if (length < 0 || length > MOST_ELEMENTS / results)
            return "its shape is negative, or far too large for UB";
        results *= length;
        sources *= is_spread(layout, axis) ? 1 : length;
    }
    layout->data = layout->tensors[DST] = extent_of(results);
    layout->tensors[A] = extent_of(sources);
    /* The 910B copies a row once for each row of the result. */
    layout->links = is_spread(layout, 0) && sources > 1 ? layout_integer(layout, FIRST_DIM) : 0;
    return NULL;
}

/* Fills the axes from `axis` on. They have `results` and `sources` elements. */
static void broadcast_axes(Run *run, int axis, int64_t to, int64_t results, int64_t from,
                           int64_t sources) {
    if (results == sources || sources == 1) {
        for (int64_t i = 0; i < results; i++)
            run_move(run, DST, to + i, A, from + (sources > 1 ? i : 0));
        return;
    }
    int64_t length = run_integer(run, FIRST_DIM + axis) ?: 1;
    bool spread = is_spread(&run->layout, axis);
    results /= length;
    sources /= spread ? 1 : length;
    for (int64_t i = 0; i < length; i++)
        broadcast_axes(run, axis + 1, to + i * results, results, from + (spread ? 0 : i * sources),
                       sources);
}

static void broadcast(Run *run) {
    broadcast_axes(run, 0, 0, run->layout.tensors[DST].columns, 0, run->layout.tensors[A].columns);
}

static AivRoutineSpace one_block(AivRoutineSize size) {
    (void)size;
    return (AivRoutineSpace){UB_BLOCK_BYTES, UB_BLOCK_BYTES};
}

/* ---- Arange ---- */

PARAMETERS(progression, RESULT(dst, MATRIX, FIRST_TYPE), NUMBER(first, ELEMENT),
           NUMBER(step, ELEMENT), NUMBER(count, COLUMNS));

/* The 910B makes each repeat from the one before. */
static const char *measure_arange(Layout *layout) {
    layout->links = layout->data.columns * aiv_dtype_bytes(layout->in->dtype) / REPEAT_BYTES;
    return NULL;
}

static void arange(Run *run) {
    AivDtype dtype = run->layout.in->dtype;
    uint64_t first = (uint64_t)run_integer(run, 1), step = (uint64_t)run_integer(run, 2);
    for (int64_t i = 0; i < run->layout.data.columns; i++)
        if (dtype_is_float(dtype))
            run_put(run, DST, i,
                    dtype_bits_to_double(dtype, first) +
                        (double)i * dtype_bits_to_double(dtype, step));
        else
            run_put_bits(run, DST, i, first + (uint64_t)i * step);
}

/* ---- Philox 4x32, of Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3"
 * ---- */

enum { KEY = 1, COUNTER_LOW, COUNTER_HIGH, ROUNDS, STRIDE };

PARAMETERS(philox_of, RESULT(dst, MATRIX, FIRST_TYPE), NUMBER(key, INTEGER),
           NUMBER(counter_low, INTEGER), NUMBER(counter_high, INTEGER), NUMBER(rounds, INTEGER),
           NUMBER(stride, INTEGER), NUMBER(rows, ROWS), NUMBER(columns, COLUMNS));

static const char *measure_philox(Layout *layout) {
    int64_t rounds = layout_integer(layout, ROUNDS), stride = layout_integer(layout, STRIDE);
    layout->precise = rounds == 10;
    if (rounds != 7 && rounds != 10)
        return "it has 7 or 10 rounds";
    if (layout->data.rows > 1 &&
        (stride % 4 || layout->data.columns % 4 || stride < layout->data.columns))
        return "stride and column must be multiples of 4, and stride at least column";
    return NULL;
}

static void philox_block(uint32_t words[4], unsigned __int128 counter, uint64_t key, int rounds) {
    for (int i = 0; i < 4; i++)
        words[i] = (uint32_t)(counter >> 32 * i);
    for (uint32_t round = 0; round < (uint32_t)rounds; round++) {
        uint64_t even = words[0] * UINT64_C(0xD2511F53), odd = words[2] * UINT64_C(0xCD9E8D57);
        words[0] = (uint32_t)(odd >> 32) ^ words[1] ^ ((uint32_t)key + round * 0x9E3779B9);
        words[2] = (uint32_t)(even >> 32) ^ words[3] ^ ((uint32_t)(key >> 32) + round * 0xBB67AE85);
        words[1] = (uint32_t)odd;
        words[3] = (uint32_t)even;
    }
}

/* A float takes a word's low 23 bits as its fraction. */
static void philox(Run *run) {
    Extent data = run->layout.data;
    unsigned __int128 counter = (unsigned __int128)(uint64_t)run_integer(run, COUNTER_HIGH) << 64 |
                                (uint64_t)run_integer(run, COUNTER_LOW);
    uint32_t words[4];
    for (int64_t row = 0; row < data.rows; row++, counter += (uint64_t)run_integer(run, STRIDE) / 4)
        for (int64_t i = 0; i < data.columns; i++) {
            if (i % 4 == 0)
                philox_block(words, counter + (uint64_t)i / 4, (uint64_t)run_integer(run, KEY),
                             (int)run_integer(run, ROUNDS));
            if (run->layout.in->dtype == AIV_FLOAT32)
                run_put(run, DST, row * data.pitch + i, (words[i % 4] & 0x7FFFFF) * 0x1p-23);
            else
                run_put_bits(run, DST, row * data.pitch + i, words[i % 4]);
        }
}

// clang-format off
const Routine fill_routines[] = {
    {"Broadcast",    broadcast_of, B8 | FLOATS, MOVABLE,     {2},    {0}, broadcast, .rules = ROUTINE_NARROW | ROUTINE_NO_SPACE_ON_950, .space = one_block, .measure = measure_broadcast},
    {"Arange",       progression,  USUAL,       USUAL | I64, {3, 5}, {0}, arange,    .rules = ROUTINE_NARROW, .measure = measure_arange},
    {"PhiloxRandom", philox_of,    0,           B32 | F32,   {30},   {0}, philox,    .precise_steps = 17, .measure = measure_philox},
    {0}};
// clang-format on
