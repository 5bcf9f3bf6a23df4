#include "tests/support/function.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int bench_new(void **state) {
    Bench *bench = *state = calloc(1, sizeof *bench);
    if (!bench)
        return -1;
    bench->trial = trial_new("950");
    bench->trial->keep_records = true;
    for (uint32_t i = 0; i < FUNCTION_BYTES / sizeof i; i++)
        bench->x.u32[i] = i;
    return 0;
}

int bench_free(void **state) {
    Bench *bench = *state;
    trial_free(bench->trial);
    free(bench);
    return 0;
}

void bench_run(Bench *bench, const char *function, const char *operands) {
    Trial *trial = bench->trial;
    bool simt = strncmp(function, "simt", 4) == 0;
    char *text;
    assert_true(
        asprintf(&text,
                 "%s\ngm x 16384 dtype=uint8\ngm y 16384 out dtype=uint8\n"
                 "buffer in 0 16384\nbuffer result 16384 16384\nbuffer spare 32768 16384\n"
                 "%scall f %s %s %s\n%s",
                 function,
                 simt ? ""
                      : "copy_in ub=in gm=x bytes=16384\n"
                        "duplicate dtype=uint32 dst=result value=0 count=4096\nbarrier all\n",
                 simt ? "y=y x=x" : "y=result x=in",
                 strstr(function, " *t") || strstr(function, "parameter t ") ? "t=spare" : "",
                 operands, simt ? "" : "barrier all\ncopy_out gm=y ub=result bytes=16384\n") > 0);
    if (!trial_parse_stream(trial, text))
        fail_msg("%s", trial->error.message);
    free(text);
    assert_true(stream_set_input(trial->stream, "x",
                                 &(AivTensorType){AIV_UINT8, {1, {FUNCTION_BYTES}}},
                                 &(Contents){CONTENTS_BYTES, .bytes = bench->x.u8}, &trial->error));
    Launch *launch = stream_launch(trial->stream, &trial->chip);
    launch->masked_simt_stores = trial->launch.masked_simt_stores;
    trial_run(trial, launch);
    if (trial->outcome.totals.has_values)
        outcome_read(&trial->outcome, launch_find_tensor(launch, "y"), 0, FUNCTION_BYTES,
                     &bench->y);
}

InstructionRecord bench_run_clean(Bench *bench, const char *function, const char *operands) {
    bench_run(bench, function, operands);
    assert_no_fault(bench->trial);
    return *trial_instruction(bench->trial, OP_CALL, 0);
}

const Fault *bench_run_faulty(Bench *bench, const char *function, const char *operands,
                              FaultKind kind, Severity severity, const char *words) {
    bench_run(bench, function, operands);
    const Fault *fault = assert_fault(bench->trial, kind, severity);
    assert_contains(fault->message, words);
    return fault;
}

int64_t bench_cycles(Bench *bench, const char *function, const char *operands) {
    bench->trial->options.timing_only = true;
    InstructionRecord quick = bench_run_clean(bench, function, operands);
    bench->trial->options.timing_only = false;
    InstructionRecord full = bench_run_clean(bench, function, operands);
    assert_int_equal(quick.start_cycle, full.start_cycle);
    assert_int_equal(quick.end_cycle, full.end_cycle);
    assert_int_equal(quick.conflict_cycles, full.conflict_cycles);
    assert_int_equal(quick.bytes, full.bytes);
    return full.end_cycle - full.start_cycle;
}
