/* The contexts of a tiling, and of the step before it that fills in the compile info. */
#pragma once

#include "../../aivsim_host/layout.h"
#include "../../platform/platform_infos_def.h"
#include "extended_kernel_context.h"

namespace gert {

/* The record's bytes. */
class TilingData {
  public:
    size_t GetCapacity() const {
        return bytes_.capacity;
    }
    size_t GetDataSize() const {
        return bytes_.size;
    }
    void SetDataSize(size_t size) {
        bytes_.size = size;
    }
    void *GetData() {
        return bytes_.data;
    }
    const void *GetData() const {
        return bytes_.data;
    }

    /* The place of `size` more bytes; or null. */
    void *Expand(size_t size) {
        if (size > bytes_.capacity - bytes_.size)
            return nullptr;
        bytes_.size += size;
        return static_cast<char *>(bytes_.data) + bytes_.size - size;
    }

    template <class T> ge::graphStatus Append(const T *values, size_t count) {
        void *place = Expand(sizeof(T) * count);
        if (!place)
            return ge::GRAPH_FAILED;
        std::memcpy(place, values, sizeof(T) * count);
        aivsim::Placed<T>(place);
        return ge::GRAPH_SUCCESS;
    }
    template <class T> ge::graphStatus Append(const T &value) {
        return Append(&value, 1);
    }

  private:
    AivHostVector bytes_;
};

class TilingParseContext : public ExtendedKernelContext {
  public:
    fe::PlatFormInfos *GetPlatformInfo() const {
        return reinterpret_cast<fe::PlatFormInfos *>(&call_.platform);
    }
    template <class T> T *GetCompiledInfo() {
        return static_cast<T *>(call_.compile_info);
    }
    const char *GetCompiledJson() const {
        return "{}";
    }
};

class TilingContext : public ExtendedKernelContext {
  public:
    AIV_HOST_INPUT_GETTERS(Shape, StorageShape)
    AIV_HOST_INPUT_GETTERS(Tensor, Tensor)
    const StorageShape *GetOutputShape(size_t i) const {
        return Output<StorageShape>(i);
    }

    fe::PlatFormInfos *GetPlatformInfo() const {
        return reinterpret_cast<fe::PlatFormInfos *>(&call_.platform);
    }
    const void *GetCompileInfo() const {
        return call_.compile_info;
    }
    template <class T> const T *GetCompileInfo() const {
        return static_cast<const T *>(call_.compile_info);
    }

    /* Every tensor is contiguous, and determinism is not asked for. */
    bool InputIsView(size_t) const {
        return false;
    }
    bool DynamicInputIsView(size_t, size_t) const {
        return false;
    }
    const Stride *GetInputStride(size_t) const {
        return nullptr;
    }
    const Stride *GetDynamicInputStride(size_t, size_t) const {
        return nullptr;
    }
    int32_t GetDeterministic() const {
        return 0;
    }
    int32_t GetDeterministicLevel() const {
        return 0;
    }

    TilingData *GetRawTilingData() {
        return reinterpret_cast<TilingData *>(&call_.record);
    }

    template <class T> T *GetTilingData() {
        if (sizeof(T) > call_.record.capacity)
            return nullptr;
        call_.record.size = sizeof(T);
        aivsim::Placed<T>(call_.record.data);
        return static_cast<T *>(call_.record.data);
    }

    size_t GetWorkspaceNum() const {
        return call_.workspace_count;
    }
    size_t *GetWorkspaceSizes(size_t count) {
        if (count > AIV_HOST_MAX_WORKSPACES)
            return nullptr;
        call_.workspace_count = count;
        return call_.workspaces;
    }

#define AIV_HOST_RESULT(Name, member)                         \
    auto Get##Name() const {                                  \
        return call_.member;                                  \
    }                                                         \
    ge::graphStatus Set##Name(decltype(call_.member) value) { \
        call_.member = value;                                 \
        return ge::GRAPH_SUCCESS;                             \
    }
    AIV_HOST_RESULT(TilingKey, key)
    AIV_HOST_RESULT(BlockDim, blocks)
    AIV_HOST_RESULT(SimdNumBlocks, blocks)
    AIV_HOST_RESULT(LocalMemorySize, local_memory_bytes)
    AIV_HOST_RESULT(DynUBufSize, local_memory_bytes)
    AIV_HOST_RESULT(ScheduleMode, schedule_mode)
    AIV_HOST_RESULT(NeedAtomic, clear_outputs)
#undef AIV_HOST_RESULT
};

} // namespace gert
