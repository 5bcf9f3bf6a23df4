/* One file of a program, which has host code and kernels. It becomes one object for the host, in
 * which each __global__ function notes its arguments for the launch that follows, and carries its
 * own code for the simulator. */
#pragma once

#include "ascendc/compiler/unit.h"

typedef ARRAY(LLVMValueRef) Values;

/* ---- program.c ---- */

/* Turns a module with one entry into an object for the simulator. */
typedef void Lowering(Unit *unit, const char *tile_loop, char *object);

/* Leaves the host's module. `scratch` names a file that it may write. */
void program_split(Unit *unit, Lowering *lower, const char *tile_loop, char *scratch);

/* The arguments travel in words: one or more for each of the function's parameters. */
uint64_t program_parameter_words(const Unit *unit, LLVMValueRef kernel, unsigned index);

/* What a parameter that is passed in memory holds; NULL for any other. */
LLVMTypeRef program_type_in_memory(LLVMValueRef kernel, unsigned index);

LLVMValueRef program_word(const Unit *unit, LLVMValueRef words, uint64_t index);

/* ---- program_kernel.c ---- */

/* The functions that have the annotation, or with NULL any. The caller frees the list. */
Values program_annotated(const Unit *unit, const char *annotation);

/* Whether it uses threadIdx or the like itself, and not only in a SIMT function that it starts. */
bool program_is_pure_simt(const Unit *unit, LLVMValueRef kernel);

/* Makes the kernel the module's entry, and removes all that it does not reach. */
void program_isolate(const Unit *unit, LLVMValueRef kernel, bool is_simt, uint64_t words);
