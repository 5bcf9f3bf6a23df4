/* One kernel launch: everything that decides a run's values, time and faults. An operator's job
 * (sim/host/job.h) and a stream (sim/stream/stream.h) each make one. */
#pragma once

#include <aivsim/operator.h>

#include "sim/chip/chip.h"
#include "sim/data/contents.h"

enum { MAX_GM_TENSORS = 8192, MAX_BLOCKS = 1 << 20, MAX_NAME_BYTES = 64 };
#define MAX_TENSOR_BYTES (INT64_C(1) << 46)

/* Cuts an offset or a length to one that is still outside every tensor, and safe to add to another.
 */
static inline int64_t gm_clamp(__int128 bytes) {
    const int64_t far = INT64_C(1) << 60;
    return bytes > far ? far : bytes < -far ? -far : (int64_t)bytes;
}

typedef enum TensorRole {
    TENSOR_INPUT,
    TENSOR_OUTPUT,
    TENSOR_WORKSPACE,
    TENSOR_CONSTANT /* the tiling record is one, named "tiling" */
} TensorRole;

typedef struct LaunchTensor {
    char name[MAX_NAME_BYTES];
    TensorRole role;
    AivTensorType type;
    int64_t bytes;
    Contents contents; /* at the start; owned by whoever made the launch */
    int64_t address;   /* where L2 sees it, if it outlives the launch; else 0 */
} LaunchTensor;

typedef enum TilingLoad {
    TILING_LOAD_UB,
    TILING_LOAD_TAIL,
    TILING_LOAD_DIRECT,
    TILING_LOAD_NONE
} TilingLoad;

/* A compiled kernel's static variables. Each block starts with its own copy of what they hold when
 * the run begins, and they hold that again when it is over. */
typedef struct Statics {
    void *start;
    size_t bytes;
} Statics;

typedef struct Launch {
    const Chip *chip;
    int64_t blocks;
    int64_t local_memory_bytes; /* 0 for all usable UB */
    bool release_reserves;
    bool warm_l2;      /* inputs and constants start in L2, as far as they fit */
    bool first_launch; /* of this kernel in its process, so that nothing of it is on the chip yet */
    bool masked_simt_stores;
    bool from_source; /* of Ascend C, so that what a device would not build is an error */
    bool every_warp;  /* SIMT calls are timed thread by thread, with no short cut */
    struct L2Contents *l2_contents; /* as the launch before left them, then this one; or NULL */
    LaunchTensor *tensors;          /* numbered as <aivsim/address.h> has it */
    int tensor_count;
    size_t tensor_capacity;

    void (*kernel)(AivKernel *k);
    const void *program; /* for a kernel that replays instructions: see kernel_program() */
    Statics statics;

    /* These shape the instructions that a C kernel's calls become, so a stream has no use for them.
     */
    const AivProblem *problem;
    int64_t key;
    TilingLoad tiling_load;
    bool auto_sync;
} Launch;

/* The index of a tensor, or -1. */
int launch_find_tensor(const Launch *launch, const char *name);

/* Adds a tensor that starts poisoned. Refuses a name in use, or too many bytes or tensors. Adding
 * one may move the others. */
LaunchTensor *launch_add_tensor(Launch *launch, const char *name, TensorRole role,
                                const AivTensorType *type, AivError *error);

/* Gives a tensor another type and shape, within the same limit. */
bool launch_retype_tensor(LaunchTensor *tensor, const AivTensorType *type, AivError *error);

/* Frees the list of tensors, and not their contents. */
void launch_free(Launch *launch);
