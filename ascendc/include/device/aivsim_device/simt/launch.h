/* Starting a SIMT function. */
#pragma once

#include "aivsim_device/simt/language.h"

/* Our compiler replaces this by the listing of `entry`, which takes `words` of arguments. */
extern "C" const char *aivc_simt_listing(void (*entry)(const uint64_t *), const void *function,
                                         size_t words, bool shaped);

namespace aivsim::simt {

/* A parameter's place among the words. A constant reference is passed by value, since a thread
 * cannot reach the variables of the kernel that starts it. */
template <class Parameter> struct Passed {
    using Value = std::remove_cv_t<std::remove_reference_t<Parameter>>;
    static constexpr bool by_address =
        std::is_reference_v<Parameter> && !std::is_const_v<std::remove_reference_t<Parameter>>;
    static constexpr size_t words = by_address ? 1 : (sizeof(Value) + 7) / 8;

    static void put(uint64_t *at, const Value &value) {
        if constexpr (by_address)
            *at = reinterpret_cast<uint64_t>(&value);
        else if constexpr (std::is_pointer_v<Value>)
            *at = aivc_device_address(&aivc_state, reinterpret_cast<uint64_t>(value));
        else
            __builtin_memcpy(at, &value, sizeof value);
    }

    static Parameter take(const uint64_t *at) {
        if constexpr (by_address)
            return **reinterpret_cast<Value *const *>(at);
        else
            return *reinterpret_cast<Value *>(const_cast<uint64_t *>(at));
    }
};

template <auto function, class Indices, class... Parameters> struct Launch;

template <auto function, size_t... index, class... Parameters>
struct Launch<function, std::index_sequence<index...>, Parameters...> {
    static constexpr size_t words = (Passed<Parameters>::words + ... + 0);

    template <size_t wanted>
    static constexpr size_t start = ((index < wanted ? Passed<Parameters>::words : 0) + ... + 0);

    static void entry(const uint64_t *packed) {
        function(Passed<Parameters>::take(packed + start<index>)...);
    }

    static void call(dim3 shape, Parameters... arguments) {
        AivCall at = here(AIVC_COMPUTE);
        /* After the arguments, in the order of the compiler's LaunchWord. */
        uint64_t packed[words + 5] = {};
        packed[words] = aiv_block_idx(at.kernel);
        packed[words + 1] = aiv_block_num(at.kernel);
        packed[words + 2] = shape.x;
        packed[words + 3] = shape.y;
        packed[words + 4] = shape.z;
        (Passed<Parameters>::put(packed + start<index>, arguments), ...);
        uint64_t rows = uint64_t(shape.y) * shape.z;
        const char *listing = rows == 1
                                  ? aivc_simt_listing(entry, (const void *)function, words, false)
                                  : aivc_simt_listing(entry, (const void *)function, words, true);
        aiv_call_listing(at, listing, shape.x * (rows < INT32_MAX ? rows : INT32_MAX), packed);
    }
};

template <auto function, class... Parameters>
Launch<function, std::index_sequence_for<Parameters...>, Parameters...>
launch_of(void (*)(Parameters...));

} // namespace aivsim::simt

template <auto function, class... Arguments>
void asc_vf_call(dim3 threads, Arguments &&...arguments) {
    decltype(aivsim::simt::launch_of<function>(function))::call(threads, arguments...);
}

namespace cce {

template <auto function, class... Arguments>
void async_invoke(dim3 threads, Arguments &&...arguments) {
    ::asc_vf_call<function>(threads, arguments...);
}

} // namespace cce

namespace AscendC::Simt {

using Dim3 = dim3;

template <auto function, class... Arguments> void VF_CALL(Dim3 threads, Arguments &&...arguments) {
    ::asc_vf_call<function>(threads, arguments...);
}

} // namespace AscendC::Simt
