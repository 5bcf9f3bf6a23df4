/* Building and loading a kernel. */
#include "ascendc/kernel/kernel.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ascendc/include/device/aivsim_device/boundary.h"
#include "ascendc/kernel/diagnosis.h"
#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/base/output_file.h"
#include "toolchain/programs.h"

/* What the vendor's compiler defines for a vector core. */
static void add_chip_defines(Words *flags, const ChipFamily *family) {
    WORDS_ADD(flags, "-D__CCE__=1");
    words_add(flags, "-D__NPU_ARCH__=%" PRId64, family->npu_arch);
    words_add(flags, "-DAIVSIM_RESERVED_WORKSPACE=%" PRId64, family->workspace_reserved_bytes);
    words_add(flags, "-DAIVSIM_TOTAL_UB_KIB=%" PRId64, family->library_ub_kib);
    words_add(flags, "-DAIVSIM_TMP_UB_KIB=%" PRId64, family->scratch_at_kib);
    for (const char *at = family->defines; *at; at += strspn(at, " ")) {
        int length = (int)strcspn(at, " ");
        words_add(flags, "-D%.*s", length, at);
        at += length;
    }
}

void kernel_add_language_flags(Words *flags, const ChipFamily *family) {
    /* Our compiler does all the optimising; -O1 only makes Clang write what that needs. */
    WORDS_ADD(flags, "-std=c++17", "-emit-llvm", "-O1", "-Xclang", "-disable-llvm-passes",
              "-gline-tables-only", "-fdebug-compilation-dir=.", "-fno-discard-value-names");
    WORDS_ADD(flags, "-fstack-clash-protection", "-fno-stack-protector", "-U_FORTIFY_SOURCE");
    /* The same arithmetic on every host; a loop that never ends is kept, and so is found. */
    WORDS_ADD(flags, "-ffp-contract=off", "-fno-math-errno", "-fsigned-char", "-fno-finite-loops",
              "-fno-strict-aliasing", "-fno-delete-null-pointer-checks", "-fno-strict-return");
    /* The SIMT headers define these, and a later Clang would put intrinsics in their place. */
    WORDS_ADD(flags, "-fno-builtin-modff", "-fno-builtin-sincosf", "-fno-builtin-frexpf");
    /* The vendor's compiler takes these too. */
    WORDS_ADD(flags, "-w", "-Wno-c++11-narrowing", "-Wno-register", "-ferror-limit=5");
    add_chip_defines(flags, family);
}

static bool add_flags(const Clang *clang, const KernelSource *source, Words *flags, Library *header,
                      AivError *error) {
    kernel_add_language_flags(flags, source->family);
    WORDS_ADD(flags, "-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics",
              "-fno-c++-static-destructors", "-fvisibility=hidden");
    if (!clang_precompile(clang, "device", "kernel_operator.h", flags, header, error))
        return false;
    words_add(flags, "-DTILING_KEY_VAR=%" PRIu64 "UL", source->key);
    for (size_t i = 0; source->defines && i < source->defines->count; i++)
        words_add(flags, "-D%s", source->defines->items[i]);
    return true;
}

static char *wrapper_text(const KernelSource *source) {
    char *text = NULL;
    int length = asprintf(&text,
                          "%s\n"
                          "#include \"aivsim_device/default_record.h\"\n"
                          "#include \"%s\"\n"
                          "#define AIVSIM_KERNEL %s\n"
                          "#include \"aivsim_device/entry.h\"\n",
                          source->prelude ? source->prelude : "", source->path, source->entry);
    return length < 0 ? NULL : text;
}

