/* A forked process that does one piece of work for its parent, and the watchdog over it. It knows
 * nothing of what the work is: it carries the bytes that the work sends, and says how it ended. */
#pragma once

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/types.h>

#include "sim/host/job.h"

/* Whose code a worker is running. */
typedef enum Stage {
    STAGE_OWN,
    STAGE_LOADING,
    STAGE_SETTINGS,
    STAGE_SIGNATURE,
    STAGE_TILING,
    STAGE_KERNEL,
    STAGE_REFERENCE
} Stage;

/* A copy of progress.site and its callers, which the worker makes as it dies: they may be in a
 * library that only it has loaded. */
enum { MAX_LAST_CALLS = 32 };
typedef struct LastCall {
    int depth;
    int lines[MAX_LAST_CALLS];
    char files[MAX_LAST_CALLS][PATH_MAX];
} LastCall;

/* In memory that the worker and its parent share. */
typedef struct Watch {
    Progress progress;
    volatile Stage stage;
    HostActivity host; /* in STAGE_TILING */
    volatile int64_t blocks;
    volatile bool complete; /* the work has returned, and all that it sent is in the pipe */
    LastCall last_call;
} Watch;

typedef struct Worker {
    pid_t id; /* 0 if there is no process */
    int pipe; /* worker_receive() has something to do when this can be read */
    Watch *watch;
    ARRAY(char) received;
    bool ended; /* nothing more will be received */

    double timeout_seconds, stalled_seconds;
    double checked_at, cpu_seconds;
    int64_t beats;
    Stage stage;
    bool timed_out;
    int wait_status;
} Worker;

/* Runs in the worker, whose end frees all that it takes. */
typedef void Work(void *context, Watch *watch, FILE *to_parent);

/* Call worker_free() in either case. */
bool worker_start(Worker *worker, Work *work, void *context, double timeout_seconds,
                  AivError *error);

/* Reads once from the pipe. If that ends it and the work is not complete, collects the process. */
bool worker_receive(Worker *worker, AivError *error);

/* To be called every WATCH_INTERVAL_MS or so. Ends a worker in which an operator's code has made no
 * progress for too long. Time spent stopped, or waiting for a processor, does not count. */
void worker_watch(Worker *worker);
enum { WATCH_INTERVAL_MS = 50 };

/* Receives and watches until the worker has ended. */
bool worker_wait(Worker *worker, AivError *error);

/* For a worker that ended before it was complete: "called exit(3)", "crashed with SIGSEGV (...)".
 * False if the host killed it, and no code of its own is to blame. */
bool worker_describe_end(const Worker *worker, char *text, size_t size, AivError *error);

/* Kills the process if it is still there. */
void worker_free(Worker *worker);

/* Holds back Ctrl-C and the like, until the mask `before` is set again. */
void interrupts_block(sigset_t *before);

/* Asleep of its own accord, as opposed to running, runnable, stopped or waiting for a disk. */
bool process_is_asleep(pid_t id);

/* "SIGSEGV (a bad pointer, or a stack overflow)" */
const char *signal_meaning(int number);
