/* What a kernel knows of its launch: its block, its workspace, its key and its tiling record. */
#pragma once

#include "aivsim_device/constants.h"
#include "aivsim_device/key_conditions.h"

// clang-format off
enum KernelMetaType {
    KERNEL_TYPE_AIV_ONLY, KERNEL_TYPE_AIC_ONLY, KERNEL_TYPE_MIX_AIV_1_0, KERNEL_TYPE_MIX_AIC_1_0,
    KERNEL_TYPE_MIX_AIC_1_1, KERNEL_TYPE_MIX_AIC_1_2
};
// clang-format on

namespace AscendC {

constexpr int32_t MIX = 0, AIC = 1, AIV = 2;

inline int64_t GetBlockIdx() {
    return aiv_block_idx(aivsim::kernel());
}

inline int64_t GetBlockIdxImpl() {
    return GetBlockIdx();
}

inline int64_t GetBlockNum() {
    return aiv_block_num(aivsim::kernel());
}

/* Each block of a kernel for vector cores is one core, with no cube core to share. */
constexpr int64_t GetSubBlockIdx() {
    return 0;
}

constexpr int64_t GetSubBlockNum() {
    return 1;
}

constexpr int64_t GetTaskRatio() {
    return 1;
}

constexpr int64_t GetTaskRation() {
    return 1;
}

/* The launch has set the workspace already, so only the forced form changes it. */
inline void SetSysWorkspace(GM_ADDR workspace) {
    if (!aivc_state.workspace)
        aivc_state.workspace = reinterpret_cast<uint64_t>(workspace);
}

inline void SetSysWorkspaceForce(GM_ADDR workspace) {
    aivc_state.workspace = reinterpret_cast<uint64_t>(workspace);
}

inline GM_ADDR GetUserWorkspace(GM_ADDR) {
    return reinterpret_cast<GM_ADDR>(aivc_state.workspace + RESERVED_WORKSPACE);
}

} // namespace AscendC

inline GM_ADDR GetSysWorkSpacePtr() {
    return reinterpret_cast<GM_ADDR>(aivc_state.workspace);
}

#ifdef __DAV_VEC__
constexpr int32_t g_coreType = AscendC::AIV;
#else
constexpr int32_t g_coreType = AscendC::MIX;
#endif
#define ASCEND_IS_AIV constexpr(g_coreType == AscendC::AIV)
#define ASCEND_IS_AIC constexpr(false)
#define ASC_IS_AIV ASCEND_IS_AIV
#define ASC_IS_AIC ASCEND_IS_AIC

#ifdef AIVSIM_PROGRAM
#define TILING_KEY_VAR (aivc_state.key)
#endif
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))

#define AIVSIM_TASK_RATIO 1 /* vector cores in a block */
#define AIVSIM_FOR_VECTOR_CORES(type) \
    ((type) == KERNEL_TYPE_AIV_ONLY || (type) == KERNEL_TYPE_MIX_AIV_1_0)
#define KERNEL_TASK_TYPE_DEFAULT(type) \
    static_assert(AIVSIM_FOR_VECTOR_CORES(type), "aivsim: " AIVSIM_CUBE)
#ifdef AIVSIM_PROGRAM /* where a kernel is compiled for all its keys */
#define KERNEL_TASK_TYPE(key, type) KERNEL_TASK_TYPE_DEFAULT(type)
#else
#define KERNEL_TASK_TYPE(key, type) \
    static_assert(!TILING_KEY_IS(key) || AIVSIM_FOR_VECTOR_CORES(type), "aivsim: " AIVSIM_CUBE)
#endif

namespace aivsim {

/* The simulator fills in a copy, so that the compiler can keep the record itself in registers. */
template <class Record> void load_record(Record &record, const void *tiling, size_t offset = 0) {
    alignas(Record) unsigned char loaded[sizeof record];
    AivCall at = here(AIVC_SETUP);
    aiv_load_record(
        at, loaded,
        aivc_global(&aivc_state, reinterpret_cast<uint64_t>(tiling) + offset, AIV_UINT8),
        sizeof loaded);
    __builtin_memcpy((void *)&record, loaded, sizeof loaded);
}

template <class Keyed, class Default>
using RecordOfKey = std::conditional_t<std::is_void_v<Keyed>, Default, Keyed>;
template <int> struct OtherKey;

} // namespace aivsim

/* A registration that is for this key declares a better match. */
void aivsim_record_of_key(...);

/* ASCENDC_TPL_SEL declares a better match. */
constexpr bool aivsim_key_selects_record(...) {
    return false;
}

#define REGISTER_TILING_DEFAULT(...) using AivsimDefaultRecord = __VA_ARGS__
#ifdef AIVSIM_PROGRAM /* where a kernel is compiled for all its keys */
#define REGISTER_TILING_FOR_TILINGKEY(...) static_assert(true)
#else
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...)                                    \
    void aivsim_record_of_key(...);                                                      \
    __VA_ARGS__ aivsim_record_of_key(                                                    \
        std::conditional_t<aivsim::KeyCondition(condition, TILING_KEY_VAR).holds(), int, \
                           aivsim::OtherKey<__COUNTER__>>)
#endif
#define AIVSIM_RECORD aivsim::RecordOfKey<decltype(aivsim_record_of_key(0)), AivsimDefaultRecord>
#define REGISTER_NONE_TILING static_assert(true) /* each use names its record */
#define GET_TILING_DATA(name, tiling)                                                            \
    static_assert(!aivsim_key_selects_record(0),                                                 \
                  "aivsim: ASCENDC_TPL_TILING_STRUCT_SEL does not choose the record here; name " \
                  "it with GET_TILING_DATA_WITH_STRUCT");                                        \
    AIVSIM_RECORD name;                                                                          \
    aivsim::load_record(name, tiling);
#define GET_TILING_DATA_WITH_STRUCT(Record, name, tiling) \
    Record name;                                          \
    aivsim::load_record(name, tiling);
#define GET_TILING_DATA_MEMBER(Record, member, name, tiling) \
    decltype(Record::member) name;                           \
    aivsim::load_record(name, tiling, offsetof(Record, member));
#define GET_TILING_DATA_PTR_WITH_STRUCT(Record, name, tiling) \
    Record *name = reinterpret_cast<Record *>(tiling);
#define COPY_TILING_WITH_STRUCT(Record, source, name)                     \
    GET_TILING_DATA_WITH_STRUCT(Record, aivsim_copy_of_##name, &(source)) \
    Record *name = &aivsim_copy_of_##name;
#define COPY_TILING_WITH_ARRAY(Element, count, source, name) \
    COPY_TILING_WITH_STRUCT(std::remove_cv_t<Element[count]>, source, name)
