/* SIMD loads and stores: their checks, and the data that they move. */
#include "sim/vf/simd.h"

#include <inttypes.h>
#include <string.h>

#include "sim/chip/banks.h"

enum { MAX_ELEMENTS = 2 * MAX_LANES, REGISTER_BLOCKS = SIMD_REGISTER_BYTES / UB_BLOCK_BYTES };

typedef struct Access {
    SimdCall *call;
    Exec *exec;
    const VfOp *op;
    const Mask *active;
    int64_t address;
    int lanes, size;
    int lane_bytes; /* two elements in an interleaved access */
    uint8_t *data;  /* its elements, end to end; NULL without values */
} Access;

/* Reports a fault that is the unit's own, and not one of an address. */
#define REPORT(call, ...) \
    ((call)->summary.repeatable = false, exec_fault((call)->exec, __VA_ARGS__))

static FaultSpec at(FaultKind kind, Severity severity, int64_t address) {
    return (FaultSpec){kind, severity, DEVICE_SILENT, true, false, address};
}

/* ---- Order within the function ---- */

static void check_order(const Access *access, int64_t start, int64_t end) {
    SimdCall *call = access->call;
    int count = (int)aiv_min(call->store_count, WATCHED_STORES);
    for (Extent *store = call->stores; store < call->stores + count; store++) {
        if (access->op->code == VF_STORE) {
            if (store->op == access->op && start <= store->end && end >= store->start) {
                *store =
                    (Extent){store->op, aiv_min(start, store->start), aiv_max(end, store->end)};
                return;
            }
        } else if (start < store->end && end > store->start) {
            int64_t address = aiv_max(start, store->start);
            REPORT(
                call, at(FAULT_RACE, SEVERITY_WARNING, address),
                "%s reads %s\n`%s` wrote it earlier in the same call, and nothing orders the two\n"
                "help: put mem_barrier() between them",
                culprit_phrase(&call->culprit).text,
                ub_phrase(access->exec, address, NO_BUFFER).text,
                call->program->statements.items[store->op->statement].text);
            call->store_count = 0;
            return;
        }
    }
    if (access->op->code == VF_STORE)
        call->stores[call->store_count++ % WATCHED_STORES] = (Extent){access->op, start, end};
    if (call->store_count == 2 * WATCHED_STORES)
        call->store_count = WATCHED_STORES;
}

static Stream *find_stream(Streams *streams, int64_t address) {
    for (int i = streams->count - 1; i >= 0; i--)
        if (streams->items[i].address == address)
            return &streams->items[i];
    return NULL;
}

/* The oldest makes room for it. */
static Stream *add_stream(Streams *streams) {
    if (streams->count == UNALIGNED_STREAMS)
        memmove(streams->items, streams->items + 1, (size_t)--streams->count * sizeof(Stream));
    return &streams->items[streams->count++];
}

static void report_unflushed(SimdCall *call, const Stream *stream) {
    int64_t held = stream->address & (UB_BLOCK_BYTES - 1);
    if (held == 0)
        return;
    culprit_set(&call->culprit, call->exec, stream->op);
    REPORT(call, at(FAULT_UNFLUSHED_STORE, SEVERITY_WARNING, stream->address - held),
           "%s is not followed by flush()\na device holds back what it stores in the block at %s\n"
           "help: call flush() after the last of a run of unaligned stores",
           culprit_phrase(&call->culprit).text,
           ub_phrase(call->exec, stream->address - held, NO_BUFFER).text);
}

void simd_check_flushed(SimdCall *call) {
    for (int i = 0; i < call->unflushed.count; i++)
        report_unflushed(call, &call->unflushed.items[i]);
}

/* Follows a run of unaligned accesses up to `end`. */
static void follow_stream(const Access *access, int64_t end) {
    SimdCall *call = access->call;
    Streams *streams = access->op->code == VF_STORE ? &call->unflushed : &call->primed;
    Stream *stream = access->op->code == VF_PRIME ? NULL : find_stream(streams, access->address);
    if (!stream && access->op->code == VF_LOAD)
        REPORT(call, at(FAULT_BAD_PARAMETER, SEVERITY_ERROR, access->address),
               "%s reads from %s, which is not primed\n"
               "help: call prime() on that address first\nnote: a device gives wrong data, and no "
               "error",
               culprit_phrase(&call->culprit).text,
               ub_phrase(access->exec, access->address, NO_BUFFER).text);
    if (!stream && access->op->code == VF_STORE && streams->count == UNALIGNED_STREAMS)
        report_unflushed(call, &streams->items[0]);
    *(stream ? stream : add_stream(streams)) = (Stream){access->op, end};
}

