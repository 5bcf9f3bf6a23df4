/* A tensor's dimensions, as InferShape and the tiling see them. */
#pragma once

#include "../../graph/types.h"

namespace gert {

class Shape {
  public:
    static constexpr size_t kMaxDimNum = AIV_HOST_MAX_RANK;
    static constexpr int64_t kInvalidDimValue = INT64_MIN;

    Shape() = default;
    Shape(const std::initializer_list<int64_t> &dims) {
        if (dims.size() <= kMaxDimNum)
            for (int64_t dim : dims)
                AppendDim(dim);
    }

    size_t GetDimNum() const {
        return shape_.rank;
    }
    void SetDimNum(size_t rank) {
        shape_.rank = rank;
    }
    bool IsScalar() const {
        return shape_.rank == 0;
    }
    void SetScalar() {
        shape_.rank = 0;
    }

    int64_t GetDim(size_t i) const {
        return i < kMaxDimNum ? shape_.dims[i] : kInvalidDimValue;
    }
    const int64_t &operator[](size_t i) const {
        return shape_.dims[i];
    }
    int64_t &operator[](size_t i) {
        return shape_.dims[i];
    }

    /* Setting the dimension just past the last leaves the rank alone, and operators rely on it. */
    void SetDim(size_t i, int64_t dim) {
        if (i < kMaxDimNum) {
            shape_.dims[i] = dim;
            shape_.rank = std::max(shape_.rank, i);
        }
    }

    Shape &AppendDim(int64_t dim) {
        if (shape_.rank < kMaxDimNum)
            shape_.dims[shape_.rank++] = dim;
        return *this;
    }

    int64_t GetShapeSize() const {
        int64_t size = 1;
        for (size_t i = 0; i < shape_.rank; i++)
            if (ge::MulOverflow(size, shape_.dims[i], size))
                return kInvalidDimValue;
        return size;
    }

    bool operator==(const Shape &other) const {
        return std::equal(shape_.dims, shape_.dims + shape_.rank, other.shape_.dims,
                          other.shape_.dims + other.shape_.rank);
    }
    bool operator!=(const Shape &other) const {
        return !(*this == other);
    }

  private:
    AivHostShape shape_{};
};

class Stride : public Shape {
  public:
    using Shape::Shape;
    int64_t GetStride(size_t i) const {
        return GetDim(i);
    }
    void SetStride(size_t i, int64_t stride) {
        SetDim(i, stride);
    }
    Stride &AppendStride(int64_t stride) {
        return static_cast<Stride &>(AppendDim(stride));
    }
};

class StorageShape {
  public:
    StorageShape() = default;
    StorageShape(const std::initializer_list<int64_t> &origin,
                 const std::initializer_list<int64_t> &storage)
        : origin_(origin), storage_(storage) {}

    const Shape &GetShape() const {
        return origin_;
    }
    const Shape &GetOriginShape() const {
        return origin_;
    }
    const Shape &GetStorageShape() const {
        return storage_;
    }
    Shape &MutableShape() {
        return origin_;
    }
    Shape &MutableOriginShape() {
        return origin_;
    }
    Shape &MutableStorageShape() {
        return storage_;
    }

    bool operator==(const StorageShape &other) const {
        return origin_ == other.origin_ && storage_ == other.storage_;
    }
    bool operator!=(const StorageShape &other) const {
        return !(*this == other);
    }

  private:
    Shape origin_, storage_;
};

} // namespace gert
