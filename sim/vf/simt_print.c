/* printf, assert and clock in a SIMT function. Their strings are in its tables, and printf's values
 * in the thread's private memory. */
#include <string.h>

#include "sim/base/format.h"
#include "sim/vf/simt.h"
#include "sim/vf/simt_functions.h"
#include "sim/vf/simt_private.h"

enum { PRINT_TEXT, PRINT_FAILURE };

const VfVariant vf_print_variants[] = {{"text", INTEGERS, 1}, {"failure", INTEGERS, 1}, {0}};

const VfVariant vf_clock_variants[] = {{"cycles", INTEGERS, 1}, {0}};

typedef struct Thread {
    const VfProgram *program;
    const Registers *registers;
    int lane;
} Thread;

static uint8_t peek(const Thread *thread, uint64_t address) {
    return simt_private_peek(thread->program, thread->registers, thread->lane, address);
}

static void read_string(const void *thread, uint64_t address, FormatText *string) {
    size_t length = 0;
    while (length + 1 < sizeof string->text &&
           (string->text[length] = (char)peek(thread, address + length)))
        length++;
    string->text[length] = '\0';
}

static uint64_t operand(const Thread *thread, int reg) {
    return register_lane(&thread->registers->items[reg], thread->lane);
}

static void print_text(Exec *exec, const Thread *thread, const VfOp *op) {
    FormatText format, kinds, text;
    uint64_t words[FORMAT_MOST_VALUES] = {0};
    read_string(thread, operand(thread, op->a), &format);
    read_string(thread, operand(thread, op->b), &kinds);
    kinds.text[FORMAT_MOST_VALUES] = '\0';
    for (size_t at = 0; at < strlen(kinds.text) * sizeof *words; at++)
        ((uint8_t *)words)[at] = peek(thread, operand(thread, op->c) + at);
    format_text(&text, format.text, &(FormatValues){kinds.text, words, read_string, thread});
    exec_print(exec, text.text);
}

static void report_failure(SimtCall *call, const Thread *thread, const VfOp *op) {
    FormatText condition;
    read_string(thread, operand(thread, op->a), &condition);
    exec_fault(call->exec, (FaultSpec){FAULT_KERNEL_CRASHED}, "%s %s%.200s%s",
               culprit_phrase(&call->culprit).text,
               *condition.text ? "finds that the assertion `" : "calls a trap", condition.text,
               *condition.text ? "` failed" : "");
}

void simt_print(SimtCall *call, const Group *group, const VfOp *op) {
    if (!call->exec->values)
        exec_need_values(call->exec);
    for (int lane = mask_find(&group->active, 0, true); lane < MAX_LANES && !call->exec->stopped;
         lane = mask_find(&group->active, lane + 1, true)) {
        Thread thread = {call->program, &group->registers, lane};
        if (op->variant == PRINT_TEXT) {
            print_text(call->exec, &thread, op);
            continue;
        }
        culprit_set(&call->culprit, call->exec, op);
        call->culprit.lane = group_thread(group, lane);
        report_failure(call, &thread, op);
    }
}

/* Time is worked out for all warps together, so no warp has a cycle of its own to read. */
void simt_read_clock(SimtCall *call, Group *group, const VfOp *op) {
    uint64_t cycles[MAX_LANES];
    for (int lane = 0; lane < group->registers.lanes; lane++)
        cycles[lane] = (uint64_t)(call->start_cycle + group->executed);
    registers_merge(&group->registers, op, cycles, &group->active);
    exec_note(call->exec, "clock() in a SIMT",
              "clock() in a SIMT function counts one cycle for each operation since the function "
              "began, and no waiting: take its time from the run's summary");
}
