/* The register unit, through tapes: layouts, garbage, time, folding and the text form. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/data/dtype.h"
#include "sim/simd/recorder.h"
#include "tests/support/machine.h"

/* x is at UB 0 and holds the bytes 0, 1, 2 and so on. y is at 512, and nothing has written 1024. */
static void run_tape(Trial *trial, const char *body, uint8_t y[512]) {
    char stream[2048];
    snprintf(
        stream, sizeof stream,
        "simd f() registers {\n%s\n}\n"
        "simd start() registers {\narange uint8 dst=r1 value=0\nduplicate uint8 dst=r2 value=0\n"
        "loop 2 {\nstore uint8 a=r1 at=0:256\nstore uint8 a=r2 at=512:256\n}\n}\n"
        "gm y 512 out\nbuffer x 0 512\nbuffer result 512 512\nbuffer unwritten 1024 512\n"
        "call start\ncall f\nbarrier all\ncopy_out gm=y ub=result bytes=512\n",
        body);
    trial_run_stream(trial, stream);
    if (y)
        outcome_read(&trial->outcome, 0, 0, 512, y);
}

#define LOAD "load uint8 dst=r1 at=0\n"
#define STORE "\nstore uint8 a=r2 at=512"
#define assert_gives(body, expected)                     \
    do {                                                 \
        run_tape(trial, body, y);                        \
        assert_no_fault(trial);                          \
        for (int i = 0; i < 256; i++)                    \
            assert_int_equal(y[i], (uint8_t)(expected)); \
    } while (0)

static void bytes_land_where_the_reference_says(void **state) {
    Trial *trial = trial_new("950");
    uint8_t y[512];
    assert_gives("load uint8 from=uint32 dst=r2 at=0" STORE, i % 4 ? 0 : i / 4);
    assert_gives("load_twice uint16 dst=r2 at=0" STORE, i / 4 * 2 + i % 2);
    assert_gives("load_pairs uint8 dst=r2 at=0" STORE, 2 * i);
    assert_gives("load_block uint32 dst=r2 at=64" STORE, 64 + i % 32);
    assert_gives("load uint64 dst=r1+ at=0" STORE, i / 4 * 8 + 4 + i % 4);
    assert_gives(LOAD "store uint8 from=uint32 a=r1 at=512", i < 64 ? 4 * i : 0);
    assert_gives(LOAD "cast uint8 from=uint32 part=2 wraps dst=r2 a=r1" STORE,
                 i % 4 == 2 ? i - 2 : 0);
    assert_gives(LOAD "mask_first uint32 dst=r3 value=3\nstore uint8 a=r1 mask=r3 at=512",
                 i < 12 && i % 4 == 0 ? i : 0);
    assert_gives(LOAD "mask_first uint8 dst=r3 value=5\nstore uint32 a=r1 mask=r3 at=512",
                 i < 8 ? i : 0);
    assert_gives("load_mask bool mode=1 dst=r3 at=16\nduplicate uint8 dst=r2 mask=r3 value=1" STORE,
                 (16 + i / 16) >> i / 2 % 8 & 1);
    assert_gives(
        LOAD "mask_bits uint32 mode=3 dst=r3 a=r1\nduplicate uint8 dst=r2 mask=r3 value=1" STORE,
        (24 + i / 32) >> i / 4 % 8 & 1);
    assert_gives(
        "arange uint32 dst=r1 value=0 mode=1\nshl uint32 scalar dst=r1 a=r1 value=5\n"
        "and uint32 scalar dst=r1 a=r1 value=255\ngather_blocks uint32 dst=r2 b=r1 at=0" STORE,
        (7 - i / 32) * 32 + i % 32);
    assert_gives(LOAD "histogram uint16 from=uint8 mode=1 part=1 dst=r2 a=r1" STORE,
                 (129 + i / 2) >> i % 2 * 8);
    assert_gives(
        "mask_every uint32 mode=4 dst=r3\nstore_mask_unaligned uint32 a=r3 carrier=r9 at=520\n"
        "flush bool carrier=r9 at=528",
        i >= 8 && i < 16 ? 0x11 : 0);
    trial_free(trial);
}