static bool compile(const Clang *clang, const KernelSource *source, const char *wrapper,
                    Library *library, AivError *error) {
    Words flags = {0}, includes = {0}, link_flags = {0}, lowering = {0};
    const char *tile_loop = source->options ? source->options->tile_loop : NULL;
    Library header = {0};
    words_add_all(&includes, source->includes);
    clang_add_includes(clang, "device", &includes);
    WORDS_ADD(&link_flags, clang->linker, "-nostdlib++", "-lm");
    WORDS_ADD(&lowering, clang->lowering.text, clang->device_headers.folder.text,
              tile_loop ? tile_loop : "");
    LibrarySpec spec = {.kind = "kernel",
                        .subject = source->path,
                        .compiler = &clang->compiler,
                        .language = "c++",
                        .units = &(SourceUnit){"kernel", wrapper},
                        .unit_count = 1,
                        .options = source->options,
                        .rewrites = source->rewrites,
                        .includes = &includes,
                        .flags = &flags,
                        .link_flags = &link_flags,
                        .lowering = &lowering};
    bool ok =
        add_flags(clang, source, &flags, &header, error) && library_build(&spec, library, error);
    if (!ok && error->status == AIV_REFUSED && library->messages)
        diagnosis_give(library->messages, clang->device_headers.folder.text, source, error);
    library_free(&header);
    words_free(&flags);
    words_free(&includes);
    words_free(&link_flags);
    words_free(&lowering);
    return ok;
}

bool compiled_kernel_open(const char *library, CompiledKernel *kernel) {
    kernel->handle = dlopen(library, RTLD_NOW);
    kernel->image = kernel->handle ? dlsym(kernel->handle, "aivc_image") : NULL;
    if (kernel->image)
        kernel->parameter_count = dlsym(kernel->handle, "aivc_parameter_count");
    return kernel->image != NULL;
}

static bool load(CompiledKernel *kernel, const char *name, AivError *error) {
    return compiled_kernel_open(kernel->library.path.text, kernel) ||
           aiv_refuse(error, "cannot load the kernel of %s: %s", name, dlerror());
}

bool compiled_kernel_build(const Clang *clang, const KernelSource *source, CompiledKernel *kernel,
                           AivError *error) {
    if (strpbrk(source->path, "\"\n"))
        return aiv_refuse(error,
                          "a compiler cannot include %s: its name has a quote or a line break",
                          source->path);
    char *wrapper = wrapper_text(source);
    bool ok =
        wrapper ? compile(clang, source, wrapper, &kernel->library, error) : error_memory(error);
    free(wrapper);
    return ok && load(kernel, source->path, error);
}

typedef struct Object {
    const Clang *clang;
    const char *name;
    const void *content;
    size_t bytes;
} Object;

static bool link_object(Workshop *workshop, const void *context, AivError *error) {
    const Object *object = context;
    const char *folder = workshop->folder.text;
    Path input = path_in(folder, "kernel.o");
    Words command = {0};
    words_add_all(&command, &object->clang->compiler);
    WORDS_ADD(&command, object->clang->linker, "-shared", "-o", path_in(folder, "kernel.so").text,
              input.text, "-nostdlib++", "-lm");
    bool linked = false;
    bool ok = output_file_save(input.text, object->content, object->bytes, error) &&
              programs_run(&command, 1, path_in(folder, "messages").text, &linked, error);
    words_free(&command);
    unlink(input.text);
    return ok && (linked || error_host(error, "cannot link the kernel %s", object->name));
}

bool compiled_kernel_link(const Clang *clang, const char *name, const void *object, size_t bytes,
                          CompiledKernel *kernel, AivError *error) {
    Recipe recipe = {"linked", hash_bytes(0, object, bytes), link_object,
                     &(Object){clang, name, object, bytes}};
    if (!cache_get(&recipe, &kernel->library.entry, error))
        return false;
    kernel->library.path = path_in(kernel->library.entry.folder.text, "kernel.so");
    return load(kernel, name, error);
}

const char *compiled_kernel_compiler(const CompiledKernel *kernel) {
    return kernel->image->compiler;
}

const char *compiled_kernel_tiles(const CompiledKernel *kernel) {
    return kernel->image->findings->tiles;
}

void compiled_kernel_free(CompiledKernel *kernel) {
    if (kernel->handle)
        dlclose(kernel->handle);
    library_free(&kernel->library);
    free(kernel->arguments.items);
    free(kernel->aliases.items);
    *kernel = (CompiledKernel){0};
}
