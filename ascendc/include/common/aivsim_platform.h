/* What host code is told of the chip, in an operator's folder and in a program. This is C. */
#pragma once

#include <stdint.h>

typedef struct AivHostPlatform {
    const char *name, *family; /* "Ascend910B1", "Ascend910B" */
    uint32_t arch, vector_cores, cube_cores, register_bytes, system_workspace_bytes;
    uint64_t ub_bytes, ub_withheld_bytes, l2_bytes;
} AivHostPlatform;
