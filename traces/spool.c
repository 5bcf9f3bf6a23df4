#include "traces/spool.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "traces/numbering.h"
#include "traces/source.h"
#include "traces/spool_file.h"

typedef struct StatementTime {
    int64_t core, statement;
    int64_t operations, threads, cycles, conflict_cycles;
} StatementTime;

struct Spool {
    SpoolFile *file;
    TraceLevel wanted, level;
    int64_t max_rows;
    int64_t rows[TRACE_INSTRUCTIONS + 1]; /* that each level adds to the one below */
    Numbering sites, buffers, statements, time_places;
    ARRAY(StatementTime) times;
    bool out_of_memory;
};

const char *trace_level_name(TraceLevel level) {
    static const char *const names[] = {"none", "tiles", "instructions"};
    return names[level];
}

Spool *spool_new(const char *database, TraceLevel level, int64_t max_rows, AivError *error) {
    Spool *spool = calloc(1, sizeof *spool);
    if (!spool) {
        error_memory(error);
        return NULL;
    }
    spool->wanted = level;
    spool->max_rows = max_rows > 0 ? max_rows : DEFAULT_MAX_TRACE_ROWS;
    if ((spool->file = spool_file_new(database, error)))
        return spool;
    free(spool);
    return NULL;
}

const SpoolFile *spool_file(const Spool *spool) {
    return spool->file;
}

/* Counts a row of `level`, and says whether to keep it. */
static bool admit(Spool *spool, TraceLevel level) {
    if (++spool->rows[level] > spool->max_rows && spool->level >= level)
        spool->level = level - 1;
    return spool->level >= level;
}

/* True if the key is new. */
static bool number_key(Spool *spool, Numbering *numbering, uint64_t key, int64_t *number) {
    int64_t count = numbering->count;
    *number = numbering_find(numbering, key);
    spool->out_of_memory |= *number < 0;
    return *number == count;
}

static void put_site(Spool *spool, int64_t id, const AivSite *site, int opcode) {
    SourceText source, stack;
    InstructionInfo info = opcode < OPCODE_COUNT ? instruction_table[opcode] : (InstructionInfo){0};
    bool is_sync = info.form == FORM_FLAG || info.form == FORM_LOCK || info.form == FORM_BARRIER ||
                   opcode == OP_SYNC_ALL;
    SqlValue row[] = {sql_int(id), sql_text(info.name), sql_source(site, &source), sql_int(is_sync),
                      sql_stack(site, &stack)};
    spool_file_put(spool->file, SPOOL_SITES, 0, row);
}

/* The opcode is OPCODE_COUNT for a wait. */
static SqlValue site_id(Spool *spool, const AivSite *site, int opcode) {
    int64_t id;
    if (number_key(spool, &spool->sites, (uintptr_t)site * (OPCODE_COUNT + 1) + opcode, &id))
        put_site(spool, id, site, opcode);
    return sql_int(id);
}

enum { END_OF_BLOCK = -1 }; /* as a pipe */

static void put_release(Spool *spool, int core, int pipe, int64_t number, int64_t cycle,
                        const Release *after) {
    SqlValue row[] = {
        sql_int(core),
        sql_int(pipe),
        sql_int(number),
        sql_int(after->core),
        sql_int(after->pipe),
        sql_int(after->work),
        sql_int(cycle - after->cycle),
        sql_int(after->issuing_cycles),
        sql_int(after->signal_cycles),
    };
    spool_file_put(spool->file, SPOOL_RELEASES, core * (PIPE_COUNT + 1) + pipe + 1, row);
}

