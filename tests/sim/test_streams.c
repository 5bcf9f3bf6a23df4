/* The notation of streams: what it means, how it may be typed, and how mistakes are shown. */
#include <stdlib.h>
#include <string.h>

#include "sim/base/text.h"
#include "sim/stream/script.h"
#include "tests/support/machine.h"

static int setup(void **state) {
    *state = trial_new("950");
    return 0;
}

static int teardown(void **state) {
    trial_free(*state);
    return 0;
}

/* What a stream comes to: its recording, which has no loops, expressions or defaults. */
static char *expand(Trial *trial, const char *text, int64_t block) {
    if (!trial_parse_stream(trial, text))
        fail_msg("%s", trial->error.message);
    return trial_record(trial, stream_launch(trial->stream, &trial->chip), block);
}

static void check_expansion(Trial *trial, const char *text, int64_t block, const char *ending) {
    char *expanded = expand(trial, text, block);
    if (!text_has_suffix(expanded, ending))
        fail_msg("%s\ndoes not end with\n%s", expanded, ending);
    free(expanded);
}

static void a_stream_computes_its_values(void **state) {
    Trial *trial = *state;
    trial_run_stream(trial, "gm x 12 dtype=int32 data=01000000\n data feffffff 03000000\n"
                            "gm y 12 out dtype=int32\nbuffer a 64 32\n"
                            "copy_in ub=a gm=x bytes=12\nbarrier all\n"
                            "muls dtype=int32 dst=a a=a value=-7 count=3\nbarrier all\n"
                            "copy_out gm=y ub=a bytes=12\n");
    assert_no_fault(trial);
    int32_t y[3];
    outcome_read(&trial->outcome, 1, 0, sizeof y, y);
    assert_memory_equal(y, ((int32_t[]){-7, 14, -21}), sizeof y);
}

static void loops_sections_and_expressions_expand(void **state) {
    const char *text = "blocks 3\n"
                       "scalar ops=blocks*10+block\n"
                       "block 1:2\n"
                       "repeat 2 as i\n"
                       "  tile i\n"
                       "  repeat i as j\n"
                       "    scalar ops=max(7/2, -(1+j)) divides=min(i, 0x10) % 5\n"
                       "  end\n"
                       "end\n"
                       "block 0\n"
                       "sync_all\n"
                       "block all\n"
                       "tile none\n"
                       "scalar ops=1\n";
    check_expansion(*state, text, 2,
                    "\nblock 2\nscalar ops=32 @1\ntile 1\nscalar ops=3 divides=1 @2\ntile none\n"
                    "scalar ops=1 @3\n");
    check_expansion(*state,
                    "buffer q[0] 0 64\nbuffer q[1] 64 64\nrepeat 2 as i\n"
                    "scalar_store ub=q[1-i]+4 value=i\nend\n",
                    0,
                    "scalar_store dtype=float32 ub=q[1]+4 value=0 @3\n"
                    "scalar_store dtype=float32 ub=q[0]+4 value=1 @3\n");
}

static void operands_at_their_edges_are_kept(void **state) {
    check_expansion(*state, "gm x 64\nsimt f(gm u8 *p) { }\ncall f threads=0 p=x+-8+2\n", 0,
                    "call f dtype=float32 threads=0 p=x-6 @1\n");
}

static void a_repeated_line_follows_the_names_above_it(void **state) {
    check_expansion(*state,
                    "scalar_store ub=block value=0\nbuffer block 64 32\n"
                    "scalar_store ub=block value=0\nscalar_store ub=block value=0\n",
                    0,
                    "ub=0 value=0 @1\nbuffer block 64 32 @2\n"
                    "scalar_store dtype=float32 ub=block value=0 @3\n"
                    "scalar_store dtype=float32 ub=block value=0 @4\n");
    assert_false(trial_parse_stream(*state, "repeat 2 as i\nscalar ops=i\nend\nscalar ops=i\n"));
}

