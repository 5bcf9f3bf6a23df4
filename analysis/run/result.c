#include "analysis/run/result.h"

const char *run_status_name(RunStatus status) {
    static const char *const names[] = {"ok", "fault", "mismatch"};
    return names[status];
}

bool result_failed(const Result *result, Severity fail_on) {
    return result->status != RUN_OK || outcome_fault_count(&result->outcome, fail_on) > 0;
}
