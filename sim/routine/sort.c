/* Sorting each row, and finding its k first elements. All of them are stable.
 *
 * The radix algorithms order floats by their bits: -0 is below 0, and a NaN lies beyond the
 * infinity of its sign. The merging ones put a NaN first, whichever way they sort. */
#include <math.h>
#include <stdlib.h>

#include "sim/routine/run.h"

enum { DST, DST_INDEX, A, INDEX, DESCENDING, K, FINISHED, SHORT_ROWS, UNSORTED, ROWS, VALID };
enum { RADIX, MERGE };

/* Merging starts from runs of 32 elements, each of which takes 8 bytes with its index. */
enum { RUN = 32, PAIR_BYTES = 8 };

typedef struct Item {
    uint64_t key;
    int64_t place;
} Item;

static bool merges(const Layout *layout) {
    return layout->routine->variant == MERGE;
}

/* The element with the lowest key comes first. */
static uint64_t key_of(const Layout *layout, uint64_t bits) {
    AivDtype dtype = layout->in->dtype;
    uint64_t sign = UINT64_C(1) << (8 * aiv_dtype_bytes(dtype) - 1);
    if (merges(layout) && isnan(dtype_bits_to_double(dtype, bits)))
        return 0;
    if (merges(layout) && bits == sign)
        bits = 0;
    if (dtype_is_float(dtype) && bits & sign)
        bits ^= sign | (sign - 1);
    else if (dtype_is_float(dtype) || dtype_is_signed(dtype))
        bits ^= sign;
    return layout->sort.ascending ? bits : ~bits;
}

static int by_place(const void *a, const void *b) {
    const Item *x = a, *y = b;
    return (x->place > y->place) - (x->place < y->place);
}

static int by_key(const void *a, const void *b) {
    const Item *x = a, *y = b;
    return x->key == y->key ? by_place(a, b) : x->key > y->key ? 1 : -1;
}

/* One key that is garbage makes the whole row garbage. */
static void sort_row(Run *run, int64_t row, Item *items, int64_t kept, bool in_order) {
    const Layout *layout = &run->layout;
    for (int64_t i = 0; i < layout->data.columns; i++)
        items[i] = (Item){key_of(layout, run_get_bits(run, A, row * layout->data.pitch + i)), i};
    qsort(items, (size_t)layout->data.columns, sizeof *items, by_key);
    if (!in_order)
        qsort(items, (size_t)kept, sizeof *items, by_place);
    Garbage of_keys = run->seen;
    int64_t first_index = layout->sort.short_rows ? row * layout->data.pitch : 0;
    for (int64_t i = 0; i < kept; i++) {
        int64_t place = items[i].place;
        run_put_bits(run, DST, row * layout->tensors[DST].pitch + i,
                     run_get_bits(run, A, row * layout->data.pitch + place));
        /* Without values, it is not known where an index goes, nor so its garbage. */
        bool given = run_has(run, INDEX) && run->exec->values;
        run_put_bits(run, DST_INDEX, row * layout->tensors[DST_INDEX].pitch + i,
                     given ? run_get_bits(run, INDEX, first_index + place) : (uint64_t)place);
        run->seen = of_keys;
    }
}

static void sort_rows(Run *run, int64_t kept, bool in_order) {
    Item *items = malloc((size_t)run->layout.data.columns * sizeof *items);
    if (!items) {
        exec_out_of_memory(run->exec);
        return;
    }
    EACH_ROW (row)
        sort_row(run, row, items, kept, in_order);
    free(items);
}

static const char *measure_order(Layout *layout) {
    const bool *given = layout->in->routine.given;
    layout->sort =
        (AivSortSize){given[DST_INDEX] ? aiv_dtype_bytes(routine_dtype(layout->in, DST_INDEX)) : 0,
                      given[DST_INDEX] && !given[INDEX], !layout_integer(layout, DESCENDING),
                      dtype_kind(layout->in->dtype) != DTYPE_UNSIGNED};
    if (!merges(layout))
        return NULL;
    for (int64_t run = RUN; run < layout->data.pitch; run *= 4)
        layout->passes++;
    return layout->data.pitch % RUN ? "it merges a multiple of 32 elements" : NULL;
}

/* ---- Sort ---- */

PARAMETERS(sorting, RESULT(dst, MATRIX, FIRST_TYPE), MAYBE_RESULT(dst_index, MATRIX, SECOND_TYPE),
           SOURCE(a, MATRIX, FIRST_TYPE), MAYBE_SOURCE(index, MATRIX, SECOND_TYPE),
           NUMBER(descending, INTEGER), NUMBER(count, COLUMNS));

/* Merging makes its pairs in `dst`. */
static const char *measure_sort(Layout *layout) {
    if (merges(layout))
        layout->tensors[DST] =
            extent_of(layout->data.columns * PAIR_BYTES / aiv_dtype_bytes(layout->in->dtype));
    return measure_order(layout);
}

static void sort(Run *run) {
    sort_rows(run, run->layout.data.columns, true);
    for (int64_t i = run->layout.data.columns; i < run->layout.tensors[DST].columns; i++)
        run_put(run, DST, i, NAN);
}

/* ---- TopK ---- */