/* ---- Checks, and moving data ---- */

static bool admit(const Access *access, int alignment, int64_t start, int64_t end, int64_t reach) {
    SimdCall *call = access->call;
    UbAccess wanted = {UNIT_VECTOR, access->op->code == VF_STORE,
                       NULL,        access->address,
                       alignment,   call->operands->arguments[access->op->root].region,
                       start,       end,
                       reach,       true};
    if (ub_admit(access->exec, &wanted))
        return true;
    call->summary.repeatable = wanted.quiet = false;
    return ub_admit(access->exec, &wanted) && !access->exec->stopped;
}

/* Moves admitted bytes of UB, which are at `offset` among the access's elements. */
static void move(const Access *access, int64_t address, int64_t bytes, int64_t offset,
                 int64_t reach) {
    uint8_t *data = access->data ? access->data + offset : NULL;
    check_order(access, address, address + bytes);
    simd_summary_add(&access->call->summary, (Extent){access->op, address, address + bytes, reach});
    if (access->op->code == VF_STORE) {
        ub_write(access->exec, address, bytes, data);
        return;
    }
    ub_read(access->exec, UNIT_VECTOR, address, bytes);
    if (data)
        memcpy(data, access->exec->ub + address, (size_t)bytes);
}

/* The lanes from `first` up to `past`, which lie end to end from `address`. Returns the address
 * after the last active one. */
static int64_t access_lanes(const Access *access, int64_t address, int first, int past,
                            int alignment) {
    int64_t origin = address - first * access->lane_bytes;
    int lowest = mask_find(access->active, first, true), highest = past;
    if (lowest >= past) {
        admit(access, alignment, 0, 0, 0);
        return address;
    }
    while (!mask_has(access->active, highest - 1))
        highest--;
    bool loads = access->op->code == VF_LOAD;
    int64_t end = origin + highest * access->lane_bytes, whole = origin + past * access->lane_bytes;
    int64_t reach = loads && access->op->form != FORM_UNALIGNED ? whole : 0;
    if (!admit(access, alignment, origin + lowest * access->lane_bytes, end, reach))
        return end;
    for (int lane = lowest; lane < highest;) {
        int stop = (int)aiv_min(mask_find(access->active, lane, false), highest);
        move(access, origin + lane * access->lane_bytes, (stop - lane) * access->lane_bytes,
             lane * access->lane_bytes, reach);
        lane = mask_find(access->active, stop, true);
    }
    /* A load takes its inactive lanes too. */
    if (reach && access->data && address >= 0 &&
        !mask_equal(access->active, &access->call->registers.all))
        memcpy(access->data + first * access->lane_bytes, access->exec->ub + address,
               (size_t)(whole - address));
    return end;
}

static int access_blocks(const Access *access) {
    uint64_t stride = access->call->registers.items[access->op->b].same[0];
    int block_lanes = UB_BLOCK_BYTES / access->size, count = 0, cycles = 0;
    int64_t blocks[MAX_LANES * sizeof(uint64_t) / UB_BLOCK_BYTES];
    for (int first = 0; first < access->lanes && !access->exec->stopped; first += block_lanes) {
        int64_t address =
            tame_address((uint64_t)access->address + stride * (uint64_t)(first * access->size));
        int past = (int)aiv_min(first + block_lanes, access->lanes);
        if (access_lanes(access, address, first, past, UB_BLOCK_BYTES) > address && address >= 0)
            blocks[count++] = address;
    }
    for (int i = 0; i < count && access->call->timed; i += REGISTER_BLOCKS)
        cycles += ub_register_cycles(access->exec->chip, blocks + i,
                                     (int)aiv_min(REGISTER_BLOCKS, count - i),
                                     access->op->code == VF_STORE);
    return cycles;
}

