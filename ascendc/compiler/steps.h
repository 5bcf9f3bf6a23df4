/* The steps from Clang's bitcode to a kernel that the simulator can run, in their order. */
#pragma once

#include "ascendc/compiler/unit.h"

/* Replaces the calls of printf and clock, and those that a failed assertion makes. */
void printing_lower(const Unit *unit);

/* Gives each `__ubuf__` array its address. */
void ub_arrays_place(const Unit *unit);

/* Replaces each SIMT function that is launched by its listing. */
void simt_translate(const Unit *unit);

/* Makes the body of each __simd_vf__ function a register function, however it is called. */
void simd_enclose(const Unit *unit);

/* Makes the kernel one function, as far as recursion allows, so that each call of the API has one
 * chain of callers and lies inside all of its loops. */
void flatten(const Unit *unit);

/* Tells each address register that has only strides the passes of the loops around it. */
void loop_passes_count(const Unit *unit);

/* Refuses what belongs in a SIMT function, and is still in the kernel. */
void simt_refuse_strays(const Unit *unit);

/* Gives each call of the API the user's place and the names that it asks for, and refuses a call of
 * a function that nobody defines. */
void calls_resolve(const Unit *unit);

/* Chooses the loops whose passes are tiles: the one at `named`, FILE:LINE or LINE, unless that is
 * NULL. Returns a sentence that says which. */
const char *tiles_mark(const Unit *unit, const char *named);

/* What a device's compiler would do to scalar code, so that what is counted is what would run. */
void optimise(const Unit *unit);

/* Makes each stretch of the user's code count its instructions. */
void scalar_count(const Unit *unit);

/* Sends each access that may be to the device's memory through the simulator. */
void pointers_check(const Unit *unit);

/* True for such an access. */
bool pointers_may_reach_device(LLVMValueRef instruction);

/* Makes each block mark that it ran, and gives the AivcCoverage. */
LLVMValueRef coverage_add(const Unit *unit);

/* Gathers the statics, of which each core has its own, and defines `aivc_findings`. */
void image_finish(const Unit *unit, const char *tiles);
