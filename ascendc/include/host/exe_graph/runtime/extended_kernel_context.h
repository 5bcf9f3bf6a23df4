/* What every context can tell: the operator's tensors and attributes. A context is an AivHostCall.
 *
 * A plain index counts the tensors that are there, so an absent optional input moves the later ones
 * down and a list moves them up. The Required, Optional and Dynamic forms count declared inputs. */
#pragma once

#include "runtime_attrs.h"
#include "tensor.h"

namespace gert {

class AnchorInstanceInfo {
  public:
    size_t GetInstanceNum() const {
        return slot_.count;
    }
    size_t GetInstanceStart() const {
        return slot_.first;
    }

  private:
    AivHostSlot slot_;
};

class ComputeNodeInfo {
  public:
    const char *GetNodeType() const {
        return call_.type;
    }
    const char *GetNodeName() const {
        return call_.type;
    }
    size_t GetInputsNum() const {
        return call_.inputs.tensor_count;
    }
    size_t GetOutputsNum() const {
        return call_.outputs.tensor_count;
    }
    size_t GetIrInputsNum() const {
        return call_.inputs.slot_count;
    }
    size_t GetIrOutputsNum() const {
        return call_.outputs.slot_count;
    }
    const AnchorInstanceInfo *GetInputInstanceInfo(size_t i) const {
        return Slot(call_.inputs, i);
    }
    const AnchorInstanceInfo *GetOutputInstanceInfo(size_t i) const {
        return Slot(call_.outputs, i);
    }
    const CompileTimeTensorDesc *GetInputTdInfo(size_t i) const {
        return Input<Desc>(i);
    }
    const CompileTimeTensorDesc *GetOutputTdInfo(size_t i) const {
        return Output<Desc>(i);
    }
    const RuntimeAttrs *GetAttrs() const {
        return reinterpret_cast<const RuntimeAttrs *>(&call_.attributes);
    }

  protected:
    using Desc = CompileTimeTensorDesc;

    /* A tensor starts with its StorageShape, and that with its origin Shape: T is any of them. */
    template <class T> T *Input(size_t i) const {
        return At<T>(call_.inputs, i);
    }
    template <class T> T *Output(size_t i) const {
        return At<T>(call_.outputs, i);
    }
    template <class T> T *Member(size_t declared, size_t member) const {
        const AnchorInstanceInfo *slot = GetInputInstanceInfo(declared);
        bool there = slot && member < slot->GetInstanceNum();
        return there ? Input<T>(slot->GetInstanceStart() + member) : nullptr;
    }

    mutable AivHostCall call_;

  private:
    template <class T> static T *At(const AivHostSide &side, size_t i) {
        return i < side.tensor_count ? reinterpret_cast<T *>(side.tensors + i) : nullptr;
    }
    static const AnchorInstanceInfo *Slot(const AivHostSide &side, size_t i) {
        return i < side.slot_count ? reinterpret_cast<AnchorInstanceInfo *>(side.slots + i)
                                   : nullptr;
    }
};

/* GetInputWhat(i), and its Required, Optional and Dynamic forms. */
#define AIV_HOST_INPUT_GETTERS(What, T)                             \
    const T *GetInput##What(size_t i) const {                       \
        return Input<T>(i);                                         \
    }                                                               \
    const T *GetRequiredInput##What(size_t i) const {               \
        return Member<T>(i, 0);                                     \
    }                                                               \
    const T *GetOptionalInput##What(size_t i) const {               \
        return Member<T>(i, 0);                                     \
    }                                                               \
    const T *GetDynamicInput##What(size_t i, size_t member) const { \
        return Member<T>(i, member);                                \
    }

class ExtendedKernelContext : public ComputeNodeInfo {
  public:
    AIV_HOST_INPUT_GETTERS(Desc, CompileTimeTensorDesc)
    const CompileTimeTensorDesc *GetOutputDesc(size_t i) const {
        return GetOutputTdInfo(i);
    }
    const ComputeNodeInfo *GetComputeNodeInfo() const {
        return this;
    }
    size_t GetComputeNodeInputNum() const {
        return GetInputsNum();
    }
    size_t GetComputeNodeOutputNum() const {
        return GetOutputsNum();
    }
    const AnchorInstanceInfo *GetIrInputInstanceInfo(size_t i) const {
        return GetInputInstanceInfo(i);
    }
    const AnchorInstanceInfo *GetIrOutputInstanceInfo(size_t i) const {
        return GetOutputInstanceInfo(i);
    }
};

} // namespace gert
