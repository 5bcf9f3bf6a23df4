/* Takes all the warps of a SIMT call through its program in step, to time it. It works out only
 * addresses and branches, and touches no memory, so it is for calls in which those follow from the
 * arguments and the threads' numbers alone.
 *
 * Nothing is sampled. It is quick because it keeps registers in short forms (values.h), and so
 * handles at once all the warps that do alike. */
#pragma once

#include "sim/vf/spin.h"
#include "sim/vf/timing/cost.h"
#include "sim/vf/timing/screen.h"
#include "sim/vf/timing/values.h"

typedef struct Walk {
    const VfProgram *program;
    Values values;
    Crowd active;
    ARRAY(Crowd) waiting; /* at each label */
    int next;             /* operation */
    int64_t executed;
    bool at_barrier, done;
    SpinWatch watch;
} Walk;

bool walk_can_follow(const VfProgram *program);

/* For the call exec->instruction. False without memory. */
bool walk_start(Walk *walk, const Exec *exec);
void walk_free(Walk *walk);

/* Runs to a barrier, to the end, or to the end of a loop's pass once it has had its turn. It goes
 * on past whatever looks like a fault, and tells `screen` of it unless that is NULL. */
void walk_run(Walk *walk, Exec *exec, SimtCost *cost, Screen *screen, int64_t until_executed);
