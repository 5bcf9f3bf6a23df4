/* LocalTensor and GlobalTensor: typed addresses in UB and GM. */
#pragma once

#include "aivsim_device/constants.h"

namespace aivsim {

constexpr bool is_vector_position(AscendC::TPosition position) {
    using AscendC::TPosition;
    return position == TPosition::VECIN || position == TPosition::VECOUT ||
           position == TPosition::VECCALC || position == TPosition::GM;
}

/* What a LocalTensor holds, whatever its type. */
struct Span {
    int64_t address = 0;
    int32_t buffer = -1;
    uint32_t bytes = 0;
    AscendC::TPosition position = AscendC::TPosition::VECCALC;
    uint32_t shape = 0; /* its number in `shapes` */
};

} // namespace aivsim

namespace AscendC {

template <class T> using PrimT = T;

/* A tensor's shape, which is only a label: no basic call reads it. */
struct ShapeInfo {
    static constexpr int most_dims = 8;
    uint8_t shapeDim = 0, originalShapeDim = 0;
    uint32_t shape[most_dims] = {}, originalShape[most_dims] = {};
    DataFormat dataFormat = DataFormat::ND;

    ShapeInfo() = default;
    ShapeInfo(uint8_t rank, const uint32_t *dims, uint8_t original_rank,
              const uint32_t *original_dims, DataFormat format)
        : shapeDim(rank), originalShapeDim(original_rank), dataFormat(format) {
        for (int i = 0; i < most_dims; i++) {
            shape[i] = i < rank ? dims[i] : 0;
            originalShape[i] = i < original_rank ? original_dims[i] : 0;
        }
    }
    ShapeInfo(uint8_t rank, const uint32_t *dims, DataFormat format = DataFormat::ND)
        : ShapeInfo(rank, dims, rank, dims, format) {}
};

inline int GetShapeSize(const ShapeInfo &info) {
    int elements = 1;
    for (int i = 0; i < info.shapeDim && i < info.most_dims; i++)
        elements *= info.shape[i];
    return elements;
}

} // namespace AscendC

namespace aivsim {

/* Tensors are copied all the time and seldom have a shape, so they only hold its number here, or 0.
 * Only the latest are kept. One that is set again keeps its number while it is in the newer half.
 */
class Shapes {
  public:
    uint32_t keep(const AscendC::ShapeInfo &shape) {
        for (uint32_t number = latest; number > 0 && latest - number < capacity / 2; number--)
            if (same(kept[number % capacity], shape))
                return number;
        kept[++latest % capacity] = shape;
        return latest;
    }

    AscendC::ShapeInfo find(uint32_t number) const {
        if (number > 0 && latest - number >= capacity) {
            here();
            aivc_fail(&aivc_state, "aivsim still keeps this shape, as it does the latest 32");
        }
        return number > 0 ? kept[number % capacity] : AscendC::ShapeInfo();
    }

  private:
    static bool same(const AscendC::ShapeInfo &a, const AscendC::ShapeInfo &b) {
        bool equal = a.shapeDim == b.shapeDim && a.originalShapeDim == b.originalShapeDim &&
                     a.dataFormat == b.dataFormat;
        for (int i = 0; i < a.most_dims; i++)
            equal &= a.shape[i] == b.shape[i] && a.originalShape[i] == b.originalShape[i];
        return equal;
    }

    static constexpr uint32_t capacity = 64;
    AscendC::ShapeInfo kept[capacity];
    uint32_t latest = 0;
};

inline Shapes shapes;

} // namespace aivsim

