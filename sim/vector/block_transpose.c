#include "sim/vector/block_transpose.h"

#include <inttypes.h>
#include <string.h>

#include "sim/chip/banks.h"
#include "sim/exec/garbage.h"
#include "sim/simd/cost.h"

enum { HALF_BLOCK = UB_BLOCK_BYTES / 2, MATRIX_BYTES = LISTED_BLOCKS * UB_BLOCK_BYTES };

static const FaultSpec forbidden = {FAULT_BAD_PARAMETER, SEVERITY_ERROR};

/* One of the two lists, as the instruction uses it. */
typedef struct Side {
    const char *name;
    const BlockList *list;
    bool written;
    int bytes; /* that it touches of each block */
} Side;

static Side side_of(const Instruction *in, bool written) {
    return (Side){written ? "dst" : "a", written ? &in->lists.dst : &in->lists.a, written,
                  aiv_dtype_bytes(in->dtype) == 1 ? HALF_BLOCK : UB_BLOCK_BYTES};
}

static int64_t block_at(const Side *side, int entry, int64_t repeat) {
    const BlockList *list = side->list;
    return list->at.address + (int64_t)list->blocks[entry] * UB_BLOCK_BYTES +
           repeat * list->repeat_stride;
}

static int64_t first_byte(const Side *side, int entry, int64_t repeat) {
    return block_at(side, entry, repeat) + (side->list->high ? UB_BLOCK_BYTES - side->bytes : 0);
}

static UbSpan entry_span(const Side *side, int entry, int64_t repeats) {
    return (UbSpan){first_byte(side, entry, 0), first_byte(side, entry, repeats - 1) + side->bytes,
                    side->written};
}

int block_transpose_footprint(const Instruction *in, UbSpan spans[2]) {
    if (in->lists.repeats <= 0)
        return 0;
    for (int written = 0; written < 2; written++) {
        Side side = side_of(in, written);
        spans[written] = entry_span(&side, 0, in->lists.repeats);
        for (int entry = 1; entry < LISTED_BLOCKS; entry++) {
            UbSpan span = entry_span(&side, entry, in->lists.repeats);
            spans[written].start = aiv_min(spans[written].start, span.start);
            spans[written].end = aiv_max(spans[written].end, span.end);
        }
    }
    return 2;
}

/* ---- Checks ---- */

static bool check_fields(Exec *exec) {
    const Instruction *in = exec->instruction;
    if (aiv_dtype_bytes(in->dtype) > 4) {
        exec_fault(exec, forbidden,
                   "transpose_blocks has no meaning for %s\nit takes types of 1, 2 and 4 bytes",
                   aiv_dtype_name(in->dtype));
        return false;
    }
    if (in->lists.repeats < 0 || in->lists.repeats > UINT8_MAX) {
        exec_fault(exec, forbidden, "transpose_blocks: repeats is %d\nthe field holds 0 to %d",
                   in->lists.repeats, UINT8_MAX);
        return false;
    }
    return in->lists.repeats > 0;
}

static bool admit(Exec *exec, const Side *side) {
    int32_t stride = side->list->repeat_stride;
    if (stride < 0 || stride % UB_BLOCK_BYTES || stride / UB_BLOCK_BYTES > UINT16_MAX) {
        exec_fault(exec, forbidden,
                   "transpose_blocks: the repeat stride of %s is %" PRId32 " bytes\n"
                   "the field holds 0 to %d whole blocks",
                   side->name, stride, UINT16_MAX);
        return false;
    }
    for (int entry = 0; entry < LISTED_BLOCKS; entry++) {
        UbSpan span = entry_span(side, entry, exec->instruction->lists.repeats);
        UbAccess access = {UNIT_VECTOR,       side->written,
                           side->name,        block_at(side, entry, 0),
                           UB_BLOCK_BYTES,    side->list->at.buffer,
                           span.start,        span.end,
                           .reach = span.end, .followed = !side->written};
        if (!ub_admit(exec, &access) || exec->stopped)
            return false;
    }
    return true;
}

/* ---- Values ---- */

/* What a repeat touches of its blocks, end to end. */
typedef struct Matrix {
    uint8_t bytes[MATRIX_BYTES];
    Garbage marks[MATRIX_BYTES];
    bool marked;
} Matrix;

static void take_rows(Exec *exec, const Side *a, const UbBounds *own, int repeat, Matrix *rows) {
    rows->marked = false;
    memset(rows->marks, 0, sizeof rows->marks);
    for (int entry = 0; entry < LISTED_BLOCKS; entry++) {
        int64_t address = first_byte(a, entry, repeat);
        if (exec->values)
            memcpy(rows->bytes + entry * a->bytes, exec->ub + address, (size_t)a->bytes);
        if (ub_garbage(exec, own[entry], address, a->bytes, rows->marks + entry * a->bytes))
            rows->marked = true;
    }
}

static void transpose(void *columns, const void *rows, int width, size_t size) {
    for (int row = 0; row < LISTED_BLOCKS; row++)
        for (int column = 0; column < width; column++)
            memcpy((char *)columns + (column * LISTED_BLOCKS + row) * size,
                   (const char *)rows + (row * width + column) * size, size);
}

