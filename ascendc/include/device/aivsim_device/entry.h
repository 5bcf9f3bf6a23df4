/* Comes after the user's source, once: makes the function AIVSIM_KERNEL the object's kernel. */
#pragma once

#include "aivsim_device/image.h"

namespace aivsim {

template <auto function, class Type = decltype(function)> struct Entry;

template <auto function, class... Parameters> struct Entry<function, void (*)(Parameters...)> {
    static_assert((std::is_pointer_v<Parameters> && ...), "one is not a pointer");
    static constexpr size_t count = sizeof...(Parameters);

    template <size_t... index>
    static void call(const uint64_t *arguments, std::index_sequence<index...>) {
        function(reinterpret_cast<Parameters>(arguments[index])...);
    }
};

template <size_t> using GmAddress = GM_ADDR;

template <class Indexes> struct Taking;
template <size_t... index> struct Taking<std::index_sequence<index...>> {
    static constexpr auto choose(void (*function)(GmAddress<index>...)) {
        return function;
    }
};

/* A kernel may share its name with other functions, as abs does. Its parameters then tell it. */
template <class Counts> struct Overloads;
template <size_t... count>
struct Overloads<std::index_sequence<count...>> : Taking<std::make_index_sequence<count>>... {
    using Taking<std::make_index_sequence<count>>::choose...;

    template <class Function> static constexpr Function choose(Function only) {
        return only;
    }
};

} // namespace aivsim

using AivsimKernel =
    aivsim::Entry<aivsim::Overloads<std::make_index_sequence<12>>::choose(&AIVSIM_KERNEL)>;

// NOLINTBEGIN(misc-definitions-in-headers)
extern "C" void aivc_entry(const uint64_t *arguments) {
    AivsimKernel::call(arguments, std::make_index_sequence<AivsimKernel::count>());
}

extern "C" __attribute__((visibility("default"))) const int64_t aivc_parameter_count =
    AivsimKernel::count;
// NOLINTEND(misc-definitions-in-headers)
