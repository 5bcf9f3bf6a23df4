/* Accesses through a compiled kernel's raw pointers. The kernel's own stack and variables are used
 * directly; UB and GM take a scalar instruction; and any other address is a fault, so that a wild
 * pointer cannot reach the simulator's memory. */
#include <inttypes.h>
#include <string.h>

#include <aivsim/debug.h>
#include <aivsim/pipe.h>

#include "ascendc/include/device/aivsim_device/boundary.h"
#include "ascendc/kernel/kernel.h"
#include "sim/base/format.h"
#include "sim/kernel/coroutine.h"
#include "sim/kernel/emit.h"

/* On a device a UB pointer is a small number, and some code makes one from an offset. */
enum { WORD_BYTES = 8, LOW_ADDRESSES = 1 << 20 };

typedef struct Access {
    AivcState *state;
    const AivSite *site;
    int role;
} Access;

static bool lies_within(uintptr_t address, uint64_t bytes, uintptr_t start, uintptr_t end) {
    return address >= start && address <= end && bytes <= end - address;
}

static bool is_own(const AivcState *state, uintptr_t address, uint64_t bytes, bool write) {
    const AivcImage *image = state->owner->image;
    return lies_within(address, bytes, state->stack_top - COROUTINE_STACK_BYTES,
                       state->stack_top) ||
           lies_within(address, bytes, (uintptr_t)(write ? image->statics : image->start),
                       (uintptr_t)(write ? image->statics_end : image->end));
}

static void count_own(const Access *access, AivcWork work) {
    if (access->role & AIVC_USERS_ACCESS) {
        access->state->work[work]++;
        access->state->work_site = access->site;
    }
}

void aivc_name_array(AivcState *state, const AivSite *site, const char *name, int64_t start,
                     int64_t bytes) {
    aivc_arrive(state, site, AIVC_SETUP);
    (aiv_name_buffer)(state->at, name, aiv_local(AIV_UINT8, start), bytes);
}

uint64_t compiled_kernel_unalias(const CompiledKernel *kernel, uint64_t address) {
    enum { STRAY_BYTES = 4096 }; /* the host maps at least this much after each */
    for (size_t i = 0; address < AIV_FLAT_UB && i < kernel->aliases.count; i++) {
        const HostAlias *alias = &kernel->aliases.items[i];
        if (address - alias->start < alias->bytes + STRAY_BYTES)
            return aiv_flat_gm(alias->tensor) + (address - alias->start);
    }
    return address;
}

uint64_t aivc_device_address(const AivcState *state, uint64_t address) {
    const AivcFindings *findings = state->owner->image->findings;
    for (int i = 0; i < findings->constant_count; i++) {
        uint64_t offset = address - (uintptr_t)findings->constants[i].start;
        if (offset < (uint64_t)findings->constants[i].bytes)
            return aiv_flat_gm(state->owner->first_constant + i) + offset;
    }
    return compiled_kernel_unalias(state->owner, address);
}

AivTensor aivc_global(AivcState *state, uint64_t address, AivDtype dtype) {
    address = aivc_device_address(state, address);
    int32_t tensor = aiv_flat_tensor(address);
    if (tensor >= 0)
        return (AivTensor){aiv_flat_offset(address), tensor, AIV_GM, dtype};
    if (address >> 32 == 0 && !is_own(state, address, 1, false))
        kernel_misuse(state->at, FAULT_GM_OUT_OF_RANGE,
                      "the GM address is %" PRIu64 " bytes past a null pointer\n"
                      "help: call SetGlobalBuffer first; an optional tensor that is absent is null",
                      address);
    kernel_misuse(state->at, FAULT_GM_OUT_OF_RANGE, "the address %s",
                  aiv_flat_in_ub(address) ? "is in UB, where one in GM is needed"
                  : is_own(state, address, 1, false)
                      ? "is of a variable, where one in GM is needed"
                      : "is in no tensor, nor in the kernel's own variables");
}

static AivTensor device_element(const Access *access, uint64_t address, AivDtype dtype) {
    aivc_arrive(access->state, access->site, access->role);
    bool low = address < LOW_ADDRESSES && !access->state->owner->has_null_argument;
    if (low || aiv_flat_in_ub(address))
        return aiv_local(dtype, aiv_flat_offset(address));
    return aivc_global(access->state, address, dtype);
}

