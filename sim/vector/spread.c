#include "sim/vector/spread.h"

#include <string.h>

#include "sim/base/vectorise.h"
#include "sim/data/dtype.h"

enum { DST, A, B };

void spreader_init(Spreader *spreader, uint8_t *images, int64_t ub_bytes) {
    for (int role = 0; role < MAX_VECTOR_OPERANDS; role++)
        spreader->sources[role] = images + role * ub_bytes;
    spreader->results = images + MAX_VECTOR_OPERANDS * ub_bytes;
}

void spreader_begin(Spreader *spreader) {
    spreader->origins[0] = NO_GARBAGE;
    spreader->origin_count = 1;
}

static uint8_t index_of(Spreader *spreader, Garbage origin) {
    int index = 0;
    while (index < spreader->origin_count && spreader->origins[index] != origin)
        index++;
    if (index == spreader->origin_count && index <= UINT8_MAX)
        spreader->origins[spreader->origin_count++] = origin;
    return (uint8_t)aiv_min(index, UINT8_MAX);
}

void spreader_take(Spreader *spreader, Exec *exec, uint8_t *image, UbBounds own, int64_t address,
                   int64_t bytes) {
    const Garbage *marks = exec->scratch_marks;
    if (!ub_garbage(exec, own, address, bytes, exec->scratch_marks)) {
        memset(image + address, 0, (size_t)bytes);
        return;
    }
    uint8_t index = 0;
    for (int64_t i = 0; i < bytes; i++) {
        if (i == 0 || marks[i] != marks[i - 1])
            index = index_of(spreader, marks[i]);
        image[address + i] = index;
    }
}

void spreader_put(const Spreader *spreader, Exec *exec, int64_t address, int64_t bytes) {
    const uint8_t *results = spreader->results;
    for (int64_t end = address + bytes, past; address < end; address = past) {
        bool alike =
            memcmp(results + address, results + address + 1, (size_t)(end - address - 1)) == 0;
        for (past = alike ? end : address + 1; past < end && results[past] == results[address];)
            past++;
        if (results[address])
            ub_mark_all(exec, address, past - address, spreader->origins[results[address]]);
    }
}

/* ---- Rules for lanes. In each, `marks` works on the images and `values` on the data. ---- */

static inline uint8_t either(uint8_t a, uint8_t b) {
    return a > b ? a : b;
}

static inline uint8_t both(uint8_t a, uint8_t b) {
    return a < b ? a : b;
}

static inline __attribute__((always_inline)) void
gather_sized(uint8_t *restrict lanes, const uint8_t *bytes, int size, int count) {
    for (int i = 0; i < count; i++)
        for (int j = 0; j < size; j++)
            lanes[i] = either(lanes[i], bytes[i * size + j]);
}

/* Adds to each lane's mark those of its element's bytes. */
VECTORISED static void add_source(uint8_t *restrict lanes, const uint8_t *bytes, int size,
                                  int count) {
    switch (size) {
    case 2: gather_sized(lanes, bytes, 2, count); break;
    case 4: gather_sized(lanes, bytes, 4, count); break;
    default: gather_sized(lanes, bytes, size, count);
    }
}

/* An element that stands for a scalar serves every lane. */
static void add_operand(uint8_t *lanes, const Place *place, const uint8_t *bytes, int count) {
    if (place->shift == 0) {
        add_source(lanes, bytes, place->size, count);
        return;
    }
    for (int i = 0; i < count; i++) {
        int element = place->layout == LAYOUT_PER_REPEAT ? 0 : i >> place->shift;
        add_source(lanes + i, bytes + element * place->size, place->size, 1);
    }
}

/* Clears the marks of the batch's units of `size` bytes in which a source is no garbage, and has
 * every byte equal to `absorbing`. A value that is not known might. */
static void absorb(const Work *marks, const Work *values, const Batch *batch, int size,
                   uint8_t absorbing, uint8_t *units) {
    const Geometry *g = marks->geometry;
    int bytes = batch->count * g->places[A].size;
    _Alignas(8) uint8_t line[BATCH_BYTES];
    if (marks->row->rules & RULE_HAS_VALUE)
        for (int unit = 0; unit < bytes / size; unit++)
            if (size == 1 ? (uint8_t)(values->value >> 8 * (unit % g->places[A].size)) == absorbing
                          : values->value == 0)
                units[unit] = 0;
    for (int role = A; role <= B && batch->in[role]; role++) {
        if (values->from[role])
            batch_mask(values, batch, role, 0, line);
        for (int unit = 0; unit < bytes / size; unit++) {
            bool absorbs = units[unit] != 0;
            for (int at = unit * size; absorbs && at < (unit + 1) * size; at++)
                absorbs = !batch->in[role][at] && (!values->from[role] || line[at] == absorbing);
            if (absorbs)
                units[unit] = 0;
        }
    }
}

static void spread_by_byte(const Work *marks, const Work *values) {
    Arithmetic operation = marks->row->arithmetic;
    for (Batch batch = {0}; batch_next(marks, &batch);) {
        const uint8_t *a = batch.in[A], *b = batch.in[B] ?: a;
        for (int i = 0; i < batch.count * marks->geometry->places[A].size; i++)
            batch.out[DST][i] = either(a[i], b[i]);
        if (operation != ARITHMETIC_NOT)
            absorb(marks, values, &batch, 1, operation == ARITHMETIC_OR ? UINT8_MAX : 0,
                   batch.out[DST]);
    }
}

