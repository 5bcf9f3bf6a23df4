/* DataCopy and DataCopyPad, their parameters and their modes. */
#pragma once

#include "aivsim_device/tensors.h"

namespace AscendC {

struct DataCopyParams {
    DataCopyParams() {}
    DataCopyParams(uint16_t bursts, uint16_t length, uint16_t source_gap, uint16_t destination_gap)
        : blockCount(bursts), blockLen(length), srcStride(source_gap), dstStride(destination_gap) {}

    uint16_t blockCount = 1, blockLen = 0;
    union {
        uint16_t srcStride = 0, srcGap;
    };
    union {
        uint16_t dstStride = 0, dstGap;
    };
};

struct DataCopyExtParams {
    using Gap = std::conditional_t<aivsim::on_950, int64_t, uint32_t>;

    DataCopyExtParams() {}
    DataCopyExtParams(uint16_t bursts, uint32_t bytes, Gap source_gap, Gap destination_gap,
                      uint32_t reserved)
        : blockCount(bursts), blockLen(bytes), srcStride(source_gap), dstStride(destination_gap),
          rsv(reserved) {}

    uint16_t blockCount = 1;
    uint32_t blockLen = 0;
    Gap srcStride = 0, dstStride = 0;
    uint32_t rsv = 0;
};

template <class T> struct DataCopyPadExtParams {
    DataCopyPadExtParams() {}
    DataCopyPadExtParams(bool pad, uint8_t left, uint8_t right, T value)
        : isPad(pad), leftPadding(left), rightPadding(right), paddingValue(value) {}

    bool isPad = false;
    uint8_t leftPadding = 0, rightPadding = 0;
    T paddingValue{};
};

/* Its value is an element's bits. */
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
    using DataCopyPadExtParams::DataCopyPadExtParams;
};

enum class PaddingMode : uint8_t { Normal, Compact };

} // namespace AscendC

namespace aivsim {

template <class Parameters> AivCopy bursts_of(const Parameters &parameters) {
    AivCopy copy = {};
    copy.block_count = parameters.blockCount;
    copy.block_len = parameters.blockLen;
    copy.src_stride = parameters.srcStride;
    copy.dst_stride = parameters.dstStride;
    return copy;
}

/* What each pair of tensors makes of a copy. */
template <class T, class U>
AivCall begin_copy(const AscendC::LocalTensor<T> &, const AscendC::GlobalTensor<U> &source,
                   AivCopy &copy) {
    copy.bypass_l2 = source.bypassed & int(AscendC::CacheRwMode::READ);
    return here(AIVC_COPY_IN);
}

template <class T, class U>
AivCall begin_copy(const AscendC::GlobalTensor<T> &destination, const AscendC::LocalTensor<U> &,
                   AivCopy &copy) {
    copy.bypass_l2 = destination.bypassed & int(AscendC::CacheRwMode::WRITE);
    return here(AIVC_COPY_OUT);
}

template <class T, class U>
AivCall begin_copy(const AscendC::LocalTensor<T> &, const AscendC::LocalTensor<U> &, AivCopy &) {
    return here(AIVC_COMPUTE);
}

template <class To, class From> void copy_blocks(const To &to, const From &from, AivCopy copy) {
    AivCall at = begin_copy(to, from, copy);
    (aiv_data_copy)(at, to.operand(), from.operand(), &copy);
}

template <AscendC::PaddingMode mode, class To, class From, class Value = uint64_t>
void copy_bytes(const To &to, const From &from, AivCopy copy,
                const AscendC::DataCopyPadExtParams<Value> &padding = {}) {
    copy.compact = mode == AscendC::PaddingMode::Compact;
    copy.is_pad = padding.isPad;
    copy.left_padding = padding.leftPadding;
    copy.right_padding = padding.rightPadding;
    AivCall at = begin_copy(to, from, copy);
    (aiv_data_copy_pad_bits)(at, to.operand(), from.operand(), &copy,
                             bits_of(padding.paddingValue));
}

} // namespace aivsim