static uint64_t load_element(const Access *access, const char *from, AivDtype dtype) {
    size_t bytes = (size_t)aiv_dtype_bytes(dtype);
    if (is_own(access->state, (uintptr_t)from, bytes, false)) {
        uint64_t bits = 0;
        count_own(access, AIVC_LOAD);
        memcpy(&bits, from, bytes);
        return bits;
    }
    AivTensor element = device_element(access, (uintptr_t)from, dtype);
    return (aiv_get_bits)(access->state->at, element, 0);
}

static void store_element(const Access *access, char *to, AivDtype dtype, uint64_t bits) {
    size_t bytes = (size_t)aiv_dtype_bytes(dtype);
    if (is_own(access->state, (uintptr_t)to, bytes, true)) {
        count_own(access, AIVC_STORE);
        memcpy(to, &bits, bytes);
        return;
    }
    AivTensor element = device_element(access, (uintptr_t)to, dtype);
    (aiv_set_bits)(access->state->at, element, 0, bits);
}

/* The widest piece that the alignment and the length allow. */
static AivDtype piece_of(int unit, uint64_t bytes) {
    static const AivDtype pieces[] = {AIV_UINT8, AIV_UINT16, AIV_UINT32, AIV_UINT64};
    return pieces[__builtin_ctzll((uint64_t)unit | bytes | WORD_BYTES)];
}

void aivc_move(AivcState *state, const AivSite *site, int role, void *to, const void *from,
               uint64_t bytes, int unit) {
    const Access access = {state, site, role};
    AivDtype piece = piece_of(unit, bytes);
    uint64_t step = (uint64_t)aiv_dtype_bytes(piece);
    bool backwards = (uintptr_t)to - (uintptr_t)from < bytes; /* as memmove() must */
    for (uint64_t done = 0; done < bytes; done += step) {
        uint64_t at = backwards ? bytes - step - done : done;
        store_element(&access, (char *)to + at, piece,
                      load_element(&access, (const char *)from + at, piece));
    }
}

void aivc_fill(AivcState *state, const AivSite *site, int role, void *to, int byte, uint64_t bytes,
               int unit) {
    const Access access = {state, site, role};
    AivDtype piece = piece_of(unit, bytes);
    for (uint64_t at = 0; at < bytes; at += (uint64_t)aiv_dtype_bytes(piece))
        store_element(&access, (char *)to + at, piece, UINT64_MAX / UINT8_MAX * (uint8_t)byte);
}

uint64_t aivc_load(AivcState *state, const AivSite *site, int role, const void *from, int dtype,
                   int unit) {
    const Access access = {state, site, role};
    int bytes = aiv_dtype_bytes(dtype);
    if (unit >= bytes)
        return load_element(&access, from, dtype);
    uint64_t bits = 0;
    for (int at = 0; at < bytes; at += unit)
        bits |= load_element(&access, (const char *)from + at, piece_of(unit, 0)) << 8 * at;
    return bits;
}

void aivc_store(AivcState *state, const AivSite *site, int role, void *to, uint64_t bits, int dtype,
                int unit) {
    const Access access = {state, site, role};
    int bytes = aiv_dtype_bytes(dtype);
    for (int at = 0; at < bytes; at += unit)
        store_element(&access, (char *)to + at, unit >= bytes ? (AivDtype)dtype : piece_of(unit, 0),
                      bits >> 8 * at);
}

static void read_string(const void *state, uint64_t address, FormatText *string) {
    const Access access = {(AivcState *)state, ((const AivcState *)state)->at.site,
                           AIVC_KEEPS_TILE};
    const char *from = (const char *)address; // NOLINT(performance-no-int-to-ptr)
    size_t length = 0;
    while (length + 1 < sizeof string->text &&
           (string->text[length] = (char)load_element(&access, from + length, AIV_UINT8)))
        length++;
    string->text[length] = '\0';
}

void aivc_print(AivcState *state, const char *format, const char *kinds, const uint64_t *words) {
    FormatText pattern, text;
    read_string(state, (uintptr_t)format, &pattern);
    format_text(&text, pattern.text, &(FormatValues){kinds, words, read_string, state});
    aiv_print(state->at, text.text);
}