/* float4_e2m1's codes count up through 0, 0.5, 1, 1.5, 2, 3, 4 and 6, and 0x38 is
 * float8_e4m3fn's 1. */
static void narrow_types_take_a_part_of_each_lane(void **state) {
    Trial *trial = trial_new("950");
    uint8_t y[512];
    assert_gives(LOAD "cast int16 from=int4x2 part=1 dst=r2 a=r1" STORE,
                 ((((i / 4 * 4 + 1) >> i % 4 / 2 * 4 & 15) ^ 8) - 8) >> i % 2 * 8);
    assert_gives("duplicate uint32 dst=r1 value=0x40C03FC0\nmask_first uint16 dst=r3 value=5\n"
                 "cast float4_e2m1x2 from=bfloat16 part=2 dst=r2 a=r1 mask=r3" STORE,
                 i < 12 && i % 4 == 2 ? 0x73 : 0);
    assert_gives("duplicate float32 dst=r1 value=0x3F800000\n"
                 "cast float8_e4m3fn from=float32 part=3 dst=r2 a=r1" STORE,
                 i % 4 == 3 ? 0x38 : 0);
    trial_free(trial);
}

static void lanes_that_nothing_uses_race_with_nothing(void **state) {
    Trial *trial = trial_new("950");
    for (int lanes = 32; lanes <= 33; lanes++) {
        char stream[512];
        snprintf(stream, sizeof stream,
                 "simd f() registers {\nmask_first float32 dst=r3 value=%d\n"
                 "load float32 dst=r1 at=0\nadd float32 dst=r2 a=r1 b=r1 mask=r3\n}\n"
                 "gm x 256 in\ncopy_in gm=x ub=128 bytes=128\ncall f\n",
                 lanes);
        trial_run_stream(trial, stream);
        if (lanes == 32)
            assert_no_fault(trial);
        else
            assert_fault(trial, FAULT_RACE, SEVERITY_ERROR);
    }
    trial_free(trial);
}

static void counts_and_their_stores_go_by_turns(void **state) {
#define COUNT "count_active uint8 free mask=r3\n"
#define COUNTED "store_counted uint8 a=r1 carrier=r9 at=513\n"
    Trial *trial = trial_new("950");
    uint8_t y[512];
    assert_gives(LOAD "clear_ar bool\nmask_first uint8 dst=r3 value=20\nloop 3 {\n" COUNT COUNTED
                      "}\nflush bool mode=1 carrier=r9 at=513",
                 i >= 1 && i <= 60 ? (i - 1) % 20 : 0);
    run_tape(trial, COUNT COUNT, NULL);
    assert_contains(assert_fault(trial, FAULT_BAD_PARAMETER, SEVERITY_ERROR)->message, "before");
    run_tape(trial, COUNTED, NULL);
    assert_contains(assert_fault(trial, FAULT_BAD_PARAMETER, SEVERITY_ERROR)->message, "no count");
    trial_free(trial);
}

/* -1 + 8 and -1 - 8 in 64 bits are the examples of the pages on AddC and SubC, and the three values
 * after them come from those on ShiftRights, Gather and Exp. */
static void the_references_worked_numbers_hold(void **state) {
    static const struct {
        const char *body;
        uint64_t first;
    } cases[] = {
#define CARRY(name)                                                                     \
    "duplicate int64 dst=r1+ value=-1\nduplicate int64 dst=r3+ value=8\n" name          \
    " uint32 dst=r5 dst2=r9 a=r1 b=r3\n" name " uint32 dst=r6 dst2=r9 a=r2 b=r4 c=r9\n" \
    "store int64 a=r5+ at=512"
        {CARRY("add_carry"), 7},
        {CARRY("sub_carry"), (uint64_t)-9},
#undef CARRY
        {"duplicate int16 dst=r1 value=0xAAAA\nshr int16 scalar dst=r2 a=r1 value=3\n"
         "store_first int16 a=r2 at=512",
         0xF555},
        {"duplicate uint16 dst=r1 value=216\ngather int8 from=uint16 dst=r2 b=r1 at=0\n"
         "store_first int16 a=r2 at=512",
         216},
        {"duplicate float16 dst=r1 value=0xCC29\nexp float16 dst=r2 a=r1\n"
         "exp float16 subnormals dst=r3 a=r1\nstore_first float16 a=r2 at=514\n"
         "store_first float16 a=r3 at=512",
         0x0001}};
    Trial *trial = trial_new("950");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        uint64_t y[64];
        run_tape(trial, cases[i].body, (uint8_t *)y);
        assert_no_fault(trial);
        assert_int_equal(y[0], cases[i].first);
    }
    trial_free(trial);
}