static void a_stream_may_be_typed_in_many_ways(void **state) {
    const char *const ways[] = {
        "gm x 64 dtype=float16\ncopy_in ub=32 gm=x+2 bytes=32\nset_flag mte2 v 1\n",
        "\xEF\xBB\xBFgm x 64 dtype=half\r\ncopy_in ub=32 gm=x+2 bytes=32\r\nset_flag mte2 v 1",
        "gm x 64 dtype=fp16\rcopy_in ub=0x20 gm=x+2 bytes=032\rset_flag mte2 v 1\r",
        "\tGM\tx\t64\tDTYPE=DT_FLOAT16 \nCOPY_IN UB=32 Gm=x+2 BYTES=32#c\nSet_Flag MTE2 V 1\n\n",
        "gm x, 64, dtype=half\ncopy_in gm = x + 2, bytes = 32, ub = 32\nset_flag mte2, v, 1\n",
        "gm x,64,dtype=half,seed=1\ncopy_in gm=x+2,bytes=32,ub=32\nset_flag mte2,v,1\n",
        "gm x 64 dtype=half // c\ncopy_in ub=32 gm=x+2 bytes=32;\nset_flag mte2 v 1; // c\n",
        "gm\xC2\xA0x 64 dtype=half\ncopy_in ub=32\xC2\xA0gm=x+2 bytes=32\nset_flag mte2 v 1\n",
        "gm x 64 half\ncopy-in ub=32 gm=x+2 bytes=32\nset_flag PIPE_MTE2 PIPE_V 1\n",
        "gm x 64 seed 1 dtype 'half' in\ncopy_in ub=32 gm=x+2 bytes=32\nset_flag mte2 v 1\n",
        "gm x bytes=64 dtype=half\ncopy_in ub=32 gm=x+2 bytes=32\nset_flag id=1 to=v from=mte2\n"};
    char *plain = expand(*state, ways[0], EVERY_BLOCK);
    for (int i = 1; i < COUNT_OF(ways); i++)
        check_expansion(*state, ways[i], EVERY_BLOCK, plain);
    free(plain);
    const char *const ranges[] = {"-1,.5", "-1..0.5", "[-1, 0.5]", "(-1,5e-1)"};
    for (int i = 0; i < COUNT_OF(ranges); i++)
        check_expansion(*state, text_short("gm x 24 shape=2,3 range=%s", ranges[i]).text,
                        EVERY_BLOCK, "gm x 24 dtype=float32 shape=2x3 seed=1 range=-1:0.5\n");
    check_expansion(*state, "gm x 3 data=\"01 02_03\"", EVERY_BLOCK, "data=010203\n");
    check_expansion(*state, "simt-stores masked\nscalar_store ub=0 value=0.5f", 0,
                    "value=0.5 @1\n");
    assert_true(
        trial_parse_stream(*state, "simt(32) f(ub u32 *y) {\r y[tid] = 1; // c\r}\rsync_all\r"));
}

