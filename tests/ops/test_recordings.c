/* Streams of the built-in operators: they replay exactly, and each mistake put into one is found.
 * Of a long stream only a sample of lines is mutated, unless this program is given --all. */
#include <stdlib.h>
#include <string.h>

#include "ops/ops.h"
#include "sim/base/text.h"
#include "tests/support/closure.h"
#include "tests/support/machine.h"

#define KIND(kind) (1U << FAULT_##kind)

typedef struct Subject {
    const char *chip, *op, *variant;
    AivDtype dtype;
    AivShape shape;
    SettingValue settings[3];
    uint32_t warnings; /* the kinds that upstream's kernel earns */
} Subject;

static const Subject subjects[] = {
    {"910b",
     "diag_flat",
     NULL,
     AIV_FLOAT32,
     {1, {13}},
     {{"cores", 2}},
     KIND(RACE) | KIND(GM_OUT_OF_RANGE)},
    {"910b", "diag_flat", NULL, AIV_INT16, {1, {130}}, {{"cores", 2}}, KIND(RACE)},
    {"910b", "diag_v2", NULL, AIV_FLOAT32, {2, {200, 200}}, {{"cores", 1}}},
    {"910b", "diag_v2", NULL, AIV_INT8, {2, {150, 170}}, {{"cores", 2}, {"diagonal", 3}}},
    {"950", "diag_flat", "fill", AIV_INT64, {1, {64}}, {{"cores", 2}, {"tile", 512}}},
    {"950", "diag_flat", "simt", AIV_FLOAT32, {1, {32}}, {{"cores", 2}, {"tile", 128}}},
    {"950",
     "diag_flat",
     "scatter",
     AIV_INT16,
     {1, {32}},
     {{"cores", 1}, {"tile", 256}, {"buffers", 1}}},
    {"950", "diag_v2", NULL, AIV_FLOAT16, {2, {128, 128}}, {{"cores", 1}, {"tile", 32}}},
    {"950", "abs", NULL, AIV_FLOAT32, {1, {1024}}, {{"cores", 1}, {"tile", 256}}},
    {"950", "abs", NULL, AIV_COMPLEX64, {1, {768}}, {{"cores", 1}, {"tile", 256}, {"buffers", 1}}},
    {"950", "atan", NULL, AIV_BFLOAT16, {1, {768}}, {{"cores", 1}, {"tile", 256}}},
    {"910b", "jacobi", NULL, AIV_FLOAT32, {2, {4, 8}}, {{"iterations", 1}}},
    {"950", "jacobi", NULL, AIV_FLOAT32, {2, {4, 8}}, {{"iterations", 1}}},
};

static bool exhaustive;

static Trial *plan(const Subject *subject) {
    Trial *trial = trial_new(subject->chip);
    trial_request(trial, builtin_operator(subject->op), subject->dtype, subject->shape);
    trial->request.variant = subject->variant;
    for (int i = 0; i < COUNT_OF(subject->settings) && *subject->settings[i].name; i++)
        trial_set(trial, subject->settings[i].name, subject->settings[i].value);
    if (!trial_plan(trial))
        fail_msg("%s: %s", subject->op, trial->error.message);
    return trial;
}

/* ---- Replay ---- */

static void check_same_faults(const Outcome *a, const Outcome *b) {
    assert_int_equal(a->faults.count, b->faults.count);
    for (size_t i = 0; i < a->faults.count; i++) {
        const Fault *x = &a->faults.items[i], *y = &b->faults.items[i];
        assert_string_equal(x->message, y->message);
        const int64_t left[] = {x->severity, x->core, x->block, x->tile, x->cycle, x->count};
        const int64_t right[] = {y->severity, y->core, y->block, y->tile, y->cycle, y->count};
        assert_memory_equal(left, right, sizeof left);
    }
}

static void check_same_outputs(const Launch *launch, const Outcome *a, const Outcome *b) {
    for (int i = 0; i < launch->tensor_count; i++) {
        int64_t bytes = launch->tensors[i].role == TENSOR_OUTPUT ? launch->tensors[i].bytes : 0;
        char *data = malloc(2 * (size_t)bytes + 1);
        outcome_read(a, i, 0, bytes, data);
        outcome_read(b, i, 0, bytes, data + bytes);
        assert_int_equal(memcmp(data, data + bytes, (size_t)bytes), 0);
        free(data);
    }
}

static void check_replay(Trial *original) {
    char *text = trial_record(original, &original->job->launch, EVERY_BLOCK);
    Trial *replay = trial_new("950");
    replay->options = original->options;
    trial_run_stream_on_its_chip(replay, text);
    const Totals *a = &original->outcome.totals, *b = &replay->outcome.totals;
    assert_int_equal(a->cycles, b->cycles);
    assert_int_equal(a->instructions, b->instructions);
    assert_int_equal(a->tiles, b->tiles);
    assert_memory_equal(&a->timeline, &b->timeline, sizeof a->timeline);
    check_same_faults(&original->outcome, &replay->outcome);
    check_same_outputs(&original->job->launch, &original->outcome, &replay->outcome);
    trial_free(replay);
    free(text);
}

