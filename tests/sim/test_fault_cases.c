/* The pairs in examples/faults do what they say, and so do other ways of writing their mistakes.
 * The codes are those of the CANN runtime's tables. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/text.h"
#include "tests/support/machine.h"

static ShortText fault_text(const Fault *fault) {
    return text_short("%s %s%s%s", severity_name(fault->severity), fault_kind_name(fault->kind),
                      fault->code ? " " : "", fault->code ?: "");
}

/* The run's faults are of the kinds listed after each `mark`, up to the line's end, and no others.
 */
static bool has_just(const Trial *trial, const char *text, const char *mark) {
    const Fault *faults = trial->outcome.faults.items;
    size_t matched = 0;
    bool all_found = true;
    for (const char *at = text; (at = strstr(at, mark));) {
        at += strlen(mark);
        ShortText wanted = text_short("%.*s", (int)strcspn(at, "\n"), at);
        size_t before = matched;
        for (size_t i = 0; i < trial->outcome.faults.count; i++)
            matched += strcmp(fault_text(&faults[i]).text, wanted.text) == 0;
        all_found &= matched > before;
    }
    if (all_found && matched == trial->outcome.faults.count)
        return true;
    print_error("\n%s\non %s gave:\n", text, trial->chip.name);
    for (size_t i = 0; i < trial->outcome.faults.count && i < 4; i++)
        print_error("%s: %s\n", fault_text(&faults[i]).text, faults[i].message);
    return false;
}

static bool example_holds(Trial *trial, const char *path, bool faulty) {
    char *text = text_read_file(path, MAX_STREAM_BYTES, &trial->error);
    assert_non_null(text);
    assert_int_equal(strstr(text, "# Expect: ") != NULL, faulty);
    trial_run_stream_on_its_chip(trial, text);
    bool holds = has_just(trial, text, "# Expect: ") && (faulty || trial->outcome.totals.finished);
    free(text);
    return holds;
}

static void each_example_has_its_fault_and_its_twin_has_none(void **state) {
    glob_t found;
    assert_int_equal(glob(SOURCE_DIR "/examples/faults/*.aiv", 0, NULL, &found), 0);
    Trial *trial = trial_new("950");
    trial->options.max_instructions = 100000;
    size_t pairs = 0, wrong = 0;
    for (char **path = found.gl_pathv; *path; path++) {
        char *twin;
        if (text_has_suffix(*path, "_fixed.aiv"))
            continue;
        assert_true(asprintf(&twin, "%.*s_fixed.aiv", (int)strlen(*path) - 4, *path) > 0);
        wrong += !example_holds(trial, *path, true) + !example_holds(trial, twin, false);
        pairs++;
        free(twin);
    }
    assert_int_equal(2 * pairs, found.gl_pathc);
    assert_int_equal(wrong, 0);
    trial_free(trial);
    globfree(&found);
}

/* What lines give on 950 and on 910B. NULL where they are not tried. */
typedef struct Variant {
    const char *lines, *on_950, *on_910b;
} Variant;

#define ERROR(what) "#! error " what "\n"
#define WARNING(what) "#! warning " what "\n"
#define BOTH(faults) faults, faults
#define CLEAN BOTH("")
#define VEC_MISALIGNED ERROR("ub_misaligned 340"), ERROR("ub_misaligned (0, 0x800, 0)")
#define DMA_MISALIGNED ERROR("ub_misaligned 80"), ERROR("ub_misaligned (0, 0x10000, 0)")
#define VEC_RANGE ERROR("ub_out_of_range 341"), ERROR("ub_out_of_range (0x4000000000000000, 0, 0)")
#define DMA_GM ERROR("gm_out_of_range 95"), ERROR("gm_out_of_range (0x800000, 0, 0)")
#define DMA_FIELD ERROR("bad_parameter 78"), ERROR("bad_parameter (0, 0x10000000000000, 0)")
#define RACE BOTH(ERROR("race"))

/* Each follows these lines, so the first 4 KB of UB hold data. */
static const char prelude[] = "gm x 4096 dtype=float32\ngm y 4096 out dtype=float32\n"
                              "copy_in ub=0 gm=x bytes=4096\nbarrier all\n";