static void mistakes_show_their_line_and_place(void **state) {
    Trial *trial = *state;
    assert_false(trial_parse_stream(trial, "# é\r\n\r\n\tadd dst=0 a=0 b=0 cuont=8\r\n"));
    assert_int_equal(trial->error.status, AIV_REFUSED);
    assert_string_equal(trial->error.message,
                        "test.aiv:3: add has no operand 'cuont'; did you mean 'count'?\n"
                        "     add dst=0 a=0 b=0 cuont=8\n"
                        "                       ^");

    /* The caret belongs under what follows the backquote. */
    const char *const mistakes[][2] = {
        {"`copyin ub=0", "did you mean 'copy_in'"},
        {"`copy_in ub=0 bytes=4", "copy_in needs gm="},
        {"copy_in ub=0`，gm=x，bytes=4", "'，' (U+FF0C)"},
        {"scalar ops=`−1", "U+2212"},
        {"copy_in ub=0 gm=`z bytes=4", "no `gm` line above declares 'z'"},
        {"copy_in ub=`x gm=x bytes=4", "'x' is in GM"},
        {"copy_in ub=0 gm=`512 bytes=4", "starts with a tensor"},
        {"copy_in ub=0 `ub=32", "given twice"},
        {"set_flag mte2 `mte1 0", "not one of s, v, mte2, mte3"},
        {"set_flag `all v 0", "not one of s, v, mte2, mte3"},
        {"get_buf `all 0", "not one of s, v, mte2, mte3"},
        {"abs dst=0 a=0 count=`1.5", "not a whole number"},
        {"abs dst=0 a=0 count=`99999999999999999999", "at most 64 bits"},
        {"abs dst=0 a=0 count=`1/0", "divides by zero"},
        {"abs dst=0 a=0 count=8 repeats=`1", "either count= or repeats="},
        {"abs dtype=`flaot32 dst=0 a=0 count=8", "did you mean 'float32'"},
        {"duplicate dtype=int8 dst=0 value=`300 count=8", "int8"},
        {"gm y 8 data=`00", "gives 1 of the tensor's 8 bytes"},
        {"gm y `6 float32", "not a whole number of float32 elements"},
        {"gm `x 8", "already a tensor"},
        {"`repeat 3", "no `end`"},
        {"`end", "no `repeat` is open"},
        {"call `f threads=1", "no function above"},
        {"`simd f(ub f32 *x) {", "no closing }"},
        {"`simd f(ub f32 *x) { /* }", "no closing }"},
        {"simd f(ub f32 *x) { store(x, `lod(x)); }", "lod"},
        {"block `2", "no block 2 in a launch of 2"}};
    for (int i = 0; i < COUNT_OF(mistakes); i++) {
        const char *line = mistakes[i][0], *mark = strchr(line, '`');
        int column = (int)(mark - line);
        assert_false(trial_parse_stream(
            trial, text_short("blocks 2\ngm x 64\n%.*s%s\n", column, line, mark + 1).text));
        assert_contains(trial->error.message, "test.aiv:3: ");
        assert_contains(trial->error.message, mistakes[i][1]);
        assert_contains(trial->error.message, text_short("\n    %*s^", column, "").text);
    }
}

static bool parses_nested(Trial *trial, const char *const parts[4], int count) {
    char *text = NULL;
    size_t bytes;
    FILE *out = open_memstream(&text, &bytes);
    for (int part = 0; part < 4; part++)
        for (int i = 0; i < (part % 2 ? count : 1); i++)
            fputs(parts[part], out);
    assert_int_equal(fclose(out), 0);
    bool parsed = trial_parse_stream(trial, text);
    free(text);
    return parsed;
}

static void limits_are_exact(void **state) {
    Trial *trial = *state;
    const struct {
        const char *parts[4];
        int most;
    } limits[] = {{{"", "repeat 1\n", "sync_all\n", "end\n"}, 16},
                  {{"scalar ops=", "(", "1", ")"}, 32},
                  {{"sync_all\n", "#", "", ""}, 1 << 20}};
    for (int i = 0; i < COUNT_OF(limits); i++) {
        assert_true(parses_nested(trial, limits[i].parts, limits[i].most));
        assert_false(parses_nested(trial, limits[i].parts, limits[i].most + 1));
        assert_contains(trial->error.message, text_short("limit of %d", limits[i].most).text);
    }
    trial_run_stream(trial, "repeat 0x7fffffffffffffff\nend\n");
    assert_fault(trial, FAULT_KERNEL_CRASHED, SEVERITY_ERROR);
}

static void an_embedded_value_refuses_other_inputs(void **state) {
    Trial *trial = *state;
    trial_run_stream(trial, "gm x 1 dtype=uint8 data=07\nscalar_load gm=x expect=7\n");
    assert_no_fault(trial);
    assert_true(trial_parse_stream(trial, "gm x 1 data=08\nscalar_load gm=x expect=7\n"));
    assert_false(launch_simulate(stream_launch(trial->stream, &trial->chip), &trial->options,
                                 &trial->outcome, &trial->error));
    assert_contains(trial->error.message, "test.aiv:2: this load gets another value");
}

