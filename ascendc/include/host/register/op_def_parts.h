/* The parts of an OpDef: its inputs, outputs and attributes. */
#pragma once

#include <list>

#include "op_impl_registry.h"

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class DependScope { ALL, TILING };
enum class ScalarType {
    UINT64,
    INT64,
    UINT32,
    INT32,
    UINT16,
    INT16,
    UINT8,
    INT8,
    FLOAT32,
    FLOAT16
};

struct ScalarVar {
    ScalarType scalar_type;
    double value;
    template <class T> ScalarVar(ScalarType type, T number) : scalar_type(type), value(number) {}
};

/* A method that matters only to graphs, to generated aclnn calls or to documents. */
#define AIV_HOST_NO_BEARING(Name)                    \
    template <class... T> auto &Name(const T &...) { \
        return *this;                                \
    }

class OpParamDef {
  public:
    explicit OpParamDef(const char *name) : entry_{strdup(name), AIV_HOST_REQUIRED} {}
    const AivHostParameter &Entry() const {
        return entry_;
    }

    OpParamDef &ParamType(Option option) {
        entry_.presence = static_cast<AivHostPresence>(option);
        return *this;
    }
    OpParamDef &DataType(std::vector<ge::DataType> types) {
        return Keep(entry_.types, types);
    }
    OpParamDef &Format(std::vector<ge::Format> formats) {
        return Keep(entry_.formats, formats);
    }
    OpParamDef &DataTypeList(std::vector<ge::DataType> types) {
        entry_.any_type = true;
        return DataType(types);
    }
    OpParamDef &FormatList(std::vector<ge::Format> formats) {
        entry_.any_format = true;
        return Format(formats);
    }
    OpParamDef &Follow(const char *input, FollowType what = FollowType::ALL) {
        entry_.follows = strdup(input);
        entry_.follows_type |= what == FollowType::ALL || what == FollowType::DTYPE;
        entry_.follows_shape |= what == FollowType::ALL || what == FollowType::SHAPE;
        return *this;
    }
    OpParamDef &ValueDepend(Option option, DependScope = DependScope::ALL) {
        entry_.value_needed = option != IGNORE;
        return *this;
    }
    OpParamDef &OutputShapeDependOnCompute() {
        entry_.shape_computed = true;
        return *this;
    }
    OpParamDef &InitValue(uint64_t value) {
        return InitValue({ScalarType::UINT64, value});
    }
    OpParamDef &InitValue(const ScalarVar &value) {
        entry_.cleared = true;
        entry_.initial_value = value.value;
        return *this;
    }

    OpParamDef &UnknownShapeFormat(std::vector<ge::Format>) {
        return *this;
    }
    OpParamDef &DataTypeForBinQuery(std::vector<ge::DataType>) {
        return *this;
    }
    OpParamDef &FormatForBinQuery(std::vector<ge::Format>) {
        return *this;
    }
    AIV_HOST_NO_BEARING(AutoContiguous)
    AIV_HOST_NO_BEARING(IgnoreContiguous)
    AIV_HOST_NO_BEARING(Scalar)
    AIV_HOST_NO_BEARING(ScalarList)
    AIV_HOST_NO_BEARING(To)
    AIV_HOST_NO_BEARING(Version)
    AIV_HOST_NO_BEARING(Comment)

  private:
    template <class T> OpParamDef &Keep(AivHostVector &place, const std::vector<T> &values) {
        place = aivsim::View(*new std::vector<int32_t>(values.begin(), values.end()));
        return *this;
    }

    AivHostParameter entry_;
};

class OpAttrDef {
  public:
    explicit OpAttrDef(const char *name) : entry_{strdup(name), AIV_HOST_INTEGER, true} {}
    const AivHostAttribute &Entry() const {
        return entry_;
    }

    OpAttrDef &AttrType(Option option) {
        entry_.required = option == REQUIRED;
        return *this;
    }

#define AIV_HOST_ATTRIBUTE(Name, kind, T)                 \
    OpAttrDef &Name() {                                   \
        return Set(kind, nullptr);                        \
    }                                                     \
    OpAttrDef &Name(T fallback) {                         \
        return Set(kind, strdup(Text(fallback).c_str())); \
    }
    AIV_HOST_ATTRIBUTE(Int, AIV_HOST_INTEGER, int64_t)
    AIV_HOST_ATTRIBUTE(Float, AIV_HOST_REAL, float)
    AIV_HOST_ATTRIBUTE(Bool, AIV_HOST_BOOLEAN, bool)
    AIV_HOST_ATTRIBUTE(String, AIV_HOST_TEXT, const char *)
    AIV_HOST_ATTRIBUTE(ListInt, AIV_HOST_INTEGERS, std::vector<int64_t>)
    AIV_HOST_ATTRIBUTE(ListFloat, AIV_HOST_REALS, std::vector<float>)
    AIV_HOST_ATTRIBUTE(ListBool, AIV_HOST_BOOLEANS, std::vector<bool>)
    AIV_HOST_ATTRIBUTE(ListListInt, AIV_HOST_INTEGER_LISTS, std::vector<std::vector<int64_t>>)
#undef AIV_HOST_ATTRIBUTE

    AIV_HOST_NO_BEARING(Version)
    AIV_HOST_NO_BEARING(Comment)

  private:
    static std::string Text(const char *value) {
        return value;
    }
    static std::string Text(int64_t value) {
        return std::to_string(value);
    }
    static std::string Text(bool value) {
        return value ? "true" : "false";
    }

    /* With the fewest digits that read back as the same float. */
    static std::string Text(float value) {
        char text[32];
        for (int digits = 6; digits <= 9; digits++) {
            std::snprintf(text, sizeof text, "%.*g", digits, value);
            if (std::strtof(text, nullptr) == value)
                break;
        }
        return text;
    }

    template <class T> static std::string Text(const std::vector<T> &values) {
        std::string text;
        for (const T &value : values)
            text += (text.empty() ? "" : ",") + Text(value);
        return "[" + text + "]";
    }

    OpAttrDef &Set(AivHostKind kind, const char *fallback) {
        entry_.kind = kind;
        entry_.fallback = fallback;
        return *this;
    }

    AivHostAttribute entry_;
};

} // namespace ops

namespace aivsim {

/* Parts that are made the first time that they are named, and keep their addresses. */
template <class Part> class NamedParts {
  public:
    Part &operator[](const char *name) {
        for (Part &part : parts_)
            if (std::strcmp(part.Entry().name, name) == 0)
                return part;
        return parts_.emplace_back(name);
    }

    AivHostVector Entries() const {
        auto *entries = new std::vector<std::decay_t<decltype(parts_.front().Entry())>>;
        for (const Part &part : parts_)
            entries->push_back(part.Entry());
        return View(*entries);
    }

  private:
    std::list<Part> parts_;
};

} // namespace aivsim
