/* What the host helpers of the high-level calls share. The sizes of temporary space come from the
 * routines themselves, so a kernel that is given them passes the routines' checks. */
#pragma once

#include "../../graph/types.h"
#include "../../platform/platform_ascendc.h"
#include "../../register/tilingdata_base.h"
#include "aivsim_common/high_tilings.h"

#define AIVSIM_RECORD_WHOLE(name) TILING_DATA_FIELD_DEF(uint32_t, name)
#define AIVSIM_RECORD(Name, FIELDS) \
    BEGIN_TILING_DATA_DEF(Name)     \
    FIELDS(AIVSIM_RECORD_WHOLE, TILING_DATA_FIELD_DEF) END_TILING_DATA_DEF

namespace optiling {
AIVSIM_HIGH_TILINGS(AIVSIM_RECORD)
} // namespace optiling

namespace AscendC {
using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;
} // namespace AscendC

namespace aivsim {

/* A shape as rows of its last axis. */
struct Matrix {
    Matrix(uint32_t rows, uint32_t columns) : rows(rows), columns(columns) {}
    Matrix(const ge::Shape &shape) {
        for (int64_t length : shape.GetDims()) {
            rows *= columns;
            columns = uint32_t(length);
        }
    }

    uint32_t rows = 1, columns = 1;
};

inline Matrix Larger(const ge::Shape &a, const ge::Shape &b) {
    return a.GetShapeSize() >= b.GetShapeSize() ? a : b;
}

/* No space, if there is no name. */
inline AivRoutineSpace Space(const char *name, Matrix data, uint32_t type_bytes, bool reuse,
                             AivSortSize sort = {}) {
    auto *platform = platform_ascendc::PlatformAscendCManager::GetInstance();
    if (!platform || !name)
        return {};
    AivRoutineSize size = {platform->GetCurNpuArch() == NpuArch::DAV_3510 ? AIV_ARCH_950
                                                                          : AIV_ARCH_910B,
                           data.rows,
                           data.columns,
                           int(type_bytes),
                           reuse,
                           sort};
#ifdef AIVSIM_PROGRAM
    return aivsim_routine_space(name, size);
#else
    return AIV_HOST_LIBRARY.services->routine_space(name, size);
#endif
}

inline bool Sizes(const char *name, Matrix data, uint32_t type_bytes, bool reuse, uint32_t &most,
                  uint32_t &least, AivSortSize sort = {}) {
    AivRoutineSpace space = Space(name, data, type_bytes, reuse, sort);
    most = uint32_t(space.most_bytes);
    least = uint32_t(space.least_bytes);
    return true;
}

/* The most space, as a multiple of the data's bytes and some more. */
inline void Factors(const char *name, uint32_t type_bytes, uint32_t &factor, uint32_t &extra) {
    constexpr uint32_t count = 1024;
    int64_t once = Space(name, {1, count}, type_bytes, false).most_bytes;
    int64_t twice = Space(name, {1, 2 * count}, type_bytes, false).most_bytes;
    factor = type_bytes ? uint32_t((twice - once) / (count * type_bytes)) : 0;
    extra = uint32_t(2 * once - twice);
}

/* `tiling` is a plain structure, or the record that has the same members. */
template <class Plain, class Tiling> bool Give(const Plain &plain, Tiling &tiling) {
    static_assert(sizeof plain == sizeof tiling, "this is another call's tiling");
    std::memcpy(static_cast<void *>(&tiling), &plain, sizeof plain);
    return true;
}

} // namespace aivsim

/* The flags that follow the type's size change no size here. */
#define AIVSIM_SIZES_APART(Name, routine)                                                \
    template <class... Flags>                                                            \
    uint32_t Get##Name##MaxTmpSize(const TensorShape &shape, uint32_t bytes, Flags...) { \
        return uint32_t(aivsim::Space(#routine, shape, bytes, false).most_bytes);        \
    }                                                                                    \
    template <class... Flags>                                                            \
    uint32_t Get##Name##MinTmpSize(const TensorShape &shape, uint32_t bytes, Flags...) { \
        return uint32_t(aivsim::Space(#routine, shape, bytes, false).least_bytes);       \
    }
