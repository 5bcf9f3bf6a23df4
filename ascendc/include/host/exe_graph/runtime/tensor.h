/* A tensor's description and, if the operator depends on them, its values. */
#pragma once

#include "shape.h"

namespace gert {

enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p };

/* No dimensions are added to a shape here. */
struct ExpandDimsType {};

class StorageFormat {
  public:
    StorageFormat() = default;
    StorageFormat(ge::Format origin, ge::Format storage, ExpandDimsType)
        : origin_(origin), storage_(storage) {}

    ge::Format GetOriginFormat() const {
        return origin_;
    }
    ge::Format GetStorageFormat() const {
        return storage_;
    }

  private:
    ge::Format origin_ = ge::FORMAT_ND, storage_ = ge::FORMAT_ND;
};

/* Laid out as an AivHostTensor. */
class Tensor {
  public:
    Tensor() = default;
    Tensor(const StorageShape &shape, const StorageFormat &format, ge::DataType type)
        : shape_(shape), format_(format), type_(type) {}
    Tensor(const StorageShape &shape, const StorageFormat &format, TensorPlacement,
           ge::DataType type, void *data)
        : shape_(shape), format_(format), type_(type), data_(data) {}

    const StorageShape &GetShape() const {
        return shape_;
    }
    StorageShape &GetShape() {
        return shape_;
    }
    const Shape &GetOriginShape() const {
        return shape_.GetOriginShape();
    }
    const Shape &GetStorageShape() const {
        return shape_.GetStorageShape();
    }
    Shape &MutableOriginShape() {
        return shape_.MutableOriginShape();
    }
    Shape &MutableStorageShape() {
        return shape_.MutableStorageShape();
    }
    int64_t GetShapeSize() const {
        return GetStorageShape().GetShapeSize();
    }
    size_t GetSize() const {
        return ge::GetSizeInBytes(GetShapeSize(), type_);
    }

    const StorageFormat &GetFormat() const {
        return format_;
    }
    ge::Format GetOriginFormat() const {
        return format_.GetOriginFormat();
    }
    ge::Format GetStorageFormat() const {
        return format_.GetStorageFormat();
    }
    ge::DataType GetDataType() const {
        return type_;
    }
    void SetDataType(ge::DataType type) {
        type_ = type;
    }

    const void *GetAddr() const {
        return data_;
    }
    void *GetAddr() {
        return data_;
    }
    template <class T> const T *GetData() const {
        return static_cast<const T *>(data_);
    }
    template <class T> T *GetData() {
        return static_cast<T *>(data_);
    }

  private:
    StorageShape shape_;
    StorageFormat format_;
    ge::DataType type_ = ge::DT_UNDEFINED;
    void *data_ = nullptr;
};
static_assert(sizeof(Tensor) == sizeof(AivHostTensor));

class CompileTimeTensorDesc : private Tensor {
  public:
    using Tensor::GetDataType;
    using Tensor::GetFormat;
    using Tensor::GetOriginFormat;
    using Tensor::GetStorageFormat;
};

} // namespace gert