namespace AscendC {

#define AIVSIM_DATA_COPY(To, From)                                                           \
    template <class T> void DataCopy(const To<T> &to, const From<T> &from, uint32_t count) { \
        aivsim::copy_blocks(to, from, {count >> aivsim::counts_halves<T>, 1});               \
    }                                                                                        \
    template <class T>                                                                       \
    void DataCopy(const To<T> &to, const From<T> &from, const DataCopyParams &parameters) {  \
        aivsim::copy_blocks(to, from, aivsim::bursts_of(parameters));                        \
    }

AIVSIM_DATA_COPY(LocalTensor, GlobalTensor)
AIVSIM_DATA_COPY(GlobalTensor, LocalTensor)
AIVSIM_DATA_COPY(LocalTensor, LocalTensor)

#define AIVSIM_DATA_COPY_PAD(Parameters, Padding)                                   \
    template <class T, PaddingMode mode = PaddingMode::Normal>                      \
    void DataCopyPad(const LocalTensor<T> &to, const GlobalTensor<T> &from,         \
                     const Parameters &parameters, const Padding &padding) {        \
        aivsim::copy_bytes<mode>(to, from, aivsim::bursts_of(parameters), padding); \
    }                                                                               \
    template <class T, PaddingMode mode = PaddingMode::Normal>                      \
    void DataCopyPad(const GlobalTensor<T> &to, const LocalTensor<T> &from,         \
                     const Parameters &parameters) {                                \
        aivsim::copy_bytes<mode>(to, from, aivsim::bursts_of(parameters));          \
    }

AIVSIM_DATA_COPY_PAD(DataCopyParams, DataCopyPadParams)
AIVSIM_DATA_COPY_PAD(DataCopyExtParams, DataCopyPadExtParams<T>)

/* The layer below DataCopy, which some shipped kernels call. */
template <class T> void DataCopyUB2GMImpl(T *to, T *from, const DataCopyParams &parameters) {
    DataCopy(aivsim::global_at(to), aivsim::local_at(from), parameters);
}

template <class T> void DataCopyGM2UBImpl(T *to, T *from, const DataCopyParams &parameters) {
    DataCopy(aivsim::local_at(to), aivsim::global_at(from), parameters);
}

template <class T, TPosition = TPosition::MAX> void SetPadValue(T value) {
    (aiv_set_pad_bits)(aivsim::here(), aivsim::bits_of(value));
}

#if __NPU_ARCH__ == 3510
struct LoopModeParams {
    uint32_t loop1Size = 0, loop2Size = 0;
    uint64_t loop1SrcStride = 0, loop1DstStride = 0, loop2SrcStride = 0, loop2DstStride = 0;

    LoopModeParams() {}
    LoopModeParams(uint32_t inner, uint32_t outer, uint64_t inner_source,
                   uint64_t inner_destination, uint64_t outer_source, uint64_t outer_destination)
        : loop1Size(inner), loop2Size(outer), loop1SrcStride(inner_source),
          loop1DstStride(inner_destination), loop2SrcStride(outer_source),
          loop2DstStride(outer_destination) {}
};

enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

inline void SetLoopModePara(const LoopModeParams &p, DataCopyMVType way) {
    const AivLoop loops[] = {{p.loop1Size, int64_t(p.loop1SrcStride), int64_t(p.loop1DstStride)},
                             {p.loop2Size, int64_t(p.loop2SrcStride), int64_t(p.loop2DstStride)}};
    (aiv_set_loops)(aivsim::here(), way == DataCopyMVType::OUT_TO_UB ? AIV_UB : AIV_GM, loops);
}

inline void ResetLoopModePara(DataCopyMVType way) {
    (aiv_set_loops)(aivsim::here(), way == DataCopyMVType::OUT_TO_UB ? AIV_UB : AIV_GM, nullptr);
}
#endif

template <class T> void SetAtomicAdd() {
    (aiv_set_atomic)(aivsim::here(), AIV_ATOMIC_ADD, aivsim::dtype_of<T>());
}

template <class T> void SetAtomicMax() {
    (aiv_set_atomic)(aivsim::here(), AIV_ATOMIC_MAX, aivsim::dtype_of<T>());
}

template <class T> void SetAtomicMin() {
    (aiv_set_atomic)(aivsim::here(), AIV_ATOMIC_MIN, aivsim::dtype_of<T>());
}

template <class T> void SetAtomicType() {
    (aiv_set_atomic_type)(aivsim::here(), aivsim::dtype_of<T>());
}

inline void DisableDmaAtomic() {
    (aiv_set_atomic)(aivsim::here(), AIV_ATOMIC_NONE, AIV_FLOAT32);
}

inline void SetAtomicNone() {
    DisableDmaAtomic();
}

} // namespace AscendC
