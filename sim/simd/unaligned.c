/* The functions of unaligned loads and stores. A device moves whole blocks, and keeps the block
 * that two accesses share in a carrier. Ascend C names its carriers, while the dialect's are found
 * by the address that they have got to. */
#include "sim/simd/access.h"

static int64_t block_of(int64_t address) {
    return address & -UB_BLOCK_BYTES;
}

static Carrier *find_carrier(SimdUnit *unit, const SimdOp *op) {
    Carrier *carriers = unit->carriers[simd_stores(op)];
    uint16_t name = op->registers[AIV_SIMD_CARRIER];
    for (Carrier *carrier = carriers + SIMD_CARRIERS; carrier-- > carriers;)
        if (carrier->op &&
            (op->statement ? carrier->address == unit->scalars.address : carrier->name == name))
            return carrier;
    return NULL;
}

/* Frees a carrier. What it holds is never stored. */
static void abandon(SimdUnit *unit, Carrier *carrier) {
    const SimdOp *op = carrier->op, *at_work = unit->culprit.op;
    carrier->op = NULL;
    if (!op || !carrier->held)
        return;
    const char *flush = op->statement ? "flush()" : "StoreUnAlignPost";
    int64_t address = block_of(carrier->address) + __builtin_ctz(carrier->held);
    simd_culprit_set(&unit->culprit, unit->exec, op);
    SIMD_REPORT(
        unit, simd_fault_at(FAULT_UNFLUSHED_STORE, SEVERITY_ERROR, address),
        "%s is not followed by %s\nits last %d bytes, from %s, stay in a register and never "
        "reach UB\nhelp: call %s where each run of unaligned stores ends\n"
        "note: a device gives wrong data, and no error",
        simd_culprit_phrase(&unit->culprit).text, flush, __builtin_popcount(carrier->held),
        ub_phrase(unit->exec, address, carrier->buffer).text, flush);
    simd_culprit_set(&unit->culprit, unit->exec, at_work);
}

void simd_check_flushed(SimdUnit *unit) {
    for (int i = 0; i < SIMD_CARRIERS; i++)
        abandon(unit, &unit->carriers[1][i]);
}

/* They lie in the order of their age. One that holds nothing makes room, or else the oldest. */
static Carrier *new_carrier(SimdUnit *unit, const SimdOp *op) {
    Carrier *carriers = unit->carriers[simd_stores(op)], *last = carriers + SIMD_CARRIERS - 1;
    Carrier *leaving = carriers;
    for (Carrier *carrier = last; carrier >= carriers; carrier--)
        if (!carrier->op || (simd_stores(op) && !carrier->held))
            leaving = carrier;
    abandon(unit, leaving);
    memmove(leaving, leaving + 1, (size_t)(last - leaving) * sizeof *last);
    *last = (Carrier){op, unit->scalars.address, op->registers[AIV_SIMD_CARRIER]};
    return last;
}

/* ---- Loads ---- */

void simd_prime(SimdUnit *unit, const SimdOp *op) {
    Carrier *carrier = find_carrier(unit, op) ?: new_carrier(unit, op);
    carrier->address = unit->scalars.address;
}

/* With mode 1 the device works out the next address itself, so any will do. */
static bool is_primed(const Carrier *carrier, const SimdOp *op, int64_t address) {
    if (!op->statement && address == block_of(address))
        return true;
    return carrier && (op->form.mode || block_of(carrier->address) == block_of(address));
}

