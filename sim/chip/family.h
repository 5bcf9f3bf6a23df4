/* A family is the parts that source code knows as one, such as Ascend910B. Its names, and what its
 * compiler and libraries take for granted, are in data/families.ini. */
#pragma once

#include <aivsim/types.h>

/* Lists are words between spaces. */
typedef struct ChipFamily {
    char name[32];     /* as its parts' names begin. For chip_load(), it is the usual one */
    char target[32];   /* the compiler's name for its cores */
    char configs[64];  /* for AddConfig; the first is the usual one */
    char folders[64];  /* the subfolders that hold its own source */
    char defines[160]; /* what the compiler defines, besides __NPU_ARCH__ */
    int64_t npu_arch;
    int64_t cores_a_cube; /* 1 where a vector unit is part of an AI core, and not a core itself */
    int64_t register_bytes;
    int64_t library_ub_kib, scratch_at_kib; /* TOTAL_UB_SIZE and TMP_UB_OFFSET */
    int64_t ub_withheld_bytes;        /* in the platform file's size, and not in GetCoreMemSize's */
    int64_t workspace_asked_bytes;    /* GetLibApiWorkSpaceSize */
    int64_t workspace_reserved_bytes; /* what a kernel's own workspace lies behind */
} ChipFamily;

/* The built-in families, counted from 0. Those of one architecture follow each other. False past
 * the last. */
bool chip_family(int index, ChipFamily *family);

/* The family of that architecture that a part's name begins with, or else its first. */
bool chip_family_of(int64_t npu_arch, const char *part, ChipFamily *family);