static bool variant_holds(Trial *trial, const char *lines, const char *faults) {
    if (!faults)
        return true;
    char *text;
    assert_true(asprintf(&text, "%s%s\n%s", prelude, lines, faults) > 0);
    trial_run_stream(trial, text);
    bool holds = has_just(trial, text, "#! ");
    free(text);
    return holds;
}

static void check_variants(const Variant *variants) {
    Trial *on_950 = trial_new("950"), *on_910b = trial_new("910b");
    int wrong = 0;
    for (const Variant *v = variants; v->lines; v++)
        wrong += !variant_holds(on_950, v->lines, v->on_950) +
                 !variant_holds(on_910b, v->lines, v->on_910b);
    assert_int_equal(wrong, 0);
    trial_free(on_950);
    trial_free(on_910b);
}

// clang-format off
static void addresses_are_checked_in_every_operand(void **state) {
    check_variants((const Variant[]){
        {"duplicate dtype=float16 dst=16 value=0 count=1", VEC_MISALIGNED},
        {"add dst=1028 a=0 b=256 count=8", VEC_MISALIGNED},
        {"mul dst=1024 a=0 b=264 repeats=1 mask=1", VEC_MISALIGNED},
        {"cast dtype=float16 from=float32 dst=1024 a=24 count=8", VEC_MISALIGNED},
        {"select dst=1024 choice=2056 a=0 b=256 count=64", VEC_MISALIGNED},
        {"reduce_sum dst=1024 a=4 count=64", VEC_MISALIGNED},
        {"reduce_sum dst=1026 a=0 count=64", VEC_MISALIGNED},
        {"reduce_sum dst=1028 a=0 count=64", CLEAN},
        {"buffer b 1040 64\nabs dst=b a=0 count=3", VEC_MISALIGNED},
        {"copy_in ub=8 gm=x bytes=32", DMA_MISALIGNED},
        {"copy_out ub=16 gm=y bytes=4", DMA_MISALIGNED},
        {"copy_out ub=0 gm=y bytes=32 bursts=2 ub_gap=4", DMA_MISALIGNED},
        {"copy_out ub=0 gm=y+3 bytes=5", CLEAN},
        {"scalar_load ub=2", ERROR("ub_misaligned 263"), ERROR("ub_misaligned (0, 0, 0x80)")},
        {"abs dst=0 a=262144 count=8", VEC_RANGE},
        {"abs dst=-32 a=0 count=8", VEC_RANGE},
        {"duplicate dst=0 value=0 repeats=255 dst_repeat_stride=2048", VEC_RANGE},
        {"duplicate dst=4294967296 value=0 count=8", VEC_RANGE},
        {"duplicate dst=196608-32 value=0 count=9", "", ERROR("ub_out_of_range (0x4000000000000000, 0, 0)")},
        {"copy_in ub=262112 gm=x bytes=33", ERROR("ub_out_of_range 82"), ERROR("ub_out_of_range (0x200000000, 0, 0)")},
        {"copy_in ub=0 gm=x+4096 bytes=64", DMA_GM},
        {"copy_out ub=0 gm=y-64 bytes=64", DMA_GM},
        {"copy_out ub=0 gm=y bytes=32 bursts=3 gm_gap=2048", DMA_GM},
        {"copy_out ub=0 gm=y+4080 bytes=32", BOTH(WARNING("gm_out_of_range"))},
        {"gm odd 4 out\ncopy_out ub=0 gm=odd+32 bytes=32", BOTH(WARNING("gm_out_of_range"))},
        {"copy_in ub=0 gm=x+1000000 bytes=0", CLEAN},
        {"copy_in ub=0 gm=x bytes=4 pad_left=36 pad_value=0", DMA_FIELD},
        {"copy_in ub=0 gm=x bytes=4 pad_right=252 pad_value=0", DMA_FIELD},
        {"copy_in ub=0 gm=x bytes=4 pad_left=32 pad_right=32 pad_value=0", CLEAN},
        {"copy_in ub=0 gm=x bytes=6 dtype=float32", BOTH(WARNING("bad_parameter"))},
        {"copy_in ub=0 gm=x bytes=8 dtype=int64 pad_right=8 pad_value=1", BOTH(WARNING("bad_parameter"))},
        {"copy_in ub=0 gm=x bytes=64 bursts=2 gm_gap=-60", "", ERROR("bad_parameter (0, 0x10000000000000, 0)")},
        {"buffer b 0 100\ncopy_in ub=b gm=x bytes=100", BOTH(ERROR("buffer_overrun"))},
        {"buffer b 256 256\nscalar_store ub=b-4 value=0", BOTH(ERROR("buffer_overrun"))},
        {"buffer b 0 256\nabs dst=1024 a=0 count=65\nbarrier all\ncopy_out ub=1024 gm=y bytes=260", BOTH(ERROR("buffer_overrun"))},
        {"add dst=32 a=0 b=1024 count=64", BOTH(ERROR("bad_parameter"))},
        {"local_memory 262148", BOTH(ERROR("launch_refused 107000"))},
        {"copy_out ub=4064 gm=y bytes=64", BOTH(WARNING("uninitialised_read"))},
        {0}});
}

