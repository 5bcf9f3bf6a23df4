/* GetValue, SetValue, the scalar cache's flush, and declared scalar work. */
#include "sim/kernel/state.h"

#include "sim/data/dtype.h"
#include "sim/kernel/simd_calls.h"

static Instruction access_to(AivCall at, Opcode opcode, AivTensor tensor, int64_t index) {
    if (tensor.dtype >= AIV_DTYPE_COUNT || aiv_dtype_bytes(tensor.dtype) > 8)
        kernel_misuse(at, FAULT_BAD_PARAMETER, "a scalar access is at most 8 bytes wide");
    tensor = aiv_at(tensor, index);
    Instruction in = {opcode, tensor.dtype,
                      .access = {.in_gm = tensor.space == AIV_GM, .count = 1}};
    /* A complex value is only moved here, as an integer of its width. */
    if (dtype_is_complex(tensor.dtype))
        in.dtype = tensor.dtype == AIV_COMPLEX32 ? AIV_UINT32 : AIV_UINT64;
    if (in.access.in_gm)
        in.access.gm = kernel_gm_address(at, tensor, "the tensor");
    else
        in.access.ub = kernel_ub_address(at, tensor, "the tensor");
    return in;
}

static UbSpan span_of(const Instruction *in) {
    int64_t start = gm_clamp(in->access.ub.address);
    return (UbSpan){start, start + aiv_dtype_bytes(in->dtype), in->opcode == OP_SCALAR_STORE};
}

static uint64_t await_value(AivCall at, Instruction *in) {
    AivKernel *k = at.kernel;
    UbSpan span = span_of(in);
    simd_before_scalar(at, in->access.in_gm ? NULL : &span);
    kernel_issue(at, in);
    k->awaits_value = true;
    kernel_pause(k);
    simd_after_scalar(at, NULL);
    return k->value;
}

static uint64_t element_bits(const Instruction *in, uint64_t bits) {
    return bits & ~UINT64_C(0) >> (64 - 8 * aiv_dtype_bytes(in->dtype));
}

uint64_t(aiv_get_bits)(AivCall at, AivTensor tensor, int64_t index) {
    Instruction in = access_to(at, OP_SCALAR_LOAD, tensor, index);
    return await_value(at, &in);
}

void(aiv_set_bits)(AivCall at, AivTensor tensor, int64_t index, uint64_t bits) {
    Instruction in = access_to(at, OP_SCALAR_STORE, tensor, index);
    in.access.value = element_bits(&in, bits);
    UbSpan span = span_of(&in), *ub = in.access.in_gm ? NULL : &span;
    simd_before_scalar(at, ub);
    kernel_issue(at, &in);
    simd_after_scalar(at, ub);
}

static Instruction access_past_cache(AivCall at, Opcode opcode, AivTensor element) {
    kernel_gm_address(at, element, "the element");
    Instruction in = access_to(at, opcode, element, 0);
    in.access.uncached = opcode != OP_SCALAR_UPDATE;
    return in;
}

uint64_t(aiv_get_uncached)(AivCall at, AivTensor element) {
    Instruction in = access_past_cache(at, OP_SCALAR_LOAD, element);
    return await_value(at, &in);
}

void(aiv_set_uncached)(AivCall at, AivTensor element, uint64_t bits) {
    Instruction in = access_past_cache(at, OP_SCALAR_STORE, element);
    in.access.value = element_bits(&in, bits);
    kernel_issue(at, &in);
}

uint64_t(aiv_update)(AivCall at, AivUpdate update, AivTensor element, uint64_t bits,
                     uint64_t compared) {
    if ((unsigned)update > AIV_UPDATE_COMPARE_EXCHANGE)
        kernel_misuse(at, FAULT_BAD_PARAMETER, "there is no atomic update %d", (int)update);
    Instruction in = access_past_cache(at, OP_SCALAR_UPDATE, element);
    in.access.update = update;
    in.access.given = element_bits(&in, bits);
    in.access.compared = element_bits(&in, compared);
    return await_value(at, &in);
}

void(aiv_preload)(AivCall at, AivTensor address) {
    AccessOperands line = {.in_gm = true,
                           .gm = kernel_gm_address(at, address, "the address to preload")};
    kernel_append(at, OP_PRELOAD)->access = line;
}

double(aiv_get_value)(AivCall at, AivTensor tensor, int64_t index) {
    return dtype_bits_to_double(tensor.dtype, (aiv_get_bits)(at, tensor, index));
}

void(aiv_set_value)(AivCall at, AivTensor tensor, int64_t index, double value) {
    (aiv_set_bits)(at, tensor, index, dtype_bits_from_double(tensor.dtype, value));
}

void(aiv_flush_line)(AivCall at, AivTensor address) {
    AccessOperands line = {.in_gm = true,
                           .gm = kernel_gm_address(at, address, "the address to flush")};
    kernel_append(at, OP_FLUSH)->access = line;
}

void(aiv_flush_cache)(AivCall at) {
    kernel_append(at, OP_FLUSH)->access = (AccessOperands){0};
}

void(aiv_scalar)(AivCall at, AivScalarWork work) {
    kernel_append(at, OP_SCALAR)->scalar =
        (ScalarOperands){{[SCALAR_SIMPLE] = work.ops, [SCALAR_DIVIDE] = work.divides}};
}