/* Blocks that follow each other are written as one. */
static void put_columns(Exec *exec, const Side *dst, int repeat, const Matrix *columns) {
    for (int first = 0, end = 1; first < LISTED_BLOCKS; first = end++) {
        int64_t address = first_byte(dst, first, repeat);
        while (end < LISTED_BLOCKS &&
               first_byte(dst, end, repeat) == address + (end - first) * dst->bytes)
            end++;
        int offset = first * dst->bytes, bytes = (end - first) * dst->bytes;
        ub_write(exec, address, bytes, exec->values ? columns->bytes + offset : NULL);
        if (columns->marked)
            ub_mark(exec, address, bytes, columns->marks + offset);
        exec->ub_write_bytes += bytes;
    }
}

static void record_reads(Exec *exec, const Side *a, const UbBounds *own, int repeats) {
    int joined = a->list->repeat_stride == a->bytes ? repeats : 1;
    for (int entry = 0; entry < LISTED_BLOCKS; entry++)
        for (int repeat = 0; repeat < repeats; repeat += joined)
            ub_read_own(exec, own[entry], first_byte(a, entry, repeat), joined * a->bytes);
}

static void move(Exec *exec, const Side *dst, const Side *a) {
    int repeats = exec->instruction->lists.repeats;
    int size = aiv_dtype_bytes(exec->instruction->dtype);
    UbBounds own[LISTED_BLOCKS];
    for (int entry = 0; entry < LISTED_BLOCKS; entry++)
        own[entry] = ub_bounds(exec, block_at(a, entry, 0), a->list->at.buffer);
    for (int repeat = 0; repeat < repeats; repeat++) {
        Matrix rows, columns;
        take_rows(exec, a, own, repeat, &rows);
        if (exec->values)
            transpose(columns.bytes, rows.bytes, a->bytes / size, (size_t)size);
        if ((columns.marked = rows.marked))
            transpose(columns.marks, rows.marks, a->bytes / size, size * sizeof(Garbage));
        put_columns(exec, dst, repeat, &columns);
    }
    record_reads(exec, a, own, repeats);
}

/* ---- Time ---- */

enum { MOVES_A_REPEAT = MATRIX_BYTES / REPEAT_BYTES };

/* Every repeat has the same pattern, as all its blocks move on together. */
static int busiest_group(const Chip *chip, const Side *side) {
    int blocks[MAX_BANK_GROUPS] = {0}, most = 0;
    for (int entry = 0; entry < LISTED_BLOCKS; entry++)
        most = (int)aiv_max(most, ++blocks[ub_bank_group(chip, block_at(side, entry, 0))]);
    return most;
}

static VectorTime time_in_pipeline(Exec *exec, const Side *dst, const Side *a) {
    const Chip *chip = exec->chip;
    int64_t repeats = exec->instruction->lists.repeats;
    int64_t least = MOVES_A_REPEAT * chip->vector_move_cycles;
    int64_t each = aiv_max(least, aiv_max(busiest_group(chip, dst), busiest_group(chip, a)));
    int64_t busy = aiv_max(repeats * each, chip->vector_least_cycles);
    exec->conflict_cycles += repeats * (each - least);
    return (VectorTime){busy, busy + chip->vector_move_latency};
}

static VectorTime time_in_registers(Exec *exec, const Side *dst, const Side *a) {
    enum { DATA = 1, REGISTERS };
    SimdCost cost = {0};
    int64_t ready_times[REGISTERS] = {0};
    simd_cost_start(&cost, exec->chip, ready_times);
    SimdOp gather = {{AIV_SIMD_GATHER, AIV_UINT16, AIV_UINT16}};
    SimdOp store = {{AIV_SIMD_STORE_STRIDED, AIV_UINT8, AIV_UINT8}, 1, SIMD_REGISTER_BYTES};
    simd_op_shape(&gather);
    gather.registers[AIV_SIMD_DST] = store.registers[AIV_SIMD_A] = DATA;
    for (int i = 0; i < MOVES_A_REPEAT * exec->instruction->lists.repeats; i++) {
        simd_cost_issue(&cost, &gather, busiest_group(exec->chip, a) / MOVES_A_REPEAT);
        simd_cost_issue(&cost, &store, busiest_group(exec->chip, dst) / MOVES_A_REPEAT);
    }
    int64_t cycles = aiv_max(simd_cost_cycles(&cost), 1);
    exec->conflict_cycles += cost.conflict_cycles;
    return (VectorTime){cycles, cycles};
}

VectorTime block_transpose_execute(Exec *exec) {
    Side dst = side_of(exec->instruction, true), a = side_of(exec->instruction, false);
    if (!check_fields(exec) || !admit(exec, &dst) || !admit(exec, &a))
        return (VectorTime){1, 1};
    move(exec, &dst, &a);
    return (exec->chip->arch == AIV_ARCH_950 ? time_in_registers : time_in_pipeline)(exec, &dst,
                                                                                     &a);
}
