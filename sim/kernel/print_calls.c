/* What a kernel prints, and the clock that it reads. */
#include "sim/kernel/state.h"

#include <inttypes.h>

#include <aivsim/debug.h>
#include <aivsim/vector.h>

#include "sim/base/text.h"
#include "sim/kernel/simd_calls.h"

void aiv_print(AivCall at, const char *text) {
    simd_before_scalar(at, NULL);
    kernel_append(at, OP_PRINT)->text = text;
    kernel_pause(at.kernel); /* the text need last no longer */
    simd_after_scalar(at, NULL);
}

void aiv_dump(AivCall at, AivTensor tensor, uint32_t label, int64_t count) {
    AccessOperands elements = {.in_gm = tensor.space == AIV_GM, .count = count};
    if (elements.in_gm)
        elements.gm = kernel_gm_address(at, tensor, "the tensor");
    else
        elements.ub = kernel_ub_address(at, tensor, "the tensor");
    simd_before_scalar(at, &(UbSpan){0, INT64_MAX});
    (aiv_pipe_barrier)(at, AIV_ALL);
    simd_after_scalar(at, NULL);
    aiv_print(at, text_short("DumpTensor: desc=%" PRIu32 ", ", label).text);
    Instruction *in = kernel_append(at, OP_DUMP);
    in->dtype = tensor.dtype;
    in->access = elements;
    simd_after_scalar(at, NULL);
}

int64_t aiv_read_clock(AivCall at, int64_t megahertz) {
    AivKernel *k = at.kernel;
    kernel_append(at, OP_READ_RESULT)->access = (AccessOperands){.result = AIV_RESULT_CLOCK};
    k->awaits_value = true;
    kernel_pause(k);
    if (megahertz == 0)
        return (int64_t)k->value;
    return (int64_t)((__int128)k->value * megahertz / k->launch->chip->clock_mhz);
}