/* A byte of the result is garbage if all of its bits are. */
static void spread_by_shift(const Work *marks, const Work *values) {
    const Geometry *g = marks->geometry;
    int size = g->places[A].size, shift = values->value < 64 ? (int)values->value : 64;
    bool left = marks->row->arithmetic == ARITHMETIC_SHIFT_LEFT;
    for (Batch batch = {0}; batch_next(marks, &batch);)
        for (int at = 0; at < batch.count * size; at++) {
            const uint8_t *element = batch.in[A] + at - at % size;
            int low = 8 * (at % size) + (left ? -shift : shift), high = low + 7;
            if (!left && dtype_is_signed(g->dtype)) {
                low = (int)aiv_min(low, 8 * size - 1);
                high = (int)aiv_min(high, 8 * size - 1);
            }
            batch.out[DST][at] =
                low < 0 || high >= 8 * size ? 0 : both(element[low / 8], element[high / 8]);
        }
}

/* Of the active lanes from `first` that one element of the result serves. */
static uint8_t group_mark(const Work *marks, const Batch *batch, const uint8_t *lanes, int first) {
    const Place *dst = &marks->geometry->places[DST];
    int end = (int)aiv_min(first + (1 << dst->shift), batch->count);
    uint8_t any = 0, all = UINT8_MAX;
    for (int lane = first; lane < end; lane++)
        if (batch_lane_active(marks, batch, lane)) {
            any = either(any, lanes[lane]);
            all = both(all, lanes[lane]);
        }
    return dst->layout == LAYOUT_BITS ? both(any, all) : any;
}

static void spread_by_lane(const Work *marks, const Work *values) {
    const Geometry *g = marks->geometry;
    const Place *dst = &g->places[DST];
    uint8_t lanes[BATCH_LANES], total = 0;
    for (Batch batch = {0}; batch_next(marks, &batch);) {
        memset(lanes, 0, (size_t)batch.count);
        for (int role = 0; role < MAX_VECTOR_OPERANDS; role++)
            if (g->places[role].reads)
                add_operand(lanes, &g->places[role], batch.in[role], batch.count);
        if (marks->row->arithmetic == ARITHMETIC_MULTIPLY && dtype_is_integer(g->dtype) &&
            g->from == g->dtype && !g->places[B].shift)
            absorb(marks, values, &batch, dst->size, 0, lanes);
        if (g->places[A].writes) /* a second result, like the first */
            for (int at = 0; at < batch.count * dst->size; at++)
                batch.out[A][at] = lanes[at / dst->size];
        int end = dst->whole ? (int)batch.repeats * g->lanes : batch.count;
        for (int first = 0; first < end; first += 1 << dst->shift) {
            uint8_t mark = dst->shift ? group_mark(marks, &batch, lanes, first) : lanes[first];
            total = either(total, mark);
            for (int i = 0; i < dst->size && batch.out[DST]; i++)
                batch.out[DST][(first >> dst->shift) * dst->size + i] = mark;
        }
    }
    if (marks->row->operands[DST].still)
        memset(marks->to + dst->at.address, total, (size_t)dst->size);
}

/* Garbage that chooses between two sources makes the lane garbage. Any other decides an address. */
static void spread_steering(Spreader *spreader, Exec *exec, const Geometry *g, int role) {
    const Place *place = &g->places[role], *dst = &g->places[DST];
    bool chooses = place->layout == LAYOUT_BITS && place_is_known(dst);
    for (int64_t repeat = 0; repeat < g->repeats; repeat++)
        for (int lane = g->first; lane < geometry_end(g, repeat); lane++) {
            uint8_t mark = 0;
            if (geometry_lane_active(g, repeat, lane))
                add_source(&mark,
                           spreader->sources[role] + geometry_address(g, place, repeat, lane),
                           place->size, 1);
            if (mark && !chooses) {
                garbage_report(exec, spreader->origins[mark], GARBAGE_AS_ADDRESS);
                return;
            }
            if (mark)
                memset(spreader->results + geometry_address(g, dst, repeat, lane), mark,
                       (size_t)dst->size);
        }
}

bool spreader_run(Spreader *spreader, Exec *exec, const Work *work, VectorFunction *function) {
    const VectorRow *row = work->row;
    Work marks = *work;
    marks.to = spreader->results;
    marks.value = row->rules & RULE_VALUE_IS_WORD ? work->value : 0;
    marks.overflow = OVERFLOW_SATURATES_INTEGERS;
    marks.on_marks = true;
    for (int role = 0; role < MAX_VECTOR_OPERANDS; role++)
        if (!row->operands[role].steers)
            marks.from[role] = work->feedback && place_is_known(&work->geometry->places[role])
                                   ? spreader->results
                                   : spreader->sources[role];
    switch (row->spread) {
    case SPREAD_NEVER: return false;
    case SPREAD_BY_LANE: spread_by_lane(&marks, work); break;
    case SPREAD_BY_BYTE: spread_by_byte(&marks, work); break;
    case SPREAD_BY_SHIFT: spread_by_shift(&marks, work); break;
    case SPREAD_BY_MOVE: function(&marks); break;
    case SPREAD_BY_CHOICE:
        if (!exec->values)
            return false;
        function(&marks);
        break;
    }
    for (int role = 0; role < MAX_VECTOR_OPERANDS; role++)
        if (row->operands[role].steers)
            spread_steering(spreader, exec, work->geometry, role);
    return true;
}