static void take_instruction(void *context, const InstructionRecord *in) {
    Spool *spool = context;
    if (!admit(spool, TRACE_INSTRUCTIONS))
        return;
    SqlValue row[] = {
        sql_int(in->core),        sql_int(in->pipe),
        sql_int(in->number),      sql_int(in->block),
        sql_int(in->tile),        site_id(spool, in->site, in->opcode),
        sql_int(in->start_cycle), sql_int(in->end_cycle - in->start_cycle),
        sql_int(in->bytes),       sql_int(in->conflict_cycles),
    };
    spool_file_put(spool->file, SPOOL_INSTRUCTIONS, in->core * PIPE_COUNT + in->pipe, row);
    if (in->is_work)
        put_release(spool, in->core, in->pipe, in->number, in->start_cycle, &in->after);
}

static void take_wait(void *context, const WaitRecord *wait) {
    Spool *spool = context;
    if (!admit(spool, TRACE_INSTRUCTIONS))
        return;
    SqlValue row[] = {
        sql_int(wait->core),
        sql_int(wait->pipe),
        sql_int(wait->end_cycle),
        sql_int(wait->number),
        sql_int(wait->end_cycle - wait->start_cycle),
        sql_int(wait->block),
        sql_int(wait->tile),
        site_id(spool, wait->site, OPCODE_COUNT),
        sql_int(wait->cause),
        sql_int(wait->awaited_core),
        sql_int(wait->awaited_pipe == AIV_ALL ? NOWHERE : wait->awaited_pipe),
        sql_int(wait->awaited),
    };
    spool_file_put(spool->file, SPOOL_WAITS, wait->core * PIPE_COUNT + wait->pipe, row);
}

static void take_tile(void *context, const TileRecord *tile) {
    Spool *spool = context;
    if (!admit(spool, TRACE_TILES))
        return;
    const int64_t *busy = tile->busy_cycles;
    SqlValue row[] = {
        sql_int(tile->core),        sql_int(tile->block),     sql_int(tile->tile),
        sql_int(tile->start_cycle), sql_int(tile->end_cycle), sql_int(busy[AIV_S]),
        sql_int(busy[AIV_V]),       sql_int(busy[AIV_MTE2]),  sql_int(busy[AIV_MTE3]),
        sql_int(tile->bytes_in),    sql_int(tile->bytes_out),
    };
    spool_file_put(spool->file, SPOOL_TILES, tile->core, row);
}

static void take_block(void *context, const BlockRecord *block) {
    Spool *spool = context;
    if (!admit(spool, TRACE_TILES))
        return;
    SqlValue row[] = {
        sql_int(block->block),       sql_int(block->core),      sql_int(block->dispatch_cycle),
        sql_int(block->start_cycle), sql_int(block->end_cycle), sql_int(block->bytes),
        sql_int(block->idle),
    };
    spool_file_put(spool->file, SPOOL_BLOCKS, 0, row);
    if (spool->level == TRACE_INSTRUCTIONS)
        put_release(spool, block->core, END_OF_BLOCK, block->block, block->end_cycle,
                    &block->after);
}

static void take_buffer(void *context, const BufferRecord *buffer) {
    Spool *spool = context;
    uint64_t key = hash_mix(hash_mix(buffer->start) + buffer->bytes);
    for (const char *c = buffer->name; *c; c++)
        key = hash_mix(key + (uint8_t)*c);
    int64_t position;
    if (!number_key(spool, &spool->buffers, key, &position))
        return;
    SourceText source;
    SqlValue row[] = {
        sql_int(position),      sql_text(buffer->name), sql_int(buffer->start),
        sql_int(buffer->bytes), sql_int(buffer->block), sql_source(buffer->site, &source),
    };
    spool_file_put(spool->file, SPOOL_BUFFERS, 0, row);
}

/* By the texts, since one function may have been built into several programs. */
static int64_t statement_id(Spool *spool, const CallRecord *call, const LineRecord *line) {
    SqlValue call_site = site_id(spool, call->site, OP_CALL);
    SqlValue site = line->site ? site_id(spool, line->site, OPCODE_COUNT) : call_site;
    uint64_t key = hash_mix(hash_mix(call_site.integer) + site.integer);
    key = hash_bytes(key, call->function, strlen(call->function));
    key = line->statement ? hash_bytes(key, line->statement, strlen(line->statement) + 1) : key;
    int64_t id;
    if (number_key(spool, &spool->statements, key, &id))
        spool_file_put(spool->file, SPOOL_STATEMENTS, 0,
                       (SqlValue[]){sql_int(id), sql_text(call->function),
                                    sql_text(line->statement), sql_int(call->simt), call_site,
                                    site});
    return id;
}

