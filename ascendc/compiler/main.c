/* aivsim-compile turns Clang's bitcode of an Ascend C kernel into an object for the simulator. It
 * is a program of its own so that aivsim never loads LLVM, and only aivsim runs it:
 *
 *     aivsim-compile-19 HEADERS TILE_LOOP [HOST_PASSES [MORE.bc...]] INPUT.bc OUTPUT.o
 *
 * HEADERS is the folder of our own, and TILE_LOOP is the value of --tile-loop, or empty. With
 * HOST_PASSES, which may be empty too, the input is a file of a program: see program.h. MORE are
 * further files, which are joined to it. */
#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Linker.h>
#include <stdio.h>
#include <stdlib.h>

#include "ascendc/compiler/program.h"
#include "ascendc/compiler/steps.h"

static void read_module(Unit *unit, const char *path) {
    LLVMMemoryBufferRef bitcode;
    char *why = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &bitcode, &why) ||
        LLVMParseBitcodeInContext2(unit->context, bitcode, &unit->module))
        unit_refuse(unit, NULL, "cannot read %s: %s", path, why ? why : "it is not bitcode");
    LLVMDisposeMemoryBuffer(bitcode);
    unit->layout = LLVMGetModuleDataLayout(unit->module);
}

static LLVMValueRef arch_of(const Unit *unit) {
    LLVMValueRef arch = LLVMGetNamedGlobal(unit->module, "aivc_arch");
    return arch ? LLVMGetInitializer(arch) : NULL;
}

/* Every file has what the prelude defines. */
static void give_way(LLVMValueRef global) {
    const char *name = unit_name(global);
    if ((name_starts(name, "aivc_") || name_starts(name, "__trunc")) &&
        !LLVMIsDeclaration(global) && LLVMGetLinkage(global) == LLVMExternalLinkage)
        LLVMSetLinkage(global, LLVMWeakAnyLinkage);
}

static void join_module(const Unit *unit, const char *path) {
    Unit more = *unit;
    read_module(&more, path);
    if (arch_of(&more) != arch_of(unit))
        unit_refuse(unit, NULL,
                    "%s was not compiled for this chip; give each `aivsim cc` the same --chip",
                    path);
    EACH_FUNCTION (function, more.module)
        give_way(function);
    for (LLVMValueRef global = LLVMGetFirstGlobal(more.module); global;
         global = LLVMGetNextGlobal(global))
        give_way(global);
    if (LLVMLinkModules2(unit->module, more.module))
        unit_refuse(unit, NULL, "cannot link %s", path);
}

static void choose_machine(Unit *unit, LLVMCodeGenOptLevel level) {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    const char *triple = LLVMGetTarget(unit->module);
    LLVMTargetRef target;
    char *why = NULL;
    if (LLVMGetTargetFromTriple(triple, &target, &why))
        unit_refuse(unit, NULL, "%s", why);
    unit->machine = LLVMCreateTargetMachine(target, triple, "generic", "", level, LLVMRelocPIC,
                                            LLVMCodeModelDefault);
}

static void write_object(const Unit *unit, char *path) {
    char *why = NULL;
    if (LLVMVerifyModule(unit->module, LLVMReturnStatusAction, &why) ||
        LLVMTargetMachineEmitToFile(unit->machine, unit->module, path, LLVMObjectFile, &why))
        unit_refuse(unit, NULL, "cannot write %s: %s", path, why);
}

/* The simulator, and not the kernel's own code, is where a run's time goes, so the quickest code
 * generator serves. */
static void lower_kernel(Unit *unit, const char *tile_loop, char *object) {
    choose_machine(unit, LLVMCodeGenLevelNone);
    printing_lower(unit);
    ub_arrays_place(unit);
    simt_translate(unit);
    simd_enclose(unit);
    flatten(unit);
    loop_passes_count(unit);
    simt_refuse_strays(unit);
    calls_resolve(unit);
    const char *tiles = tiles_mark(unit, tile_loop);
    optimise(unit);
    scalar_count(unit);
    pointers_check(unit);
    image_finish(unit, tiles);
    LLVMStripModuleDebugInfo(unit->module);
    write_object(unit, object);
}

static void lower_program(Unit *unit, const char *tile_loop, const char *passes, char *object) {
    choose_machine(unit, *passes ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone);
    program_split(unit, lower_kernel, tile_loop, object);
    unit_run_passes(unit, unit->module, *passes ? passes : "always-inline,function(sroa)");
    write_object(unit, object);
}

int main(int count, char **arguments) {
    if (count < 5) {
        fputs("usage: aivsim-compile HEADERS TILE_LOOP [HOST_PASSES [MORE.bc...]] INPUT.bc "
              "OUTPUT.o\n",
              stderr);
        return EXIT_FAILURE;
    }
    LLVMContextRef context = LLVMContextCreate();
    Unit unit = {.context = context,
                 .builder = LLVMCreateBuilderInContext(context),
                 .pointer = LLVMPointerTypeInContext(context, 0),
                 .i8 = LLVMInt8TypeInContext(context),
                 .i32 = LLVMInt32TypeInContext(context),
                 .i64 = LLVMInt64TypeInContext(context),
                 .own_headers = arguments[1]};
    read_module(&unit, arguments[count - 2]);
    for (int i = 4; i < count - 2; i++)
        join_module(&unit, arguments[i]);

    const char *tile_loop = *arguments[2] ? arguments[2] : NULL;
    if (count > 5)
        lower_program(&unit, tile_loop, arguments[3], arguments[count - 1]);
    else
        lower_kernel(&unit, tile_loop, arguments[4]);
    _Exit(EXIT_SUCCESS);
}
