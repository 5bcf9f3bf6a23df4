/* Runs one block of a parsed stream. All its state is on the block's own stack, because
 * kernel_emit() does not return when the core has stopped. */
#include <inttypes.h>
#include <string.h>

#include "sim/kernel/emit.h"
#include "sim/stream/script.h"
#include "sim/vf/vf.h"

/* The machine's limit counts instructions, so it would never end a loop that gives none. */
enum { MAX_IDLE_PASSES = 1 << 20 };

typedef struct Declared {
    int64_t start;
    int32_t buffer; /* or NO_BUFFER, until the block declares it */
} Declared;

typedef struct Replay {
    AivCall at; /* the step that is running */
    const Stream *stream;
    int32_t tile;
    int64_t variables[MAX_VARIABLES];
    int64_t passes[MAX_VARIABLES]; /* of the loop that each variable counts */
    int innermost;                 /* the last variable in use */
    int idle_passes;
    int32_t buffer_count;
    Declared declared[MAX_BUFFER_NAMES];
} Replay;

/* Other blocks run whenever this one emits, so the item lasts only until then. */
static const void *look_up(const Replay *replay, Part part, size_t index) {
    const void *item =
        paged_read(replay->stream->parts[part], index, kernel_error(replay->at.kernel));
    if (!item)
        kernel_fail(replay->at.kernel);
    return item;
}

static int64_t evaluate(const Replay *replay, const Expression *expression) {
    int64_t value;
    if (!expression_evaluate(&replay->stream->terms, expression, replay->variables, &value))
        kernel_misuse(replay->at, FAULT_BAD_PARAMETER, "an expression divides by zero");
    return value;
}

static const Declared *find_buffer(const Replay *replay, const Patch *patch) {
    const BufferName *names = replay->stream->buffer_names.items, *named = &names[patch->region];
    if (patch->index.term_count == 0) {
        if (replay->declared[patch->region].buffer != NO_BUFFER)
            return &replay->declared[patch->region];
        kernel_misuse(replay->at, FAULT_BAD_PARAMETER, "this block has not declared buffer %s",
                      named->text);
    }
    int64_t index = evaluate(replay, &patch->index);
    for (size_t i = 0; i < replay->stream->buffer_names.count && index >= 0; i++)
        if (names[i].stem == named->stem && names[i].index == index &&
            replay->declared[i].buffer != NO_BUFFER)
            return &replay->declared[i];
    kernel_misuse(replay->at, FAULT_BAD_PARAMETER,
                  "this block has not declared buffer %.*s[%" PRId64 "]",
                  (int)reader_identifier_length(named->text), named->text, index);
}

static void apply_patch(const Replay *replay, const Patch *patch, Statement *statement) {
    int64_t value = evaluate(replay, &patch->value);
    int32_t region = patch->region;
    if ((patch->kind == KIND_UB || patch->kind == KIND_UB_POINTER) && region != NO_BUFFER) {
        const Declared *declared = find_buffer(replay, patch);
        value = (int64_t)((uint64_t)value + (uint64_t)declared->start);
        region = declared->buffer;
    }
    operand_store(statement, patch->kind, patch->offset, value, region);
}

static bool moves_whole_elements(const Instruction *in) {
    return ((in->copy.bytes | in->copy.pad_left | in->copy.pad_right) &
            (aiv_dtype_bytes(in->dtype) - 1)) == 0;
}

static void run_instruction(Replay *replay, const Pattern *pattern) {
    Statement statement;
    Instruction *in = &statement.in;
    *in = pattern->in;
    in->site = replay->at.site;
    in->tile = replay->tile;
    if (in->opcode == OP_CALL) {
        in->call.arguments = statement.arguments;
        for (int i = 0; i < vf_signature(in->call.program)->parameter_count; i++)
            statement.arguments[i] =
                *(const CallArgument *)look_up(replay, ARGUMENTS, pattern->first_argument + i);
    }
    for (int i = 0; i < pattern->patch_count; i++)
        apply_patch(replay, look_up(replay, PATCHES, pattern->first_patch + i), &statement);
    if (pattern->untyped && !moves_whole_elements(in))
        in->dtype = AIV_UINT8;
    if (in->opcode == OP_BUFFER)
        replay->declared[pattern->buffer_name] =
            (Declared){in->buffer.start, replay->buffer_count++};
    replay->idle_passes = 0;
    kernel_emit(replay->at.kernel, in);
}

static void set_tile(Replay *replay, int64_t tile) {
    replay->tile = tile < 0 ? AIV_NO_TILE : (int32_t)aiv_min(tile, INT32_MAX);
    aiv_tile(replay->at.kernel, replay->tile);
}

/* False if the loop has no pass to make. */
static bool enter_loop(Replay *replay, int64_t passes) {
    if (passes <= 0)
        return false;
    replay->innermost++;
    replay->variables[replay->innermost] = 0;
    replay->passes[replay->innermost] = passes;
    return true;
}

static bool next_pass(Replay *replay) {
    if (++replay->idle_passes > MAX_IDLE_PASSES)
        kernel_misuse(replay->at, FAULT_KERNEL_CRASHED,
                      "the loop made %d passes without an instruction", MAX_IDLE_PASSES);
    if (++replay->variables[replay->innermost] < replay->passes[replay->innermost])
        return true;
    replay->innermost--;
    return false;
}

static void run_section(Replay *replay, const Section *section) {
    const Step *lasting = (const Step *)replay->stream->parts[STEPS]->fixed;
    for (size_t i = section->first_step; i < section->end_step; i++) {
        const Step *step = look_up(replay, STEPS, i);
        replay->at.site = &lasting[i].site;
        if (step->kind == STEP_INSTRUCTION) {
            run_instruction(replay, look_up(replay, PATTERNS, step->index));
            continue;
        }
        const Control *control = look_up(replay, CONTROLS, step->index);
        if (step->kind == STEP_TILE)
            set_tile(replay, evaluate(replay, &control->number));
        else if (step->kind == STEP_END ? next_pass(replay)
                                        : !enter_loop(replay, evaluate(replay, &control->number)))
            i = control->partner;
    }
}

/* The index of the first section of this block or a later one. */
static size_t find_own(const Sections *own, int64_t block) {
    size_t low = 0, high = own->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (own->items[middle].first_block < block)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void replay_block(AivKernel *k) {
    const Stream *stream = kernel_program(k);
    int64_t block = aiv_block_idx(k);
    Replay replay = {.at.kernel = k,
                     .stream = stream,
                     .tile = AIV_NO_TILE,
                     .variables = {block, aiv_block_num(k)},
                     .innermost = FIRST_LOOP_VARIABLE - 1};
    for (size_t i = 0; i < stream->buffer_names.count; i++)
        replay.declared[i].buffer = NO_BUFFER;

    size_t own = find_own(&stream->own, block), own_end = find_own(&stream->own, block + 1);
    for (size_t i = 0; i < stream->shared.count; i++) {
        const Section *shared = &stream->shared.items[i];
        while (own < own_end && stream->own.items[own].first_step < shared->first_step)
            run_section(&replay, &stream->own.items[own++]);
        if (block >= shared->first_block && block <= shared->last_block)
            run_section(&replay, shared);
    }
    while (own < own_end)
        run_section(&replay, &stream->own.items[own++]);
}
