/* Collects a run's faults and notes. */
#pragma once

#include "sim/base/array.h"
#include "sim/exec/exec.h"

struct Machine;

typedef struct LoggedFault {
    size_t index; /* in the outcome */
    FaultKind kind;
    Severity severity;
    const AivSite *site;   /* of the instruction */
    int64_t latest_number; /* an instruction counts once, however many of its accesses fault */
} LoggedFault;

typedef ARRAY(LoggedFault) CoreFaults;

typedef struct FaultLog {
    ARRAY(const char *) note_topics;
    bool found_shared_line;
} FaultLog;

/* Counts the fault and returns true if it only repeats one that is listed, so that the caller need
 * not word it. */
bool exec_fault_is_repeat(Exec *exec, FaultSpec spec);

/* What is at work, to start a sentence with: "add", "add, operand dst," or Exec.describe's text. */
Phrase exec_subject(const Exec *exec, const char *operand);

/* Puts the outcome's faults in their order. */
void fault_log_finish(struct Machine *machine);
