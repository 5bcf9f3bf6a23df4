/* The functions of sim/isa/vector/moving.def. */
#include "sim/vector/work.h"

#include <string.h>

#include "sim/arithmetic/convert.h"

enum { DST, A, OFFSETS, CHOICE = OFFSETS };

static size_t element_size(const Work *work) {
    return (size_t)work->geometry->places[DST].size;
}

static void duplicate(const Work *work) {
    for (Batch batch = {0}; batch_next(work, &batch);)
        arithmetic_fill(batch.out[DST], work_scalar(work, A), (int)element_size(work), batch.count);
}

static void move(const Work *work) {
    for (Batch batch = {0}; batch_next(work, &batch);)
        memcpy(batch.out[DST], batch.in[A], batch.count * element_size(work));
}

static void broadcast(const Work *work) {
    size_t size = element_size(work);
    int block_lanes = UB_BLOCK_BYTES / (int)size;
    for (Batch batch = {0}; batch_next(work, &batch);)
        for (int first = 0; first < batch.count; first += block_lanes) {
            uint64_t bits = 0;
            memcpy(&bits, batch.in[A] + first / block_lanes * size, size);
            arithmetic_fill(batch.out[DST] + first * size, bits, (int)size,
                            (int)aiv_min(block_lanes, batch.count - first));
        }
}

/* ---- Between operands that have no strides ---- */

static void move_element(const Work *work, int result, int64_t to, int source, int64_t from) {
    const Place *places = work->geometry->places;
    size_t size = element_size(work);
    memmove(work->to + places[result].at.address + to * size,
            work->from[source] + places[source].at.address + from * size, size);
}

enum { AFTER_TWO_RESULTS = 2 };

static void interleave(const Work *work) {
    for (int64_t i = 0; i < 2 * work->count; i++) {
        bool second = i >= work->count;
        move_element(work, second, i - second * work->count, AFTER_TWO_RESULTS + i % 2, i / 2);
    }
}

static void deinterleave(const Work *work) {
    for (int64_t i = 0; i < 2 * work->count; i++) {
        bool second = i >= work->count;
        move_element(work, i % 2, i / 2, AFTER_TWO_RESULTS + second, i - second * work->count);
    }
}

static void split(const Work *work) {
    for (int64_t i = 0; i < work->count; i++)
        move_element(work, i % 2, i / 2, AFTER_TWO_RESULTS, i);
}

static void transpose(const Work *work) {
    enum { SIDE = 16 };
    for (int64_t first = 0; first < work->count; first += SIDE * SIDE)
        for (int row = 0; row < SIDE; row++)
            for (int column = 0; column < SIDE; column++)
                move_element(work, DST, first + column * SIDE + row, A,
                             first + row * SIDE + column);
}

static void transpose_matrix(const Work *work) {
    int64_t columns = (int64_t)work->value;
    for (int64_t i = 0; i < work->count; i++)
        move_element(work, DST, i % columns * (work->count / columns) + i / columns, A, i);
}

/* ---- To and from places that data decides ---- */

static void gather(const Work *work) {
    size_t size = element_size(work);
    int64_t address;
    for (Batch batch = {0}; batch_next(work, &batch);)
        for (int i = 0; i < batch.count; i++) {
            if (!batch_lane_active(work, &batch, i))
                continue;
            if (!work_find(work, A, ((const Loose32 *)batch.in[OFFSETS])[i], &address))
                return;
            memcpy(batch.out[DST] + i * size, work->from[A] + address, size);
        }
}

static void gather_blocks(const Work *work) {
    int64_t address;
    for (Batch batch = {0}; batch_next(work, &batch);)
        for (size_t at = 0; at < batch.count * element_size(work); at += UB_BLOCK_BYTES) {
            uint32_t offset = ((const Loose32 *)batch.in[OFFSETS])[at / UB_BLOCK_BYTES];
            if (!work_find_bytes(work, A, offset, UB_BLOCK_BYTES, &address))
                return;
            memcpy(batch.out[DST] + at, work->from[A] + address,
                   (size_t)aiv_min(UB_BLOCK_BYTES, batch.count * element_size(work) - at));
        }
}

static void scatter(const Work *work) {
    size_t size = element_size(work);
    int64_t address;
    for (Batch batch = {0}; batch_next(work, &batch);)
        for (int i = 0; i < batch.count; i++) {
            if (!batch_lane_active(work, &batch, i))
                continue;
            if (!work_find(work, DST, ((const Loose32 *)batch.in[OFFSETS])[i], &address))
                return;
            memcpy(work->to + address, batch.in[A] + i * size, size);
        }
}

static void compress(const Work *work) {
    static const uint8_t patterns[] = {0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF};
    size_t size = element_size(work);
    int64_t kept = 0, address;
    for (Batch batch = {0}; batch_next(work, &batch);)
        for (int i = 0; i < batch.count; i++) {
            if (!batch_lane_active(work, &batch, i) ||
                !((batch.in[CHOICE] ? batch.in[CHOICE][i / 8] : patterns[work->mode]) >> i % 8 & 1))
                continue;
            if (!work_find(work, DST, kept++ * (int64_t)size, &address))
                return;
            memcpy(work->to + address, batch.in[A] + i * size, size);
        }
    work->registers->results[AIV_RESULT_KEPT] = (uint64_t)kept;
}

VectorFunction *const moving_functions[OPCODE_COUNT] = {
#define VECTOR(id, name, function, ...) [OP_##id] = function,
#include "sim/isa/vector/moving.def"
#undef VECTOR
};
