#include "sim/check/attempt.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/base/text.h"
#include "sim/data/dtype.h"

bool attempt_init(Attempt *attempt, int core_count) {
    if (!(attempt->cores = ARENA_NEW(attempt->arena, CoreChecks, core_count)))
        return false;
    attempt->core_count = core_count;
    return polling_init(&attempt->polling, &attempt->needs->polls);
}

void attempt_end(Attempt *attempt, Ending ending) {
    if (attempt->ending == ENDING_NONE)
        attempt->ending = ending;
}

void attempt_out_of_memory(Attempt *attempt) {
    error_memory(attempt->error);
    attempt->ending = ENDING_FAILED;
}

void attempt_free(Attempt *attempt) {
    for (int i = 0; i < attempt->core_count; i++) {
        free(attempt->cores[i].faults.items);
        recent_free(&attempt->cores[i].recent);
        ledger_clear(&attempt->cores[i].ub_ledger);
        hearsay_free(&attempt->cores[i].hearsay);
    }
    free(attempt->log.note_topics.items);
    ledger_clear(&attempt->gm_ledger);
    polling_free(&attempt->polling);
    origins_free(&attempt->origins);
}

void needs_free(Needs *needs) {
    free(needs->polls.sites.items);
    free(needs->polls.ranges.items);
    free(needs->polls.tried.items);
}

void exec_restart(Exec *exec) {
    attempt_end(exec->attempt, ENDING_RESTART);
    exec->stopped = true;
}

void exec_need_values(Exec *exec) {
    exec->attempt->needs->values = true;
    exec_restart(exec);
}

void exec_halt(Exec *exec) {
    attempt_end(exec->attempt, ENDING_HALTED);
    exec->stopped = true;
}

void exec_out_of_memory(Exec *exec) {
    attempt_out_of_memory(exec->attempt);
    exec->stopped = true;
}

void exec_print(Exec *exec, const char *text) {
    Outcome *outcome = exec->attempt->outcome;
    size_t length = strlen(text), count = outcome->printed.count;
    if (count + length > MAX_PRINTED_BYTES)
        exec_note(exec, "prints more", "the kernel prints more than 64 MiB, and the rest is lost");
    else if (!ARRAY_RESERVE(&outcome->printed, count + length + 1))
        exec_out_of_memory(exec);
    else
        outcome->printed.count =
            (size_t)(stpcpy(outcome->printed.items + count, text) - outcome->printed.items);
}

void exec_print_element(Exec *exec, AivDtype dtype, uint64_t bits, bool first) {
    exec_print(exec, first ? "" : ", ");
    exec_print(exec, (dtype_is_float(dtype) ? text_short("%f", dtype_bits_to_double(dtype, bits))
                                            : dtype_bits_text(dtype, bits))
                         .text);
}
