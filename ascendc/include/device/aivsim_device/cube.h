/* The cube unit is not modelled. Its names are declared only to say so. */
#pragma once

#include "aivsim_device/constants.h"

namespace aivsim {

/* Takes any argument, also a list in braces, from which no type can be deduced. */
struct Any {
    template <class... Parts> Any(const Parts &...);
};

} // namespace aivsim

#define AIVSIM_CUBE_CALL(name)                                                    \
    template <class... Types>                                                     \
    __attribute__((unavailable(AIVSIM_CUBE))) void name(aivsim::Any, aivsim::Any, \
                                                        aivsim::Any = {}, aivsim::Any = {}, ...);
#define AIVSIM_CUBE_TYPE(name) \
    struct __attribute__((unavailable(AIVSIM_CUBE))) name {};

namespace AscendC {

AIVSIM_CUBE_CALL(Mmad)
AIVSIM_CUBE_CALL(LoadData)
AIVSIM_CUBE_CALL(LoadDataWithTranspose)
AIVSIM_CUBE_CALL(Fixpipe)
AIVSIM_CUBE_CALL(InitConstValue)
AIVSIM_CUBE_CALL(Gemm)
AIVSIM_CUBE_CALL(Conv2D)
AIVSIM_CUBE_TYPE(MmadParams)
AIVSIM_CUBE_TYPE(LoadData2DParams)
AIVSIM_CUBE_TYPE(LoadData2DParamsV2)
AIVSIM_CUBE_TYPE(FixpipeParamsV220)

template <TPosition, auto, class, auto...>
struct __attribute__((unavailable(AIVSIM_CUBE))) MatmulType {};
template <class...> struct __attribute__((unavailable(AIVSIM_CUBE))) Matmul {};
template <class...> struct __attribute__((unavailable(AIVSIM_CUBE))) MatmulImpl {};

} // namespace AscendC

namespace matmul = AscendC;

enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR };
AIVSIM_CUBE_TYPE(TCubeTiling)

#define REGIST_MATMUL_OBJ(...) static_assert(false, "aivsim: " AIVSIM_CUBE)
#define __cube__ __attribute__((unavailable(AIVSIM_CUBE))) // NOLINT(bugprone-reserved-identifier)
