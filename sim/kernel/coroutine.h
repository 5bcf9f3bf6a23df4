/* A function that runs on a guarded stack of its own, and can pause.
 *
 * The switch is a dozen instructions. swapcontext() also makes a system call, which would cost as
 * much as simulating several instructions each time that a kernel reads a value. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A compiled kernel is one function whose variables share no slots, so its frame can pass 1 MiB. */
enum { COROUTINE_STACK_BYTES = 2560 * 1024 };

typedef struct Coroutine {
    void (*body)(struct Coroutine *); /* never returns */
    char *mapping;
    void *paused; /* the stack pointer of the side that is not running */
    const void *caller_stack;
    size_t caller_stack_bytes;
} Coroutine;

/* False without memory. */
bool coroutine_init(Coroutine *coroutine, void (*body)(Coroutine *));

/* It may be paused anywhere. */
void coroutine_free(Coroutine *coroutine);

void coroutine_resume(Coroutine *coroutine);
void coroutine_pause(Coroutine *coroutine);