static void garbage_counts_only_where_it_matters(void **state) {
#define TAIL "load float32 dst=r1 at=384\nmask_first float32 dst=r3 value=32\n"
    static const struct {
        const char *body;
        bool matters;
    } cases[] = {
        {TAIL "add float32 dst=r2 a=r1 b=r1\nstore float32 a=r2 mask=r3 at=512", false},
        {TAIL "add float32 dst=r2 a=r1 b=r1 mask=r3" STORE, false},
        {TAIL "select float32 dst=r2 a=r1 b=r9 mask=r3" STORE, false},
        {TAIL "reduce_sum float32 dst=r2 a=r1 mask=r3" STORE, false},
        {TAIL "compare float32 dst=r4 a=r1 b=r9\nand bool dst=r2 a=r4 b=r3" STORE, false},
        {TAIL "add float32 dst=r2 a=r1 b=r1" STORE, true},
        {TAIL "reduce_sum float32 dst=r2 a=r1\nstore_first float32 a=r2 at=512", true},
        {TAIL "deinterleave float32 dst=r2 a=r1 b=r9\nstore float32 a=r2 mask=r3 at=512", true},
        {"load uint8 dst=r1 at=1024\ncast float16 from=uint8 dst=r2 a=r1" STORE, true}};
#undef TAIL
    Trial *trial = trial_new("950");
    for (int i = 0; i < 2 * COUNT_OF(cases); i++) {
        trial->options.timing_only = i % 2;
        run_tape(trial, cases[i / 2].body, NULL);
        if (trial->outcome.faults.count != cases[i / 2].matters)
            fail_msg("%zu faults in\n%s", trial->outcome.faults.count, cases[i / 2].body);
    }
    trial->options.timing_only = false;
    run_tape(trial,
             "load uint32 dst=r1 at=1024\nshr uint32 scalar dst=r1 a=r1 value=28\n"
             "gather uint32 dst=r2 b=r1 at=0",
             NULL);
    assert_contains(assert_fault(trial, FAULT_UNINITIALISED_READ, SEVERITY_WARNING)->message,
                    "address");
    trial_free(trial);
}

static void a_tensor_operation_takes_as_long_as_its_loop(void **state) {
    static const char *const operations[][2] = {
        {"add", "float32"}, {"mul", "int32"}, {"div", "float16"}};
    Trial *trial = trial_new("950");
    trial->keep_records = true;
    for (int i = 0; i < COUNT_OF(operations); i++) {
        const char *name = operations[i][0], *type = operations[i][1];
        char stream[1024];
        snprintf(stream, sizeof stream,
                 "simd f() registers {\nloop 40 {\nmask_first %s dst=r1 value=999\n"
                 "load %s dst=r2 at=0:256\nload %s dst=r3 at=16384:256\n"
                 "%s %s dst=r4 a=r2 b=r3 mask=r1\nstore %s a=r4 mask=r1 at=32768:256\n}\n}\n"
                 "call f\n%s dst=32768 a=0 b=16384 dtype=%s count=%d\n",
                 type, type, type, name, type, type, name, type, i == 2 ? 40 * 128 : 40 * 64);
        trial_run_stream(trial, stream);
        const InstructionRecord *loop = trial_instruction(trial, OP_CALL, 0);
        const InstructionRecord *tensor =
            trial_instruction(trial, (Opcode[]){OP_ADD, OP_MUL, OP_DIV}[i], 0);
        assert_int_equal(tensor->end_cycle - tensor->start_cycle,
                         loop->end_cycle - loop->start_cycle);
    }
    trial_free(trial);
}

