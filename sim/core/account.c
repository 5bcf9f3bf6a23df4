#include "sim/core/counting.h"

#include <stdlib.h>

enum { OPEN_TILES = 256 };

bool account_init(CoreAccount *account, const Sink *sink) {
    account->highest_tile = AIV_NO_TILE;
    return !sink->tile || (account->tiles = malloc(OPEN_TILES * sizeof *account->tiles));
}

void account_free(CoreAccount *account) {
    free(account->tiles);
}

APART static void timeline_cover(Timeline *timeline, int64_t cycle) {
    for (; cycle > timeline->slot_cycles * TIMELINE_SLOTS; timeline->slot_cycles *= 2)
        for (int pipe = 0; pipe < PIPE_COUNT; pipe++) {
            int64_t *busy = timeline->busy_cycles[pipe];
            for (int slot = 0; slot < TIMELINE_SLOTS; slot++)
                busy[slot] = slot < TIMELINE_SLOTS / 2 ? busy[2 * slot] + busy[2 * slot + 1] : 0;
        }
}

APART static void timeline_spread(Timeline *timeline, AivPipe pipe, int64_t start, int64_t end) {
    timeline_cover(timeline, end);
    int shift = __builtin_ctzll((uint64_t)timeline->slot_cycles);
    while (start < end) {
        int64_t slot = start >> shift, stop = aiv_min(end, (slot + 1) << shift);
        timeline->busy_cycles[pipe][slot] += stop - start;
        start = stop;
    }
}

static inline void timeline_add(Timeline *timeline, AivPipe pipe, int64_t start, int64_t end) {
    int64_t slot = end >> __builtin_ctzll((uint64_t)timeline->slot_cycles);
    if ((start ^ end) < timeline->slot_cycles && slot < TIMELINE_SLOTS)
        timeline->busy_cycles[pipe][slot] += end - start;
    else
        timeline_spread(timeline, pipe, start, end);
}

static void close_tile(Core *core, OpenTile *tile) {
    const Sink *sink = core->machine->sink;
    if (tile->open)
        sink->tile(sink->context, &tile->record);
    tile->open = false;
}

APART static OpenTile *open_tile(Core *core, int32_t number, int64_t cycle) {
    CoreAccount *account = &core->account;
    while (account->tiles_used <= number % OPEN_TILES)
        account->tiles[account->tiles_used++].open = false;
    OpenTile *tile = &account->tiles[number % OPEN_TILES];
    if (!tile->open || tile->record.tile != number) {
        close_tile(core, tile);
        *tile = (OpenTile){{core->index, core->block.block, number, cycle, cycle}, true};
    }
    return tile;
}

/* Counts the time for which a pipe has been busy without a break. */
static inline void close_busy(Pipe *pipe) {
    Core *core = pipe->exec.core;
    if (pipe->done_cycle == pipe->busy_since)
        return;
    core->account.totals.pipes[pipe->exec.pipe].busy_cycles += pipe->done_cycle - pipe->busy_since;
    timeline_add(&core->machine->outcome->totals.timeline, pipe->exec.pipe, pipe->busy_since,
                 pipe->done_cycle);
    pipe->busy_since = pipe->done_cycle;
}

/* Returns the tile; NULL if the instruction is in none, or tiles are not wanted. */
static inline OpenTile *add_busy(Pipe *pipe, int32_t tile_number, int64_t start, int64_t end) {
    Core *core = pipe->exec.core;
    if (tile_number > core->account.highest_tile) {
        core->account.highest_tile = tile_number;
        core->machine->outcome->totals.tiles++;
    }
    OpenTile *tile =
        core->account.tiles && tile_number >= 0 ? open_tile(core, tile_number, start) : NULL;
    start = aiv_max(start, pipe->done_cycle);
    if (end <= start)
        return tile;
    if (start > pipe->done_cycle) {
        close_busy(pipe);
        pipe->busy_since = start;
    }
    if (tile)
        tile->record.busy_cycles[pipe->exec.pipe] += end - start;
    pipe->done_cycle = end;
    return tile;
}

void account_issue_apart(Core *core, int32_t tile, int64_t cycles) {
    Pipe *scalar = &core->pipes[AIV_S];
    add_busy(scalar, tile, scalar->now, scalar->now + cycles);
}