/* Launch settings and tilings are random, so some of the runs have faults. */
static bool try_random_run(Trial *trial, const AivOperator *op, const char *variant,
                           uint64_t *seed) {
    AivDtype dtype = random_between(seed, 0, AIV_DTYPE_COUNT - 1);
    AivShape shape = {(int)random_between(seed, 1, 2),
                      {random_between(seed, 0, 9), random_between(seed, 1, 20)}};
    trial_request(trial, op, dtype, shape);
    trial->request.variant = variant;
    const SettingValue choices[] = {{"cores", random_between(seed, 1, 5)},
                                    {"diagonal", random_between(seed, -5, 5)},
                                    {"tile", 32 * random_between(seed, 1, 9)}};
    for (int i = 0; i < COUNT_OF(choices); i++)
        if (operator_find_setting(op, choices[i].name) && random_between(seed, 0, 1))
            trial_set(trial, choices[i].name, choices[i].value);
    if (!trial_plan(trial))
        return false;
    Launch *launch = &trial->job->launch;
    launch->warm_l2 = random_between(seed, 0, 1);
    launch->auto_sync &= random_between(seed, 0, 3) > 0;
    launch->tiling_load = random_between(seed, 0, 1) ? TILING_LOAD_UB : TILING_LOAD_DIRECT;
    trial->options.keep_going = random_between(seed, 0, 1);
    check_replay(trial);
    return true;
}

static void every_operator_and_variant_replays_exactly(void **state) {
    enum { RUNS = 4, MOST_TRIES = 2000 };
    uint64_t seed = 3;
    Trial *trials[] = {trial_new("950"), trial_new("910b")};
    assert_true(chip_set(&trials[1]->chip, "hbm_gbps", "777.25", &trials[1]->error));
    for (const AivOperator *const *op = builtin_operators; *op; op++)
        for (int v = 0; v == 0 || (*op)->variants[v]; v++)
            for (int chip = 0; chip < COUNT_OF(trials); chip++) {
                int runs = 0;
                for (int tries = 0; tries < MOST_TRIES && runs < RUNS; tries++)
                    runs += try_random_run(trials[chip], *op, (*op)->variants[v], &seed);
                assert_true(runs == RUNS || (runs == 0 && chip == 1)); /* some are for 950 only */
            }
    trial_free(trials[0]);
    trial_free(trials[1]);
}

/* ---- Mutation ---- */

enum { SHORT_LINES = 400, SAMPLED_LINES = 40 };

typedef struct Mutation {
    Trial *trial;
    char *text;
    Listing listing;
} Mutation;

static char *find_line(char *text, int line) {
    while (--line > 0)
        text = strchr(text, '\n') + 1;
    return text;
}

static void blank_out(char *text, const char *start) {
    for (char *at = text; (at = strstr(at, start));)
        memset(at, ' ', 1 + strcspn(at + 1, " \n"));
}

/* A fault in a vector function points into the function, which stands above all instructions. */
static bool points_at(const Mutation *m, const AivSite *site, const Listed *listed) {
    return site->line == listed->line ||
           (listed->in.opcode == OP_CALL && site->line < m->listing.lines.items[0].line);
}

static bool is_race_at(const Mutation *m, const Fault *fault, const Listed *listed) {
    return fault->kind == FAULT_RACE && fault->block == listed->block &&
           fault->tile == listed->in.tile && points_at(m, fault->site, listed);
}

/* Every race that is reported is an unordered conflict, and every such conflict is reported at one
 * of its two lines, as far as a core lists its faults. Returns whether there is one. */
static bool check_races(Mutation *m, const char *text) {
    trial_run_stream(m->trial, text);
    listing_order(&m->listing);
    const Outcome *outcome = &m->trial->outcome;
    const Listed *lines = m->listing.lines.items;
    const Fault *faults = outcome->faults.items;
    bool *confirmed = calloc(outcome->faults.count + 1, 1), any = false, all_listed = true;
    for (size_t i = 0; i < outcome->notes.count; i++)
        all_listed &= !strstr(outcome->notes.items[i], "a core lists a kind of fault");
    for (size_t i = 0; i < m->listing.conflicts.count; i++) {
        const Conflict *conflict = &m->listing.conflicts.items[i];
        const Listed *a = &lines[conflict->first], *b = &lines[conflict->second];
        bool reported = false;
        for (size_t f = 0; !conflict->ordered && f < outcome->faults.count; f++) {
            bool at_a = is_race_at(m, &faults[f], a), at_b = is_race_at(m, &faults[f], b);
            reported |= at_a || at_b;
            confirmed[f] |= (at_a && points_at(m, faults[f].related, b)) ||
                            (at_b && points_at(m, faults[f].related, a));
        }
        if (!conflict->ordered && !reported && all_listed)
            fail_msg("lines %d and %d race, and it is not reported:\n%s", a->line, b->line, text);
        any |= !conflict->ordered;
    }
    for (size_t f = 0; f < outcome->faults.count; f++)
        if (faults[f].kind == FAULT_RACE && !confirmed[f])
            fail_msg("lines %d and %d do not race:\n%s", faults[f].site->line,
                     faults[f].related->line, text);
    free(confirmed);
    assert_int_equal(any, trial_find_fault(m->trial, FAULT_RACE) != NULL);
    return any;
}

