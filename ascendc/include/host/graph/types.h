/* The graph engine's statuses, element types and formats. */
#pragma once

#include "../aivsim_host/library.h"
#include "../aivsim_host/no_kernel_types.h"
#include "graph/c_types.h"

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;
using graphStatus = uint32_t;
using Status = uint32_t;

constexpr graphStatus GRAPH_SUCCESS = 0, GRAPH_FAILED = 0xFFFFFFFF;
constexpr graphStatus GRAPH_PARAM_INVALID = 50331649, GRAPH_NULL_PTR = 50331652;
constexpr Status SUCCESS = 0, FAILED = 0xFFFFFFFF;

constexpr int64_t UNKNOWN_DIM = -1, UNKNOWN_DIM_NUM = -2;
inline const std::vector<int64_t> UNKNOWN_SHAPE{UNKNOWN_DIM}, UNKNOWN_RANK{UNKNOWN_DIM_NUM};

/* A size of this and more is a count of bits above it. */
constexpr int32_t kDataTypeSizeBitOffset = 1000;

enum DataType {
#define DATA_TYPE(name, number, bits) DT_##name = number,
#include "graph/data_types.def"
#undef DATA_TYPE
};

enum Format {
#define FORMAT(name, number) FORMAT_##name = number,
#include "graph/formats.def"
#undef FORMAT
};

/* -1 for a type that has no size. */
inline int GetSizeByDataType(DataType type) {
    switch (type) {
#define DATA_TYPE(name, number, bits) \
    case DT_##name:                   \
        return bits == 0 ? -1 : bits < 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
#include "graph/data_types.def"
#undef DATA_TYPE
    }
    return -1;
}

inline int64_t GetSizeInBytes(int64_t count, DataType type) {
    int64_t size = GetSizeByDataType(type);
    if (size < 0 || count < 0)
        return -1;
    return size > kDataTypeSizeBitOffset ? (count * (size - kDataTypeSizeBitOffset) + 7) / 8
                                         : count * size;
}

inline const char *GetFormatName(Format format) {
    switch (format) {
#define FORMAT(name, number) \
    case FORMAT_##name:      \
        return #name;
#include "graph/formats.def"
#undef FORMAT
    }
    return "RESERVED";
}

inline int32_t GetPrimaryFormat(int32_t format) {
    return format & 0xff;
}

inline int32_t GetSubFormat(int32_t format) {
    return format >> 8 & 0xffff;
}

template <class A, class B, class R> bool AddOverflow(A a, B b, R &sum) {
    return __builtin_add_overflow(a, b, &sum);
}

template <class A, class B, class R> bool MulOverflow(A a, B b, R &product) {
    return __builtin_mul_overflow(a, b, &product);
}

class AscendString {
  public:
    AscendString(const char *text = "") : text_(text ? text : "") {}
    const char *GetString() const {
        return text_.c_str();
    }
    size_t GetLength() const {
        return text_.size();
    }
    bool operator==(const AscendString &other) const {
        return text_ == other.text_;
    }
    bool operator!=(const AscendString &other) const {
        return text_ != other.text_;
    }
    bool operator<(const AscendString &other) const {
        return text_ < other.text_;
    }

  private:
    std::string text_;
};

/* The graph's own shape, which the host-side helpers of the high-level calls take. */
class Shape {
  public:
    Shape() = default;
    explicit Shape(const std::vector<int64_t> &dims) : dims_(dims) {}
    size_t GetDimNum() const {
        return dims_.size();
    }
    int64_t GetDim(size_t i) const {
        return i < dims_.size() ? dims_[i] : 0;
    }
    std::vector<int64_t> GetDims() const {
        return dims_;
    }
    int64_t GetShapeSize() const {
        int64_t size = dims_.empty() ? 0 : 1;
        for (int64_t dim : dims_)
            size *= dim;
        return size;
    }

  private:
    std::vector<int64_t> dims_;
};

/* Only ever named by a check of support, which a run does not call. */
class Operator;

} // namespace ge
