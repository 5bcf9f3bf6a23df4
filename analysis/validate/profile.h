/* Reads what the vendor's profiler wrote about a kernel: OpBasicInfo.csv and PipeUtilization.csv
 * from `msprof op`, op_summary.csv from a whole application, or PyTorch's kernel_details.csv. */
#pragma once

#include "analysis/validate/times.h"

/* Which launches to take from a profile that has several. */
typedef struct ProfileQuery {
    const char *path;      /* one of those files, or a folder above them */
    const char *name;      /* or NULL. Letter case and underscores do not count */
    bool name_required;    /* if not, a profile of a single kernel is taken whatever its name */
    const AivShape *shape; /* of the first input; or NULL */
} ProfileQuery;

typedef struct Profile {
    char name[256];
    int launches;
    Times times;       /* the medians over the launches */
    bool per_block;    /* as for times_of() */
    int64_t blocks;    /* these two are 0 if the profile does not say */
    int64_t clock_mhz; /* stated or, if `per_block` is false, cycles over time for each block */
    char shape[96];    /* of the first input; or empty */
} Profile;

bool profile_read(Profile *profile, const ProfileQuery *query, AivError *error);
