/* The kernel's side of template_argument.h. The vendor's build makes a kernel for each combination
 * that ASCENDC_TPL_SEL lists and no other, so a key outside the list cannot be launched. */
#pragma once

namespace aivsim::selection {

using Values = std::initializer_list<uint64_t>;

struct Choice {
    const char *name;
    uint64_t value;
};

/* The arguments that the tiling chose, as {"NAME", value}, each with a comma after it. */
#ifndef AIV_TEMPLATE_CHOICES
#define AIV_TEMPLATE_CHOICES
#endif
constexpr Choice choices[] = {AIV_TEMPLATE_CHOICES{"", 0}};

template <class Test> constexpr bool Holds(const char *name, Test test) {
    for (const Choice &choice : choices)
        if (__builtin_strcmp(choice.name, name) == 0)
            return test(choice.value);
    return true;
}

constexpr bool Listed(const char *name, Values values) {
    return Holds(name, [&](uint64_t chosen) {
        for (uint64_t value : values)
            if (value == chosen || value >= ASCENDC_TPL_INPUT(0))
                return true;
        return false;
    });
}

/* `values` is the form, then for ranges their number and each one's ends, then single values. */
constexpr bool Counted(const char *name, Values values) {
    return Holds(name, [&](uint64_t chosen) {
        const uint64_t *value = values.begin();
        uint64_t ranges = *value++ == ASCENDC_TPL_UI_LIST ? 0 : *value++;
        for (; ranges > 0; ranges--, value += 2)
            if (value[0] <= chosen && chosen <= value[1])
                return true;
        for (; value != values.end(); value++)
            if (*value == chosen)
                return true;
        return false;
    });
}

/* What one part of a combination says of the key. A test that holds is LISTED. */
enum { LISTED = 1, NAMES_RECORD = 2 };

/* The same for all its parts; 0 if one does not hold. */
constexpr int Combination(std::initializer_list<int> parts) {
    int all = LISTED;
    for (int part : parts) {
        if (!part)
            return 0;
        all |= part;
    }
    return all;
}

} // namespace aivsim::selection

/* The type that a number of DT_FLOAT's kind stands for. */
template <int id> struct TypeFromId { using type = void; };

#define AIVSIM_TYPE_ID(name, Type) \
    template <> struct TypeFromId<C_DT_##name> { using type = Type; };
AIVSIM_TYPE_ID(FLOAT, float)
AIVSIM_TYPE_ID(FLOAT16, half)
AIVSIM_TYPE_ID(BF16, bfloat16_t)
AIVSIM_TYPE_ID(DOUBLE, double)
AIVSIM_TYPE_ID(BOOL, bool)
AIVSIM_TYPE_ID(INT4, int4b_t)
AIVSIM_TYPE_ID(INT8, int8_t)
AIVSIM_TYPE_ID(INT16, int16_t)
AIVSIM_TYPE_ID(INT32, int32_t)
AIVSIM_TYPE_ID(INT64, int64_t)
AIVSIM_TYPE_ID(UINT8, uint8_t)
AIVSIM_TYPE_ID(UINT16, uint16_t)
AIVSIM_TYPE_ID(UINT32, uint32_t)
AIVSIM_TYPE_ID(UINT64, uint64_t)
AIVSIM_TYPE_ID(COMPLEX32, AscendC::Complex<half>)
AIVSIM_TYPE_ID(COMPLEX64, AscendC::Complex<float>)
AIVSIM_TYPE_ID(HIFLOAT8, hifloat8_t)
AIVSIM_TYPE_ID(FLOAT8_E5M2, fp8_e5m2_t)
AIVSIM_TYPE_ID(FLOAT8_E4M3FN, fp8_e4m3fn_t)
AIVSIM_TYPE_ID(FLOAT8_E8M0, fp8_e8m0_t)
AIVSIM_TYPE_ID(FLOAT4_E2M1, fp4x2_e2m1_t)
AIVSIM_TYPE_ID(FLOAT4_E1M2, fp4x2_e1m2_t)
#undef AIVSIM_TYPE_ID

#define ASCENDC_TPL_ARGS_DECL(...)

#define ASCENDC_TPL_DTYPE_SEL(name, ...) ::aivsim::selection::Listed(#name, {__VA_ARGS__})
#define ASCENDC_TPL_DATATYPE_SEL(name, ...) ::aivsim::selection::Listed(#name, {__VA_ARGS__})
#define ASCENDC_TPL_FORMAT_SEL(name, ...) ::aivsim::selection::Listed(#name, {__VA_ARGS__})
#define ASCENDC_TPL_BOOL_SEL(name, ...) ::aivsim::selection::Listed(#name, {__VA_ARGS__})
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(name, ...) \
    ::aivsim::selection::Listed(#name, {__VA_ARGS__})
#define ASCENDC_TPL_UINT_SEL(name, ...) ::aivsim::selection::Counted(#name, {__VA_ARGS__})

/* These describe a combination, and do not narrow it. */
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) true
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) true
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) ::aivsim::selection::NAMES_RECORD

/* The vendor's build reads the combinations as text, so a comma or a semicolon may follow each. */
#define ASCENDC_TPL_ARGS_SEL(...) found |= ::aivsim::selection::Combination({__VA_ARGS__})

/* It declares nothing there, so a header that has it needs no guard. Each use has its own number.
 */
#define ASCENDC_TPL_SEL(...) AIVSIM_TPL_SEL(__COUNTER__, __VA_ARGS__)
#define AIVSIM_TPL_SEL(number, ...) AIVSIM_TPL_SEL_NUMBERED(number, __VA_ARGS__)
#define AIVSIM_TPL_SEL_NUMBERED(number, ...)                                        \
    constexpr int aivsim_selection_##number() {                                     \
        int found = 0;                                                              \
        __VA_ARGS__ + 0;                                                            \
        return found;                                                               \
    }                                                                               \
    template <int mask = ::aivsim::selection::NAMES_RECORD,                         \
              std::enable_if_t<(aivsim_selection_##number() & mask) != 0, int> = 0> \
    constexpr bool aivsim_key_selects_record(int) {                                 \
        return true;                                                                \
    }                                                                               \
    static_assert(aivsim_selection_##number() != 0,                                 \
                  "the tiling chose template arguments that ASCENDC_TPL_SEL does not list");
