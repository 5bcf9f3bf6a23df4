/* What went wrong in a simulated kernel, and what the device would have said. */
#pragma once

#include <aivsim/types.h>

typedef enum FaultKind {
    FAULT_UB_MISALIGNED,
    FAULT_UB_OUT_OF_RANGE,
    FAULT_GM_OUT_OF_RANGE,
    FAULT_DEADLOCK,
    FAULT_LAUNCH_REFUSED,
    FAULT_KERNEL_CRASHED,
    FAULT_RACE,
    FAULT_SHARED_CACHE_LINE,
    FAULT_BUFFER_OVERRUN,
    FAULT_FLAG_MISUSE,
    FAULT_QUEUE_MISUSE,
    FAULT_BAD_PARAMETER,
    FAULT_UB_OVERCOMMIT,
    FAULT_UNINITIALISED_READ,
    FAULT_UNFLUSHED_STORE,
    FAULT_KIND_COUNT
} FaultKind;

typedef enum Severity { SEVERITY_ERROR, SEVERITY_WARNING } Severity;

/* The errors that a device reports. Each architecture has its own code for them. */
typedef enum DeviceError {
    DEVICE_SILENT,
    DEVICE_VEC_MISALIGNED,
    DEVICE_VEC_OUT_OF_RANGE,
    DEVICE_VEC_TIMEOUT,
    DEVICE_SIMT_BAD_GM,
    DEVICE_SIMT_GM_OVERFLOW,
    DEVICE_MTE_MISALIGNED,
    DEVICE_MTE_READ_RANGE,
    DEVICE_MTE_WRITE_RANGE,
    DEVICE_MTE_BAD_GM,
    DEVICE_MTE_PARAMETER,
    DEVICE_SCALAR_ADDRESS,
    DEVICE_SCALAR_BAD_GM,
    DEVICE_LAUNCH_REFUSED,
    DEVICE_ERROR_COUNT
} DeviceError;

enum { NOWHERE = -1 };

/* Repeats of a kind at one source line on one core are one fault, which describes the first. */
typedef struct Fault {
    Severity severity;
    FaultKind kind;
    const char *code; /* as the device prints it; NULL where it prints nothing */
    int32_t core;     /* these five are NOWHERE when they do not apply */
    int64_t block;
    int64_t tile;
    int32_t pipe;
    int64_t cycle;
    bool has_address;
    bool address_in_gm;
    int64_t address;        /* in UB, or from the start of the GM tensor that the message names */
    const AivSite *site;    /* or NULL */
    const AivSite *related; /* the other side of a race; or NULL */
    /* A headline, then lines of detail, then any that start with "help: " or "note: ". It names no
     * source line, so that a stream's replay gives the same text. */
    char *message;
    int64_t count;
    bool waived;
    int32_t follows; /* 1 + the index of the fault of which it is only a consequence; or 0 */
} Fault;

/* "ub_misaligned" */
const char *fault_kind_name(FaultKind kind);

/* "UB address is not aligned" */
const char *fault_headline(FaultKind kind);

/* "error" or "warning" */
const char *severity_name(Severity severity);

/* "340" or "(0, 0x800, 0)"; NULL where the architecture has no such code. */
const char *device_error_code(DeviceError error, AivArch arch);

/* "VEC_ERROR", "MTE_ERROR" and so on; the word that goes before the code. */
const char *device_error_unit(DeviceError error);
