/* Launches that are over and not yet reported. Garbage in GM does harm only if somebody reads it,
 * so the verdict on a launch that leaves some waits for what the host does next. */
#pragma once

#include "analysis/program/session.h"
#include "ascendc/program/device.h"

typedef struct Spillage {
    int64_t start, end; /* in the shared file */
    int allocation;
} Spillage;

typedef struct PastLaunch {
    struct PastLaunch *next;
    Target target;
    Result result;
    ARRAY(Spillage) spillages; /* that are still there, unread */
    bool read;                 /* by the host */
    bool passed_on;            /* to a later kernel, which may have read it */
} PastLaunch;

/* Starts as {0}. */
typedef struct Backlog {
    PastLaunch *first, *last;
    int count;
} Backlog;

/* Whether it is a report of garbage that a launch left in GM, which no device would notice. */
bool fault_is_spillage(const Fault *fault);

/* Takes the launch that the device has just run, which is from malloc(). */
bool backlog_add(Backlog *backlog, PastLaunch *launch, const ProgramDevice *device,
                 AivError *error);

/* The host has read a range of the shared file, or else overwritten or freed it. */
void backlog_note(Backlog *backlog, int64_t start, int64_t bytes, bool read);

/* Reports those whose verdict is known; or with `all`, the rest too. */
bool backlog_report(Backlog *backlog, const Session *session, bool all, AivError *error);

void backlog_free(Backlog *backlog);
