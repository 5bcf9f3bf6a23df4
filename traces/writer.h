/* Stores a run, whole or not at all. */
#pragma once

#include "traces/source_files.h"
#include "traces/spool.h"

typedef struct NamedValue {
    const char *name;
    SqlValue value;
    bool given; /* for a setting: by the user, and not the operator's own choice */
} NamedValue;

/* Everything is borrowed. Text that does not apply is NULL. */
typedef struct StoredRun {
    int64_t sweep_id; /* or 0 */
    const char *op, *variant, *dtype;
    const char *shape;               /* "326x326" */
    const char *status;              /* "ok", "fault" or "mismatch" */
    const char *mismatch;            /* where the output differs from the reference */
    const char *bottleneck, *advice; /* a sentence each */
    bool verified;
    SqlValue max_abs_error, max_rel_error; /* NULL, as they start, if nothing was compared */
    const char *command;
    const char *compiler; /* of an Ascend C kernel: "Clang 16.0.6" */
    const Chip *chip;
    int64_t blocks, tiling_key, workspace_bytes;
    const NamedValue *settings, *tiling; /* the tiling record's fields, in order */
    int setting_count, tiling_count;
    const Outcome *outcome;    /* its sites must be valid in this process; `gm` is not used */
    const Spool *spool;        /* or NULL */
    SourceReader *read_source; /* or NULL, to store none */
    const void *source_context;
} StoredRun;

/* Uses a transaction of its own, unless the caller has begun one. In that case a failure leaves
 * part of a run behind, and the caller must roll back. */
bool store_add_run(Store *store, const StoredRun *run, int64_t *run_id, AivError *error);