/* ---- Folding ---- */

typedef struct Step {
    int line;
    uint64_t address, value;
} Step;

typedef struct Script {
    uint64_t seed;
    bool even; /* every number moves by steps */
    TapeRecorder recorder;
    ARRAY(Step) steps;
} Script;

static AivSite sites[64];

/* The same `shape` always gives the same loops. */
static void perform(Script *script, uint64_t shape, int depth, uint64_t address, uint64_t value) {
    for (int64_t items = random_between(&shape, 1, 3); items > 0; items--) {
        uint64_t inner = random_bits(&shape), step = random_bits(&shape) % 999;
        if (depth < TAPE_DEPTH && inner % 2) {
            int64_t passes = script->even ? 6 : random_between(&script->seed, 0, 4);
            for (uint64_t pass = 0; pass < (uint64_t)passes; pass++)
                perform(script, inner, depth + 1, address + pass * step, value - pass);
            continue;
        }
        Step made = {(int)(inner / 2 % COUNT_OF(sites)), address + step,
                     script->even || random_bits(&script->seed) % 8 ? value
                                                                    : random_bits(&script->seed)};
        SimdOp op = {
            {AIV_SIMD_STORE_STRIDED}, .registers[AIV_SIMD_A] = 1, .site = &sites[made.line]};
        assert_true(ARRAY_PUSH(&script->steps, made));
        assert_true(recorder_add(&script->recorder, &op, (int64_t)made.address, made.value));
    }
}

static void unfold(const TapeEntry *entry, const TapeEntry *end, uint64_t *passes,
                   const Step **next) {
    for (; entry < end; entry += 1 + entry->body) {
        uint32_t depth = entry->depth;
        for (uint64_t pass = 0; entry->body && pass < entry->numbers.of[TAPE_PASSES][0]; pass++) {
            passes[depth] = pass;
            unfold(entry + 1, entry + 1 + entry->body, passes, next);
        }
        if (entry->body)
            continue;
        const Step *step = (*next)++;
        assert_int_equal(entry->op.site->line, step->line);
        for (TapeNumber number = TAPE_ADDRESS; number <= TAPE_VALUE; number++) {
            uint64_t sum = entry->numbers.of[number][0];
            for (uint32_t level = 1; level <= depth; level++)
                sum += entry->numbers.of[number][level] * passes[depth - level];
            assert_int_equal(sum, number == TAPE_ADDRESS ? step->address : step->value);
        }
    }
}

static void folding_loses_nothing_and_keeps_a_tape_short(void **state) {
    Script *script = calloc(1, sizeof *script);
    for (int i = 0; i < COUNT_OF(sites); i++)
        sites[i] = (AivSite){"test.aiv", i};
    size_t even_steps = 0, even_entries = 0;
    for (uint64_t round = 0; round < 200; round++) {
        script->seed = round;
        script->even = round % 2;
        script->steps.count = 0;
        recorder_start(&script->recorder);
        perform(script, round * 77, 0, 0, 0);
        const SimdTape *tape = &script->recorder.tape;
        const Step *next = script->steps.items;
        uint64_t passes[TAPE_DEPTH];
        if (tape->entries.count)
            unfold(tape->entries.items, tape->entries.items + tape->entries.count, passes, &next);
        assert_int_equal(next - script->steps.items, script->steps.count);
        even_steps += script->even ? script->steps.count : 0;
        even_entries += script->even ? tape->entries.count : 0;
    }
    assert_true(even_entries * 20 < even_steps);
    recorder_free(&script->recorder);
    free(script->steps.items);
    free(script);
}

/* ---- Text ---- */

