/* High-level calls in which each element stands alone: mathematics, logic and activations. */
#pragma once

#include "aivsim_device/high/call.h"

namespace aivsim {

template <class T, class... Rest>
void of_one(const char *name, bool reuse, int algorithm, const AscendC::LocalTensor<T> &dst,
            const AscendC::LocalTensor<T> &a, const Rest &...rest) {
    Ending end(a.GetSize(), rest...);
    routine(name, reuse, end.tmp, dst, a, end.count, algorithm);
}

template <class T, class D, class A, class B>
void of_two(const char *name, int algorithm, const D &dst, const A &a, const B &b,
            const Ending &end) {
    routine(name, false, end.tmp, dst, AIVSIM_EITHER(T, a), AIVSIM_EITHER(T, b), end.count,
            algorithm);
}

/* The scalar of LogicalAnds and LogicalOrs may be a tensor's first element. */
template <int scalar_place, class T, class A, class B>
void logical_with_scalar(const char *name, const AscendC::LocalTensor<T> &dst, const A &a,
                         const B &b, uint32_t count) {
    if constexpr (!std::is_class_v<A> || (std::is_class_v<B> && scalar_place == 0))
        logical_with_scalar<1>(name, dst, b, a, count);
    else if constexpr (std::is_class_v<B>)
        of_two<typename A::PrimType>(name, 0, dst, a, b.GetValue(0), Ending(count));
    else
        of_two<typename A::PrimType>(name, 0, dst, a, b, Ending(count));
}

} // namespace aivsim

