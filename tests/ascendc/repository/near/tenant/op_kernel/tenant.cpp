#include "adv_api/math/log.h"
#include "ascendc/host_api/tiling/template_argument.h"
#include "basic_api/kernel_vec_intf.h"
#include "utils/std/tuple.h"

using namespace AscendC;

template <class T> int32_t Bits(T value) {
    return __builtin_bit_cast(uint16_t, value);
}

// As abs does, this has the kernel's name.
template <class T> T tenant(T value) {
    return value;
}

extern "C" __global__ __aicore__ void tenant(GM_ADDR x, GM_ADDR axis, GM_ADDR y, GM_ADDR kept,
                                             GM_ADDR shapes, GM_ADDR workspace, GM_ADDR tiling) {
    REGISTER_NONE_TILING;
    InitSocState();
    auto *out = (__gm__ int32_t *)y;
    const int32_t values[] = {FORMAT_X == FORMAT_NHWC,
                              ORIG_DTYPE_X == DT_INT32,
                              Bits(NumericLimits<half>::Lowest()),
                              Bits(NumericLimits<half>::Min()),
                              Bits(NumericLimits<bfloat16_t>::Max()),
                              Bits(NumericLimits<bfloat16_t>::QuietNaN()),
                              NumericLimits<float>::NegativeInfinity() == -__builtin_inff(),
                              NumericLimits<int8_t>::Lowest(),
                              Std::get<1>(Std::make_tuple(1, Std::ceil_align(33, 16))),
                              int32_t(clz(1)),
                              int32_t(bcnt1(7) + sff0(7)),
                              int32_t(sbitset0(sbitset1(1, 4), 0))};
    for (int32_t value : values)
        *out++ = value;

    // The first three values, with the shape 1 x axis.
    auto *shape = (__gm__ uint64_t *)shapes;
    for (int i = 0; i < 3; i++)
        ((__gm__ TypeFromId<ORIG_DTYPE_KEPT>::type *)kept)[i] = values[i];
    shape[0] = 0x80000002;
    shape[1] = 1;
    shape[2] = *(__gm__ int64_t *)axis;
}

// clang-format off
#ifndef ASCENDC_CPU_DEBUG
void LaunchFromTheHost(uint32_t blocks, void *stream) {
    tenant<<<blocks, nullptr, stream>>>(too,
                                        few);
}
#endif
