#include "sim/check/attempt.h"

#include "sim/base/error.h"

void attempt_end(Attempt *attempt, Ending ending) {
    if (attempt->ending == ENDING_NONE)
        attempt->ending = ending;
}

void attempt_out_of_memory(Attempt *attempt) {
    error_memory(attempt->error);
    attempt->ending = ENDING_FAILED;
}

void attempt_free(Attempt *attempt) {
    fault_log_free(&attempt->log);
    origins_free(&attempt->origins);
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
