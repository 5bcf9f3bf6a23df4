#include "sim/memory/memory.h"

#include <string.h>

#include "sim/check/race.h"
#include "sim/exec/traffic.h"

bool scalar_cache_init(ScalarCache *cache, const Chip *chip, Arena *arena) {
    cache->set_count = chip->scalar_cache_bytes / SCALAR_LINE_BYTES / SCALAR_CACHE_WAYS;
    cache->sets = ARENA_NEW(arena, ScalarLine *, cache->set_count);
    return cache->sets != NULL;
}

static GmAddress line_of(GmAddress address) {
    return (GmAddress){gm_clamp(address.offset) & -SCALAR_LINE_BYTES, address.tensor};
}

static ScalarLine **set_of(const ScalarCache *cache, GmAddress line) {
    uint64_t number = (uint64_t)line.offset / SCALAR_LINE_BYTES + (uint64_t)line.tensor * 37;
    return &cache->sets[number % (uint64_t)cache->set_count];
}

static ScalarLine *find(const ScalarCache *cache, GmAddress line) {
    ScalarLine *set = *set_of(cache, line);
    for (int way = 0; set && way < SCALAR_CACHE_WAYS; way++)
        if (set[way].valid && set[way].offset == line.offset && set[way].tensor == line.tensor)
            return &set[way];
    return NULL;
}

static FaultSpec gm_fault(FaultKind kind, Severity severity, int64_t offset,
                          const AivSite *related) {
    return (FaultSpec){kind, severity, DEVICE_SILENT, true, true, offset, related};
}

/* The first of the chosen bytes for which GM has a newer value than the line, or -1. */
static int first_stale_byte(const Exec *exec, const ScalarLine *line, uint64_t bytes) {
    uint8_t current[SCALAR_LINE_BYTES];
    gm_peek(exec, line->tensor, line->offset, SCALAR_LINE_BYTES, current);
    for (int i = 0; i < SCALAR_LINE_BYTES; i++)
        if (bytes >> i & 1 && current[i] != line->data[i] &&
            !(line->dirty >> i & 1 && current[i] == line->beneath[i]))
            return i;
    return -1;
}

static int64_t send_line(Exec *exec, const ScalarLine *line, bool write) {
    Traffic traffic = {.write = write};
    traffic_add(exec, &traffic, line->tensor, line->offset, SCALAR_LINE_BYTES);
    return traffic_post(exec, &traffic).done_cycle;
}

static void write_back(Exec *exec, ScalarLine *line) {
    Memory *memory = exec->memory->shared;
    if (exec->values) {
        int stale = first_stale_byte(exec, line, ~UINT64_C(0));
        /* Where the two writes were unordered, the race check has said so already. */
        if (stale >= 0 && !exec->attempt->log.found_shared_line)
            exec_fault(
                exec,
                gm_fault(FAULT_SHARED_CACHE_LINE, SEVERITY_ERROR, line->offset + stale,
                         line->store_site),
                "a line of the scalar cache is written back whole, and undoes a newer write to %s\n"
                "the line was cached before that write, and scalar stores made it dirty\n"
                "help: make the edits in UB and send them with one copy",
                gm_phrase(exec, line->tensor, line->offset + stale).text);
        gm_store(&memory->gm->tensors[line->tensor], line->offset, SCALAR_LINE_BYTES, line->data);
    }
    line->dirty = 0;
    exec->memory->cache.dirty_lines--;
    memory->dirty_scalar_lines--;
}

/* Returns the cycle at which the line's stores are in GM. */
static int64_t evict(Exec *exec, ScalarLine *line) {
    bool dirty = line->dirty;
    line->valid = false;
    if (dirty)
        write_back(exec, line);
    return dirty ? send_line(exec, line, true) : exec->now;
}