void simd_load_unaligned(SimdUnit *unit, const SimdOp *op) {
    int64_t address = unit->scalars.address;
    int size = simd_size(op->form.type), lanes = unit->active.past;
    Carrier *carrier = find_carrier(unit, op);
    if (!is_primed(carrier, op, address))
        SIMD_REPORT(unit, simd_fault_at(FAULT_BAD_PARAMETER, SEVERITY_ERROR, address),
                    "%s reads from %s, which is not primed\nhelp: call %s on that address first\n"
                    "note: a device gives wrong data, and no error",
                    simd_culprit_phrase(&unit->culprit).text,
                    ub_phrase(unit->exec, address, NO_BUFFER).text,
                    op->statement ? "prime()" : "LoadUnAlignPre");
    uint64_t advance = op->statement ? (uint64_t)lanes : unit->scalars.value;
    (carrier ?: new_carrier(unit, op))->address =
        simd_tame((uint64_t)address + advance * (uint64_t)size);
    Transfer transfer;
    transfer_start_load(&transfer, unit, op, op->lanes * size);
    /* This load has no mask, so its step is all that tells how much of the register is wanted. */
    if (advance > 0 && advance < (uint64_t)lanes)
        transfer.wanted_end = aiv_min(transfer.wanted_end, address + (int64_t)advance * size);
    transfer_read_lanes(&transfer, address, 0, lanes, size, 1);
    transfer_deliver(&transfer, AIV_SIMD_DST, IN_ORDER);
    transfer_end_load(&transfer);
}

/* ---- Stores ---- */

static void write_held(SimdUnit *unit, Carrier *carrier) {
    Transfer transfer;
    transfer.unit = unit;
    transfer.op = carrier->op;
    transfer.marked = true;
    for (Plane plane = PLANE_DATA; plane < PLANE_COUNT; plane++)
        memcpy(transfer.planes[plane].bytes, carrier->bytes[plane], UB_BLOCK_BYTES);
    unit->scalars.buffer = carrier->buffer;
    while (carrier->held) {
        int first = __builtin_ctz(carrier->held);
        int bytes = __builtin_ctzll(~(uint64_t)(carrier->held >> first));
        transfer_write(&transfer, block_of(carrier->address) + first, bytes, first);
        carrier->held &= (uint32_t)(UINT64_MAX << (first + bytes));
    }
}

/* Starts a store that ends at `end`. NULL if it must not happen. */
static Carrier *carry_on(const Transfer *transfer, int64_t end, int alignment) {
    SimdUnit *unit = transfer->unit;
    int64_t address = unit->scalars.address;
    int32_t buffer = unit->scalars.buffer;
    if (!transfer_admit(transfer, address, end, alignment))
        return NULL;
    Carrier *carrier = find_carrier(unit, transfer->op);
    if (carrier && carrier->address != address)
        abandon(unit, carrier);
    if (!carrier || !carrier->op)
        carrier = new_carrier(unit, transfer->op);
    if (block_of(end) > block_of(address))
        write_held(unit, carrier);
    carrier->op = transfer->op;
    carrier->address = end;
    carrier->buffer = unit->scalars.buffer = buffer;
    return carrier;
}

/* Writes what lies below the carrier's block, and leaves the rest in it. */
static void write_or_hold(const Transfer *transfer, Carrier *carrier, int offset, int bytes) {
    int64_t address = transfer->unit->scalars.address + offset, block = block_of(carrier->address);
    int written = (int)aiv_max(0, aiv_min(bytes, block - address));
    if (written)
        transfer_write(transfer, address, written, offset);
    for (int i = written; i < bytes; i++) {
        int at = (int)(address + i - block);
        carrier->held |= 1U << at;
        if (transfer->unit->exec->values)
            carrier->bytes[PLANE_DATA][at] = transfer->planes[PLANE_DATA].bytes[offset + i];
        carrier->bytes[PLANE_MARKS][at] =
            transfer->marked ? transfer->planes[PLANE_MARKS].bytes[offset + i] : 0;
    }
}

static void store_lanes(SimdUnit *unit, const SimdOp *op, int lanes) {
    int size = simd_size(op->form.type);
    Transfer transfer;
    transfer_start_store(&transfer, unit, op, false);
    Carrier *carrier = carry_on(&transfer, unit->scalars.address + lanes * size, 1);
    for (int first = 0, past; carrier && simd_next_run(&unit->active, &first, &past, lanes);
         first = past)
        write_or_hold(&transfer, carrier, first * size, (past - first) * size);
}

