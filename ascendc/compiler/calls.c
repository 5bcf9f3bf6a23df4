/* Calls that leave the kernel: to the simulator, to the C library's mathematics, or to nowhere. */
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <string.h>

#include "ascendc/compiler/source.h"
#include "ascendc/compiler/steps.h"
#include "ascendc/include/device/aivsim_device/boundary.h"

enum { ARRIVE_SITE = 1 };

static void give_argument_text(const Unit *unit, LLVMValueRef call) {
    Place place = place_of(unit, call);
    int index = (int)LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0));
    ShortText text = place.depth == 0         ? (ShortText){""}
                     : index == AIVC_ASSIGNED ? source_assigned(&place.frames[0])
                                              : source_argument(&place.frames[0], index);
    if (!*text.text)
        text = text_short("line %d", place.frames[0].line);
    const char *member = text_after_prefix(text.text, "this->");
    LLVMReplaceAllUsesWith(call, unit_string(unit, member ? member : text.text));
    LLVMInstructionEraseFromParent(call);
}

/* The C library's other functions would reach the device's memory, or the host's, unseen. */
static bool is_mathematics(const char *name) {
    void *library = dlopen(LIBM_SO, RTLD_LAZY), *function = library ? dlsym(library, name) : NULL;
    Dl_info found;
    return function && dladdr(function, &found) && text_has_suffix(found.dli_fname, LIBM_SO);
}

static void check_callee(const Unit *unit, LLVMValueRef call) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (LLVMIsAInlineAsm(callee))
        unit_refuse(unit, call, "inline assembly is not modelled");
    if (!LLVMIsAFunction(callee) || !LLVMIsDeclaration(callee) || LLVMGetIntrinsicID(callee))
        return;
    const char *name = unit_name(callee);
    if (!name_starts(name, "aiv_") && !name_starts(name, "aivc_") && !is_mathematics(name))
        unit_refuse(unit, call,
                    "the kernel calls %s, which it does not define and which is not modelled",
                    unit_plain_name(callee));
}

void calls_resolve(const Unit *unit) {
    EACH_FUNCTION (function, unit->module)
        EACH_BLOCK (block, function)
            EACH_INSTRUCTION (instruction, block) {
                const char *callee = unit_callee(instruction);
                if (strcmp(callee, "aivc_arrive") == 0) {
                    Place place = place_of(unit, instruction);
                    LLVMSetOperand(instruction, ARRIVE_SITE, place_site(unit, &place));
                } else if (strcmp(callee, "aivc_site") == 0) {
                    Place place = place_of(unit, instruction);
                    LLVMReplaceAllUsesWith(instruction, place_site(unit, &place));
                    LLVMInstructionEraseFromParent(instruction);
                } else if (strcmp(callee, "aivc_argument_text") == 0) {
                    give_argument_text(unit, instruction);
                } else if (LLVMIsACallInst(instruction)) {
                    check_callee(unit, instruction);
                }
            }
}
