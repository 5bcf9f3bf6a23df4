#include "tests/support/source.h"

#include <stdlib.h>
#include <string.h>

#include <aivsim/address.h>

#include "tests/support/program.h"

enum { MOST_TENSORS = 64 };

CompiledKernel *source_try(Trial *trial, const char *text, const BuildOptions *options) {
    Clang clang = {0};
    if (!clang_open(&clang, &trial->error))
        fail_msg("%s", trial->error.message);
    write_file("kernel.cpp", text);
    CompiledKernel *kernel = calloc(1, sizeof *kernel);
    KernelSource source = {"kernel.cpp", "kernel", &trial->chip.family, .options = options};
    bool built = compiled_kernel_build(&clang, &source, kernel, &trial->error);
    clang_close(&clang);
    if (built)
        return kernel;
    if (getenv("AIVSIM_TEST_MESSAGES") && kernel->library.messages)
        print_error("%s", kernel->library.messages);
    source_free(kernel);
    return NULL;
}

CompiledKernel *source_compile(Trial *trial, const char *text) {
    CompiledKernel *kernel = source_try(trial, text, NULL);
    if (!kernel)
        fail_msg("%s\nAIVSIM_TEST_MESSAGES=1 shows all that the compiler said",
                 trial->error.message);
    return kernel;
}

void source_run(Trial *trial, CompiledKernel *kernel, int64_t blocks) {
    Launch *launch = &trial->launch;
    if (launch->program != kernel) {
        uint64_t arguments[MOST_TENSORS];
        assert_in_range(launch->tensor_count, 0, MOST_TENSORS);
        for (int i = 0; i < launch->tensor_count; i++)
            arguments[i] = aiv_flat_gm(i);
        if (!compiled_kernel_bind(kernel, arguments, (size_t)launch->tensor_count, launch,
                                  &trial->error))
            fail_msg("%s", trial->error.message);
    }
    trial_run_kernel(trial, launch->kernel, blocks);
}

void source_free(CompiledKernel *kernel) {
    compiled_kernel_free(kernel);
    free(kernel);
}

int source_line_of(const char *text, const char *words) {
    const char *found = strstr(text, words);
    assert_non_null(found);
    int line = 1;
    for (; text < found; text++)
        line += *text == '\n';
    return line;
}