void simd_store_unaligned(SimdUnit *unit, const SimdOp *op) {
    int lanes = unit->active.past;
    if (!op->statement && unit->scalars.value > op->lanes) {
        SIMD_REPORT(unit, simd_fault_at(FAULT_BAD_PARAMETER, SEVERITY_ERROR, unit->scalars.address),
                    "%s is to store %llu elements, and its register has %d\n"
                    "help: store a register's worth at a time",
                    simd_culprit_phrase(&unit->culprit).text,
                    (unsigned long long)unit->scalars.value, op->lanes);
    } else if (!op->statement) {
        lanes = (int)unit->scalars.value;
    }
    store_lanes(unit, op, lanes);
}

void simd_store_mask_unaligned(SimdUnit *unit, const SimdOp *op) {
    Transfer transfer;
    int bytes = transfer_start_bits(&transfer, unit, op);
    Carrier *carrier = carry_on(&transfer, unit->scalars.address + bytes, bytes);
    if (carrier)
        write_or_hold(&transfer, carrier, 0, bytes);
}

/* ---- The register AR ---- */

static uint64_t *use_ar(SimdUnit *unit) {
    unit->steered = true;
    return &unit->exec->registers.results[AIV_RESULT_AR];
}

static void add_ar(SimdUnit *unit) {
    unit->scalars.address = simd_tame((uint64_t)unit->scalars.address + *use_ar(unit));
}

void simd_clear_ar(SimdUnit *unit, const SimdOp *op) {
    (void)op;
    *use_ar(unit) = 0;
}

static void report_out_of_turn(SimdUnit *unit, const char *how) {
    SIMD_REPORT(
        unit, (FaultSpec){FAULT_BAD_PARAMETER, SEVERITY_ERROR, DEVICE_SILENT},
        "%s %s\nhelp: follow each Squeeze with STORE_REG by one StoreUnAlign without a count",
        simd_culprit_phrase(&unit->culprit).text, how);
}

void simd_count_active(SimdUnit *unit, const SimdOp *op) {
    const Active *active = &unit->active;
    if (unit->counted != SIMD_UNCOUNTED)
        report_out_of_turn(unit, "comes before the last count was stored");
    if (active->marked)
        garbage_report(unit->exec, unit->origins[simd_first_mark(active->marks, op->lanes)],
                       GARBAGE_AS_ADDRESS);
    unit->counted = 0;
    for (int i = active->lowest; i < active->past; i++)
        unit->counted += active->on[i] != 0 ? simd_size(op->form.type) : 0;
}

void simd_store_counted(SimdUnit *unit, const SimdOp *op) {
    if (unit->counted == SIMD_UNCOUNTED) {
        report_out_of_turn(unit, "has no count");
        return;
    }
    add_ar(unit);
    store_lanes(unit, op, unit->counted / simd_size(op->form.type));
    *use_ar(unit) += op->form.mode ? 0 : (uint64_t)unit->counted;
    unit->counted = SIMD_UNCOUNTED;
}

/* ---- The end of a run of stores ---- */

/* The dialect's flushes every carrier. */
void simd_flush(SimdUnit *unit, const SimdOp *op) {
    if (op->form.mode)
        add_ar(unit);
    for (Carrier *carrier = unit->carriers[1]; carrier < unit->carriers[1] + SIMD_CARRIERS;
         carrier++) {
        if (!carrier->op || carrier->name != op->registers[AIV_SIMD_CARRIER])
            continue;
        simd_culprit_set(&unit->culprit, unit->exec, carrier->op);
        if (op->statement || carrier->address == unit->scalars.address)
            write_held(unit, carrier);
        abandon(unit, carrier);
    }
}
