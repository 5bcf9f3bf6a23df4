/* The register functions that a compiled kernel calls. */
#pragma once

#include "sim/isa/instruction.h"

/* What a run keeps of them. */
typedef struct SimdRecording SimdRecording;

void simd_recording_free(SimdRecording *recording);

/* These two go around an instruction of the scalar pipe that may also come from within a register
 * function. `ub` is what it reads or writes of UB, or NULL. Outside a function they do nothing. */
void simd_before_scalar(AivCall at, const UbSpan *ub);
void simd_after_scalar(AivCall at, const UbSpan *ub);
