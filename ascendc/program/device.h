/* The device of a program: it hears each launch, and makes a Launch of it. The simulation is in a
 * worker, so what outlives a launch is in memory that the processes share: GM and the tags of L2.
 */
#pragma once

#include "ascendc/include/runtime/aivsim_runtime/messages.h"
#include "ascendc/kernel/kernel.h"
#include "sim/launch/outcome.h"

/* What a launch did to an allocation. */
typedef struct AllocationUse {
    bool is_argument, written;
    int64_t garbage_start, garbage_end; /* in the shared file; all that it left lies between */
} AllocationUse;

/* What a worker leaves for its parent. */
typedef struct Aftermath {
    AllocationUse uses[AIVSIM_MOST_ALLOCATIONS];
    int64_t printed_bytes;
    char printed[MAX_PRINTED_BYTES];
    uint64_t l2_contents[]; /* an L2Contents */
} Aftermath;

typedef struct LoadedKernel {
    uint64_t hash; /* of its object */
    CompiledKernel compiled;
} LoadedKernel;

/* Starts as {0}, with the first two set. */
typedef struct ProgramDevice {
    int socket, memory;
    Chip chip;
    Clang clang;
    ARRAY(LoadedKernel) kernels;
    Aftermath *aftermath;
    size_t aftermath_bytes;

    /* The launch at hand. */
    AivsimLaunch asked;
    uint64_t *words;
    AivsimAllocation *allocations;
    char *parameters;
    CompiledKernel *kernel;
    uint8_t *gm; /* the shared file, in a worker */
    Launch launch;
} ProgramDevice;

/* Close it in either case. */
bool program_device_open(ProgramDevice *device, const Chip *chip, AivError *error);

bool program_device_greet(const ProgramDevice *device, int64_t version, AivError *error);

/* Answers a host helper that asks for a routine's temporary space. */
void program_device_tell_space(const ProgramDevice *device);

/* Reads what follows the request for a launch, and loads its kernel. */
bool program_device_hear_launch(ProgramDevice *device, AivError *error);

/* In the worker, before and after the simulation. */
Launch *program_device_make_launch(ProgramDevice *device, AivError *error);
void program_device_keep(ProgramDevice *device, const Outcome *outcome);

/* Tells the program how the launch ended. `fault` is its first error; or NULL. */
void program_device_answer(const ProgramDevice *device, const Fault *fault, double microseconds);

void program_device_close(ProgramDevice *device);
