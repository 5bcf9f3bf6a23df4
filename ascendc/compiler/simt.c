/* Finds the launches of SIMT functions, and optimises those in a copy of the module. */
#include "ascendc/compiler/simt.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

#include "ascendc/compiler/source.h"
#include "ascendc/compiler/steps.h"
#include "sim/vf/text.h"

#define MARKER "aivc_simt_listing"

enum { MARKER_ENTRY, MARKER_FUNCTION, MARKER_WORDS, MARKER_SHAPED };
enum { INLINING_ROUNDS = 2 };

/* LLVM's `memory` attribute: it reads and writes only what no pointer of ours can reach. */
enum { TOUCHES_NOTHING = 0, TOUCHES_HIDDEN_MEMORY = 3 << 2 };

/* Loops are not rotated or unrolled, and no jump is threaded: each would put a store that every
 * thread in a loop makes under a condition, and so make it a masked one. */
#define OPTIMISATIONS                                                                          \
    "function(early-cse<memssa>,sccp,simplifycfg," INSTCOMBINE ",sroa,scalarizer,simplifycfg," \
    "reassociate,loop-mssa(licm),early-cse<memssa>," INSTCOMBINE                               \
    ",loop-mssa(licm),instsimplify,adce,simplifycfg)"

static void add_attribute(const Unit *unit, LLVMValueRef function, LLVMAttributeIndex index,
                          const char *name, uint64_t value) {
    LLVMAddAttributeAtIndex(function, index,
                            LLVMCreateEnumAttribute(unit->context, unit_attribute(name), value));
}

static void add_attributes(const Unit *unit, LLVMValueRef function, const char *name, int memory) {
    const char *names[] = {name, "nounwind", "willreturn"};
    for (int i = 0; i < COUNT_OF(names); i++)
        add_attribute(unit, function, LLVMAttributeFunctionIndex, names[i], 0);
    add_attribute(unit, function, LLVMAttributeFunctionIndex, "memory", (uint64_t)memory);
}

static void put_remark(const Unit *unit, LLVMValueRef before, const char *name) {
    LLVMPositionBuilderBefore(unit->builder, before);
    LLVMValueRef call = unit_call(unit, name, NULL, NULL, 0);
    add_attributes(unit, LLVMGetCalledValue(call), "convergent", TOUCHES_HIDDEN_MEMORY);
}

static bool is_return(const char *statement) {
    return name_starts(statement, "return;") || name_starts(statement, "return ");
}

/* Only the blocks that Clang adds to end a function come after it. */
static bool is_last_statement(LLVMBasicBlockRef block) {
    while ((block = LLVMGetNextBasicBlock(block))) {
        const char *name = LLVMGetBasicBlockName(block);
        if (!name_starts(name, "cleanup") && !name_starts(name, "return") &&
            !name_starts(name, "unreachable"))
            return false;
    }
    return true;
}

/* Once optimised, `if (c) return;` cannot be told from an `if` around the rest of the function. */
static void mark_returns(const Unit *unit, LLVMValueRef function) {
    EACH_BLOCK (block, function) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        Place place = place_at(unit, LLVMInstructionGetDebugLoc(end));
        if (LLVMIsABranchInst(end) && !LLVMIsConditional(end) && place.depth > 0 &&
            !is_last_statement(block) && is_return(source_from(&place.frames[0], false).text))
            put_remark(unit, end, SIMT_RETURNS);
    }
}

static void mark_stores(const Unit *unit, LLVMValueRef function) {
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block) {
            LLVMValueRef base =
                LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 1) : NULL;
            while (base && LLVMIsAGetElementPtrInst(base))
                base = LLVMGetOperand(base, 0);
            if (base && !LLVMIsAAllocaInst(base))
                put_remark(unit, LLVMGetNextInstruction(instruction), SIMT_STORED);
        }
}

/* GetBlockIdx and GetBlockNum serve a thread too, which has no handle of the kernel to pass. */
static void detach_from_kernel(const Unit *unit, LLVMValueRef function) {
    add_attributes(unit, function, "speculatable", TOUCHES_NOTHING);
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
        LLVMSetOperand(LLVMGetUser(use), 0, LLVMConstNull(unit->pointer));
}

/* Leaves nothing in the copy that can be reached from outside it. */
static void close_off(const Unit *unit) {
    for (LLVMValueRef global = LLVMGetFirstGlobal(unit->module), next; global; global = next) {
        next = LLVMGetNextGlobal(global);
        if (name_starts(unit_name(global), "llvm."))
            LLVMDeleteGlobal(global);
        else if (simt_is_builtin_variable(global))
            LLVMSetGlobalConstant(global, true);
        else
            unit_make_internal(global);
    }
    EACH_FUNCTION (function, unit->module) {
        unit_make_internal(function);
        const char *name = unit_name(function);
        if (!LLVMIsDeclaration(function))
            unit_force_inlining(unit, function);
        else if (name_starts(name, "aiv_block_"))
            detach_from_kernel(unit, function);
        else if (strstr(name, "aivc_simt_pure"))
            add_attributes(unit, function, "speculatable", TOUCHES_NOTHING);
        else if (strstr(name, "aivc_simt_act"))
            add_attribute(unit, function, LLVMAttributeFunctionIndex, "convergent", 0);
    }
}

static LLVMValueRef copy_of(const Unit *copy, LLVMValueRef marker, unsigned operand) {
    return LLVMGetNamedFunction(copy->module, unit_name(LLVMGetOperand(marker, operand)));
}

static uint64_t constant_operand(LLVMValueRef user, unsigned index) {
    return LLVMConstIntGetZExtValue(LLVMGetOperand(user, index));
}

