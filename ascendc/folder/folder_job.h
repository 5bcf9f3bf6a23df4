/* One job's use of an operator folder, from its InferShape to its kernel. */
#pragma once

#include "ascendc/folder/definition.h"
#include "ascendc/folder/host_library.h"
#include "ascendc/folder/record.h"
#include "ascendc/kernel/kernel.h"
#include "sim/base/text.h"
#include "sim/host/job.h"

typedef struct KeptKernel {
    uint64_t identity;
    CompiledKernel kernel;
} KeptKernel;

typedef ARRAY(KeptKernel) KeptKernels;

/* NULL if there is none. */
const CompiledKernel *kept_kernel(const KeptKernels *kept, uint64_t identity);

typedef struct FolderJob {
    AivHostServices services; /* first, since host code hands back its address */
    Job *job;
    const Clang *clang;
    const Tree *tree;
    const Definition *definition;
    const AivHostConfig *config;
    const HostLibrary *host;
    const KeptKernels *kept;
    const AivHostFunctions *own_functions; /* those that its OpDef names */
    AivHostFunctions functions;            /* of all its registrations, the latest of each */

    AivHostCall call;
    ARRAY(void *) memory; /* what the call points into */
    TextList errors;      /* that the running function has logged, a line for each place */
    const AivHostKeyForm *key_form; /* the one that last made a key; or NULL */
    RecordFields record;

    CacheEntry neighbours; /* see tree_kernel_includes() */
    CompiledKernel kernel; /* with no handle if it is one of those kept */
} FolderJob;

/* Zeroed memory that lasts as long as the job; or NULL. */
void *folder_job_allocate(FolderJob *work, size_t count, size_t bytes);

/* operands.c: fills in the call's tensors and attributes from the job. */
bool folder_job_describe_problem(FolderJob *work, AivError *error);

/* operands.c: gives the job's outputs the types, or the shapes, that the call now has. */
bool folder_job_take_types(FolderJob *work, AivError *error);
bool folder_job_take_shapes(FolderJob *work, AivError *error);

/* tiling.c: calls InferDataType, InferShape, TilingParse and the tiling, and fills in the plan. */
bool folder_job_plan(FolderJob *work, AivError *error);

/* launch.c: compiles the kernel that the tiling chose, and gives it its arguments. */
bool folder_job_launch(FolderJob *work, AivError *error);
