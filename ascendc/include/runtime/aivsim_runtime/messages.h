/* What passes between a program and the aivsim that is its device.
 *
 * They share a socket, and a file in memory that holds GM. The program lays out its allocations in
 * that file and copies to and from them by itself. No part of the file is ever used twice, so an
 * offset in it names one byte of one allocation. */
#pragma once

#include <aivsim/routine_space.h>
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>

#include "../../common/aivsim_platform.h"

/* Each holds "SOCKET,FILE", as descriptors: for a program that aivsim starts, and for an aivsim
 * that a program starts. */
#define AIVSIM_DEVICE_VARIABLE "AIVSIM_DEVICE"
#define AIVSIM_PROGRAM_VARIABLE "AIVSIM_PROGRAM"

enum { AIVSIM_MESSAGES_VERSION = 1, AIVSIM_MOST_ALLOCATIONS = 8000 };

typedef enum AivsimRequestKind {
    AIVSIM_HELLO,   /* `offset` is the version. An AivsimChip comes back */
    AIVSIM_LAUNCH,  /* an AivsimLaunch follows. An AivsimEnd comes back */
    AIVSIM_READ,    /* the host has read the range */
    AIVSIM_DISCARD, /* it has overwritten or freed it */
    AIVSIM_REFUSE,  /* `bytes` of text follow, and nothing comes back */
    AIVSIM_SPACE    /* an AivsimRoutine follows. An AivRoutineSpace comes back */
} AivsimRequestKind;

typedef struct AivsimRequest {
    int64_t kind, offset, bytes;
} AivsimRequest;

typedef struct AivsimChip {
    AivHostPlatform platform; /* its pointers are to be set to these: */
    char name[64], family[64];
} AivsimChip;

typedef struct AivsimRoutine {
    char name[64];
    AivRoutineSize size;
} AivsimRoutine;

/* Its position in the list is its tensor's number in a launch. */
typedef struct AivsimAllocation {
    int64_t offset, bytes;
    uint64_t host_address; /* where the host addresses it; or 0 */
    int64_t freed;         /* 0 while it is in use; then it counts the frees up to its own */
} AivsimAllocation;

/* After it come the words, the allocations, the parameters' names and the object. */
typedef struct AivsimLaunch {
    char name[256], build[64];
    int64_t words, allocation_count, parameters_bytes, object_bytes;
    uint64_t blocks, threads[3], dynamic_ub_bytes, key; /* no threads, unless it is pure SIMT */
} AivsimLaunch;

/* After it comes what the kernel printed. */
typedef struct AivsimEnd {
    int64_t error; /* an aclError */
    double microseconds;
    int64_t printed_bytes;
    char message[1024];
} AivsimEnd;

/* Both are false if the other side has gone. */
static inline bool aivsim_send(int socket, const void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        ssize_t count = send(socket, (const char *)data + done, bytes - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static inline bool aivsim_receive(int socket, void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        ssize_t count = recv(socket, (char *)data + done, bytes - done, 0);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}