/* NULL if the run has ended for want of memory. */
static ScalarLine *fetch(Exec *exec, GmAddress address) {
    ScalarCache *cache = &exec->memory->cache;
    address = line_of(address);
    ScalarLine *line = find(cache, address), **set = set_of(cache, address);
    if (!line) {
        if (!*set && !(*set = ARENA_NEW(exec->attempt->arena, ScalarLine, SCALAR_CACHE_WAYS))) {
            exec_out_of_memory(exec);
            return NULL;
        }
        line = *set;
        for (int way = 1; way < SCALAR_CACHE_WAYS && line->valid; way++)
            if (!(*set)[way].valid || (*set)[way].last_use < line->last_use)
                line = &(*set)[way];
        evict(exec, line);
        *line = (ScalarLine){address.offset, address.tensor, true};
        line->ready_cycle = send_line(exec, line, false);
        if (exec->values || gm_is_read_only(exec, line->tensor))
            gm_peek(exec, line->tensor, line->offset, SCALAR_LINE_BYTES, line->data);
    }
    line->last_use = ++cache->uses;
    return line;
}

static uint64_t byte_bits(int64_t start, int64_t bytes) {
    return (bytes < SCALAR_LINE_BYTES ? (UINT64_C(1) << bytes) - 1 : UINT64_MAX) << start;
}

static void check_fresh(Exec *exec, const ScalarLine *line, int64_t start, int64_t bytes) {
    int stale = first_stale_byte(exec, line, byte_bits(start, bytes));
    if (stale >= 0)
        exec_fault(exec,
                   gm_fault(FAULT_SHARED_CACHE_LINE, SEVERITY_ERROR, line->offset + stale, NULL),
                   "scalar_load gets an old value of %s from the scalar cache\n"
                   "the line was cached before a DMA or another core wrote there\n"
                   "help: flush the line before the load",
                   gm_phrase(exec, line->tensor, line->offset + stale).text);
}

int64_t scalar_cache_load(Exec *exec, GmAddress address, int64_t bytes, void *to, int64_t kept) {
    bool writable = !gm_is_read_only(exec, address.tensor);
    gm_read(exec, address.tensor, address.offset, bytes, NULL);
    int64_t lost_cycles = 0, end = address.offset + bytes;
    for (GmAddress at = address; at.offset < end && !exec->stopped;) {
        ScalarLine *line = fetch(exec, at);
        if (!line)
            break;
        int64_t start = at.offset - line->offset;
        int64_t length = aiv_min(SCALAR_LINE_BYTES - start, end - at.offset);
        lost_cycles += aiv_max(0, line->ready_cycle - exec->now);
        if (writable && exec->values)
            check_fresh(exec, line, start, length);
        if (to && at.offset == address.offset)
            memcpy(to, line->data + start, (size_t)aiv_min(kept, length));
        at.offset += length;
    }
    return lost_cycles;
}

/* Should the two lines come to differ after all, the later write-back says so. */
static bool is_echo(const Exec *exec, GmAddress address, int64_t bytes, const void *data) {
    const Memory *memory = exec->memory->shared;
    if (!data)
        return false;
    uint64_t held = 0;
    gm_peek(exec, address.tensor, address.offset, bytes, &held);
    if (memcmp(&held, data, (size_t)bytes) == 0)
        return true;
    if (memory->dirty_scalar_lines == exec->memory->cache.dirty_lines)
        return false;
    GmAddress at = line_of(address);
    int64_t start = address.offset - at.offset;
    for (int core = 0; core < memory->core_count; core++) {
        const CoreMemory *other = &memory->cores[core];
        const ScalarLine *line =
            other != exec->memory && other->cache.dirty_lines ? find(&other->cache, at) : NULL;
        if (line && !(byte_bits(start, bytes) & ~line->dirty) &&
            memcmp(line->data + start, data, (size_t)bytes) == 0)
            return true;
    }
    return false;
}

