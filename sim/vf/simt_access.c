/* SIMT loads, stores and atomics: their checks, and the data that they move. */
#include "sim/vf/simt_access.h"

#include <inttypes.h>
#include <string.h>

#include "sim/base/vectorise.h"
#include "sim/check/race.h"
#include "sim/vf/operations.h"
#include "sim/vf/simt_private.h"

VECTORISED static void find_any_addresses(Addresses *restrict addresses, const Group *group,
                                          Source base, Source index, int size_shift,
                                          uint64_t origin) {
    for (int w = 0; w < group->warp_count; w++) {
        const uint64_t *from = base.lanes + w * base.step, *by = index.lanes + w * index.step;
        uint64_t *restrict to = addresses->of + w * WARP_THREADS;
        uint64_t expected = from[0] + (by[0] << size_shift) - origin;
        uint64_t stride = from[1] + (by[1] << size_shift) - origin - expected, uneven = 0;
        for (int i = 0; i < WARP_THREADS; i++, expected += stride) {
            to[i] = from[i] + (by[i] << size_shift) - origin;
            uneven |= to[i] ^ expected;
        }
        addresses->strides[w] =
            uneven || group->active.words[w] != UINT32_MAX ? NO_STRIDE : (int64_t)stride;
    }
}

static void find_addresses(Addresses *addresses, Group *group, const VfOp *op, uint64_t origin) {
    Register *base = &group->registers.items[op->a], *index = &group->registers.items[op->b];
    int size_shift = vf_size_shift(op->type);
    if (!register_is_line(base) || !register_is_line(index)) {
        find_any_addresses(addresses, group, register_source(base), register_source(index),
                           size_shift, origin);
        return;
    }
    uint64_t stride =
        (uint64_t)register_line(base).step + ((uint64_t)register_line(index).step << size_shift);
    line_fill(addresses->of, registers_address(&group->registers, op, 0) - origin, stride,
              group->registers.lanes);
    for (int w = 0; w < GROUP_WARPS; w++)
        addresses->strides[w] = group->active.words[w] == UINT32_MAX ? (int64_t)stride : NO_STRIDE;
}

/* NOLINTBEGIN(clang-analyzer-core.*): it cannot see that every active lane has an address. */
static Span find_span(const Access *access, const Addresses *addresses, int lane) {
    const Mask *active = &access->group->active;
    const uint64_t *of = addresses->of;
    int end = lane + 1;
    bool shared = access->op->code == VF_LOAD && end < MAX_LANES && mask_has(active, end) &&
                  of[end] == of[lane];
    int stride = shared ? 0 : access->size;
    while (access->op->code != VF_ATOMIC && end < MAX_LANES && mask_has(active, end) &&
           of[end] == of[end - 1] + (uint64_t)stride)
        end = addresses->strides[end / WARP_THREADS] == stride ? (end | (WARP_THREADS - 1)) + 1
                                                               : end + 1;
    return (Span){lane, end - lane, tame_address(of[lane]), stride};
}

/* NOLINTEND(clang-analyzer-core.*) */

/* ---- Checks ---- */

static void report_misaligned_gm(const Access *access, int64_t address) {
    exec_fault(access->exec,
               (FaultSpec){FAULT_BAD_PARAMETER, SEVERITY_ERROR, DEVICE_SILENT, true, true, address},
               "%s uses %s\nthe address must be a multiple of %d\n"
               "help: keep the pointer aligned to its element type\n"
               "note: what a device does is not documented",
               culprit_phrase(&access->call->culprit).text,
               gm_phrase(access->exec, access->region, address).text, access->size);
}

static bool admit(const Access *access, Span span, bool quiet) {
    bool write = access->op->code != VF_LOAD;
    int64_t end = span.address + span_bytes(access, span);
    if (!access->in_gm)
        return ub_admit(access->exec, &(UbAccess){UNIT_SIMT, write, NULL, span.address,
                                                  access->size, access->region, span.address, end,
                                                  .quiet = quiet, .followed = !write});
    if (span.address & (access->size - 1)) {
        if (quiet)
            return false;
        report_misaligned_gm(access, span.address);
    }
    return gm_admit(access->exec,
                    &(GmAccess){UNIT_SIMT, write, access->region, span.address, end, quiet});
}

/* `data` is what a write is about to store. */
static void check_threads(const Access *access, Span span, TouchKind kind, const void *data) {
    SimtCall *call = access->call;
    if (!(call->contested_roots >> access->op->root & 1) || access->exec->self_ordered)
        return;
    Touch touch = {kind, access->in_gm ? access->region : IN_UB, span.address,
                   span_bytes(access, span), data};
    int thread = call->culprit.lane;
    thread_races_check(&call->races, access->exec, &call->culprit, &touch, thread, access->size);
    /* Two readers of an element are as many as matter. */
    if (span.stride == 0)
        thread_races_check(&call->races, access->exec, &call->culprit, &touch,
                           thread + span.count - 1, access->size);
}