static bool check_drop(Mutation *m, Listed *listed) {
    char *start = find_line(m->text, listed->line), first = *start;
    *start = '#';
    listed->dropped = true;
    bool races = check_races(m, m->text);
    *start = first;
    listed->dropped = false;
    return races;
}

static void check_shift(Mutation *m, const Listed *listed, const char *operand) {
    const char *line = find_line(m->text, listed->line);
    ShortText key = text_short(" %s=", operand);
    const char *at = memmem(line, strcspn(line, "\n"), key.text, strlen(key.text));
    if (!at)
        return;
    at += 1 + strcspn(at + 1, " \n");
    char *text;
    assert_true(asprintf(&text, "%.*s+4%s", (int)(at - m->text), m->text, at) > 0);
    trial_run_stream(m->trial, text);
    const Fault *fault = trial_find_fault(m->trial, FAULT_UB_MISALIGNED);
    if (!fault || !fault->code || !points_at(m, fault->site, listed))
        fail_msg("the shift of %s in line %d is not reported:\n%s", operand, listed->line, text);
    free(text);
}

/* A reduction's result and a SIMT function's pointer need only be aligned to an element, so they
 * may be shifted. The SIMD functions call their pointers x and y. */
static void check_shifts(Mutation *m, const Listed *listed) {
    Form form = instruction_info(&listed->in)->form;
    const VectorRow *row = vector_row(&listed->in);
    if (listed->extents.count == 0)
        return;
    if (form == FORM_COPY)
        check_shift(m, listed, "ub");
    if (form == FORM_CALL && listed->in.call.threads == 0) {
        check_shift(m, listed, "x");
        check_shift(m, listed, "y");
    }
    for (int i = 0; row && i < MAX_VECTOR_OPERANDS; i++)
        if (row->operands[i].alignment == ALIGN_BLOCK)
            check_shift(m, listed, row->operands[i].name);
}

static bool can_be_dropped(const Instruction *in) {
    return in->opcode == OP_WAIT_FLAG || instruction_info(in)->form == FORM_LOCK ||
           in->opcode == OP_BARRIER;
}

static void mutations_are_reported(void **state) {
    const Subject *subject = *state;
    Mutation m = {plan(subject)};
    m.trial->job->launch.masked_simt_stores = false;
    m.text = trial_record(m.trial, &m.trial->job->launch, EVERY_BLOCK);
    assert_no_error(m.trial);
    assert_int_not_equal(trial_verify(m.trial), AIV_WRONG);
    for (size_t i = 0; i < m.trial->outcome.faults.count; i++)
        if (!(subject->warnings >> m.trial->outcome.faults.items[i].kind & 1))
            fail_msg("%s", m.trial->outcome.faults.items[i].message);

    /* Each line is to have its own faults, and to run whatever it loads. */
    blank_out(m.text, " @");
    blank_out(m.text, " expect=");
    assert_true(trial_parse_stream(m.trial, m.text));
    listing_make(&m.listing, stream_launch(m.trial->stream, &m.trial->chip));
    check_races(&m, m.text);
    int racing_drops = 0;
    uint64_t seed = 1;
    int64_t count = (int64_t)m.listing.lines.count;
    for (Listed *listed = m.listing.lines.items; listed < m.listing.lines.items + count; listed++) {
        if (!exhaustive && count > SHORT_LINES && random_between(&seed, 1, count) > SAMPLED_LINES)
            continue;
        if (can_be_dropped(&listed->in))
            racing_drops += check_drop(&m, listed);
        check_shifts(&m, listed);
    }
    assert_true(racing_drops > 0);
    listing_free(&m.listing);
    free(m.text);
    trial_free(m.trial);
}

int main(int argc, char **argv) {
    exhaustive = argc > 1 && strcmp(argv[1], "--all") == 0;
    struct CMUnitTest tests[1 + COUNT_OF(subjects)] = {
        cmocka_unit_test(every_operator_and_variant_replays_exactly)};
    for (int i = 0; i < COUNT_OF(subjects); i++)
        tests[1 + i] = (struct CMUnitTest){subjects[i].op, mutations_are_reported,
                                           .initial_state = (void *)&subjects[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