static void ordering_is_checked_between_all_pipes_and_cores(void **state) {
    check_variants((const Variant[]){
        {"copy_in ub=0 gm=x+512 bytes=64\nabs dst=1024 a=32 count=8", RACE},
        {"duplicate dst=0 value=7 count=8\ncopy_out gm=y ub=0 bytes=4", RACE},
        {"copy_out gm=y ub=0 bytes=64\nduplicate dst=32 value=7 count=8", RACE},
        {"copy_out gm=y ub=0 bytes=64\ncopy_in ub=0 gm=x+512 bytes=64", RACE},
        {"scalar_store ub=60 value=7\ncopy_out gm=y ub=0 bytes=64", RACE},
        {"duplicate dst=0 value=7 count=8\nscalar_load ub=28", RACE},
        {"duplicate dst=0 value=7 count=8\nscalar_load ub=32", CLEAN},
        {"scalar_load ub=28\nduplicate dst=0 value=7 count=8", CLEAN},
        {"set_flag mte2 v 0\ncopy_in ub=0 gm=x+512 bytes=64\nwait_flag mte2 v 0\nabs dst=1024 a=0 count=8", RACE},
        {"copy_in ub=0 gm=x+512 bytes=64\nset_flag v mte2 0\nwait_flag v mte2 0\nabs dst=1024 a=0 count=8", RACE},
        {"copy_in ub=0 gm=x+512 bytes=64\nbarrier mte2\nabs dst=1024 a=0 count=8", RACE},
        {"copy_in ub=0 gm=x+512 bytes=64\nset_flag mte2 v 0\nwait_flag mte2 v 0\n"
         "set_flag v mte3 0\nwait_flag v mte3 0\ncopy_out gm=y ub=0 bytes=64", CLEAN},
        {"duplicate dst=0 value=7 count=8\nabs dst=1024 a=0 count=8", "", ERROR("race")},
        {"copy_out gm=y ub=0 bytes=64\ncopy_out gm=y+60 ub=512 bytes=64", RACE},
        {"copy_out gm=y ub=0 bytes=32 bursts=4 gm_gap=32\ncopy_out gm=y+32 ub=512 bytes=32 bursts=4 gm_gap=32", CLEAN},
        {"copy_out gm=y ub=0 bytes=64\ncopy_in ub=1024 gm=y bytes=64", RACE},
        {"blocks 2\ncopy_out gm=y+60*block ub=512*block bytes=64", RACE},
        {"blocks 2\ncopy_out gm=y ub=0 bytes=64", BOTH(WARNING("race"))},
        {"block 0\ncopy_out gm=y ub=0 bytes=64\nblock 1\nscalar ops=99999\ncopy_in ub=0 gm=y bytes=64", RACE},
        {"block 0\ncopy_out gm=y ub=0 bytes=64\nblock all\nsync_all\nblock 1\ncopy_in ub=0 gm=y bytes=64", CLEAN},
        {"blocks 4\nscalar_store gm=y+32*block value=7\nflush", BOTH(ERROR("shared_cache_line"))},
        {"blocks 4\nscalar_store gm=y+60*block value=7\nflush gm=y+60*block", BOTH(ERROR("shared_cache_line"))},
        {"block 0\nscalar_store gm=y value=7\nflush\nblock 1\ncopy_out gm=y+32 ub=0 bytes=32", BOTH(ERROR("shared_cache_line"))},
        {"scalar_store gm=y value=7\nflush gm=y+64", BOTH(WARNING("unflushed_store"))},
        {"scalar_store gm=y value=7\nbarrier all\ncopy_in ub=0 gm=y bytes=4\nbarrier all\nflush", BOTH(WARNING("unflushed_store"))},
        {"scalar_store gm=y value=7\nbarrier all\ncopy_out gm=y+32 ub=0 bytes=32\nbarrier all\nflush", BOTH(ERROR("shared_cache_line"))},
        {"scalar_store gm=y value=7\nbarrier all\ncopy_out gm=y ub=0 bytes=4\nbarrier all\nflush", BOTH(ERROR("shared_cache_line"))},
        {"scalar_load gm=y\ncopy_out gm=y ub=0 bytes=64\nbarrier all\nscalar_load gm=y", BOTH(ERROR("shared_cache_line"))},
        {"scalar_load gm=y\ncopy_out gm=y ub=0 bytes=64\nbarrier all\nflush gm=y\nscalar_load gm=y", CLEAN},
        {"wait_flag mte3 s 2", BOTH(ERROR("deadlock"))},
        {"wait_flag v mte2 0\nset_flag mte2 v 0\nwait_flag mte2 v 0\nset_flag v mte2 0", BOTH(ERROR("deadlock"))},
        {"wait_flag mte2 v 0\nset_flag mte2 v 0", CLEAN},
        {"set_flag mte3 mte3 1\nwait_flag mte3 mte3 1", BOTH(ERROR("flag_misuse") ERROR("deadlock"))},
        {"repeat 2\nset_flag v mte3 0\nend\nrepeat 2\nwait_flag v mte3 0\nend", BOTH(ERROR("flag_misuse"))},
        {"set_flag v mte3 0", BOTH(WARNING("flag_misuse"))},
        {"set_flag v mte3 8\nwait_flag v mte3 8", BOTH(ERROR("flag_misuse"))},
        {"get_buf v 0", BOTH(ERROR("flag_misuse"))},
        {"blocks 2\nblock 0\nsync_all", BOTH(ERROR("deadlock"))},
        {"blocks 65\nsync_all", BOTH(ERROR("deadlock"))},
        {0}});
}