static void mistakes_in_a_tape_are_named(void **state) {
    static const char *const cases[][2] = {
        {"gathr uint8 dst=r1", "did you mean 'gather'"},
        {"add float32 dst=r1 a=r2", "add needs b="},
        {"exp int32 dst=r1 a=r2", "does not take this type"},
        {"add float32 from=int8 dst=r1 a=r2 b=r2", "pair of types"},
        {"add int16 dst=r1+ a=r3+ b=r3+", "two registers"},
        {"load uint8 dst=r0", "from r1 to r4096"},
        {"load uint8 dst=r1 at=0:256", "more steps than loops"},
        {"load uint8 dst=r1 at=p0", "neither a whole number nor a parameter"},
        {"loop 2 {\n}", "empty"},
        {"loop 1 { loop 1 { loop 1 { loop 1 { loop 1 { barrier bool } } } } }", "at most 4 deep"}};
    Trial *trial = trial_new("950");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char stream[256];
        snprintf(stream, sizeof stream, "simd f() registers {\n%s\n}\ncall f\n", cases[i][0]);
        assert_false(trial_parse_stream(trial, stream));
        assert_contains(trial->error.message, cases[i][1]);
    }
    trial_free(trial);
}

/* Whatever forms the parser lets through must run, with the same time with values and without. */
static void any_accepted_operation_runs(void **state) {
    static const char *const words[] = {"dst", "dst2", "a", "b", "c", "mask", "carrier"};
    Trial *trial = trial_new("950");
    uint64_t seed = 5;
    for (int accepted = 0; accepted < 400;) {
        const SimdInfo *row = &simd_table[random_bits(&seed) % AIV_SIMD_CODE_COUNT];
        AivDtype type = random_bits(&seed) % AIV_DTYPE_COUNT;
        AivDtype from = random_bits(&seed) % 2 ? type : random_bits(&seed) % AIV_DTYPE_COUNT;
        char body[400];
        int used = snprintf(
            body, sizeof body, LOAD "%s %s from=%s mode=%d part=%d value=%d %s%s", row->name,
            aiv_dtype_name(type), aiv_dtype_name(from), (int)random_between(&seed, 0, 4),
            (int)random_between(&seed, 0, 3), (int)random_between(&seed, -1, 70),
            strchr(row->operands, '@') ? "at=512 " : "", random_bits(&seed) % 4 ? "" : "merges");
        for (int i = 0; i < COUNT_OF(words); i++)
            if (strchr(row->operands, "deabcmu"[i]))
                used +=
                    snprintf(body + used, sizeof body - (size_t)used, " %s=r%d%s", words[i],
                             (int)random_between(&seed, 1, 3), random_bits(&seed) % 6 ? "" : "+");
        char stream[512];
        snprintf(stream, sizeof stream, "simd f() registers {\n%s\n}\ncall f\n", body);
        if (!trial_parse_stream(trial, stream))
            continue;
        accepted++;
        int64_t cycles[2];
        for (int timing_only = 0; timing_only < 2; timing_only++) {
            trial->options.timing_only = timing_only;
            run_tape(trial, body, NULL);
            cycles[timing_only] = trial->outcome.totals.cycles;
        }
        assert_int_equal(cycles[0], cycles[1]);
    }
    trial_free(trial);
}

static void the_manual_lists_every_operation(void **state) {
    AivError error;
    char *page = text_read_file(SOURCE_DIR "/docs/register-functions.md", 1 << 20, &error);
    assert_non_null(page);
    for (const SimdInfo *row = simd_table; row < simd_table + AIV_SIMD_CODE_COUNT; row++) {
        char line[256];
        snprintf(line, sizeof line, "| `%s` | %s |", row->name, row->summary);
        assert_contains(page, line);
    }
    free(page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_land_where_the_reference_says),
        cmocka_unit_test(narrow_types_take_a_part_of_each_lane),
        cmocka_unit_test(lanes_that_nothing_uses_race_with_nothing),
        cmocka_unit_test(counts_and_their_stores_go_by_turns),
        cmocka_unit_test(the_references_worked_numbers_hold),
        cmocka_unit_test(garbage_counts_only_where_it_matters),
        cmocka_unit_test(a_tensor_operation_takes_as_long_as_its_loop),
        cmocka_unit_test(folding_loses_nothing_and_keeps_a_tape_short),
        cmocka_unit_test(mistakes_in_a_tape_are_named),
        cmocka_unit_test(any_accepted_operation_runs),
        cmocka_unit_test(the_manual_lists_every_operation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
