/* The module that is being compiled, and small helpers over LLVM's C API.
 *
 * The compiler is a short-lived program: it frees little, and ends at the first thing that it
 * refuses. */
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm/Config/llvm-config.h>

#include <aivsim/types.h>

#include "sim/base/array.h"
#include "sim/base/text.h"

#define ENTRY_NAME "aivc_entry"
#define STATE_NAME "aivc_state"

#if LLVM_VERSION_MAJOR >= 18
#define INSTCOMBINE "instcombine<no-verify-fixpoint>"
#else
#define INSTCOMBINE "instcombine"
#endif

typedef struct Unit {
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTargetMachineRef machine;
    LLVMTargetDataRef layout;
    LLVMTypeRef pointer, i8, i32, i64;
    const char *own_headers; /* the folder of ours */
} Unit;

#define EACH_FUNCTION(function, module)                                  \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; \
         function = LLVMGetNextFunction(function))
#define EACH_BLOCK(block, function)                                         \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; \
         block = LLVMGetNextBasicBlock(block))
/* The body may delete the instruction, and does not meet those that it inserts. */
#define EACH_INSTRUCTION(instruction, block)                                  \
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block), after_;   \
         instruction && (after_ = LLVMGetNextInstruction(instruction), true); \
         instruction = after_)

/* Ends the program with "FILE:LINE: error: ..." for the user's line of an instruction, which may be
 * NULL, and the lines that called it. */
AIV_PRINTF(3, 4)
_Noreturn void unit_refuse(const Unit *unit, LLVMValueRef instruction, const char *format, ...);

/* Ends the program unless an allocation succeeded. */
void unit_need_memory(bool got);
void *unit_allocate(size_t count, size_t item_bytes); /* zeroed */

/* `passes` is in the notation of `opt -passes`. */
void unit_run_passes(const Unit *unit, LLVMModuleRef module, const char *passes);

/* The number by which LLVM knows an attribute such as "noinline". */
unsigned unit_attribute(const char *name);

/* Lets optimisation drop a definition that nothing in the module uses. */
void unit_make_internal(LLVMValueRef global);
void unit_force_inlining(const Unit *unit, LLVMValueRef function);

const char *unit_name(LLVMValueRef value);

/* A C++ name as it was written, without its parameters. */
const char *unit_plain_name(LLVMValueRef value);

/* A function's name without its namespace or its template's arguments. */
ShortText unit_short_name(const Unit *unit, LLVMValueRef function);

/* The name of the function that an instruction calls; "" if it is no call of a known one. */
const char *unit_callee(LLVMValueRef instruction);

static inline bool name_starts(const char *name, const char *prefix) {
    return __builtin_strncmp(name, prefix, __builtin_strlen(prefix)) == 0;
}

LLVMValueRef unit_integer(LLVMTypeRef type, uint64_t value);

/* A new private constant, and one that holds a string. */
LLVMValueRef unit_constant(const Unit *unit, LLVMValueRef value);
LLVMValueRef unit_string(const Unit *unit, const char *text);

/* The address of a member of AivcState, by its offset. */
LLVMValueRef unit_state(const Unit *unit, size_t offset);

/* Builds a call of one of the simulator's functions, which is declared by its first use. A `result`
 * of NULL is void. */
LLVMValueRef unit_call(const Unit *unit, const char *name, LLVMTypeRef result,
                       LLVMValueRef *arguments, unsigned count);