#define SIMD(body, from) "simd f(ub f32 *y, ub f32 *x) { " body " }\ncall f y=1024 x=" #from
#define SIMT(body, to) "simt f(ub u32 *u, gm u32 *y) { " body " }\ncall f threads=64 y=y u=" #to
#define ON_950(faults) faults, NULL

static void vector_functions_are_checked_in_every_access(void **state) {
    check_variants((const Variant[]){
        {SIMD("store(y, load(x));", 1), ON_950(ERROR("ub_misaligned 340"))},
        {SIMD("store(y, load(x));", 24), ON_950(ERROR("ub_misaligned 340"))},
        {SIMD("store(y, load(x));", 32), "", ERROR("launch_refused 107000")},
        {SIMD("mask(1); store(x, load(y));", 16), ON_950(ERROR("ub_misaligned 340"))},
        {SIMD("mask(7); store(x, load(y));", 0), ON_950("")},
        {SIMD("store(y, load_broadcast(x));", 2), ON_950(ERROR("ub_misaligned 340"))},
        {SIMD("store(y, load_broadcast(x));", 4), ON_950("")},
        {SIMD("store_first(x, load(y));", 2), ON_950(ERROR("ub_misaligned 340"))},
        {SIMD("store_first(x, load(y));", 8), ON_950("")},
        {SIMD("store(y, gather(x, arange(u32)));", 2), ON_950(ERROR("ub_misaligned 340"))},
        {SIMD("store(y, gather(x, arange(u32)));", 4), ON_950(WARNING("ub_misaligned"))},
        {SIMD("scatter(x, arange(u32), load(y));", 2), ON_950(ERROR("ub_misaligned 340"))},
        {SIMD("prime(x); store(y, load_unaligned(x));", 1), ON_950("")},
        {SIMD("store_unaligned(x, load(y)); flush();", 1), ON_950("")},
        {SIMD("store(y, load(x));", 262144), ON_950(ERROR("ub_out_of_range 341"))},
        {SIMD("store(y, gather(x, arange(u32) * 4096));", 0), ON_950(ERROR("ub_out_of_range 341"))},
        {"copy_in ub=0 gm=x+512 bytes=64\n" SIMD("store(y, load(x));", 0), ON_950(ERROR("race"))},
        {"local_memory 253956\n" SIMD("store(y, load(x));", 0), ON_950(ERROR("launch_refused 107000"))},
        {SIMT("u[tid] = tid;", 4), "", ERROR("launch_refused 107000")},
        {SIMT("u[tid] = tid;", 2), ON_950(ERROR("ub_misaligned 340"))},
        {SIMT("if (tid == 5) u[tid] = tid;", 0), ON_950("")},
        {"simt_stores masked\n" SIMT("if (tid == 5) u[tid] = tid;", 0), ON_950(ERROR("ub_misaligned 340"))},
        {"local_memory 4096\n" SIMT("u[tid] = tid;", 122880), ON_950(ERROR("ub_out_of_range 341"))},
        {"local_memory 4096\n" SIMT("y[tid] = u[tid];", 131072), ON_950(ERROR("ub_out_of_range 341"))},
        {"local_memory 4096\n" SIMT("u[tid] = tid;", 0) "\nscalar_store ub=63488 value=0", ON_950(WARNING("ub_overcommit"))},
        {"duplicate dst=229376 value=0 count=8\n" SIMT("u[tid] = tid;", 0), ON_950(WARNING("ub_overcommit"))},
        {"duplicate dst=221152 value=0 count=8\n" SIMT("u[tid] = tid;", 0), ON_950("")},
        {SIMT("y[tid * 2048] = tid;", 0), ON_950(ERROR("gm_out_of_range 334"))},
        {SIMT("y[(i32)tid - 32] = tid;", 0), ON_950(ERROR("gm_out_of_range 334"))},
        {SIMT("u[0] = tid;", 0), ON_950(ERROR("race"))},
        {SIMT("u[tid] = tid; y[tid] = u[63 - tid];", 0), ON_950(ERROR("race"))},
        {SIMT("u[tid] = tid; barrier(); y[tid] = u[63 - tid];", 0), ON_950("")},
        {SIMT("atomic_add(u, tid);", 4), ON_950("")},
        {SIMT("if (tid < 32) barrier();", 0), ON_950(ERROR("deadlock"))},
        {"blocks 2\n" SIMT("y[tid] = u[tid];", 256*block), ON_950(ERROR("race"))},
        {SIMT("u[tid] = tid;", 0) "\ncopy_out gm=y ub=0 bytes=256", ON_950(ERROR("race"))},
        {0}});
}
// clang-format on

static void a_wait_with_no_set_names_its_pipes_and_line(void **state) {
    Trial *trial = trial_new("910b");
    trial_run_stream(trial, "set_flag mte2 v 2\n\nwait_flag mte2 v 3\nset_flag v mte3 0\n"
                            "wait_flag v mte3 0\n");
    const Fault *fault = assert_fault(trial, FAULT_DEADLOCK, SEVERITY_ERROR);
    assert_int_equal(fault->site->line, 3);
    assert_int_equal(fault->related->line, 5);
    assert_contains(fault->message, "pipe V waits for flag MTE2 to V, id 3, and no set");
    assert_contains(fault->message, "pipe MTE3 waits for flag V to MTE3, id 0");
    assert_contains(fault->message, "flag MTE2 to V, id 2, has a set and no wait");
    assert_false(trial->outcome.totals.finished);
    trial_free(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_example_has_its_fault_and_its_twin_has_none),
        cmocka_unit_test(addresses_are_checked_in_every_operand),
        cmocka_unit_test(ordering_is_checked_between_all_pipes_and_cores),
        cmocka_unit_test(vector_functions_are_checked_in_every_access),
        cmocka_unit_test(a_wait_with_no_set_names_its_pipes_and_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
