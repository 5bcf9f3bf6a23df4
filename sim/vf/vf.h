/* Vector functions: the 950's SIMT and SIMD programs, as the rest of the machine uses them. The
 * same program gives the values, the addresses and the cost. docs/vector-functions.md has the
 * language. */
#pragma once

#include "sim/base/arena.h"
#include "sim/exec/exec.h"

typedef struct VfProgram VfProgram;

typedef enum VfParameterKind {
    VF_INTEGER,
    VF_REAL,
    VF_UB_POINTER,
    VF_GM_POINTER,
    VF_FLAT_POINTER /* only while building: a call will show which of the others it is */
} VfParameterKind;

typedef struct VfParameter {
    const char *name; /* never "dtype" or "threads", which a stream's call line uses */
    VfParameterKind kind;
    bool flat; /* it was a VF_FLAT_POINTER, and its argument has settled its kind */
} VfParameter;

typedef struct VfSignature {
    const char *name;
    const char *text; /* the whole function, laid out a statement a line */
    bool simt;
    int parameter_count;
    VfParameter parameters[MAX_CALL_ARGUMENTS];
} VfSignature;

/* Compiles the function in `text`, which is in the C dialect or is a list of operations (text.h),
 * with T standing for `dtype`. `site` is where the text starts. If the text has line breaks, faults
 * point at the line of the statement. On failure returns NULL, with the place of the mistake in
 * *error_offset. */
VfProgram *vf_compile(const char *text, const AivSite *site, AivDtype dtype, size_t *error_offset,
                      AivError *error);
const VfSignature *vf_signature(const VfProgram *program);
void vf_free(VfProgram *program);

/* What a run's cores share: scratch space, and costs already worked out. */
typedef struct VfShared VfShared;
VfShared *vf_shared_new(Arena *arena);
void vf_shared_free(VfShared *shared);

/* One core's unit: the call in progress, and the SIMT data cache. Both return NULL without memory.
 */
typedef struct VfUnit VfUnit;
VfUnit *vf_unit_new(VfShared *shared);
void vf_unit_free(VfUnit *unit);

/* Starts the call exec->instruction, or if `resume` carries on with it, for a bounded amount of
 * work. Returns true if that finished it. *until is the cycle at which that work ends, which is
 * when the next step comes. A core that is stopped takes no further step. */
bool vf_step(VfUnit *unit, Exec *exec, bool resume, int64_t *until);