/* ---- Moving data ---- */

static UbBounds own_bytes(const Access *access, Span span) {
    return access->in_gm ? ALL_OF_UB : ub_bounds(access->exec, span.address, access->region);
}

/* The elements of a span, as lanes hold them: only one if it is shared. */
static void fetch(const Access *access, Span span, uint64_t *results) {
    uint64_t buffer[MAX_LANES];
    if (access->in_gm)
        gm_peek(access->exec, access->region, span.address, span_bytes(access, span), buffer);
    lanes_unpack(access->op->type, results,
                 access->in_gm ? (void *)buffer : access->exec->ub + span.address,
                 span.stride ? span.count : 1);
}

static void load(const Access *access, Span span) {
    Exec *exec = access->exec;
    int64_t bytes = span_bytes(access, span);
    UbBounds own = own_bytes(access, span);
    check_threads(access, span, TOUCH_READ, NULL);
    if (access->in_gm)
        gm_read(exec, access->region, span.address, bytes, NULL);
    else
        ub_read_own(exec, own, span.address, bytes);
    access_load_garbage(access, span, own);
    if (!access->results)
        return;
    uint64_t *results = access->results + span.lane;
    fetch(access, span, results);
    if (span.stride == 0)
        lanes_fill(results, results[0], span.count);
}

static void write_bytes(const Access *access, Span span, const void *data) {
    bool atomic = access->op->code == VF_ATOMIC;
    check_threads(access, span, atomic ? TOUCH_ATOMIC : TOUCH_WRITE, data);
    if (access->in_gm)
        gm_write(access->exec, access->region, span.address, span_bytes(access, span), data,
                 atomic);
    else
        ub_write(access->exec, span.address, span_bytes(access, span), data);
    access_store_garbage(access, span);
}

static void store(const Access *access, Span span) {
    uint64_t buffer[MAX_LANES];
    if (access->stored)
        lanes_pack(access->op->type, buffer, access->stored + span.lane, span.count);
    write_bytes(access, span, access->stored ? buffer : NULL);
}

static void update_atomically(const Access *access, Span span) {
    Exec *exec = access->exec;
    VfType type = access->op->type;
    uint64_t element = 0, old;
    if (!access->in_gm)
        ub_read_own(exec, ALL_OF_UB, span.address, access->size);
    access_load_garbage(access, span, ALL_OF_UB);
    if (!access->stored || !access->results) {
        write_bytes(access, span, NULL);
        return;
    }
    if (access->in_gm)
        gm_peek(exec, access->region, span.address, access->size, &element);
    lanes_unpack(type, &old, access->in_gm ? (void *)&element : exec->ub + span.address, 1);
    uint64_t expected = register_lane(&access->group->registers.items[access->op->d], span.lane);
    uint64_t updated =
        vf_variant(access->op)->bits(type, (uint64_t[]){old, access->stored[span.lane], expected});
    lanes_pack(type, &element, &updated, 1);
    write_bytes(access, span, &element);
    access->results[span.lane] = old;
}

static void perform(const Access *access, Span span) {
    if (access->op->code == VF_LOAD) {
        load(access, span);
    } else if (access->op->code == VF_STORE) {
        store(access, span);
    } else {
        update_atomically(access, span);
        if (access->in_gm && access->op->used)
            gm_order_by_atomic(access->exec, access->region);
    }
}

/* A span with a fault in it goes a thread at a time, so that the fault names the right one. */
static void check_and_perform(const Access *access, Span span) {
    Culprit *culprit = &access->call->culprit;
    culprit->lane = group_thread(access->group, span.lane);
    if (admit(access, span, true)) {
        perform(access, span);
        return;
    }
    for (int i = 0; i < span.count && !access->exec->stopped; i++) {
        Span one = {span.lane + i, 1, span.address + i * span.stride, access->size};
        culprit->lane = group_thread(access->group, one.lane);
        if (admit(access, one, false) && !access->exec->stopped)
            perform(access, one);
    }
}

/* By the active threads, whose addresses all count from `origin`, the start of UB or a tensor. */
static void access_device(Access access, uint64_t origin) {
    SimtCall *call = access.call;
    Group *group = access.group;
    const VfOp *op = access.op;
    Addresses addresses;
    find_addresses(&addresses, group, op, origin);
    if (call->exec->values && op->code != VF_LOAD)
        access.stored = registers_read(&group->registers, op->c);
    if (op->code == VF_STORE && !access.in_gm)
        access_check_masked_store(&access, &addresses);
    for (int lane = mask_find(&group->active, 0, true); lane < MAX_LANES && !call->exec->stopped;) {
        Span span = find_span(&access, &addresses, lane);
        check_and_perform(&access, span);
        lane = mask_find(&group->active, lane + span.count, true);
    }
}

