/* The runtime that is linked into a program. It is built into aivsim as source, and compiled with
 * the program. Its functions take one lock, so threads may call them. */
#pragma once

#include "../acl/acl.h"
#include "../aivsim_runtime/calls.h"
#include "../aivsim_runtime/messages.h"

/* The command that starts a device for a program that was given none. It ends with NULL. */
extern const char *const aivsim_device_command[];

typedef struct AivsimDevice {
    int socket, memory;
    AivsimChip chip;
    AivsimAllocation allocations[AIVSIM_MOST_ALLOCATIONS];
    int allocation_count;
    bool fault_returned; /* by some synchronisation */
} AivsimDevice;

/* Takes the lock, and connects if need be. It is given back at the end of the scope. */
#define AIVSIM_HOLD(device) \
    AivsimDevice *device __attribute__((cleanup(aivsim_let_go), unused)) = aivsim_hold()
AivsimDevice *aivsim_hold(void);
void aivsim_let_go(AivsimDevice **held);

/* Both end the program if the device has gone. */
void aivsim_tell(const void *data, size_t bytes);
void aivsim_hear(void *data, size_t bytes);

/* Keeps an error for the calls that ask for the last one, and returns it. */
aclError aivsim_keep_error(aclError error, const char *message);

/* The same for a call that is wrong, which is also printed, since few programs check each. */
__attribute__((format(printf, 2, 3))) aclError aivsim_fail(aclError error, const char *format, ...);
