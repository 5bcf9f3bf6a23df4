/* What an executing instruction can ask of the run as a whole. */
#include "sim/core/machine.h"

#include "sim/base/error.h"

void exec_need_values(Exec *exec) {
    Machine *machine = exec_machine(exec);
    machine->needs->values = true;
    machine_end(machine, ENDING_RESTART);
}

void exec_halt(Exec *exec) {
    machine_end(exec_machine(exec), ENDING_HALTED);
}

void exec_sampled(Exec *exec) {
    exec_machine(exec)->outcome->totals.sampled = true;
}

void machine_out_of_memory(Machine *machine) {
    error_memory(machine->error);
    machine->ending = ENDING_FAILED;
    machine_end(machine, ENDING_FAILED);
}

void exec_out_of_memory(Exec *exec) {
    machine_out_of_memory(exec_machine(exec));
}