static void write_random_value(FILE *out, const Operand *operand, uint64_t *seed) {
    int number = (int)random_between(seed, 0, 5), choices = 0;
    while (operand->choices && operand->choices[choices])
        choices++;
    const char *const fixed[] = {[KIND_FAULT] = "race",
                                 [KIND_TEXT] = "\"a \\\"#\\\\ b\\n\"",
                                 [KIND_DTYPE] =
                                     aiv_dtype_name(number % 2 ? AIV_INT16 : AIV_FLOAT32),
                                 [KIND_MASK] = number % 2 ? "bits(0x50)" : "9",
                                 [KIND_UB] = number % 2 ? "b+64" : "-32",
                                 [KIND_GM] = "x+8"};
    if (choices)
        fputs(operand->choices[number % choices], out);
    else if (fixed[operand->kind])
        fputs(fixed[operand->kind], out);
    else
        fprintf(out, "%d", number + 2);
}

static char *random_stream(Opcode opcode, uint64_t *seed) {
    char *text = NULL;
    size_t bytes;
    FILE *out = open_memstream(&text, &bytes);
    fprintf(out, "gm x 4096\nbuffer b 32 4096\n%s%s", instruction_table[opcode].name,
            opcode == OP_BUFFER ? " c" : "");
    Operands operands;
    operands_of(&(Instruction){opcode}, &operands);
    bool second_way = random_between(seed, 0, 1);
    for (const Operand *o = operands.items; o < operands.items + operands.count; o++) {
        if ((o->need == NEED_OPTIONAL && random_between(seed, 0, 1)) ||
            (o->need >= NEED_FIRST_WAY && second_way == (o->need == NEED_FIRST_WAY)) ||
            strcmp(o->name, "expect") == 0)
            continue;
        fprintf(out, o->kind == KIND_SWITCH ? " %s" : " %s=", o->name);
        if (o->kind != KIND_SWITCH)
            write_random_value(out, o, seed);
    }
    assert_int_equal(fclose(out), 0);
    return text;
}

static const char **text_of(Instruction *in) {
    switch (in->opcode) {
    case OP_BUFFER: return &in->buffer.name;
    case OP_MISUSE: return &in->misuse.message;
    case OP_PRINT: return &in->text;
    default: return NULL;
    }
}

static const Pattern *second_pattern(const Stream *stream) {
    return (const Pattern *)stream->parts[PATTERNS]->fixed + 1;
}

static void every_instruction_is_written_as_it_is_read(void **state) {
    Trial *trial = *state;
    uint64_t seed = 1;
    for (int i = 0; i < 6 * OPCODE_COUNT; i++) {
        if (i % OPCODE_COUNT == OP_CALL || i % OPCODE_COUNT == OP_ROUTINE)
            continue;
        char *text = random_stream(i % OPCODE_COUNT, &seed), *recorded = expand(trial, text, 0);
        Stream *first = trial->stream;
        outcome_free(&trial->outcome);
        trial->stream = NULL;
        assert_true(trial_parse_stream(trial, recorded));
        Instruction a = second_pattern(first)->in, b = second_pattern(trial->stream)->in;
        const char **x = text_of(&a), **y = text_of(&b);
        if (x) {
            assert_string_equal(*x, *y);
            *x = *y;
        }
        if (!second_pattern(first)->untyped)
            assert_int_equal(a.dtype, b.dtype);
        assert_memory_equal(&a.vector, &b.vector, sizeof a - offsetof(Instruction, vector));
        stream_free(first);
        free(text);
        free(recorded);
    }
}

