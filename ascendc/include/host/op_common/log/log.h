/* An operator's logging and checking macros. Only errors are kept. */
#pragma once

#include "../../base/err_msg.h"
#include "../../exe_graph/runtime/shape.h"
#include "../../graph/utils/type_utils.h"

namespace Ops::Base {

inline std::string ToString(ge::DataType type) {
    return ge::TypeUtils::DataTypeToSerialString(type);
}

inline std::string ToString(ge::Format format) {
    return ge::TypeUtils::FormatToSerialString(format);
}

inline std::string ToString(const gert::Shape &shape) {
    std::string text;
    for (size_t i = 0; i < shape.GetDimNum(); i++)
        text += (i ? ", " : "") + std::to_string(shape[i]);
    return "[" + text + "]";
}

} // namespace Ops::Base

namespace aivsim {

template <class... T> void Unlogged(const T &...) {}

/* Each {} in the sentence stands for the next part. */
template <class... T>
void LogSentence(const char *file, int line, std::string_view sentence, const T &...parts) {
    std::ostringstream text;
    auto put = [&](const auto &part) {
        size_t gap = sentence.find("{}");
        text << sentence.substr(0, gap) << part;
        sentence.remove_prefix(gap + 2);
    };
    (put(parts), ...);
    text << sentence;
    LogErrorf(file, line, "%s", text.str().c_str());
}

} // namespace aivsim

#define likely(condition) (condition)
#define unlikely(condition) (condition)

/* As with the vendor's default level, the arguments of the lesser ones are not evaluated. */
#define OP_LOGD(...) (false ? ::aivsim::Unlogged(__VA_ARGS__) : void())
#define OP_LOGI OP_LOGD
#define OP_LOGW OP_LOGD
#define OP_LOGE(who, ...) ::aivsim::LogErrorf(__FILE__, __LINE__, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT OP_LOGE

#define OP_CHECK_IF(failed, log, leave) \
    do                                  \
        if (failed) {                   \
            log;                        \
            leave;                      \
        }                               \
    while (0)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)                            \
    OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), \
                return ge::GRAPH_FAILED)

/* After the operator's name, these take what is wrong, what it has, and what it needs or why. */
#define AIV_HOST_SAY(...) ::aivsim::LogSentence(__FILE__, __LINE__, __VA_ARGS__)
#define AIV_HOST_NOT(what, who, ...) \
    AIV_HOST_SAY("{} has the " what " {}, and needs {}", __VA_ARGS__)
#define AIV_HOST_WHY(what, who, ...) AIV_HOST_SAY("{} cannot have the " what " {}: {}", __VA_ARGS__)

#define OP_LOGE_FOR_INVALID_SHAPE(...) AIV_HOST_NOT("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) AIV_HOST_NOT("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) AIV_HOST_NOT("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) AIV_HOST_NOT("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(...) AIV_HOST_NOT("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(...) AIV_HOST_NOT("count", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) AIV_HOST_NOT("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) AIV_HOST_NOT("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(...) AIV_HOST_NOT("stride", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) AIV_HOST_WHY("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) AIV_HOST_WHY("shapes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) AIV_HOST_WHY("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) AIV_HOST_WHY("ranks", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) AIV_HOST_WHY("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) AIV_HOST_WHY("sizes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) AIV_HOST_WHY("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) AIV_HOST_WHY("formats", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) AIV_HOST_WHY("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) AIV_HOST_WHY("types", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(...) AIV_HOST_WHY("counts", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) AIV_HOST_WHY("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) AIV_HOST_WHY("values", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(...) AIV_HOST_WHY("length", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(...) AIV_HOST_NOT("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(...) AIV_HOST_NOT("length", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(...) AIV_HOST_NOT("shape", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(...) AIV_HOST_NOT("size", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(...) AIV_HOST_NOT("format", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(...) AIV_HOST_NOT("type", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT(who, name) AIV_HOST_SAY("{} is needed, and is absent", name)
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(who, ...) AIV_HOST_SAY("{}: {}", __VA_ARGS__)