PARAMETERS(choosing, RESULT(dst, SHAPED, FIRST_TYPE), RESULT(dst_index, SHAPED, AIV_INT32),
           SOURCE(a, MATRIX, FIRST_TYPE), MAYBE_SOURCE(index, SHAPED, AIV_INT32),
           NUMBER(descending, INTEGER), NUMBER(k, LENGTH),
           MAYBE_SOURCE(finished, PER_ROW, AIV_BOOL), NUMBER(short_rows, INTEGER),
           NUMBER(unsorted, INTEGER), MATRIX_SIZES);

/* Merging takes in the padding of each row too. */
static const char *measure_top(Layout *layout) {
    Extent *data = &layout->data;
    int64_t k = layout_integer(layout, K);
    bool short_rows = layout_integer(layout, SHORT_ROWS);
    if (data->pitch % RUN || (short_rows && data->pitch != RUN))
        return "inner must be a multiple of 32, and 32 with TOPK_NSMALL";
    if (k < 1 || k > data->columns)
        return "k must be from 1 to n";
    if (merges(layout))
        layout->tensors[A].columns = data->columns = data->pitch;
    for (int i = DST; i <= DST_INDEX; i++) {
        int size = aiv_dtype_bytes(routine_dtype(layout->in, i));
        layout->tensors[i] = (Extent){data->rows, k, short_rows ? k : in_whole_blocks(k, size)};
    }
    layout->tensors[INDEX] = short_rows ? *data : extent_of(data->columns);
    const char *wrong = measure_order(layout);
    layout->sort.short_rows = short_rows;
    layout->sort.sorted = layout_integer(layout, UNSORTED) ? 0 : k;
    return wrong;
}

/* The indices of a row that is finished are all n. */
static void top(Run *run) {
    int64_t k = run_integer(run, K);
    sort_rows(run, k, run->layout.sort.sorted);
    EACH_ROW (row)
        if (run_has(run, FINISHED) && run_get_bits(run, FINISHED, row))
            for (int64_t i = 0; i < k; i++)
                run_put_bits(run, DST_INDEX, row * run->layout.tensors[DST_INDEX].pitch + i,
                             (uint64_t)run_integer(run, VALID));
}

/* ---- Temporary space, which is as much as the vendor's host helpers ask for ---- */

enum { HISTOGRAM_BYTES = 512, MASK_BYTES = 64 };

static AivRoutineSpace radix_sort_space(AivRoutineSize size) {
    int64_t each = 7, copied = size.type_bytes;
    if (size.sort.makes_indices)
        each += size.type_bytes == 1 ? -2 : 4;
    else
        copied += size.sort.index_bytes;
    each += size.reuses_source || size.type_bytes == 1 ? 0 : copied;
    return space_of_exactly(each * aiv_align_up(size.columns, RUN) + HISTOGRAM_BYTES);
}

static AivRoutineSpace merge_sort_space(AivRoutineSize size) {
    return space_of_exactly(PAIR_BYTES * size.columns);
}

static int64_t made_index_bytes(AivRoutineSize size) {
    int64_t rows = size.sort.short_rows ? size.rows : 1;
    return size.sort.makes_indices ? 4 * rows * aiv_align_up(size.columns, RUN) : 0;
}

static AivRoutineSpace merge_top_space(AivRoutineSize size) {
    int64_t count = size.rows * size.columns, bytes = PAIR_BYTES * count;
    if (!size.sort.short_rows)
        bytes = size.columns * 2 * PAIR_BYTES;
    else if (size.arch != AIV_ARCH_950)
        bytes += MASK_BYTES + (size.sort.ascending ? 4 * count : 0);
    return space_of_exactly(bytes + made_index_bytes(size));
}

static AivRoutineSpace radix_top_space(AivRoutineSize size) {
    int64_t count = aiv_align_up(size.columns, RUN);
    int64_t bytes = size.type_bytes * (size.type_bytes == 8 ? aiv_max(count, 256) : count) +
                    aiv_max(4 * count, HISTOGRAM_BYTES) + made_index_bytes(size);
    if (!size.reuses_source && (size.sort.ascending || size.sort.has_sign))
        bytes += size.type_bytes * count;
    if (size.sort.sorted)
        bytes += radix_sort_space((AivRoutineSize){size.arch, 1, size.sort.sorted, size.type_bytes,
                                                   .sort.index_bytes = 4})
                     .least_bytes;
    return space_of_exactly(bytes);
}

enum { RULES = ROUTINE_NARROW | ROUTINE_SPACE_ON_950 };

/* A radix algorithm makes a pass for each byte of the type, so its steps are the same for a repeat
 * of any type. */
// clang-format off
const Routine sort_routines[] = {
    {"RadixSort", sorting,  0,      NUMBERS, {623}, {0}, sort, {.variant = RADIX}, RULES | ROUTINE_SPOILS, B32 | B64, .space = radix_sort_space, .measure = measure_sort},
    {"MergeSort", sorting,  0,      FLOATS,  {16},  {0}, sort, {.variant = MERGE}, RULES, U32, .space = merge_sort_space, .measure = measure_sort},
    {"RadixTopK", choosing, 0,      NUMBERS, {100}, {0}, top,  {.variant = RADIX}, RULES | ROUTINE_SPOILS, .space = radix_top_space, .measure = measure_top},
    {"TopK",      choosing, FLOATS, FLOATS,  {16},  {0}, top,  {.variant = MERGE}, RULES, .space = merge_top_space, .measure = measure_top},
    {0}};
// clang-format on
