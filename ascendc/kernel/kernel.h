/* Compiles an Ascend C kernel, and makes it the kernel of a launch. */
#pragma once

#include "ascendc/clang.h"
#include "sim/launch/launch.h"

typedef struct KernelSource {
    const char *path;  /* the file that has the __global__ function */
    const char *entry; /* its name, with any template arguments: "gelu<half, 2>" */
    const ChipFamily *family;
    uint64_t key; /* for TILING_KEY_IS */
    /* C++ that comes between our headers and the file; or NULL. For a record that the host defines
     * with macros, it has the structure, and `#define AIVSIM_TILING_TYPE` as its name. */
    const char *prelude;
    const Words *defines;  /* NAME=VALUE, such as DTYPE_X=half */
    const Words *includes; /* folders */
    const BuildOptions *options;
    const Rewrites *rewrites; /* or NULL */
} KernelSource;

/* GM that a program's host addresses too, so that a pointer to it may be the host's. */
typedef struct HostAlias {
    uint64_t start, bytes;
    int tensor;
} HostAlias;

/* Starts as {0}. */
typedef struct CompiledKernel {
    Library library; /* its `messages` are for the user, if building fails */
    void *handle;
    const struct AivcImage *image;
    const int64_t *parameter_count; /* NULL for a program's */
    ARRAY(uint64_t) arguments;
    uint64_t workspace; /* with the system's part */
    int64_t key;
    bool has_null_argument;
    int first_constant; /* the tensor of the first of the image's */
    ARRAY(HostAlias) aliases;
    uint64_t threads[3]; /* of each block of a pure SIMT kernel */
} CompiledKernel;

/* Clang's flags for source that has kernels, whether or not it has host code too. */
void kernel_add_language_flags(Words *flags, const ChipFamily *family);

/* Builds it through the cache, and loads it. Free the kernel in either case, after the outcome of
 * its run, whose faults point into it. */
bool compiled_kernel_build(const Clang *clang, const KernelSource *source, CompiledKernel *kernel,
                           AivError *error);

/* Loads the library of one that was built before. If that fails, dlerror() says why. */
bool compiled_kernel_open(const char *library, CompiledKernel *kernel);

/* Sets the launch's kernel, and adds any constants of the source to its tensors. The arguments are
 * the function's: flat addresses (see <aivsim/address.h>), or 0 for a tensor that is absent. */
bool compiled_kernel_bind(CompiledKernel *kernel, const uint64_t *arguments, size_t count,
                          Launch *launch, AivError *error);

/* The same two steps for a program's kernel: its object is made already, and its arguments are any
 * words, which it gets as they are. */
bool compiled_kernel_link(const Clang *clang, const char *name, const void *object, size_t bytes,
                          CompiledKernel *kernel, AivError *error);
bool compiled_kernel_bind_words(CompiledKernel *kernel, const uint64_t *words, size_t count,
                                Launch *launch, AivError *error);

/* The flat address of a pointer into one of the aliases; any other pointer as it is. */
uint64_t compiled_kernel_unalias(const CompiledKernel *kernel, uint64_t address);

/* "Clang 19.1.7" */
const char *compiled_kernel_compiler(const CompiledKernel *kernel);

/* Which loops were taken for tiles, as a sentence for the run's notes. */
const char *compiled_kernel_tiles(const CompiledKernel *kernel);

void compiled_kernel_free(CompiledKernel *kernel);