static void odd_buffers(AivKernel *k) {
    AivTensor first = aiv_init_buffer(k, "a b", AIV_FLOAT32, 32);
    AivTensor second = aiv_init_buffer(k, "t", AIV_FLOAT32, 32);
    aiv_init_buffer(k, "t", AIV_FLOAT32, 32);
    aiv_set_value(k, first, 1, 0);
    aiv_set_value(k, second, 8, 0);
    aiv_set_value(k, aiv_global(k, "my tensor"), 0, 0);
}

static void names_that_a_stream_cannot_use_become_labels(void **state) {
    Trial *trial = *state;
    trial_add_tensor(trial, "my tensor", TENSOR_OUTPUT, AIV_FLOAT32, 1, NULL);
    trial->launch.kernel = odd_buffers;
    trial->launch.blocks = 1;
    char *text = trial_record(trial, &trial->launch, EVERY_BLOCK);
    trial_run_stream(trial, text);
    assert_contains(text, "buffer _0 0 32 label=\"a b\"");
    assert_contains(assert_fault(trial, FAULT_BUFFER_OVERRUN, SEVERITY_ERROR)->message, "t + 32");
    assert_contains(assert_fault(trial, FAULT_UNFLUSHED_STORE, SEVERITY_WARNING)->message,
                    "my tensor");
    free(text);
}

/* Its blocks take turns, so their pages put each other out. */
static void a_file_that_is_paged_runs_as_its_loops_do(void **state) {
    enum { PASSES = 3 * PAGE_ITEMS * PAGE_FRAMES / 4 };
    Trial *trial = *state;
    trial_run_stream(trial, "blocks 4\ngm x 1000000\nbuffer a 0 4096\nrepeat 6144 as i\ntile i\n"
                            "copy_in ub=a+i%64*32 gm=x+(i*4+block)*32 bytes=32+i%7*32\n"
                            "barrier mte2\nend\n");
    Totals looped = trial->outcome.totals;
    assert_int_equal(looped.tiles, 4 * PASSES);

    FILE *file = tmpfile();
    fputs("gm x 1000000\nbuffer a 0 4096\n", file);
    for (int block = 0; block < 4; block++) {
        fprintf(file, "block %d\nrepeat 1\n", block);
        for (int i = 0; i < PASSES; i++)
            fprintf(file, "tile %d\ncopy_in ub=a+%d gm=x+%d bytes=%d\nbarrier mte2\n", i,
                    i % 64 * 32, (i * 4 + block) * 32, 32 + i % 7 * 32);
        fputs("end\n", file);
    }
    fputs("block 0\nrls_buf v 0\n", file);
    fflush(file);
    Stream *stream = stream_parse_file(text_short("/proc/self/fd/%d", fileno(file)).text,
                                       (size_t)ftell(file), &trial->error);
    fclose(file);
    assert_non_null(stream);
    assert_non_null(stream->parts[PATTERNS]->file);
    trial_run(trial, stream_launch(stream, &trial->chip));
    assert_int_equal(trial->outcome.totals.instructions, looped.instructions + 1);
    assert_int_equal(trial->outcome.totals.tiles, looped.tiles);
    assert_memory_equal(&trial->outcome.totals.memory, &looped.memory, sizeof looped.memory);
    assert_int_equal(assert_fault(trial, FAULT_FLAG_MISUSE, SEVERITY_ERROR)->site->line,
                     2 + 4 * (3 + 3 * PASSES) + 2);
    stream_free(stream);
}

#define stream_test(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        stream_test(a_stream_computes_its_values),
        stream_test(loops_sections_and_expressions_expand),
        stream_test(operands_at_their_edges_are_kept),
        stream_test(a_repeated_line_follows_the_names_above_it),
        stream_test(a_stream_may_be_typed_in_many_ways),
        stream_test(mistakes_show_their_line_and_place),
        stream_test(limits_are_exact),
        stream_test(a_file_that_is_paged_runs_as_its_loops_do),
        stream_test(an_embedded_value_refuses_other_inputs),
        stream_test(every_instruction_is_written_as_it_is_read),
        stream_test(names_that_a_stream_cannot_use_become_labels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
