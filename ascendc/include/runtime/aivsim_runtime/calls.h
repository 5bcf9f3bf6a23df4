/* What a program's compiled code calls in the runtime, beyond <acl/acl.h>. This is C: the headers,
 * our compiler and the runtime all read it.
 *
 * On the host a __global__ function only notes its arguments, and aivsim_launch() then runs it. */
#pragma once

#include <aivsim/routine_space.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { AIVSIM_MOST_WORDS = 4096 };

/* Our compiler defines one for each __global__ function. */
typedef struct AivsimKernel {
    const char *name;
    const char *build;      /* tells apart the versions of aivsim */
    const char *parameters; /* a comma after each word of the arguments, and a pointer's name */
    const void *object;     /* the code for the simulator */
    int64_t object_bytes, words;
    int64_t is_simt; /* each thread runs it */
} AivsimKernel;

/* One of the values between <<< and >>>. Only a dim3 has more than x. */
typedef struct AivsimSetting {
    uint64_t x, y, z;
} AivsimSetting;

void aivsim_note_call(const AivsimKernel *kernel, const uint64_t *words);
void aivsim_launch(const AivsimSetting *settings, int count);

/* Stands for each call of the simulator in the host's copy of a function. */
void aivsim_outside_kernel(void);

/* For TILING_KEY_IS in the launches that follow. */
void aivsim_set_key(uint64_t key);

/* Zeroed GM that the host can address too. */
void *aivsim_share(size_t bytes);
void aivsim_unshare(void *start);

const struct AivHostPlatform *aivsim_platform(void);

/* aiv_routine_space(), for the host helpers of the high-level calls. */
AivRoutineSpace aivsim_routine_space(const char *name, AivRoutineSize size);

/* Ends the program as one that cannot be simulated. */
__attribute__((noreturn, format(printf, 1, 2))) void aivsim_refuse(const char *format, ...);

#ifdef __cplusplus
}
#endif
