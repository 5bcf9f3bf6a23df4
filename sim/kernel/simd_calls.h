/* What a run keeps of the register functions that its compiled kernel calls. */
#pragma once

typedef struct SimdRecording SimdRecording;

void simd_recording_free(SimdRecording *recording);