void scalar_cache_store(Exec *exec, GmAddress address, int bytes, const void *data) {
    ScalarLine *line = fetch(exec, address);
    if (!line)
        return;
    int64_t start = address.offset - line->offset,
            length = aiv_min(bytes, SCALAR_LINE_BYTES - start);
    bool echoes = is_echo(exec, address, length, data);
    race_check(exec, &(Touch){TOUCH_WRITE, address.tensor, address.offset, length, data,
                              .echoes = echoes});
    race_check(exec, &(Touch){TOUCH_LINE, address.tensor, line->offset, SCALAR_LINE_BYTES,
                              .echoes = echoes});
    gm_garbage_erase(exec, address.tensor, address.offset, length);
    if (!line->dirty) {
        exec->memory->cache.dirty_lines++;
        exec->memory->shared->dirty_scalar_lines++;
    }
    line->dirty |= byte_bits(start, length);
    line->store_site = exec->site;
    if (!data)
        return;
    memcpy(line->data + start, data, (size_t)length);
    gm_peek(exec, address.tensor, address.offset, length, line->beneath + start);
}

int64_t scalar_cache_preload(Exec *exec) {
    if (exec->instruction->access.in_gm)
        fetch(exec, exec->instruction->access.gm);
    return exec->chip->scalar_op_cycles;
}

int64_t scalar_cache_flush(Exec *exec) {
    const AccessOperands *access = &exec->instruction->access;
    ScalarCache *cache = &exec->memory->cache;
    int64_t done_cycle = exec->now + exec->chip->scalar_store_cycles;
    if (access->in_gm) {
        ScalarLine *line = find(cache, line_of(access->gm));
        return (line ? aiv_max(done_cycle, evict(exec, line)) : done_cycle) - exec->now;
    }
    for (int64_t set = 0; set < cache->set_count; set++)
        for (int way = 0; cache->sets[set] && way < SCALAR_CACHE_WAYS; way++)
            done_cycle = aiv_max(done_cycle, evict(exec, &cache->sets[set][way]));
    return done_cycle - exec->now;
}

void scalar_cache_check_unflushed(Exec *exec, GmAddress address, int64_t bytes) {
    const Memory *memory = exec->memory->shared;
    int64_t end = address.offset + bytes;
    for (const CoreMemory *core = memory->cores; core < memory->cores + memory->core_count;
         core++) {
        if (core->cache.dirty_lines == 0 || (core == exec->memory && exec->pipe == AIV_S))
            continue;
        for (GmAddress at = line_of(address); at.offset < end; at.offset += SCALAR_LINE_BYTES) {
            const ScalarLine *line = find(&core->cache, at);
            int64_t start = aiv_max(address.offset - at.offset, 0);
            int64_t length = aiv_min(end - at.offset, SCALAR_LINE_BYTES) - start;
            uint64_t missed = line ? line->dirty & byte_bits(start, length) : 0;
            if (!missed)
                continue;
            int64_t offset = at.offset + __builtin_ctzll(missed);
            exec_fault(exec,
                       gm_fault(FAULT_UNFLUSHED_STORE, SEVERITY_WARNING, offset, line->store_site),
                       "%s gets an old value of %s\na scalar store to it is still in the cache of "
                       "core %d\n"
                       "help: flush the line after the store",
                       exec_subject(exec, NULL).text, gm_phrase(exec, at.tensor, offset).text,
                       (int)(core - memory->cores));
            return;
        }
    }
}

void scalar_cache_end_block(const Exec *scalar) {
    ScalarCache *cache = &scalar->memory->cache;
    for (int64_t set = 0; cache->dirty_lines > 0 && set < cache->set_count; set++)
        for (int way = 0; cache->sets[set] && way < SCALAR_CACHE_WAYS; way++) {
            ScalarLine *line = &cache->sets[set][way];
            if (!line->dirty)
                continue;
            Instruction store = {OP_SCALAR_STORE, .tile = AIV_NO_TILE, .site = line->store_site};
            Exec exec = *scalar;
            exec.instruction = &store;
            exec.site = store.site;
            exec.number = line->last_use;
            int64_t offset = line->offset + __builtin_ctzll(line->dirty);
            exec_fault(&exec, gm_fault(FAULT_UNFLUSHED_STORE, SEVERITY_WARNING, offset, NULL),
                       "the store to %s is still in the scalar cache when the block ends\n"
                       "another core, or a later kernel, can read the old value\n"
                       "help: flush the line before the kernel returns\n"
                       "note: the simulator writes it back, so the output has it",
                       gm_phrase(&exec, line->tensor, offset).text);
            write_back(&exec, line);
        }
}