static void take_call(void *context, const CallRecord *call) {
    Spool *spool = context;
    uint64_t call_key = hash_mix(
        hash_mix(hash_mix((uintptr_t)call->site) + (uintptr_t)call->function) + call->core);
    for (const LineRecord *line = call->lines; line < call->lines + call->line_count; line++) {
        if (spool->level < TRACE_INSTRUCTIONS || (line->operations == 0 && line->cycles == 0))
            continue;
        uint64_t key = hash_mix(call_key + (uintptr_t)line->site) + (uintptr_t)line->statement;
        int64_t place;
        if (number_key(spool, &spool->time_places, key, &place))
            spool->out_of_memory |= !ARRAY_PUSH(
                &spool->times, (StatementTime){call->core, statement_id(spool, call, line)});
        if (spool->out_of_memory)
            return;
        StatementTime *time = &spool->times.items[place];
        time->operations += line->operations;
        time->threads += line->threads;
        time->cycles += line->cycles;
        time->conflict_cycles += line->conflict_cycles;
    }
}

static void put_times(Spool *spool) {
    for (size_t i = 0; i < spool->times.count; i++) {
        const StatementTime *time = &spool->times.items[i];
        SqlValue row[] = {
            sql_int(time->core),    sql_int(time->statement), sql_int(time->operations),
            sql_int(time->threads), sql_int(time->cycles),    sql_int(time->conflict_cycles),
        };
        spool_file_put(spool->file, SPOOL_STATEMENT_TIMES, (int)time->core, row);
    }
}

static void forget(Spool *spool) {
    numbering_free(&spool->sites);
    numbering_free(&spool->buffers);
    numbering_free(&spool->statements);
    numbering_free(&spool->time_places);
    free(spool->times.items);
}

static void restart(void *context) {
    Spool *spool = context;
    spool_file_clear(spool->file);
    forget(spool);
    *spool = (Spool){spool->file, spool->wanted, spool->wanted, spool->max_rows};
}

Sink spool_sink(Spool *spool) {
    restart(spool);
    bool tiles = spool->level >= TRACE_TILES, instructions = spool->level >= TRACE_INSTRUCTIONS;
    return (Sink){
        .context = spool,
        .instruction = instructions ? take_instruction : NULL,
        .wait = instructions ? take_wait : NULL,
        .tile = tiles ? take_tile : NULL,
        .block = tiles ? take_block : NULL,
        .buffer = take_buffer,
        .call = instructions ? take_call : NULL,
        .restart = restart,
    };
}

static bool note_dropped_level(const Spool *spool, Outcome *outcome, AivError *error) {
    bool tiles = spool->level == TRACE_TILES;
    char *note;
    if (asprintf(&note,
                 "%s: the run has %" PRId64 " %s, and the limit is %" PRId64 " (--max-trace-rows)",
                 tiles ? "only tiles were stored" : "no trace was stored",
                 spool->rows[spool->level + 1],
                 tiles ? "instructions and waits" : "tiles and blocks", spool->max_rows) < 0)
        return error_memory(error);
    if (ARRAY_PUSH(&outcome->notes, note))
        return true;
    free(note);
    return error_memory(error);
}

bool spool_finish(Spool *spool, Outcome *outcome, AivError *error) {
    if (spool->out_of_memory)
        return error_memory(error);
    put_times(spool);
    return spool_file_seal(spool->file, spool->level, error) &&
           (spool->level == spool->wanted || note_dropped_level(spool, outcome, error));
}

void spool_free(Spool *spool) {
    if (!spool)
        return;
    spool_file_free(spool->file);
    forget(spool);
    free(spool);
}
