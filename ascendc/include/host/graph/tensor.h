/* What a graph knows of a tensor. */
#pragma once

#include "types.h"

namespace ge {

class TensorDesc {
  public:
    explicit TensorDesc(Shape shape = {}, Format format = FORMAT_ND, DataType type = DT_FLOAT)
        : shape_(std::move(shape)), format_(format), type_(type) {}

    Shape GetShape() const {
        return shape_;
    }
    Shape GetOriginShape() const {
        return shape_;
    }
    Format GetFormat() const {
        return format_;
    }
    Format GetOriginFormat() const {
        return format_;
    }
    DataType GetDataType() const {
        return type_;
    }

  private:
    Shape shape_;
    Format format_;
    DataType type_;
};

} // namespace ge
