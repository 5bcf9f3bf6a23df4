/* How instructions enter a core, from the kernel API or from a stream. */
#pragma once

#include "sim/base/hints.h"
#include "sim/isa/instruction.h"

/* Gives the core an instruction exactly as it is. A call's arguments are copied; its other pointers
 * must last for the run. It does not return if the core has stopped. */
void kernel_emit(AivKernel *k, const Instruction *in);

/* For the kernel API: fills in the site and the tile, adds what the compiler's automatic
 * synchronisation would, and emits. */
void kernel_issue(AivCall at, Instruction *in);

/* Reports a mistake in the kernel's call as an error, and ends the block. */
RARE AIV_PRINTF(3, 4) _Noreturn void kernel_misuse(AivCall at, FaultKind kind, const char *format,
                                                   ...);

/* Ends the whole run, once its error has been set. */
_Noreturn void kernel_fail(AivKernel *k);
AivError *kernel_error(const AivKernel *k);

/* Launch.program */
const void *kernel_program(const AivKernel *k);
