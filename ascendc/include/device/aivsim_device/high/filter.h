/* High-level calls that keep or drop elements: Select, DropOut, Pad and UnPad. */
#pragma once

#include "aivsim_device/high/call.h"

namespace AscendC {

struct SelectWithBytesMaskShapeInfo {
    uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};

struct DropOutShapeInfo {
    uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};

struct PadParams {
    constexpr PadParams(uint16_t left = 0, uint16_t right = 0, int32_t value = 0)
        : leftPad(left), rightPad(right), padValue(value) {}

    uint16_t leftPad, rightPad;
    int32_t padValue;
};

struct UnPadParams {
    constexpr UnPadParams(uint16_t left = 0, uint16_t right = 0) : leftPad(left), rightPad(right) {}

    uint16_t leftPad, rightPad;
};

} // namespace AscendC

namespace aivsim {

/* Modes 1 and 2 have a byte for each element, 3 and 4 a bit, and in 2 and 3 the mask has no gaps.
 * Mode 0 goes by the lengths of the rows. */
template <class T>
void drop_out(const AscendC::LocalTensor<T> &dst, const AscendC::LocalTensor<T> &a,
              const AscendC::LocalTensor<uint8_t> &mask, const Tmp &tmp, float kept_share,
              AscendC::DropOutShapeInfo shape, uint32_t mode) {
    bool bits = mode ? mode >= 3 : shape.srcLastAxis > shape.maskLastAxis;
    if (mode == 2 || mode == 3)
        shape = {1, shape.firstAxis * shape.srcLastAxis};
    routine(bits ? "DropOutBits" : "DropOut", false, tmp, dst, a, bits_of(T(1 / kept_share)),
            shape.firstAxis, shape.srcLastAxis, mask, shape.maskLastAxis);
}

} // namespace aivsim

#define AIVSIM_SELECT_BY_BYTES(Name, A, B)                                                         \
    template <class T, class U, bool isReuseMask = true>                                           \
    void Name(const LocalTensor<T> &dst, const A &a, const B &b, const LocalTensor<U> &mask,       \
              const LocalTensor<uint8_t> &tmp, const SelectWithBytesMaskShapeInfo &shape) {        \
        aivsim::routine("Select", false, tmp, dst, AIVSIM_EITHER(T, a), AIVSIM_EITHER(T, b), mask, \
                        shape.maskLastAxis, shape.firstAxis, shape.srcLastAxis);                   \
    }

#define AIVSIM_DROP_OUT(TMP, tmp)                                        \
    template <class T, bool isInitBitMode = false, uint32_t mode = 0>    \
    void DropOut(const LocalTensor<T> &dst, const LocalTensor<T> &a,     \
                 const LocalTensor<uint8_t> &mask, TMP float kept_share, \
                 const DropOutShapeInfo &shape) {                        \
        aivsim::drop_out(dst, a, mask, tmp, kept_share, shape, mode);    \
    }

/* As on a device, UnPad takes nothing from the left. */
#define AIVSIM_PAD_FORMS(TMP, tmp)                                                            \
    template <class T>                                                                        \
    void Pad(const LocalTensor<T> &dst, const LocalTensor<T> &a, const PadParams &p,          \
             TMP const PadTiling &tiling) {                                                   \
        aivsim::routine("Pad", false, tmp, dst, a, aivsim::bits_of(T(p.padValue)), p.leftPad, \
                        p.rightPad, tiling.srcHeight, tiling.srcOriWidth, tiling.srcWidth);   \
    }                                                                                         \
    template <class T>                                                                        \
    void UnPad(const LocalTensor<T> &dst, const LocalTensor<T> &a, const UnPadParams &p,      \
               TMP const UnPadTiling &tiling) {                                               \
        aivsim::routine("UnPad", false, tmp, dst, a, tiling.srcHeight,                        \
                        int64_t(tiling.srcWidth) - p.rightPad, tiling.srcWidth);              \
    }

namespace AscendC {

AIVSIM_SELECT_BY_BYTES(Select, LocalTensor<T>, aivsim::Scalar<T>)
AIVSIM_SELECT_BY_BYTES(Select, aivsim::Scalar<T>, LocalTensor<T>)
AIVSIM_SELECT_BY_BYTES(SelectWithBytesMask, LocalTensor<T>, aivsim::Scalar<T>)
AIVSIM_SELECT_BY_BYTES(SelectWithBytesMask, aivsim::Scalar<T>, LocalTensor<T>)
AIVSIM_WITH_AND_WITHOUT_TMP(AIVSIM_DROP_OUT)
AIVSIM_WITH_AND_WITHOUT_TMP(AIVSIM_PAD_FORMS)

} // namespace AscendC