static void optimise_entries(const Unit *copy, const LLVMValueRef *markers, size_t count) {
    close_off(copy);
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef entry = copy_of(copy, markers[i], MARKER_ENTRY);
        if (LLVMGetLinkage(entry) == LLVMExternalLinkage)
            continue;
        LLVMSetLinkage(entry, LLVMExternalLinkage);
        add_attribute(copy, entry, 1, "noalias", 0);
        add_attribute(copy, entry, 1, "readonly", 0);
        add_attribute(copy, entry, 1, "align", sizeof(uint64_t));
        add_attribute(copy, entry, 1, "dereferenceable",
                      (constant_operand(markers[i], MARKER_WORDS) + LAUNCH_WORDS) *
                          sizeof(uint64_t));
        mark_returns(copy, copy_of(copy, markers[i], MARKER_FUNCTION));
    }
    for (int round = 0; round < INLINING_ROUNDS; round++)
        unit_run_passes(copy, copy->module,
                        "globaldce,always-inline,globaldce,function(sroa,early-cse)");
    EACH_FUNCTION (function, copy->module)
        mark_stores(copy, function);
    unit_run_passes(copy, copy->module, OPTIMISATIONS);
}

/* From the annotation that LAUNCH_BOUND makes: {function, name, file, line, arguments}. */
static uint64_t launch_bound(const Unit *unit, LLVMValueRef function) {
    LLVMValueRef list = LLVMGetNamedGlobal(unit->module, "llvm.global.annotations");
    for (int i = 0; list && i < LLVMGetNumOperands(LLVMGetInitializer(list)); i++) {
        LLVMValueRef row = LLVMGetOperand(LLVMGetInitializer(list), i);
        size_t length = 0;
        const char *name = LLVMGetAsString(LLVMGetInitializer(LLVMGetOperand(row, 1)), &length);
        if (LLVMGetOperand(row, 0) == function && strcmp(name, "aivc_launch_bound") == 0)
            return LLVMConstIntGetZExtValue(
                LLVMGetAggregateElement(LLVMGetInitializer(LLVMGetOperand(row, 4)), 0));
    }
    return DEFAULT_LAUNCH_BOUND;
}

/* For a refusal that comes before any of the user's lines. */
static LLVMValueRef first_of_users(const Unit *unit, LLVMValueRef function) {
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block)
            if (place_at(unit, LLVMInstructionGetDebugLoc(instruction)).depth > 0)
                return instruction;
    return NULL;
}

static char *translate(const Unit *unit, const Unit *copy, LLVMValueRef marker) {
    LLVMValueRef original = LLVMGetOperand(marker, MARKER_FUNCTION);
    LLVMValueRef entry = copy_of(copy, marker, MARKER_ENTRY);
    Translation t = {copy,
                     entry,
                     LLVMGetParam(entry, 0),
                     (int)constant_operand(marker, MARKER_WORDS),
                     constant_operand(marker, MARKER_SHAPED),
                     .at = first_of_users(unit, original)};
    AivError error;
    unit_need_memory(vf_builder_start(&t.builder, &error));
    VfProgram *program = t.builder.program;
    program->signature.simt = true;
    uint64_t bound = launch_bound(unit, original);
    program->launch_bound = bound > MAX_THREADS ? 0 : (int)bound;
    vf_set_name(&t.builder, unit_short_name(unit, original).text);
    simt_start_arguments(&t, original);
    simt_schedule(&t);
    simt_translate_blocks(&t);
    program->signature.parameter_count = t.words_used;
    if (!t.builder.failed)
        simt_tidy(&t.builder);
    char *listing = vf_verify(&t.builder) ? vf_text_print(&t.builder) : NULL;
    if (!listing)
        unit_refuse(copy, t.at, "in the SIMT function %s: %s", program->signature.name,
                    error.message);
    vf_builder_free(&t.builder);
    return listing;
}

void simt_translate(const Unit *unit) {
    LLVMValueRef declaration = LLVMGetNamedFunction(unit->module, MARKER);
    ARRAY(LLVMValueRef) markers = {0};
    for (LLVMUseRef use = declaration ? LLVMGetFirstUse(declaration) : NULL; use;
         use = LLVMGetNextUse(use))
        unit_need_memory(ARRAY_PUSH(&markers, LLVMGetUser(use)));
    if (markers.count == 0)
        return;
    Unit copy = *unit;
    copy.module = LLVMCloneModule(unit->module);
    optimise_entries(&copy, markers.items, markers.count);
    for (size_t i = 0; i < markers.count; i++) {
        char *listing = translate(unit, &copy, markers.items[i]);
        LLVMReplaceAllUsesWith(markers.items[i], unit_string(unit, listing));
        LLVMInstructionEraseFromParent(markers.items[i]);
        free(listing);
    }
    free(markers.items);
}

static void refuse_users(const Unit *unit, LLVMValueRef value, const char *what) {
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user))
            unit_refuse(unit, user,
                        "%s is only for a SIMT function, which asc_vf_call or Simt::VF_CALL starts",
                        what);
        if (LLVMIsAConstantExpr(user))
            refuse_users(unit, user, what);
    }
}

void simt_refuse_strays(const Unit *unit) {
    for (LLVMValueRef global = LLVMGetFirstGlobal(unit->module); global;
         global = LLVMGetNextGlobal(global))
        if (simt_is_builtin_variable(global))
            refuse_users(unit, global, unit_name(global));
    EACH_FUNCTION (function, unit->module)
        if (LLVMIsDeclaration(function) && strstr(unit_name(function), "aivc_simt_"))
            refuse_users(unit, function, "this call");
}
