/* Collects a run's faults and notes. */
#pragma once

#include "sim/base/array.h"
#include "sim/exec/exec.h"
#include "sim/launch/outcome.h"
#include "sim/launch/waivers.h"

typedef struct LoggedFault {
    size_t index; /* in the outcome */
    FaultKind kind;
    Severity severity;
    bool waived;
    const AivSite *site; /* of the instruction */
    const AivSite *related;
    int64_t latest_number; /* an instruction counts once, however many of its accesses fault */
} LoggedFault;

typedef ARRAY(LoggedFault) CoreFaults;

typedef struct FaultLog {
    ARRAY(const char *) note_topics;
    bool found_shared_line;
} FaultLog;

/* Puts the outcome's faults in their order, and links each to its cause. If the run did not finish
 * although all of its errors are waived, they are waived no longer. */
void fault_log_finish(Outcome *outcome);
