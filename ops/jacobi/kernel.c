/* Jacobi's schedule: which rows meet, when, and on which core.
 *
 * A sweep lets every two rows meet once. It goes by spans of 1, 2, 4 and so on: at each, every item
 * in the first half of a group of 2 * span meets every item in the second half. That rule pairs the
 * sets among the cores, and again the rows inside a bucket.
 *
 * Each meeting leaves the longer row first, so after a span the first half of each group holds its
 * longest rows. A last sweep that takes the spans from the widest down therefore sorts. */
#include "ops/jacobi/device.h"

typedef enum Sweep { SWEEP_FIRST, SWEEP_LATER, SWEEP_SORT } Sweep;

static int64_t first_span(Sweep sweep, int64_t items) {
    if (items < 2)
        return 0;
    return sweep == SWEEP_SORT ? INT64_C(1) << (63 - __builtin_clzll(items - 1)) : 1;
}

/* 0 after the last. */
static int64_t next_span(Sweep sweep, int64_t items, int64_t span) {
    span = sweep == SWEEP_SORT ? span / 2 : span * 2;
    return span < items ? span : 0;
}

/* Gives pair number `index` of a phase, if it has so many. The second half of the last group may
 * be short, and then only the pairs that exist are counted. */
static bool find_pair(int64_t items, int64_t span, int64_t phase, int64_t index, int64_t *left,
                      int64_t *right) {
    int64_t base = index / span * 2 * span, slot = index % span;
    int64_t partners = aiv_min(span, items - base - span);
    if (slot >= partners)
        return false;
    int64_t partner = phase < partners ? (slot + phase) % partners : slot;
    *left = base + (partner - phase + span) % span;
    *right = base + span + partner;
    return true;
}

/* ---- Rows in UB ---- */

static void take_step(AivKernel *k, const Jacobi *j, Sweep sweep, const Step *step) {
    aiv_scalar(k, .ops = 6 * step->count); /* to list the pairs */
    (sweep == SWEEP_SORT ? jacobi_order : jacobi_rotate)(k, j, step);
}

static void inner_steps(AivKernel *k, const Jacobi *j, Sweep sweep) {
    int64_t rows = j->left.rows.count;
    for (int64_t span = first_span(sweep, rows); span; span = next_span(sweep, rows, span))
        for (int64_t phase = 0; phase < span; phase++) {
            Step step = {&j->left, &j->left};
            while (
                find_pair(rows, span, phase, step.count, step.x + step.count, step.y + step.count))
                step.count++;
            take_step(k, j, sweep, &step);
        }
}

static void cross_steps(AivKernel *k, const Jacobi *j, Sweep sweep) {
    int64_t left = j->left.rows.count, right = j->right.rows.count, most = aiv_max(left, right);
    for (int64_t offset = 0; offset < most; offset++) {
        Step step = {&j->left, &j->right, aiv_min(left, right)};
        for (int64_t i = 0; i < step.count; i++) {
            step.x[i] = left <= right ? i : (i + offset) % most;
            step.y[i] = left <= right ? (i + offset) % most : i;
        }
        take_step(k, j, sweep, &step);
    }
}

/* ---- Sets, a bucket at a time ---- */

static Rows set_rows(const Jacobi *j, int64_t matrix, int64_t set) {
    const JacobiTiling *t = &j->t;
    int64_t first = set * t->globalSetSizeMin + aiv_min(set, t->numGlobalSetsWithMaxSize);
    return (Rows){matrix * t->mSize + first,
                  set < t->numGlobalSetsWithMaxSize ? t->globalSetSizeMax : t->globalSetSizeMin};
}

static Rows take_bucket(const Jacobi *j, Rows *rest) {
    Rows bucket = {rest->first, aiv_min(rest->count, j->t.maxBucketSize)};
    *rest = (Rows){rest->first + bucket.count, rest->count - bucket.count};
    return bucket;
}

/* The rows of the left bucket meet all of `others`. */
static void meet(AivKernel *k, Jacobi *j, Sweep sweep, Rows others, Load load) {
    while (others.count > 0) {
        jacobi_load(k, j, &j->right, take_bucket(j, &others), load);
        cross_steps(k, j, sweep);
        jacobi_save(k, j, &j->right);
    }
}

/* The first bucket meets all the others, so its loads are the sweep's first of each row. They
 * measure the norms, which rotations then carry along with a growing error. */
static void within(AivKernel *k, Jacobi *j, Sweep sweep, Rows set) {
    Load load = sweep == SWEEP_FIRST   ? LOAD_INPUT
                : sweep == SWEEP_LATER ? LOAD_AND_MEASURE
                                       : LOAD_SAVED;
    for (; set.count > 0; load = LOAD_SAVED) {
        jacobi_load(k, j, &j->left, take_bucket(j, &set), load);
        if (sweep != SWEEP_SORT)
            inner_steps(k, j, sweep);
        meet(k, j, sweep, set, load);
        if (sweep == SWEEP_SORT)
            inner_steps(k, j, sweep);
        jacobi_save(k, j, &j->left);
    }
}