static int access_indexed(const Access *access) {
    SimdCall *call = access->call;
    const Register *index = &call->registers.items[access->op->b];
    if (access->address % UB_BLOCK_BYTES != 0 && access->address % access->size == 0)
        REPORT(call, at(FAULT_UB_MISALIGNED, SEVERITY_WARNING, access->address),
               "%s has its base at %s\nthe documents ask for a multiple of %d\n"
               "help: keep the base aligned, and add the offset to the indices\n"
               "note: a device accepts any base that is aligned to the element",
               culprit_phrase(&call->culprit).text,
               ub_phrase(access->exec, access->address, NO_BUFFER).text, UB_BLOCK_BYTES);
    int64_t addresses[MAX_LANES];
    int count = 0;
    for (int lane = mask_find(access->active, 0, true); lane < MAX_LANES && !access->exec->stopped;
         lane = mask_find(access->active, lane + 1, true)) {
        int64_t address = addresses[count++] = tame_address(
            (uint64_t)access->address + register_lane(index, lane) * (uint64_t)access->size);
        call->culprit.lane = lane;
        if (admit(access, access->size, address, address + access->size, 0))
            move(access, address, access->size, lane * access->size, 0);
    }
    return call->timed ? ub_lane_turns(access->exec->chip, addresses, count, true) : 0;
}

/* Returns the cycles for which it holds the banks, or 0 if it has no conflict to count. */
static int perform(const Access *access) {
    int64_t address = access->address;
    switch ((VfForm)access->op->form) {
    case FORM_INDEXED: return access_indexed(access);
    case FORM_STRIDED: return access_blocks(access);
    case FORM_ELEMENT:
        if (admit(access, access->size, address, address + access->size, 0))
            move(access, address, access->size, 0, 0);
        return 0;
    case FORM_UNALIGNED:
        follow_stream(access, access_lanes(access, address, 0, access->lanes, 1));
        return 0;
    default: access_lanes(access, address, 0, access->lanes, UB_BLOCK_BYTES); return 0;
    }
}

/* ---- Between registers and elements ---- */

static void pack(const Access *access) {
    Registers *registers = &access->call->registers;
    const VfOp *op = access->op;
    const uint64_t *lanes = registers_read(registers, op->c);
    if (op->form != FORM_PAIRS) {
        lanes_pack(op->type, access->data, lanes, access->lanes);
        return;
    }
    uint64_t pairs[MAX_ELEMENTS];
    for (int i = 0; i < access->lanes; i++) {
        pairs[2 * i] = lanes[i];
        pairs[2 * i + 1] = register_lane(&registers->items[op->b], i);
    }
    lanes_pack(op->type, access->data, pairs, 2 * access->lanes);
}

static void unpack(const Access *access) {
    Registers *registers = &access->call->registers;
    const VfOp *op = access->op;
    uint64_t elements[MAX_ELEMENTS], lanes[MAX_LANES];
    if (op->form == FORM_ELEMENT) {
        lanes_unpack(op->type, elements, access->data, 1);
        lanes_fill(lanes, elements[0], registers->lanes);
        registers_merge(registers, op, lanes, access->active);
    } else if (op->form == FORM_PAIRS) {
        lanes_unpack(op->type, elements, access->data, 2 * registers->lanes);
        for (int odd = 0; odd < 2; odd++) {
            for (int i = 0; i < registers->lanes; i++)
                lanes[i] = elements[2 * i + odd];
            registers_merge(registers, op + odd, lanes, access->active);
        }
    } else if (op->merges) {
        lanes_unpack(op->type, lanes, access->data, registers->lanes);
        registers_merge(registers, op, lanes, access->active);
    } else {
        lanes_unpack(op->type, registers_write(registers, op), access->data, registers->lanes);
    }
}

int simd_access(SimdCall *call, const VfOp *op) {
    if (op->form == FORM_ODD)
        return 0;
    const Register *registers = call->registers.items;
    uint64_t data[MAX_ELEMENTS];
    int size = vf_size(op->type);
    Access access = {call,
                     call->exec,
                     op,
                     &registers[op->mask].mask,
                     tame_address(registers[op->a].same[0]),
                     call->program->lanes,
                     size,
                     op->form == FORM_PAIRS ? 2 * size : size,
                     call->exec->values ? (uint8_t *)data : NULL};
    culprit_set(&call->culprit, call->exec, op);
    if (op->code == VF_PRIME) {
        follow_stream(&access, access.address);
        return 0;
    }
    if (access.data && op->code == VF_STORE)
        pack(&access);
    else if (access.data) /* for lanes that it leaves out */
        memset(data, 0, (size_t)call->registers.lanes * (size_t)access.lane_bytes);
    int bank_cycles = perform(&access);
    if (access.data && op->code == VF_LOAD)
        unpack(&access);
    return bank_cycles;
}
