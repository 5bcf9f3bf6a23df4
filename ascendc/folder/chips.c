#include "ascendc/folder/chips.h"

#include <ctype.h>
#include <string.h>

#include "ascendc/include/common/graph/c_types.h"
#include "sim/base/array.h"
#include "sim/base/text.h"

static bool lists(const char *names, const char *name) {
    return !strchr(name, ' ') &&
           strcasestr(text_short(" %s ", names).text, text_short(" %s ", name).text);
}

bool family_has_config(const Family *family, const char *name) {
    return lists(family->configs, name);
}

bool family_names_folder(const char *name) {
    static const char *const prefixes[] = {"arch", "ascend", "kirin"};
    for (int i = 0; i < COUNT_OF(prefixes); i++) {
        const char *rest = text_after_prefix(name, prefixes[i]);
        if (rest && isdigit((unsigned char)rest[*rest == 'x']))
            return true;
    }
    return false;
}

bool family_has_folder(const Family *family, const char *name) {
    return lists(family->folders, name) || lists(family->configs, name);
}

AivHostPlatform family_platform(const Chip *chip, int64_t cores) {
    const Family *family = &chip->family;
    return (AivHostPlatform){.name = chip->name,
                             .family = family->name,
                             .arch = (uint32_t)family->npu_arch,
                             .vector_cores = (uint32_t)cores,
                             .cube_cores = (uint32_t)aiv_ceil_div(cores, family->cores_a_cube),
                             .register_bytes = (uint32_t)family->register_bytes,
                             .system_workspace_bytes = (uint32_t)family->workspace_asked_bytes,
                             .ub_bytes =
                                 (uint64_t)(chip->reported_ub_size + family->ub_withheld_bytes),
                             .ub_withheld_bytes = (uint64_t)family->ub_withheld_bytes,
                             .l2_bytes = (uint64_t)chip->l2_bytes};
}

/* ---- Element types ---- */

static const struct {
    int32_t number;
    const char *kernel_name;
} elements[AIV_DTYPE_COUNT] = {
    [AIV_INT8] = {C_DT_INT8, "int8_t"},
    [AIV_UINT8] = {C_DT_UINT8, "uint8_t"},
    [AIV_INT16] = {C_DT_INT16, "int16_t"},
    [AIV_UINT16] = {C_DT_UINT16, "uint16_t"},
    [AIV_INT32] = {C_DT_INT32, "int32_t"},
    [AIV_UINT32] = {C_DT_UINT32, "uint32_t"},
    [AIV_INT64] = {C_DT_INT64, "int64_t"},
    [AIV_UINT64] = {C_DT_UINT64, "uint64_t"},
    [AIV_FLOAT16] = {C_DT_FLOAT16, "half"},
    [AIV_BFLOAT16] = {C_DT_BF16, "bfloat16_t"},
    [AIV_FLOAT32] = {C_DT_FLOAT, "float"},
    [AIV_FLOAT64] = {C_DT_DOUBLE, "double"},
    [AIV_COMPLEX32] = {C_DT_COMPLEX32, "AscendC::Complex<half>"},
    [AIV_COMPLEX64] = {C_DT_COMPLEX64, "AscendC::Complex<float>"},
    [AIV_COMPLEX128] = {C_DT_COMPLEX128, "unknown"}, /* as in the vendor's build */
    [AIV_BOOL] = {C_DT_BOOL, "bool"},
    [AIV_FLOAT8_E4M3FN] = {C_DT_FLOAT8_E4M3FN, "fp8_e4m3fn_t"},
    [AIV_FLOAT8_E5M2] = {C_DT_FLOAT8_E5M2, "fp8_e5m2_t"},
    [AIV_FLOAT8_E8M0] = {C_DT_FLOAT8_E8M0, "fp8_e8m0_t"},
    [AIV_HIFLOAT8] = {C_DT_HIFLOAT8, "hifloat8_t"},
    [AIV_FLOAT4_E2M1X2] = {C_DT_FLOAT4_E2M1, "fp4x2_e2m1_t"},
    [AIV_FLOAT4_E1M2X2] = {C_DT_FLOAT4_E1M2, "fp4x2_e1m2_t"},
    [AIV_INT4X2] = {C_DT_INT4, "int4b_t"},
};

AivDtype element_from_number(int32_t number) {
    AivDtype dtype = 0;
    while (dtype < AIV_DTYPE_COUNT &&
           (!elements[dtype].kernel_name || elements[dtype].number != number))
        dtype++;
    return dtype;
}

int32_t element_number(AivDtype dtype) {
    return dtype < AIV_DTYPE_COUNT && elements[dtype].kernel_name ? elements[dtype].number
                                                                  : C_DT_UNDEFINED;
}

const char *element_kernel_name(int32_t number) {
    AivDtype dtype = element_from_number(number);
    return dtype < AIV_DTYPE_COUNT ? elements[dtype].kernel_name : NULL;
}

const char *element_macro_name(int32_t number) {
    switch (number) {
#define DATA_TYPE(name, value, bits) \
    case value:                      \
        return #name;
#include "ascendc/include/common/graph/data_types.def"
#undef DATA_TYPE
    default: return NULL;
    }
}

const char *format_macro_name(int32_t number) {
    switch (number) {
#define FORMAT(name, value) \
    case value:             \
        return #name;
#include "ascendc/include/common/graph/formats.def"
#undef FORMAT
    default: return NULL;
    }
}

int32_t format_number(const char *name) {
#define FORMAT(word, value)       \
    if (strcmp(name, #word) == 0) \
        return value;
#include "ascendc/include/common/graph/formats.def"
#undef FORMAT
    return -1;
}
