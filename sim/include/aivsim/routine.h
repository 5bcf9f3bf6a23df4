/* Ascend C's high-level calls, such as Sin, Broadcast and SoftMax. Each is a routine, which is
 * known by its name and takes the arguments that docs/instructions.md lists for it. */
#pragma once

#include <aivsim/kernel.h>
#include <aivsim/routine_space.h>

/* A tensor, or the bits of an integer, a double or an element. All zeros is one that is left out.
 */
typedef struct AivRoutineArgument {
    uint64_t bits;
    bool is_tensor;
    AivTensor tensor;
} AivRoutineArgument;

typedef struct AivRoutineCall {
    const char *name;
    bool reuses_source; /* isReuseSource */
    bool has_tmp;       /* else the routine takes the UB above the TPipe's buffers */
    AivTensor tmp;
    int64_t tmp_bytes;
} AivRoutineCall;

AIV_API void aiv_routine(AivCall at, const AivRoutineCall *call,
                         const AivRoutineArgument *arguments, int count);

/* The routine Broadcast, from the shapes of its tensors. */
AIV_API void aiv_broadcast(AivCall at, const AivRoutineCall *call, AivTensor dst, AivTensor src,
                           int64_t rank, const uint32_t *dst_shape, const uint32_t *src_shape);