static void between(AivKernel *k, Jacobi *j, Sweep sweep, Rows left, Rows right) {
    while (left.count > 0) {
        jacobi_load(k, j, &j->left, take_bucket(j, &left), LOAD_SAVED);
        meet(k, j, sweep, right, LOAD_SAVED);
        jacobi_save(k, j, &j->left);
    }
}

/* ---- Cores. A tile is a core's work on two sets of one matrix. ---- */

static void run_phase(AivKernel *k, Jacobi *j, Sweep sweep, int64_t span, int64_t phase) {
    int64_t left_set, right_set;
    aiv_scalar(k, .ops = 12, .divides = 1);
    if (!find_pair(j->t.numGlobalSets, span, phase, aiv_block_idx(k), &left_set, &right_set))
        return;
    for (int64_t matrix = 0; matrix < j->t.batchSize; matrix++) {
        Rows left = set_rows(j, matrix, left_set), right = set_rows(j, matrix, right_set);
        aiv_tile(k, j->tiles++);
        if (sweep == SWEEP_SORT)
            between(k, j, sweep, left, right);
        if (span == 1) {
            within(k, j, sweep, left);
            within(k, j, sweep, right);
        }
        if (sweep != SWEEP_SORT)
            between(k, j, sweep, left, right);
    }
    aiv_tile(k, AIV_NO_TILE);
}

static void run_sweep(AivKernel *k, Jacobi *j, Sweep sweep) {
    int64_t sets = j->t.numGlobalSets;
    for (int64_t span = first_span(sweep, sets); span; span = next_span(sweep, sets, span))
        for (int64_t phase = 0; phase < span; phase++) {
            run_phase(k, j, sweep, span, phase);
            aiv_sync_all(k);
        }
}

/* Core c takes each bucket of sets 2c and 2c + 1 through UB. */
static void pass_over_own_sets(AivKernel *k, Jacobi *j, Load load,
                               void (*store)(AivKernel *, const Jacobi *, const Bucket *)) {
    int64_t core = aiv_block_idx(k);
    for (int64_t matrix = 0; core < j->t.numUsedVectorCores && matrix < j->t.batchSize; matrix++) {
        aiv_tile(k, j->tiles++);
        for (int64_t set = 2 * core; set < 2 * core + 2; set++)
            for (Rows rest = set_rows(j, matrix, set); rest.count > 0;) {
                jacobi_load(k, j, &j->left, take_bucket(j, &rest), load);
                store(k, j, &j->left);
            }
    }
    aiv_tile(k, AIV_NO_TILE);
}

static AivTensor float_buffer(AivKernel *k, const char *name, int64_t floats) {
    return aiv_init_buffer(k, name, AIV_FLOAT32, floats * (int64_t)sizeof(float));
}

static void lay_out_memory(AivKernel *k, Jacobi *j) {
    j->a = aiv_global(k, "a");
    j->u = aiv_global(k, "u");
    j->s = aiv_global(k, "s");
    j->v = aiv_global(k, "v");
    j->workspace =
        aiv_as(aiv_at(aiv_global(k, "workspace"), JACOBI_SYSTEM_WORKSPACE_BYTES), AIV_FLOAT32);

    int64_t rows = j->t.maxBucketSize;
    j->part_floats[PART_A] = j->t.nSizeAligned;
    j->part_floats[PART_U] = j->t.uNSizeAligned;
    j->left.squares = float_buffer(k, "left_norms", BLOCK_FLOATS);
    j->right.squares = float_buffer(k, "right_norms", BLOCK_FLOATS);
    j->temporaries = float_buffer(k, "small", (JACOBI_SMALL_VECTORS - 2) * BLOCK_FLOATS);
    j->left.area = float_buffer(k, "left", rows * j->t.recordSizeAligned);
    j->right.area = float_buffer(k, "right", rows * j->t.recordSizeAligned);
    float_buffer(k, "unused", rows * j->t.recordSizeAligned); /* as upstream has */
    j->scratch[0] = float_buffer(k, "new_x", rows * j->t.tmpMemRowSizeAligned);
    j->scratch[1] = float_buffer(k, "new_y", rows * j->t.tmpMemRowSizeAligned);
    j->lanes[0] = float_buffer(k, "cosines", rows * JACOBI_REPEAT_FLOATS);
    j->lanes[1] = float_buffer(k, "sines", rows * JACOBI_REPEAT_FLOATS);
}

void jacobi_kernel(AivKernel *k) {
    Jacobi j = {0};
    aiv_get_tiling_data(k, &j.t);
    lay_out_memory(k, &j);
    for (int64_t i = 0; i < j.t.nIterations; i++)
        run_sweep(k, &j, i == 0 ? SWEEP_FIRST : SWEEP_LATER);

    pass_over_own_sets(k, &j, LOAD_AND_MEASURE, jacobi_save);
    aiv_sync_all(k);
    run_sweep(k, &j, SWEEP_SORT);
    pass_over_own_sets(k, &j, LOAD_SAVED, jacobi_finish);
}
