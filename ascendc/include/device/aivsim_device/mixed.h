/* Comes before the source of a kernel that is declared as KERNEL_TYPE_MIX_AIC_1_2. Each of its
 * blocks is a cube core and two vector cores, of which only the vector cores run. */
#pragma once

#include "kernel_operator.h"

#undef AIVSIM_TASK_RATIO
#define AIVSIM_TASK_RATIO 2

#undef AIVSIM_FOR_VECTOR_CORES
#define AIVSIM_FOR_VECTOR_CORES(type) ((type) == KERNEL_TYPE_MIX_AIC_1_2)

/* The cube core's side is compiled too, so that a call of the cube unit there is refused. */
#undef ASCEND_IS_AIV
#undef ASCEND_IS_AIC
#define ASCEND_IS_AIV (true)
#define ASCEND_IS_AIC (false)

namespace AscendC {

inline int64_t GetMixedBlockNum() {
    return GetBlockNum() / AIVSIM_TASK_RATIO;
}

inline int64_t GetMixedSubBlockIdx() {
    return GetBlockIdx() % AIVSIM_TASK_RATIO;
}

constexpr int64_t GetMixedTaskRatio() {
    return AIVSIM_TASK_RATIO;
}

} // namespace AscendC

#define GetBlockNum GetMixedBlockNum
#define GetSubBlockIdx GetMixedSubBlockIdx
#define GetSubBlockNum GetMixedTaskRatio
#define GetTaskRatio GetMixedTaskRatio
#define GetTaskRation GetMixedTaskRatio
