/* The contexts in which an operator works out its outputs' shapes and types. */
#pragma once

#include "extended_kernel_context.h"

namespace gert {

class InferShapeContext : public ExtendedKernelContext {
  public:
    AIV_HOST_INPUT_GETTERS(Shape, Shape)
    AIV_HOST_INPUT_GETTERS(Tensor, Tensor)
    Shape *GetOutputShape(size_t i) {
        return Output<Shape>(i);
    }
};

class InferDataTypeContext : public ExtendedKernelContext {
  public:
    ge::DataType GetInputDataType(size_t i) const {
        return TypeOf(Input<Tensor>(i));
    }
    ge::DataType GetRequiredInputDataType(size_t i) const {
        return TypeOf(Member<Tensor>(i, 0));
    }
    ge::DataType GetOptionalInputDataType(size_t i) const {
        return TypeOf(Member<Tensor>(i, 0));
    }
    ge::DataType GetDynamicInputDataType(size_t i, size_t member) const {
        return TypeOf(Member<Tensor>(i, member));
    }
    ge::DataType GetOutputDataType(size_t i) const {
        return TypeOf(Output<Tensor>(i));
    }

    ge::graphStatus SetOutputDataType(size_t i, ge::DataType type) {
        if (!Output<Tensor>(i))
            return ge::GRAPH_PARAM_INVALID;
        Output<Tensor>(i)->SetDataType(type);
        return ge::GRAPH_SUCCESS;
    }

  private:
    static ge::DataType TypeOf(const Tensor *tensor) {
        return tensor ? tensor->GetDataType() : ge::DT_UNDEFINED;
    }
};

template <class T> class Range {
  public:
    Range(T *least = nullptr, T *most = nullptr) : least_(least), most_(most) {}
    T *GetMin() const {
        return least_;
    }
    T *GetMax() const {
        return most_;
    }
    void SetMin(T *least) {
        least_ = least;
    }
    void SetMax(T *most) {
        most_ = most;
    }

  private:
    T *least_, *most_;
};
using TensorRange = Range<Tensor>;

/* A run's shapes are all known, so no function is ever called with one of these. */
class InferShapeRangeContext : public ExtendedKernelContext {
  public:
    AIV_HOST_INPUT_GETTERS(ShapeRange, Range<Shape>)
    AIV_HOST_INPUT_GETTERS(TensorRange, TensorRange)
    Range<Shape> *GetOutputShapeRange(size_t i) {
        return Output<Range<Shape>>(i);
    }
};

} // namespace gert
