/* The functions of sim/isa/vector/choosing.def. */
#include "sim/vector/work.h"

#include <string.h>

enum { DST, A, B, CHOICE };

/* A multiplication gathers the low bits of eight bytes in its top one. */
static void compare_lanes(const Work *work, uint8_t *bits, const void *a, const void *b,
                          int count) {
    uint8_t truths[BATCH_LANES + 8];
    arithmetic_compare(work->mode, work->geometry->dtype, truths, a, b, count);
    memset(truths + count, 0, 8);
    for (int first = 0; first < count; first += 8) {
        uint64_t eight;
        memcpy(&eight, truths + first, sizeof eight);
        bits[first / 8] = (uint8_t)(eight * UINT64_C(0x0102040810204080) >> 56);
    }
}

static void compare(const Work *work) {
    const Geometry *g = work->geometry;
    _Alignas(32) uint8_t value[BATCH_BYTES];
    bool scalar = g->places[B].layout != LAYOUT_LANES;
    if (scalar)
        arithmetic_fill(value, work_scalar(work, B), g->places[A].size, BATCH_REPEATS * g->lanes);
    for (Batch batch = {0}; batch_next(work, &batch);)
        compare_lanes(work, batch.out[DST], batch.in[A], scalar ? value : batch.in[B], batch.count);
}

static void compare_to_mask(const Work *work) {
    uint8_t *mask = work->registers->compare_mask, bits[BATCH_LANES / 8];
    for (Batch batch = {0}; batch_next(work, &batch);) {
        compare_lanes(work, bits, batch.in[0], batch.in[1], batch.count);
        memset(mask, 0, COMPARE_MASK_BYTES);
        int last_repeat = (int)(batch.repeats - 1) * work->geometry->lanes;
        for (int lane = last_repeat; lane < batch.count; lane++)
            if (batch_lane_active(work, &batch, lane))
                mask[(lane - last_repeat) / 8] |= bits[lane / 8] & 1U << lane % 8;
    }
}

static void choose_lanes(uint8_t *out, const uint8_t *choice, const uint8_t *a, const uint8_t *b,
                         int size, int count) {
    memcpy(out, b, (size_t)count * size);
    for (int first = 0; first < count; first += 8) {
        int lanes = (int)aiv_min(8, count - first);
        if (choice[first / 8] == UINT8_MAX)
            memcpy(out + first * size, a + first * size, (size_t)lanes * size);
        else if (choice[first / 8] != 0)
            for (int i = first; i < first + lanes; i++)
                if (choice[i / 8] >> i % 8 & 1)
                    memcpy(out + i * size, a + i * size, (size_t)size);
    }
}

/* The choice is the last operand. */
static void choose_or_value(const Work *work, uint64_t bits) {
    int size = work->geometry->places[A].size;
    _Alignas(32) uint8_t value[BATCH_BYTES];
    arithmetic_fill(value, bits, size, BATCH_BYTES / size);
    for (Batch batch = {0}; batch_next(work, &batch);) {
        const uint8_t *sources[] = {batch.in[A], value};
        choose_lanes(batch.out[DST], batch.in[CHOICE] ?: batch.in[B], sources[work->mode],
                     sources[!work->mode], size, batch.count);
    }
}

static void choose(const Work *work) {
    if (work->geometry->places[B].layout != LAYOUT_LANES) {
        choose_or_value(work, work_scalar(work, B));
        return;
    }
    for (Batch batch = {0}; batch_next(work, &batch);)
        choose_lanes(batch.out[DST], batch.in[CHOICE], batch.in[A], batch.in[B],
                     work->geometry->places[A].size, batch.count);
}

static void choose_or_mask(const Work *work) {
    uint64_t bits;
    memcpy(&bits, work->registers->compare_mask, sizeof bits);
    choose_or_value(work, work->on_marks ? 0 : bits);
}

static void choose_by_mask(const Work *work) {
    const Geometry *g = work->geometry;
    uint8_t choice[BATCH_REPEATS * COMPARE_MASK_BYTES];
    for (int r = 0; r < BATCH_REPEATS; r++)
        memcpy(choice + r * g->lanes / 8, work->registers->compare_mask, (size_t)g->lanes / 8);
    for (Batch batch = {0}; batch_next(work, &batch);)
        choose_lanes(batch.out[DST], choice, batch.in[A], batch.in[B], g->places[A].size,
                     batch.count);
}

static void choose_by_address(const Work *work) {
    const Geometry *g = work->geometry;
    uint32_t start;
    memcpy(&start, work->registers->compare_mask, sizeof start);
    for (Batch batch = {0}; batch_next(work, &batch);) {
        int64_t address = 0, first = start + batch.first * g->lanes / 8;
        for (int byte = (batch.count - 1) / 8; byte >= 0; byte--)
            if (!work_find(work, CHOICE, first + byte, &address))
                return;
        choose_lanes(batch.out[DST], work->ub + address, batch.in[A], batch.in[B],
                     g->places[A].size, batch.count);
    }
}

static void set_compare_mask(const Work *work) {
    Batch batch = {0};
    if (batch_next(work, &batch))
        memcpy(work->registers->compare_mask, batch.in[0],
               (size_t)aiv_min(batch.count * work->geometry->places[0].size, COMPARE_MASK_BYTES));
}

static void get_compare_mask(const Work *work) {
    for (Batch batch = {0}; batch_next(work, &batch);)
        for (int i = 0; i < batch.count * work->geometry->places[DST].size; i++)
            batch.out[DST][i] = work->registers->compare_mask[i % COMPARE_MASK_BYTES];
}

VectorFunction *const choosing_functions[OPCODE_COUNT] = {
#define VECTOR(id, name, function, ...) [OP_##id] = function,
#include "sim/isa/vector/choosing.def"
#undef VECTOR
};
