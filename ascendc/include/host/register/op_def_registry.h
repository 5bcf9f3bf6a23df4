/* OpDef: an operator's tensors, attributes, chips and kernel files. OP_ADD registers one. */
#pragma once

#include "../tiling/platform/platform_ascendc.h"
#include "op_def_parts.h"

namespace optiling {
using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator &, ge::AscendString &);

/* Registers a function that only a graph's compiler calls. */
struct OpCheckFuncHelper {
    OpCheckFuncHelper(const char *, const char *, OP_CHECK_FUNC) {}
};
} // namespace optiling

#define FUNC_CHECK_SUPPORTED "check_supported"
#define FUNC_OP_SELECT_FORMAT "op_select_format"

namespace ops {

/* What differs on one chip. An input or output that it names replaces the OpDef's. */
class OpAICoreConfig {
  public:
    explicit OpAICoreConfig(const char * = nullptr) {}

    OpParamDef &Input(const char *name) {
        return inputs_[name];
    }
    OpParamDef &Output(const char *name) {
        return outputs_[name];
    }

    OpAICoreConfig &ExtendCfgInfo(const char *key, const char *value) {
        if (std::strcmp(key, "opFile.value") == 0)
            file_ = strdup(value);
        if (std::strcmp(key, "opInterface.value") == 0)
            entry_ = strdup(value);
        return *this;
    }

    AIV_HOST_NO_BEARING(DynamicCompileStaticFlag)
    AIV_HOST_NO_BEARING(DynamicFormatFlag)
    AIV_HOST_NO_BEARING(DynamicRankSupportFlag)
    AIV_HOST_NO_BEARING(DynamicShapeSupportFlag)
    AIV_HOST_NO_BEARING(NeedCheckSupportFlag)
    AIV_HOST_NO_BEARING(PrecisionReduceFlag)

    AivHostConfig Entry(const char *chip) const {
        return {chip, inputs_.Entries(), outputs_.Entries(), file_, entry_};
    }

  private:
    aivsim::NamedParts<OpParamDef> inputs_, outputs_;
    const char *file_ = nullptr, *entry_ = nullptr;
};

class OpAICoreDef {
  public:
    OpAICoreDef &SetTiling(gert::OpImplKernelRegistry::TilingKernelFunc function) {
        gert::OpImplRegisterV2(&functions_).Tiling(function);
        return *this;
    }
    OpAICoreDef &AddConfig(const char *chip, const OpAICoreConfig &config = OpAICoreConfig()) {
        configs_.push_back(config.Entry(strdup(chip)));
        return *this;
    }

    optiling::OP_CHECK_FUNC GetCheckSupport() const {
        return nullptr;
    }

    optiling::OP_CHECK_FUNC GetOpSelectFormat() const {
        return nullptr;
    }

    AIV_HOST_NO_BEARING(SetCheckSupport)
    AIV_HOST_NO_BEARING(SetOpSelectFormat)
    AIV_HOST_NO_BEARING(SetOpSupportInfo)
    AIV_HOST_NO_BEARING(SetOpSpecInfo)
    AIV_HOST_NO_BEARING(SetParamGeneralize)
    AIV_HOST_NO_BEARING(LaunchWithZeroEleOutputTensors)

  private:
    friend class OpDef;
    AivHostFunctions functions_{};
    std::vector<AivHostConfig> configs_;
};

class OpDef {
    using Registry = gert::OpImplKernelRegistry;

  public:
    explicit OpDef(const char *type) {
        core_.functions_.type = type;
    }
    virtual ~OpDef() = default;

    OpParamDef &Input(const char *name) {
        return common_.Input(name);
    }
    OpParamDef &Output(const char *name) {
        return common_.Output(name);
    }
    OpAttrDef &Attr(const char *name) {
        return attributes_[name];
    }
    OpAICoreDef &AICore() {
        return core_;
    }

    OpDef &SetInferShape(Registry::InferShapeKernelFunc function) {
        gert::OpImplRegisterV2(&core_.functions_).InferShape(function);
        return *this;
    }
    OpDef &SetInferDataType(Registry::InferDataTypeKernelFunc function) {
        gert::OpImplRegisterV2(&core_.functions_).InferDataType(function);
        return *this;
    }

    AIV_HOST_NO_BEARING(SetInferShapeRange)
    AIV_HOST_NO_BEARING(EnableFallBack)
    AIV_HOST_NO_BEARING(Comment)

    const AivHostOperator *Entry() const {
        return new AivHostOperator{common_.Entry(nullptr), aivsim::View(core_.configs_),
                                   attributes_.Entries(), core_.functions_};
    }

  private:
    OpAICoreConfig common_;
    aivsim::NamedParts<OpAttrDef> attributes_;
    OpAICoreDef core_;
};

} // namespace ops

namespace aivsim {

/* Made once, and never freed. */
template <class Definition> const AivHostOperator *Define(const char *type) {
    static const AivHostOperator *entry = (new Definition(type))->Entry();
    return entry;
}

} // namespace aivsim

#define OP_ADD(Type, ...)                                         \
    static const AivHostDefinition *AIV_HOST_UNIQUE(definition) = \
        ::aivsim::Enlist(AIV_HOST_LIBRARY.definitions,            \
                         new AivHostDefinition{nullptr, #Type, ::aivsim::Define<Type>})