APART static void send_instruction(const Pipe *pipe, const Instruction *in,
                                   InstructionRecord record) {
    const Core *core = pipe->exec.core;
    const Sink *sink = core->machine->sink;
    record.site = in->site;
    record.core = core->index;
    record.block = core->block.block;
    record.tile = in->tile;
    record.pipe = pipe->exec.pipe;
    record.opcode = in->opcode;
    sink->instruction(sink->context, &record);
}

void account_work(Pipe *pipe, int64_t end_cycle) {
    const Exec *exec = &pipe->exec;
    const Instruction *in = exec->instruction;
    Core *core = exec->core;
    int64_t gm_bytes = exec->gm_read_bytes + exec->gm_write_bytes;
    pipe->working = false;
    core->untested_cycles[untested_subject(exec->chip, in)] +=
        aiv_max(0, end_cycle - aiv_max(pipe->start_cycle, pipe->done_cycle));

    OpenTile *tile = add_busy(pipe, in->tile, pipe->start_cycle, end_cycle);
    if (tile) {
        TileRecord *record = &tile->record;
        if (!tile->has_work || pipe->start_cycle < record->start_cycle)
            record->start_cycle = pipe->start_cycle;
        record->end_cycle = aiv_max(record->end_cycle, end_cycle);
        record->bytes_in += exec->gm_read_bytes;
        record->bytes_out += exec->gm_write_bytes;
        tile->has_work = true;
    }
    PipeTotals *totals = &core->account.totals.pipes[exec->pipe];
    totals->bytes += gm_bytes;
    totals->conflict_cycles += exec->conflict_cycles;
    if (in->opcode != OP_SCALAR && !instruction_loads_tiling(in)) {
        core->block.idle = false;
        core->block.bytes += gm_bytes;
    }
    if (core->machine->sink->instruction)
        send_instruction(
            pipe, in,
            (InstructionRecord){exec->number, pipe->start_cycle, end_cycle,
                                exec->pipe == AIV_V && in->opcode != OP_CALL ? exec->ub_write_bytes
                                                                             : gm_bytes,
                                exec->conflict_cycles, .is_work = true, .after = pipe->after});

    pipe->after = (Release){exec->number, pipe->now, .core = core->index, .pipe = exec->pipe};
    if (end_cycle >= pipe->last_work.cycle)
        pipe->last_work =
            (Release){exec->number, end_cycle, .core = core->index, .pipe = exec->pipe};
}

void account_send_sync(const Pipe *pipe, const Slot *slot, int64_t end_cycle) {
    send_instruction(pipe, &slot->instruction,
                     (InstructionRecord){slot->number, pipe->now, end_cycle});
}

/* `awaited` is as in a WaitRecord. */
static void add_wait(Pipe *pipe, const Slot *slot, WaitCause cause, const Milestone *until,
                     const Release *awaited) {
    int64_t start_cycle = aiv_min(aiv_max(pipe->now, pipe->done_cycle), until->cycle);
    pipe_hold(pipe, until);
    Core *core = pipe->exec.core;
    const Sink *sink = core->machine->sink;
    core->account.totals.pipes[pipe->exec.pipe].wait_cycles += until->cycle - start_cycle;
    if (sink->wait)
        sink->wait(sink->context, &(WaitRecord){.number = slot ? slot->number : NO_INSTRUCTION,
                                                .awaited = awaited->work,
                                                .start_cycle = start_cycle,
                                                .end_cycle = until->cycle,
                                                .site = slot ? slot->instruction.site : NULL,
                                                .core = core->index,
                                                .block = core->block.block,
                                                .tile = slot ? slot->instruction.tile : AIV_NO_TILE,
                                                .awaited_core = awaited->core,
                                                .pipe = pipe->exec.pipe,
                                                .awaited_pipe = awaited->pipe,
                                                .cause = cause});
}

void account_wait(Pipe *pipe, const Slot *slot, WaitCause cause, const Milestone *until) {
    if (until->cycle <= pipe->now)
        return;
    const Release *after = &until->after;
    bool direct =
        after->work != NO_INSTRUCTION && after->cycle + after->signal_cycles == until->cycle;
    add_wait(pipe, slot, cause, until,
             direct ? after : &(Release){NO_INSTRUCTION, .core = NOWHERE, .pipe = AIV_S});
}

