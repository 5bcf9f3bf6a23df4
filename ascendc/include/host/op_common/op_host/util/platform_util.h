/* The chip's sizes, asked of a tiling's context. The constants are the 950's on every chip. */
#pragma once

#include "../../../exe_graph/runtime/tiling_context.h"
#include "../../../tiling/platform/platform_ascendc.h"
#include "op_common/log/log.h"

namespace Ops::Base {

#define AIV_HOST_QUERY(Name, answer)                                            \
    template <class Context> uint32_t Name(const Context *context) {            \
        platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo()); \
        return answer;                                                          \
    }
AIV_HOST_QUERY(GetAivCoreNum, platform.GetCoreNumAiv())
AIV_HOST_QUERY(GetAicCoreNum, platform.GetCoreNumAic())
AIV_HOST_QUERY(GetWorkspaceSize, platform.GetLibApiWorkSpaceSize())
AIV_HOST_QUERY(GetUbBlockSize, 32)
AIV_HOST_QUERY(GetVRegSize, 256)
AIV_HOST_QUERY(GetCacheLineSize, 256)
AIV_HOST_QUERY(GetSectorCacheLineSize, 128)
AIV_HOST_QUERY(GetSimtMaxThreadNum, 2048)
AIV_HOST_QUERY(GetSimtMaxDCacheSize, 128 << 10)
AIV_HOST_QUERY(GetNddmaDcacheSize, 8 << 10)
#undef AIV_HOST_QUERY

template <class Context> uint32_t GetUbSize(const Context *context) {
    uint64_t bytes = 0;
    platform_ascendc::PlatformAscendC(context->GetPlatformInfo())
        .GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
    return bytes;
}

} // namespace Ops::Base
