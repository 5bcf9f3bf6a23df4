/* IMPL_OP_INFERSHAPE and IMPL_OP_OPTILING: an operator's functions, registered under its type. */
#pragma once

#include "../exe_graph/runtime/infer_shape_context.h"
#include "../exe_graph/runtime/tiling_context.h"
#include "../securec.h"

namespace gert {

struct OpImplKernelRegistry {
    using InferShapeKernelFunc = ge::graphStatus (*)(InferShapeContext *);
    using InferShapeRangeKernelFunc = ge::graphStatus (*)(InferShapeRangeContext *);
    using InferDataTypeKernelFunc = ge::graphStatus (*)(InferDataTypeContext *);
    using TilingKernelFunc = ge::graphStatus (*)(TilingContext *);
    using TilingParseFunc = ge::graphStatus (*)(TilingParseContext *);
};

class OpImplRegisterV2 : public OpImplKernelRegistry {
    using Self = OpImplRegisterV2;

  public:
    explicit OpImplRegisterV2(AivHostFunctions *entry) : entry_(entry) {}
    explicit OpImplRegisterV2(const char *type)
        : entry_(aivsim::Enlist(AIV_HOST_LIBRARY.functions, new AivHostFunctions{nullptr, type})) {}

    Self &InferShape(InferShapeKernelFunc function) {
        return Set(entry_->infer_shape, function);
    }
    Self &InferDataType(InferDataTypeKernelFunc function) {
        return Set(entry_->infer_type, function);
    }
    Self &Tiling(TilingKernelFunc function, size_t record_capacity = 0) {
        entry_->record_capacity = record_capacity;
        return Set(entry_->tiling, function);
    }
    template <class CompileInfo> Self &TilingParse(TilingParseFunc function) {
        entry_->new_compile_info = []() -> void * { return new CompileInfo(); };
        return Set(entry_->parse, function);
    }

    Self &InputsDataDependency(std::initializer_list<int32_t> inputs) {
        for (int32_t input : inputs)
            entry_->values_needed |= uint64_t{1} << input;
        return *this;
    }
    Self &TilingInputsDataDependency(std::initializer_list<int32_t> inputs,
                                     std::initializer_list<int32_t> = {}) {
        return InputsDataDependency(inputs);
    }

    /* These follow the declared attributes, and always have the values given here. */
    template <class T> Self &PrivateAttr(const char *, const std::vector<T> &values) {
        return AddPrivate(new AivHostVector(aivsim::View(*new std::vector<T>(values))));
    }
    template <class T> Self &PrivateAttr(const char *, T value) {
        if constexpr (std::is_pointer_v<T>)
            return AddPrivate(value);
        else if constexpr (std::is_integral_v<T>)
            return AddPrivate(new int64_t(value));
        else
            return AddPrivate(new float(value));
    }

    /* These serve graphs of unknown shapes and the choice among prebuilt kernels, not a launch. */
    Self &InferShapeRange(InferShapeRangeKernelFunc) {
        return *this;
    }
    Self &OutputShapeDependOnCompute(std::initializer_list<int32_t>) {
        return *this;
    }
    template <class Function> Self &GenSimplifiedKey(Function) {
        return *this;
    }

  private:
    template <class Function> Self &Set(AivHostFunction *&place, Function function) {
        place = reinterpret_cast<AivHostFunction *>(function);
        return *this;
    }

    Self &AddPrivate(const void *value) {
        AivHostVector &list = entry_->private_attributes;
        void *longer = std::realloc(list.data, (list.size + 1) * sizeof value);
        if (!longer)
            std::abort();
        list.data = longer;
        static_cast<const void **>(list.data)[list.size++] = value;
        return *this;
    }

    AivHostFunctions *entry_;
};

enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

} // namespace gert

#define IMPL_OP(type) \
    static ::gert::OpImplRegisterV2 AIV_HOST_UNIQUE(functions) = ::gert::OpImplRegisterV2(#type)
#define IMPL_OP_INFERSHAPE(type) IMPL_OP(type)
#define IMPL_OP_OPTILING(type) IMPL_OP(type)
#define DEVICE_IMPL_OP_OPTILING(type) IMPL_OP(type)