/* Moves `end` on to where the core's pipes have got to. */
static void reach_end_of(const Core *core, Milestone *end) {
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++) {
        Milestone done = sync_pipe_done(&core->pipes[pipe]);
        if (done.cycle > end->cycle)
            *end = done;
    }
}

static void finish_work(Core *core) {
    for (Pipe *pipe = core->pipes; pipe < core->pipes + PIPE_COUNT; pipe++)
        if (pipe->working)
            account_work(pipe, pipe->now);
}

static WaitCause cause_of(const Core *core, const Slot *slot) {
    switch (slot->instruction.opcode) {
    case OP_WAIT_FLAG: return WAIT_FLAG;
    case OP_GET_BUF: return WAIT_LOCK;
    default: return core->phase == CORE_AT_SYNC_ALL ? WAIT_SYNC_ALL : WAIT_BARRIER;
    }
}

/* For a pipe of a core that no fault has stopped, when no event is left. */
static void wait_for_ever(Pipe *pipe, const Milestone *end) {
    static const Release nothing = {NO_INSTRUCTION, .core = NOWHERE, .pipe = AIV_ALL};
    const Core *core = pipe->exec.core;
    if (end->cycle <= pipe->now)
        return;
    if (pipe->queued > 0)
        add_wait(pipe, pipe_head(pipe), cause_of(core, pipe_head(pipe)), end, &nothing);
    else if (pipe->exec.pipe == AIV_S && core->next)
        add_wait(pipe, &(Slot){core->issued, .instruction = *core->next}, WAIT_QUEUE_FULL, end,
                 &nothing);
    else if (pipe->exec.pipe == AIV_S)
        add_wait(pipe, NULL, WAIT_DRAIN, end, &nothing);
}

static void end_stuck_waits(Machine *machine) {
    Core *cores_end = machine->cores + machine->core_count;
    Milestone end = {0};
    for (Core *core = machine->cores; core < cores_end; core++) {
        finish_work(core);
        reach_end_of(core, &end);
    }
    for (Core *core = machine->cores; core < cores_end; core++)
        if (core->phase != CORE_FREE && core->phase != CORE_STOPPED)
            for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
                wait_for_ever(&core->pipes[pipe], &end);
}

void account_end_block(Core *core) {
    CoreAccount *account = &core->account;
    Machine *machine = core->machine;
    BlockRecord *block = &core->block;
    Milestone end = {NOWHERE};
    finish_work(core);
    for (Pipe *pipe = core->pipes; pipe < core->pipes + PIPE_COUNT; pipe++)
        close_busy(pipe);
    reach_end_of(core, &end);
    block->end_cycle = end.cycle;
    block->after = end.after;
    for (int i = 0; i < account->tiles_used; i++)
        close_tile(core, &account->tiles[i]);
    account->tiles_used = 0;
    account->highest_tile = AIV_NO_TILE;

    ub_end_block(&core->pipes[AIV_S].exec);
    account->totals.blocks++;
    account->totals.idle_blocks += block->idle;
    account->totals.active_cycles += block->end_cycle - block->start_cycle;
    machine->outcome->totals.cycles = aiv_max(machine->outcome->totals.cycles, block->end_cycle);
    if (machine->sink->block)
        machine->sink->block(machine->sink->context, block);
}

void account_end_run(Machine *machine) {
    Outcome *outcome = machine->outcome;
    Totals *totals = &outcome->totals;
    end_stuck_waits(machine);
    for (int i = 0; i < machine->core_count; i++) {
        Core *core = &machine->cores[i];
        if (core->phase != CORE_FREE)
            account_end_block(core);
        if (!ARRAY_PUSH(&outcome->cores, core->account.totals))
            attempt_out_of_memory(&machine->attempt);
    }
    totals->finished = machine->blocks_done == machine->launch->blocks;
    if (totals->finished && machine->core_count > 0)
        totals->cycles += chip_cycles(machine->chip, machine->chip->completion_ns);
    memory_count(&machine->memory, totals);
    timeline_cover(&totals->timeline, totals->cycles);
    if (totals->finished && machine->core_count > 0)
        untested_note(machine);
}