namespace AscendC {

template <class T> class LocalTensor {
  public:
    using PrimType = T;

    LocalTensor() = default;
    explicit LocalTensor(const aivsim::Span &span) : span(span) {}
    LocalTensor(TPosition position, uint32_t address, uint32_t count)
        : span{address, -1, uint32_t(aivsim::bytes_of<T>(count)), position} {}

    /* As in `sum = a + b`. */
    template <class Formula, class = decltype(std::declval<Formula>().assigns_tensor)>
    const LocalTensor &operator=(const Formula &formula) const {
        formula.assign_to(*this);
        return *this;
    }

    uint64_t GetPhyAddr(uint32_t index = 0) const {
        return AIV_FLAT_UB + span.address + aivsim::bytes_of<T>(index);
    }

    LocalTensor operator[](uint32_t index) const {
        LocalTensor rest = *this;
        uint64_t skipped = aivsim::bytes_of<T>(index);
        rest.span.address += skipped;
        rest.span.bytes = skipped < span.bytes ? span.bytes - skipped : 0;
        return rest;
    }

    template <class U> LocalTensor<U> ReinterpretCast() const {
        return LocalTensor<U>(span);
    }

    T GetValue(uint32_t index) const {
        uint64_t bits =
            (aiv_get_bits)(aivsim::here(), operand(), index >> aivsim::counts_halves<T>);
        return aivsim::from_bits<T>(std::is_same_v<T, int4b_t> ? bits >> index % 2 * 4 & 0xF
                                                               : bits);
    }

    template <class Value> void SetValue(uint32_t index, Value value) const {
        uint64_t bits = aivsim::bits_of(static_cast<T>(value));
        if constexpr (std::is_same_v<T, int4b_t>)
            bits = bits << index % 2 * 4 | aivsim::bits_of(GetValue(index ^ 1))
                                               << (index ^ 1) % 2 * 4;
        (aiv_set_bits)(aivsim::here(), operand(), index >> aivsim::counts_halves<T>, bits);
    }

    T &operator()(uint32_t index) const {
        return *reinterpret_cast<T *>(GetPhyAddr(index));
    }

    uint32_t GetSize() const {
        return aivsim::count_in<T>(span.bytes);
    }

    void SetSize(uint32_t count) {
        span.bytes = aivsim::bytes_of<T>(count);
    }

    uint32_t GetLength() const {
        return span.bytes;
    }

    template <class U> void SetAddrWithOffset(const LocalTensor<U> &other, uint32_t index) {
        span = other[index].span;
    }

    void SetShapeInfo(const ShapeInfo &info) {
        span.shape = aivsim::shapes.keep(info);
    }

    ShapeInfo GetShapeInfo() const {
        return aivsim::shapes.find(span.shape);
    }

    void SetBufferLen(uint32_t bytes) {
        span.bytes = bytes;
    }

    int32_t GetPosition() const {
        return int32_t(span.position);
    }

    /* The rest is for our own headers. */
    AivTensor operand() const {
        return {span.address, span.buffer, AIV_UB, aivsim::dtype_of<T>()};
    }

    aivsim::Span span;
};

template <class T> class GlobalTensor {
  public:
    using PrimType = T;

    void SetGlobalBuffer(T *start, uint64_t count = 0) {
        address = reinterpret_cast<uint64_t>(start);
        size = count;
    }

    T *GetPhyAddr(uint64_t index = 0) const {
        return reinterpret_cast<T *>(address + aivsim::bytes_of<T>(index));
    }

    GlobalTensor operator[](uint64_t index) const {
        GlobalTensor rest = *this;
        rest.address += aivsim::bytes_of<T>(index);
        rest.size = index < size ? size - index : 0;
        return rest;
    }

    template <class U> GlobalTensor<U> ReinterpretCast() const {
        return {address, aivsim::count_in<U>(aivsim::bytes_of<T>(size)), bypassed};
    }

    T GetValue(uint64_t index) const {
        AivCall at = aivsim::here();
        return aivsim::from_bits<T>((aiv_get_bits)(at, (*this)[index].operand(), 0));
    }

    void SetValue(uint64_t index, T value) const {
        AivCall at = aivsim::here();
        (aiv_set_bits)(at, (*this)[index].operand(), 0, aivsim::bits_of(value));
    }

    T &operator()(uint64_t index) const {
        return *GetPhyAddr(index);
    }

    uint64_t GetSize() const {
        return size;
    }

    void SetShapeInfo(const ShapeInfo &info) {
        shape = aivsim::shapes.keep(info);
    }

    ShapeInfo GetShapeInfo() const {
        return aivsim::shapes.find(shape);
    }

    template <CacheRwMode accesses = CacheRwMode::RW> void SetL2CacheHint(CacheMode mode) {
        bypassed &= ~int(accesses);
        bypassed |= mode == CacheMode::CACHE_MODE_DISABLE ? int(accesses) : 0;
    }

    /* The rest is for our own headers. This comes after here(), since it can fault. */
    AivTensor operand() const {
        return aivc_global(&aivc_state, address, aivsim::dtype_of<T>());
    }

    uint64_t address = 0, size = 0;
    int bypassed = 0; /* the CacheRwMode bits of the accesses that go past L2 */
    uint32_t shape = 0;
};

} // namespace AscendC

namespace aivsim {

/* The tensors at raw pointers. The low bits of a UB pointer are its address. */
template <class T> AscendC::LocalTensor<T> local_at(T *pointer) {
    return AscendC::LocalTensor<T>(Span{aiv_flat_offset(reinterpret_cast<uint64_t>(pointer))});
}

template <class T> AscendC::GlobalTensor<T> global_at(T *pointer) {
    return {reinterpret_cast<uint64_t>(pointer)};
}

} // namespace aivsim
