/* AscendC::Std, which is a part of the C++ library under another name, and NumericLimits. */
#pragma once

#include <tuple>

#include "aivsim_device/scalar.h"
#include "aivsim_device/vector.h"

namespace AscendC {
namespace Std {

using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_lvalue_reference,
    std::add_lvalue_reference_t, std::add_pointer, std::add_pointer_t, std::add_rvalue_reference,
    std::add_rvalue_reference_t, std::add_volatile, std::add_volatile_t, std::decay, std::decay_t,
    std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t, std::remove_extent,
    std::remove_extent_t, std::remove_pointer, std::remove_pointer_t, std::remove_reference,
    std::remove_reference_t, std::remove_volatile, std::remove_volatile_t;
using std::bool_constant, std::conditional, std::conditional_t, std::enable_if, std::enable_if_t,
    std::false_type, std::integral_constant, std::true_type;
using std::declval, std::forward, std::index_sequence, std::make_index_sequence, std::move;
using std::get, std::ignore, std::make_tuple, std::tie, std::tuple, std::tuple_element,
    std::tuple_size, std::tuple_size_v;
using std::is_array, std::is_array_v, std::is_base_of, std::is_base_of_v, std::is_class,
    std::is_class_v, std::is_const, std::is_const_v, std::is_convertible, std::is_convertible_v,
    std::is_function, std::is_function_v, std::is_integral, std::is_integral_v,
    std::is_lvalue_reference, std::is_lvalue_reference_v, std::is_pointer, std::is_pointer_v,
    std::is_reference, std::is_reference_v, std::is_rvalue_reference, std::is_rvalue_reference_v,
    std::is_same, std::is_same_v, std::is_union, std::is_union_v, std::is_void, std::is_void_v;

template <size_t value> using Int = integral_constant<size_t, value>;
template <class A, class B> using IsSame = is_same<A, B>;
template <class T> using remove_cvref = remove_cv<remove_reference_t<T>>;
template <class T> using remove_cvref_t = typename remove_cvref<T>::type;

template <class T, class... Choices> constexpr bool is_one_of_v = (is_same_v<T, Choices> || ...);
template <class T, class... Choices> using is_one_of = bool_constant<is_one_of_v<T, Choices...>>;

template <class T>
using is_floating_point = is_one_of<remove_cv_t<T>, half, float, double, long double>;
template <class T> constexpr bool is_floating_point_v = is_floating_point<T>::value;

template <class T> struct is_tuple : false_type {};
template <class... Members> struct is_tuple<tuple<Members...>> : true_type {};
template <class T> constexpr bool is_tuple_v = is_tuple<remove_cvref_t<T>>::value;

using ::abs, ::max, ::min, ::sqrt;

template <class A, class B> AIVSIM_USERS_WORK constexpr auto ceil_division(A a, B b) {
    return (a + b - 1) / b;
}

template <class A, class B> AIVSIM_USERS_WORK constexpr auto ceil_align(A a, B multiple) {
    return ceil_division(a, multiple) * multiple;
}

} // namespace Std

/* Each limit is a value, or fills `count` elements of a tensor. */
template <class T> class NumericLimits {
    static constexpr bool is_integer = std::is_integral_v<T>;
    static constexpr int fraction_bits = sizeof(T) == 4 ? 23 : std::is_same_v<T, half> ? 10 : 7;
    static constexpr uint64_t sign = uint64_t(1) << (8 * sizeof(T) - 1);
    static constexpr uint64_t least_normal = uint64_t(1) << fraction_bits;
    static constexpr uint64_t infinity = sign - least_normal;
    static_assert(is_integer || SupportType<T, half, bfloat16_t, float>(),
                  "aivsim: NumericLimits does not take this type");

    static constexpr T Float(uint64_t bits) {
        static_assert(!is_integer, "aivsim: only a float has this limit");
        return __builtin_bit_cast(T, std::conditional_t<sizeof(T) == 4, uint32_t, uint16_t>(bits));
    }

    static constexpr T Either(uint64_t of_signed, uint64_t of_unsigned, uint64_t of_float) {
        if constexpr (is_integer)
            return T(std::is_signed_v<T> ? of_signed : of_unsigned);
        else
            return Float(of_float);
    }

  public:
#define AIVSIM_LIMIT(Name, value)                                 \
    static constexpr T Name() {                                   \
        return value;                                             \
    }                                                             \
    static void Name(const LocalTensor<T> &dst, uint32_t count) { \
        Duplicate(dst, Name(), count);                            \
    }
    AIVSIM_LIMIT(Max, Either(sign - 1, UINT64_MAX, infinity - 1))
    AIVSIM_LIMIT(Lowest, Either(sign, 0, sign | (infinity - 1)))
    AIVSIM_LIMIT(Min, Either(sign, 0, least_normal))
    AIVSIM_LIMIT(Infinity, Float(infinity))
    AIVSIM_LIMIT(NegativeInfinity, Float(sign | infinity))
    AIVSIM_LIMIT(QuietNaN, Float(infinity | least_normal / 2))
    AIVSIM_LIMIT(SignalingNaN, Float(infinity | least_normal / 4))
    AIVSIM_LIMIT(DeNormMin, Float(1))
#undef AIVSIM_LIMIT
};

} // namespace AscendC
