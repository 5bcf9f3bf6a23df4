#include "sim/core/simulate.h"

#include <inttypes.h>
#include <stdlib.h>

#include "sim/base/error.h"
#include "sim/core/machine.h"
#include "sim/vf/vf.h"

static bool check_launch(const Launch *launch, AivError *error) {
    if (launch->blocks < 0 || launch->blocks > MAX_BLOCKS)
        return aiv_refuse(error, "the launch has %" PRId64 " blocks; the limit is %d",
                          launch->blocks, MAX_BLOCKS);
    if (launch->tiling_load == TILING_LOAD_TAIL && launch->chip->arch != AIV_ARCH_950)
        return aiv_refuse(error, "--tiling-load tail is for 950 only, not %s", launch->chip->name);
    return chip_check(launch->chip, error);
}

static void finish(Machine *machine) {
    const AivSite *load = machine->unexpected_load;
    if (load && outcome_fault_count(machine->outcome, SEVERITY_ERROR) == 0) {
        aiv_refuse(machine->attempt.error,
                   "%s:%d: this load gets another value than when the stream was recorded. The "
                   "stream embeds what was loaded, so it runs only on the inputs that it was "
                   "recorded with",
                   load->file, load->line);
        machine->attempt.ending = ENDING_FAILED;
        return;
    }
    account_end_run(machine);
    if (machine->launch->l2_contents)
        l2_tags_save(&machine->memory.l2.tags, machine->launch->l2_contents);
    if (machine->outcome->totals.finished && machine->core_count > 0)
        gm_garbage_report(&machine->cores[0].pipes[AIV_S].exec);
    if (!chip_was_fitted(machine->chip) && machine->core_count > 0)
        exec_note(&machine->cores[0].pipes[AIV_S].exec, "never fitted",
                  "the times of %s were never fitted to a board: they borrow the costs of "
                  "architecture %d",
                  machine->chip->name, machine->chip->arch);
    fault_log_finish(machine->outcome);
}

static Ending try_once(const Launch *launch, const SimOptions *options, Needs *needs,
                       Outcome *outcome, AivError *error) {
    Progress unwatched = {0};
    Arena arena = {0};
    Machine *machine = ARENA_NEW(&arena, Machine, 1);
    if (!machine) {
        error_memory(error);
        return ENDING_FAILED;
    }
    machine->launch = launch;
    machine->chip = launch->chip;
    machine->sink = &options->sink;
    machine->outcome = outcome;
    machine->max_instructions = options->max_instructions ?: DEFAULT_MAX_INSTRUCTIONS;
    machine->attempt = (Attempt){&options->sink,
                                 options->progress ?: &unwatched,
                                 outcome,
                                 needs,
                                 error,
                                 options->keep_going,
                                 options->waivers,
                                 options->plain,
                                 &arena};
    if (machine_build(machine))
        machine_run(machine);
    else
        attempt_out_of_memory(&machine->attempt);
    if (machine->attempt.ending == ENDING_NONE || machine->attempt.ending == ENDING_HALTED)
        finish(machine);
    Ending ending = machine->attempt.ending;
    machine_free(machine);
    arena_free(&arena);
    return ending;
}

bool launch_simulate(const Launch *launch, const SimOptions *options, Outcome *outcome,
                     AivError *error) {
    *outcome = (Outcome){0};
    if (!check_launch(launch, error))
        return false;
    Needs needs = {.values = !options->timing_only, .ub_ledgers = options->plain};
    Ending ending;
    while ((ending = try_once(launch, options, &needs, outcome, error)) == ENDING_RESTART) {
        if (options->sink.restart)
            options->sink.restart(options->sink.context);
        outcome_free(outcome);
    }
    needs_free(&needs);
    return ending != ENDING_FAILED;
}

void outcome_read(const Outcome *outcome, int tensor, int64_t offset, int64_t bytes, void *to) {
    gm_load(&outcome->gm->tensors[tensor], offset, bytes, to);
}

int64_t outcome_fault_count(const Outcome *outcome, Severity severity) {
    int64_t count = 0;
    for (size_t i = 0; i < outcome->faults.count; i++)
        count += outcome->faults.items[i].severity == severity && !outcome->faults.items[i].waived;
    return count;
}

int64_t outcome_waived_count(const Outcome *outcome) {
    int64_t count = 0;
    for (size_t i = 0; i < outcome->faults.count; i++)
        count += outcome->faults.items[i].waived;
    return count;
}

const Fault *outcome_failure(const Outcome *outcome, Severity fail_on) {
    const Fault *faults = outcome->faults.items;
    for (size_t i = 0; i < outcome->faults.count; i++)
        if (faults[i].severity <= fail_on && !faults[i].waived)
            return faults[i].follows ? &faults[faults[i].follows - 1] : &faults[i];
    return NULL;
}

void outcome_free(Outcome *outcome) {
    for (size_t i = 0; i < outcome->faults.count; i++)
        free(outcome->faults.items[i].message);
    for (size_t i = 0; i < outcome->notes.count; i++)
        free(outcome->notes.items[i]);
    for (size_t i = 0; i < outcome->functions.count; i++)
        vf_free(outcome->functions.items[i].program);
    free(outcome->cores.items);
    free(outcome->faults.items);
    free(outcome->notes.items);
    free(outcome->printed.items);
    free(outcome->functions.items);
    gm_free(outcome->gm);
    *outcome = (Outcome){0};
}
