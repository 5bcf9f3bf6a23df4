#include "sim/isa/fault.h"

static const struct {
    const char *name, *headline;
} kinds[FAULT_KIND_COUNT] = {
    [FAULT_UB_MISALIGNED] = {"ub_misaligned", "UB address is not aligned"},
    [FAULT_UB_OUT_OF_RANGE] = {"ub_out_of_range", "UB address is out of range"},
    [FAULT_GM_OUT_OF_RANGE] = {"gm_out_of_range", "GM address is outside its tensor"},
    [FAULT_DEADLOCK] = {"deadlock", "deadlock"},
    [FAULT_LAUNCH_REFUSED] = {"launch_refused", "the launch is refused"},
    [FAULT_KERNEL_CRASHED] = {"kernel_crashed", "the kernel did not run to its end"},
    [FAULT_RACE] = {"race", "race between unordered accesses"},
    [FAULT_SHARED_CACHE_LINE] = {"shared_cache_line",
                                 "a scalar cache line is shared with another writer"},
    [FAULT_BUFFER_OVERRUN] = {"buffer_overrun", "access runs outside its buffer"},
    [FAULT_FLAG_MISUSE] = {"flag_misuse", "a flag or a lock is misused"},
    [FAULT_QUEUE_MISUSE] = {"queue_misuse", "a queue is misused"},
    [FAULT_BAD_PARAMETER] = {"bad_parameter", "a parameter is not allowed"},
    [FAULT_UB_OVERCOMMIT] = {"ub_overcommit", "UB access is past the declared local memory"},
    [FAULT_UNINITIALISED_READ] = {"uninitialised_read", "read of UB that was never written"},
    [FAULT_UNFLUSHED_STORE] = {"unflushed_store", "a store has not been flushed"},
};

/* The numbers are those of the CANN runtime (hicann/runtime, device_error_proc_c.hpp and
 * device_error_core_proc.cc). 910B has two pairs of bits that could mean a DMA past UB, and no
 * public log settles which it raises. */
static const struct {
    const char *unit, *on_950, *on_910b;
} device_errors[DEVICE_ERROR_COUNT] = {
    [DEVICE_VEC_MISALIGNED] = {"VEC_ERROR", "340", "(0, 0x800, 0)"},
    [DEVICE_VEC_OUT_OF_RANGE] = {"VEC_ERROR", "341", "(0x4000000000000000, 0, 0)"},
    [DEVICE_VEC_TIMEOUT] = {"VEC_ERROR", "326", NULL},
    [DEVICE_SIMT_BAD_GM] = {"VEC_ERROR", "334", NULL},
    [DEVICE_SIMT_GM_OVERFLOW] = {"VEC_ERROR", "355", NULL},
    [DEVICE_MTE_MISALIGNED] = {"MTE error", "80", "(0, 0x10000, 0)"},
    [DEVICE_MTE_READ_RANGE] = {"MTE error", "81", "(0x100000000, 0, 0)"},
    [DEVICE_MTE_WRITE_RANGE] = {"MTE error", "82", "(0x200000000, 0, 0)"},
    [DEVICE_MTE_BAD_GM] = {"MTE error", "95", "(0x800000, 0, 0)"},
    [DEVICE_MTE_PARAMETER] = {"MTE error", "78", "(0, 0x10000000000000, 0)"},
    [DEVICE_SCALAR_ADDRESS] = {"scalar error", "263", "(0, 0, 0x80)"},
    [DEVICE_SCALAR_BAD_GM] = {"scalar error", "264", "(0, 0x8000, 0)"},
    [DEVICE_LAUNCH_REFUSED] = {"ACL error", "107000", "107000"},
};

const char *fault_kind_name(FaultKind kind) {
    return kinds[kind].name;
}

const char *fault_headline(FaultKind kind) {
    return kinds[kind].headline;
}

const char *severity_name(Severity severity) {
    return severity == SEVERITY_ERROR ? "error" : "warning";
}

const char *device_error_code(DeviceError error, AivArch arch) {
    return arch == AIV_ARCH_950 ? device_errors[error].on_950 : device_errors[error].on_910b;
}

const char *device_error_unit(DeviceError error) {
    return device_errors[error].unit;
}