static void report_stray(const Access *access, int lane, uint64_t address) {
    Culprit *culprit = &access->call->culprit;
    culprit->lane = group_thread(access->group, lane);
    exec_fault(access->exec, (FaultSpec){FAULT_GM_OUT_OF_RANGE, SEVERITY_ERROR},
               "%s uses the address 0x%" PRIx64 "\nthat is neither in UB nor in a tensor\n"
               "help: check for a null pointer, or one to a variable of the calling kernel",
               culprit_phrase(culprit).text, address);
}

static void access_own(const Access *access) {
    SimtCall *call = access->call;
    Group *group = access->group;
    if (group->stains.count > 0)
        stains_access_private(&group->stains, access->exec, &group->registers, access->op,
                              &group->active, access_loaded_stains(access));
    if (!access->exec->values && !access->op->steers)
        return;
    int stray = simt_private_access(call->program, &group->registers, access->op, &group->active,
                                    access->results);
    if (stray == NO_LANE)
        return;
    call->culprit.lane = group_thread(group, stray);
    simt_private_report(access->exec, &call->culprit,
                        registers_address(&group->registers, access->op, stray));
}

/* Takes the threads a window of the flat space at a time. */
static void access_anywhere(Access access) {
    Group *group = access.group;
    const Mask active = group->active;
    for (Mask left = active; mask_any(&left) && !access.exec->stopped;) {
        int first = mask_find(&left, 0, true);
        uint64_t address = registers_address(&group->registers, access.op, first);
        uint64_t origin = aiv_flat_base(address);
        group->active = (Mask){0};
        for (int lane = first; lane < MAX_LANES; lane = mask_find(&left, lane + 1, true))
            if (aiv_flat_base(registers_address(&group->registers, access.op, lane)) == origin)
                group->active.words[lane / WARP_THREADS] |= 1U << lane % WARP_THREADS;
        left = mask_without(left, &group->active);

        access.in_gm = origin != AIV_FLAT_UB;
        access.region = access.in_gm ? aiv_flat_tensor(address) : NO_BUFFER;
        if (origin == AIV_FLAT_PRIVATE)
            access_own(&access);
        else if (!access.in_gm ||
                 (access.region >= 0 && access.region < access.exec->launch->tensor_count))
            access_device(access, origin);
        else
            report_stray(&access, first, address);
    }
    group->active = active;
}

/* A whole group that loads one element needs no lanes. False, having done nothing, for any other
 * access, and for one that is at fault. */
static bool load_shared(const Access *access, uint64_t origin) {
    const VfOp *op = access->op;
    Registers *registers = &access->group->registers;
    if (op->code != VF_LOAD || !register_is_uniform(&registers->items[op->a]) ||
        !register_is_uniform(&registers->items[op->b]) ||
        !mask_equal(&access->group->active, &registers->all))
        return false;
    Span span = {0, mask_find(&registers->all, 0, false),
                 tame_address(registers_address(registers, op, 0) - origin), 0};
    if (!admit(access, span, true))
        return false;
    access->call->culprit.lane = group_thread(access->group, 0);
    load(access, span);
    uint64_t element = 0;
    if (op->steers || access->exec->values)
        fetch(access, span, &element);
    register_set(&registers->items[op->dst], element);
    return true;
}

static void access_lanes(Access access, uint64_t origin) {
    Group *group = access.group;
    const VfOp *op = access.op;
    /* Apart from the register, which may also be one of the operands. */
    uint64_t results[MAX_LANES];
    if (op->code != VF_STORE && (op->steers || access.exec->values))
        access.results = memset(results, 0, (size_t)group->registers.lanes * sizeof *results);
    if (op->root == VF_ROOT_ANY)
        access_anywhere(access);
    else if (op->root >= VF_ROOT_TABLE)
        access_own(&access);
    else
        access_device(access, origin);
    if (access.results) {
        registers_merge(&group->registers, op, results, &group->active);
        registers_condense(&group->registers, op->dst);
    }
}

void simt_access(SimtCall *call, Group *group, const VfOp *op) {
    LoadedStains stains;
    stains.any = false;
    bool has_parameter = op->root < VF_ROOT_TABLE;
    Access access = {call,
                     call->exec,
                     group,
                     op,
                     vf_root_in_gm(call->program, op->root),
                     has_parameter ? call->operands->arguments[op->root].region : NO_BUFFER,
                     vf_size(op->type),
                     .stains = &stains};
    uint64_t origin = access.in_gm ? aiv_flat_gm(access.region) : AIV_FLAT_UB;
    culprit_set(&call->culprit, call->exec, op);
    if (!has_parameter || !load_shared(&access, origin))
        access_lanes(access, origin);
    if (op->code != VF_STORE && (stains.any || group->stains.count > 0))
        stains_put(&group->stains, call->exec, op, &group->active,
                   stains.any ? stains.lanes : NULL);
}
