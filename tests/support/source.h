/* Compiles an Ascend C kernel from text, and runs it in a trial.
 *
 *     Trial *trial = trial_new("950");
 *     trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_FLOAT32, 64, NULL);
 *     CompiledKernel *kernel = source_compile(trial, "extern \"C\" __global__ void kernel(...");
 *     source_run(trial, kernel, 1);
 *
 * The function is named `kernel`, and takes one GM_ADDR for each of the trial's tensors. The text
 * is saved as kernel.cpp in the test's own folder, so use program_test(). Compiling is slow: put
 * many kernels in one text, and choose among them as it runs, by a tensor's value. */
#pragma once

#include "ascendc/kernel/kernel.h"
#include "tests/support/machine.h"

/* For the trial's chip. NULL if it is refused, and then trial->error says why. */
CompiledKernel *source_try(Trial *trial, const char *text, const BuildOptions *options);
CompiledKernel *source_compile(Trial *trial, const char *text);

/* A kernel can be run in any number of trials. */
void source_run(Trial *trial, CompiledKernel *kernel, int64_t blocks);

/* After the trials that ran it. */
void source_free(CompiledKernel *kernel);

/* The number of the first line of the text that has these words. */
int source_line_of(const char *text, const char *words);