/* The last arguments add to a call's template parameters, and `algorithm` may use what they add. */
#define AIVSIM_OF_ONE(Name, algorithm, ...)                                              \
    template <class T, bool isReuseSource = false __VA_ARGS__, class... Rest>            \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, const Rest &...rest) { \
        aivsim::of_one(#Name, isReuseSource, int(algorithm), dst, a, rest...);           \
    }

#define AIVSIM_OF_ANGLE(Name)                                                                 \
    template <class T, bool isReuseSource = false,                                            \
              const Name##Config &config = default##Name##Config, class... Rest>              \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, const Rest &...rest) {      \
        bool reduces = config.algo == Name##Algo::RADIAN_REDUCTION;                           \
        aivsim::of_one(reduces ? #Name "Reduced" : #Name, isReuseSource, 0, dst, a, rest...); \
    }

#define AIVSIM_OF_TWO(Name, A, B, sized, algorithm, ...)                                \
    template <class T, bool isReuseSource = false __VA_ARGS__, class... Rest>           \
    void Name(const LocalTensor<T> &dst, const A &a, const B &b, const Rest &...rest) { \
        aivsim::of_two<T>(#Name, int(algorithm), dst, a, b,                             \
                          aivsim::Ending(sized.GetSize(), rest...));                    \
    }
#define AIVSIM_OF_TENSORS(Name, ...) \
    AIVSIM_OF_TWO(Name, LocalTensor<T>, LocalTensor<T>, a, __VA_ARGS__)

#define AIVSIM_OF_ONE_BY(Name, usual, ...)      \
    AIVSIM_ALGORITHMS(Name, usual, __VA_ARGS__) \
    AIVSIM_OF_ONE(Name, config.algo, , const Name##Config &config = usual)

/* The 950's calls start with a configuration, whose one member is reserved. */
#define AIVSIM_RESERVED(Name, NAME)                      \
    struct Name##Config {                                \
        bool isReuseSource;                              \
    };                                                   \
    constexpr Name##Config DEFAULT_##NAME##_CONFIG = {}; \
    template <const Name##Config & = DEFAULT_##NAME##_CONFIG,

#define AIVSIM_LOGIC(Name, NAME)                                                     \
    AIVSIM_RESERVED(Name, NAME)                                                      \
    class T, class U > void Name(const LocalTensor<T> &dst, const LocalTensor<U> &a, \
                                 const LocalTensor<U> &b, uint32_t count) {          \
        aivsim::of_two<U>(#Name, 0, dst, a, b, aivsim::Ending(count));               \
    }
#define AIVSIM_NEGATION(Name, NAME)                                                               \
    AIVSIM_RESERVED(Name, NAME)                                                                   \
    class T,                                                                                      \
        class U > void Name(const LocalTensor<T> &dst, const LocalTensor<U> &a, uint32_t count) { \
        aivsim::of_two<U>(#Name, 0, dst, a, U(), aivsim::Ending(count));                          \
    }
#define AIVSIM_LOGIC_WITH_SCALAR(Name, NAME)                                                     \
    struct Name##sConfig {                                                                       \
        bool isReuseSource;                                                                      \
        int8_t scalarTensorIndex;                                                                \
    };                                                                                           \
    constexpr Name##sConfig DEFAULT_##NAME##S_CONFIG = {false, 1};                               \
    template <const Name##sConfig &config = DEFAULT_##NAME##S_CONFIG, class T, class A, class B> \
    void Name##s(const LocalTensor<T> &dst, const A &a, const B &b, uint32_t count) {            \
        aivsim::logical_with_scalar<config.scalarTensorIndex>(#Name, dst, a, b, count);          \
    }
#define AIVSIM_RESERVED_OF_ONE(Name, NAME)                                                       \
    AIVSIM_RESERVED(Name, NAME)                                                                  \
    class T, class U,                                                                            \
        class... Rest >                                                                          \
            void Name(const LocalTensor<T> &dst, const LocalTensor<U> &a, const Rest &...rest) { \
        aivsim::Ending end(a.GetSize(), rest...);                                                \
        aivsim::routine(#Name, false, end.tmp, dst, a, end.count);                               \
    }

namespace AscendC {

// clang-format off
AIVSIM_OF_ANGLE(Sin) AIVSIM_OF_ANGLE(Cos)
AIVSIM_OF_ONE_BY(Atan, defaultAtanConfig, TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION)
AIVSIM_OF_ONE_BY(Erf, defaultErfConfig, PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION)
AIVSIM_OF_ONE_BY(Tanh, DEFAULT_TANH_CONFIG, INTRINSIC, SUBSECTION_COMPENSATION)

AIVSIM_OF_ONE(Tan, 0)    AIVSIM_OF_ONE(Asin, 0)    AIVSIM_OF_ONE(Acos, 0)
AIVSIM_OF_ONE(Sinh, 0)   AIVSIM_OF_ONE(Cosh, 0)    AIVSIM_OF_ONE(Erfc, 0)
AIVSIM_OF_ONE(Asinh, 0)  AIVSIM_OF_ONE(Acosh, 0)   AIVSIM_OF_ONE(Atanh, 0)
AIVSIM_OF_ONE(Log, 0)    AIVSIM_OF_ONE(Log2, 0)    AIVSIM_OF_ONE(Log10, 0)
AIVSIM_OF_ONE(Lgamma, 0) AIVSIM_OF_ONE(Digamma, 0) AIVSIM_OF_ONE(Sign, 0)
AIVSIM_OF_ONE(Ceil, 0)   AIVSIM_OF_ONE(Floor, 0)   AIVSIM_OF_ONE(Trunc, 0)
AIVSIM_OF_ONE(Round, 0)  AIVSIM_OF_ONE(Frac, 0)
AIVSIM_OF_ONE(Sigmoid, 0) AIVSIM_OF_ONE(Silu, 0)

AIVSIM_OF_ONE(Gelu, 0, , bool highPerformance = false)
AIVSIM_OF_ONE(FasterGelu, 0, , bool highPerformance = false)
AIVSIM_OF_ONE(FasterGeluV2, 0, , bool highPerformance = false)

AIVSIM_OF_TENSORS(Hypot, 0) AIVSIM_OF_TENSORS(Xor, 0) AIVSIM_OF_TENSORS(GeGLU, 0) AIVSIM_OF_TENSORS(ReGlu, 0)

AIVSIM_ALGORITHMS(Power, defaultPowerConfig, INTRINSIC, DOUBLE_FLOAT_TECH)
AIVSIM_OF_TENSORS(Power, config.algo, , const PowerConfig &config = defaultPowerConfig)
AIVSIM_OF_TWO(Power, LocalTensor<T>, aivsim::Scalar<T>, a, config.algo, , const PowerConfig &config = defaultPowerConfig)
AIVSIM_OF_TWO(Power, aivsim::Scalar<T>, LocalTensor<T>, b, config.algo, , const PowerConfig &config = defaultPowerConfig)

AIVSIM_LOGIC(BitwiseAnd, BITWISE_AND) AIVSIM_LOGIC(LogicalAnd, LOGICAL_AND)
AIVSIM_LOGIC(BitwiseOr, BITWISE_OR)   AIVSIM_LOGIC(LogicalOr, LOGICAL_OR)
AIVSIM_LOGIC(BitwiseXor, BITWISE_XOR) AIVSIM_LOGIC(LogicalXor, LOGICAL_XOR)
AIVSIM_NEGATION(BitwiseNot, BITWISE_NOT) AIVSIM_NEGATION(LogicalNot, LOGICAL_NOT)
AIVSIM_LOGIC_WITH_SCALAR(LogicalAnd, LOGICAL_AND) AIVSIM_LOGIC_WITH_SCALAR(LogicalOr, LOGICAL_OR)
AIVSIM_RESERVED_OF_ONE(Rint, RINT) AIVSIM_RESERVED_OF_ONE(IsInf, IS_INF) AIVSIM_RESERVED_OF_ONE(IsNan, IS_NAN)

constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
struct FmodConfig {
    FmodAlgo algo = FmodAlgo::NORMAL;
    uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
constexpr FmodConfig DEFAULT_FMOD_CONFIG;
AIVSIM_OF_TENSORS(Fmod, config.algo, , const FmodConfig &config = DEFAULT_FMOD_CONFIG)

AIVSIM_RESERVED(Fma, FMA) class T, class... Rest>
void Fma(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<T> &b,
         const LocalTensor<T> &c, const Rest &...rest) {
    using aivsim::none;
    aivsim::Ending end(a.GetSize(), rest...);
    aivsim::routine("Fma", false, end.tmp, dst, a, none, b, none, c, none, end.count);
}

AIVSIM_RESERVED(Clamp, CLAMP) class T, class Least, class Most>
void Clamp(const LocalTensor<T> &dst, const LocalTensor<T> &a, const Least &least, const Most &most,
           uint32_t count) {
    aivsim::routine("Clamp", false, {}, dst, a, aivsim::none, AIVSIM_EITHER(T, least),
                    AIVSIM_EITHER(T, most), count);
}

AIVSIM_RESERVED(SinCos, SINCOS) class T, class... Rest>
void SinCos(const LocalTensor<T> &sines, const LocalTensor<T> &cosines, const LocalTensor<T> &a,
            const Rest &...rest) {
    aivsim::Ending end(a.GetSize(), rest...);
    aivsim::routine("SinCos", false, end.tmp, sines, cosines, a, end.count);
}
// clang-format on

template <class T, uint8_t taylorExpandLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<uint8_t> &tmp,
         uint32_t count) {
    aivsim::of_one("Exp", isReuseSource, taylorExpandLevel, dst, a, tmp, count);
}

template <class T, uint8_t taylorExpandLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T> &dst, const LocalTensor<T> &a, uint32_t count) {
    aivsim::of_one("Exp", isReuseSource, taylorExpandLevel, dst, a, count);
}

#define AIVSIM_CLAMP(Name)                                                                         \
    template <class T, bool isReuseSource = false>                                                 \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<uint8_t> &tmp, \
              aivsim::Scalar<T> bound, uint32_t count) {                                           \
        aivsim::of_two<T>(#Name, 0, dst, a, bound, aivsim::Ending(count, tmp));                    \
    }                                                                                              \
    template <class T, bool isReuseSource = false>                                                 \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, aivsim::Scalar<T> bound,         \
              uint32_t count) {                                                                    \
        aivsim::of_two<T>(#Name, 0, dst, a, bound, aivsim::Ending(count));                         \
    }
AIVSIM_CLAMP(ClampMax)
AIVSIM_CLAMP(ClampMin)

template <class T, class U>
void IsFinite(const LocalTensor<U> &dst, const LocalTensor<T> &a, uint32_t count) {
    aivsim::routine("IsFinite", false, {}, dst, a, count);
}

template <class T, class A, class B, class V>
void Where(const LocalTensor<T> &dst, const A &a, const B &b, const LocalTensor<V> &condition,
           uint32_t count) {
    aivsim::routine("Where", false, {}, dst, AIVSIM_EITHER(T, a), AIVSIM_EITHER(T, b), condition,
                    count);
}

template <class T, class U, bool isReuseSource = false>
void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &a, aivsim::Scalar<U> factor,
          const LocalTensor<uint8_t> &tmp, uint32_t count) {
    aivsim::routine("Axpy", false, tmp, dst, a, aivsim::none, AIVSIM_EITHER(U, factor), dst, count);
}

template <class T, bool isReuseSource = false>
void Swish(const LocalTensor<T> &dst, const LocalTensor<T> &a, uint32_t count,
           aivsim::Scalar<T> beta) {
    aivsim::of_two<T>("Swish", 0, dst, a, beta, aivsim::Ending(count));
}

template <class T, bool isReuseSource = false, class... Rest>
void SwiGLU(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<T> &b, float beta,
            const Rest &...rest) {
    aivsim::Ending end(a.GetSize(), rest...);
    aivsim::routine("SwiGLU", false, end.tmp, dst, a, aivsim::none, b, aivsim::none, beta,
                    end.count);
}

} // namespace AscendC
