#include "ascendc/compiler/unit.h"

#include <ctype.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Error.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ascendc/compiler/places.h"
#include "sim/launch/launch.h"

enum { MOST_CALL_ARGUMENTS = 16 };

// NOLINTNEXTLINE(bugprone-reserved-identifier): the C++ ABI's, whose header is not for C
char *__cxa_demangle(const char *name, char *buffer, size_t *bytes, int *status);

void unit_refuse(const Unit *unit, LLVMValueRef instruction, const char *format, ...) {
    Place place = instruction ? place_of(unit, instruction) : (Place){0};
    if (place.depth > 0)
        fprintf(stderr, "%s:%d: ", place.frames[0].file, place.frames[0].line);
    fputs("error: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    for (int i = 1; i < place.depth; i++)
        fprintf(stderr, "%s:%d: note: called from here\n", place.frames[i].file,
                place.frames[i].line);
    _Exit(EXIT_FAILURE);
}

void unit_need_memory(bool got) {
    if (!got)
        abort();
}

void *unit_allocate(size_t count, size_t item_bytes) {
    void *memory = calloc(count + 1, item_bytes);
    if (!memory)
        abort();
    return memory;
}

void unit_run_passes(const Unit *unit, LLVMModuleRef module, const char *passes) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef failure = LLVMRunPasses(module, passes, unit->machine, options);
    if (failure)
        unit_refuse(unit, NULL, "LLVM refuses its passes: %s", LLVMGetErrorMessage(failure));
    LLVMDisposePassBuilderOptions(options);
}

unsigned unit_attribute(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

void unit_make_internal(LLVMValueRef global) {
    if (LLVMIsDeclaration(global) || LLVMGetLinkage(global) == LLVMPrivateLinkage)
        return;
    LLVMSetComdat(global, NULL);
    LLVMSetVisibility(global, LLVMDefaultVisibility);
    LLVMSetLinkage(global, LLVMInternalLinkage);
}

void unit_force_inlining(const Unit *unit, LLVMValueRef function) {
    LLVMAttributeIndex index = LLVMAttributeFunctionIndex;
    LLVMRemoveEnumAttributeAtIndex(function, index, unit_attribute("optnone"));
    LLVMRemoveEnumAttributeAtIndex(function, index, unit_attribute("noinline"));
    LLVMAddAttributeAtIndex(
        function, index, LLVMCreateEnumAttribute(unit->context, unit_attribute("alwaysinline"), 0));
}

const char *unit_name(LLVMValueRef value) {
    size_t length = 0;
    const char *name = LLVMGetValueName2(value, &length);
    return length > 0 ? name : "";
}

/* Before GCC 13, the library reads neither 16-bit float. Two older built-in types stand for them,
 * and come out as `half` and `decimal32`, which is then renamed. */
static char *demangle(const char *name) {
    char *text = unit_allocate(strlen(name) + 1, 1), *to = text;
    while (*name) {
        bool is_half = name_starts(name, "DF16_");
        if (is_half || name_starts(name, "DF16b")) {
            to = stpcpy(to, is_half ? "Dh" : "Df");
            name += strlen("DF16_");
        } else {
            *to++ = *name++;
        }
    }
    char *plain = __cxa_demangle(text, NULL, NULL, NULL);
    free(text);
    for (char *at = plain; at && (at = strstr(at, "decimal32"));) {
        char *rest = at + strlen("decimal32");
        memmove(mempcpy(at, "bfloat16", strlen("bfloat16")), rest, strlen(rest) + 1);
    }
    return plain;
}

const char *unit_plain_name(LLVMValueRef value) {
    const char *name = unit_name(value);
    char *plain = name_starts(name, "_Z") ? demangle(name) : NULL;
    if (!plain)
        return name;
    static const char unnamed[] = "(anonymous namespace)::";
    for (char *at; (at = strstr(plain, unnamed));)
        memmove(at, at + strlen(unnamed), strlen(at + strlen(unnamed)) + 1);
    char *at = LLVMIsAFunction(value) ? strrchr(plain, ')') : NULL;
    for (int depth = 0; at && at > plain; at--)
        if ((depth += (*at == ')') - (*at == '(')) == 0) {
            *at = '\0';
            break;
        }
    return plain;
}

ShortText unit_short_name(const Unit *unit, LLVMValueRef function) {
    enum { SUBPROGRAM_NAME = 2 };
    LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
    unsigned length = 0, kept = 0;
    const char *name =
        subprogram ? LLVMGetMDString(LLVMGetOperand(LLVMMetadataAsValue(unit->context, subprogram),
                                                    SUBPROGRAM_NAME),
                                     &length)
                   : "";
    while (kept < length && kept + 1 < MAX_NAME_BYTES &&
           (isalnum((unsigned char)name[kept]) || name[kept] == '_'))
        kept++;
    return kept > 0 ? text_short("%.*s", (int)kept, name) : text_short("function");
}

const char *unit_callee(LLVMValueRef instruction) {
    LLVMValueRef callee = LLVMIsACallInst(instruction) ? LLVMGetCalledValue(instruction) : NULL;
    return callee && LLVMIsAFunction(callee) ? unit_name(callee) : "";
}

LLVMValueRef unit_integer(LLVMTypeRef type, uint64_t value) {
    return LLVMConstInt(type, value, false);
}

LLVMValueRef unit_constant(const Unit *unit, LLVMValueRef value) {
    LLVMValueRef global = LLVMAddGlobal(unit->module, LLVMTypeOf(value), "aivc.constant");
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetUnnamedAddress(global, LLVMGlobalUnnamedAddr);
    return global;
}

LLVMValueRef unit_string(const Unit *unit, const char *text) {
    return unit_constant(
        unit, LLVMConstStringInContext(unit->context, text, (unsigned)strlen(text), false));
}

LLVMValueRef unit_state(const Unit *unit, size_t offset) {
    LLVMValueRef index = unit_integer(unit->i64, offset);
    return LLVMConstInBoundsGEP2(unit->i8, LLVMGetNamedGlobal(unit->module, STATE_NAME), &index, 1);
}

LLVMValueRef unit_call(const Unit *unit, const char *name, LLVMTypeRef result,
                       LLVMValueRef *arguments, unsigned count) {
    LLVMTypeRef types[MOST_CALL_ARGUMENTS];
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result ? result : LLVMVoidTypeInContext(unit->context),
                                        types, count, false);
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
    if (!function)
        function = LLVMAddFunction(unit->module, name, type);
    return LLVMBuildCall2(unit->builder, type, function, arguments, count, "");
}
