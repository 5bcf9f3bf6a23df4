/* A graph's node, as an OpDef's CheckSupport and its like read it. Only a graph's compiler calls
 * those, so no node is ever made: this lets them compile beside the OpDef. */
#pragma once

#include "tensor.h"

namespace ge {

class Operator {
  public:
    Operator() = delete;

    TensorDesc GetInputDesc(uint32_t) const {
        __builtin_trap();
    }
    TensorDesc GetInputDesc(const std::string &) const {
        __builtin_trap();
    }
    TensorDesc GetInputDescByName(const char *) const {
        __builtin_trap();
    }
    TensorDesc GetDynamicInputDesc(const char *, uint32_t) const {
        __builtin_trap();
    }
    TensorDesc GetOutputDesc(uint32_t) const {
        __builtin_trap();
    }
    TensorDesc GetOutputDesc(const std::string &) const {
        __builtin_trap();
    }
    TensorDesc GetOutputDescByName(const char *) const {
        __builtin_trap();
    }
    size_t GetInputsSize() const {
        __builtin_trap();
    }
    size_t GetOutputsSize() const {
        __builtin_trap();
    }
    graphStatus GetName(AscendString &) const {
        __builtin_trap();
    }
    graphStatus GetOpType(AscendString &) const {
        __builtin_trap();
    }
    template <class T> graphStatus GetAttr(const std::string &, T &) const {
        __builtin_trap();
    }
};

} // namespace ge
