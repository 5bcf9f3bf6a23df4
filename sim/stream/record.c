/* Writes a run down as a stream. Blocks run in turns but are written one after another, so their
 * lines wait in a spool, and memory does not grow with the length of the run. */
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/base/site.h"
#include "sim/stream/print.h"
#include "sim/stream/spool.h"

enum { PIECE_BYTES = 32768, DATA_TEXT_BYTES_PER_BYTE = 3 };

typedef struct OpenBlock {
    FILE *lines; /* those not yet in the spool */
    char *piece;
    size_t piece_bytes;
    int32_t tile;
    BlockBuffers buffers;
} OpenBlock;

typedef struct BlockText {
    SpooledText spooled;
    OpenBlock *open; /* while the block runs */
} BlockText;

/* Repeats of a fault at one source line are counted as one. So that a replay counts them alike,
 * the instructions of one line share a marker. */
typedef struct Marker {
    const AivSite *site; /* the first of the line to be seen */
    int number;
} Marker;

typedef struct Recorder {
    const Launch *launch;
    int64_t only_block;
    FILE *spool;
    int64_t bytes; /* of the stream so far, roughly */
    BlockText *blocks;
    void *marker_tree;
    ARRAY(Marker *) markers;
    Names names;
    AivError error; /* after one, nothing more is recorded */
} Recorder;

static int compare_markers(const void *left, const void *right) {
    return site_compare(((const Marker *)left)->site, ((const Marker *)right)->site);
}

static bool print_marker(Recorder *recorder, const AivSite *site, FILE *out) {
    Marker wanted = {site, (int)recorder->markers.count + 1};
    Marker **found = tfind(&wanted, &recorder->marker_tree, compare_markers);
    if (!found) {
        Marker *added = malloc(sizeof *added);
        if (!added || !ARRAY_PUSH(&recorder->markers, added)) {
            free(added);
            return error_memory(&recorder->error);
        }
        *added = wanted;
        found = tsearch(added, &recorder->marker_tree, compare_markers);
        if (!found)
            return error_memory(&recorder->error);
    }
    fprintf(out, " @%d", (*found)->number);
    return true;
}

static bool count_bytes(Recorder *recorder, int64_t bytes) {
    recorder->bytes += bytes;
    return recorder->bytes <= MAX_STREAM_BYTES ||
           aiv_refuse(&recorder->error,
                      "the stream would be larger than the limit of %s; take a smaller shape, or "
                      "keep one block with --block",
                      text_bytes(MAX_STREAM_BYTES).text);
}

static bool spool_lines(Recorder *recorder, BlockText *block) {
    OpenBlock *open = block->open;
    if (fflush(open->lines) != 0 || ferror(open->lines))
        return error_memory(&recorder->error);
    bool spooled = count_bytes(recorder, (int64_t)open->piece_bytes) &&
                   spool_append(recorder->spool, &block->spooled, open->piece, open->piece_bytes,
                                &recorder->error);
    return spooled && (fseek(open->lines, 0, SEEK_SET) == 0 || error_memory(&recorder->error));
}

static OpenBlock *open_block(Recorder *recorder, BlockText *block) {
    OpenBlock *open = malloc(sizeof *open);
    if (open)
        open->lines = open_memstream(&open->piece, &open->piece_bytes);
    if (!open || !open->lines) {
        free(open);
        error_memory(&recorder->error);
        return NULL;
    }
    open->tile = AIV_NO_TILE;
    open->buffers.count = 0;
    return block->open = open;
}

static void close_block(Recorder *recorder, BlockText *block) {
    if (!block->open)
        return;
    if (recorder->error.status == AIV_OK)
        spool_lines(recorder, block);
    fclose(block->open->lines);
    free(block->open->piece);
    free(block->open);
    block->open = NULL;
}

static void on_emitted(void *context, int64_t index, const Instruction *in) {
    Recorder *recorder = context;
    BlockText *block = &recorder->blocks[index];
    if (recorder->error.status != AIV_OK ||
        (recorder->only_block != EVERY_BLOCK && index != recorder->only_block))
        return;
    OpenBlock *open = block->open ?: open_block(recorder, block);
    if (!open)
        return;
    if (in->tile != open->tile)
        fprintf(open->lines, in->tile == AIV_NO_TILE ? "tile none\n" : "tile %d\n", in->tile);
    open->tile = in->tile;
    if (!print_instruction(open->lines, in, &recorder->names, &open->buffers, &recorder->error) ||
        (in->site && !print_marker(recorder, in->site, open->lines)))
        return;
    fputc('\n', open->lines);
    if (ftell(open->lines) >= PIECE_BYTES)
        spool_lines(recorder, block);
}

static void on_block(void *context, const BlockRecord *record) {
    Recorder *recorder = context;
    close_block(recorder, &recorder->blocks[record->block]);
}

static void close_blocks(Recorder *recorder) {
    for (int64_t i = 0; i < recorder->launch->blocks; i++)
        close_block(recorder, &recorder->blocks[i]);
}

static void forget_markers(Recorder *recorder) {
    for (size_t i = 0; i < recorder->markers.count; i++) {
        tdelete(recorder->markers.items[i], &recorder->marker_tree, compare_markers);
        free(recorder->markers.items[i]);
    }
    recorder->markers.count = 0;
}

static void start(void *context) {
    Recorder *recorder = context;
    const Launch *launch = recorder->launch;
    close_blocks(recorder);
    memset(recorder->blocks, 0, (size_t)launch->blocks * sizeof(BlockText));
    forget_markers(recorder);
    names_start(&recorder->names, launch);
    recorder->bytes = 0;
    for (int i = 0; i < launch->tensor_count; i++) {
        const LaunchTensor *t = &launch->tensors[i];
        if (t->contents.kind == CONTENTS_BYTES || t->contents.kind == CONTENTS_FILE)
            count_bytes(recorder, t->bytes * DATA_TEXT_BYTES_PER_BYTE);
    }
}

static bool write_stream(Recorder *recorder, bool keep_going, FILE *out) {
    if (keep_going)
        fputs("# Recorded with --keep-going, which a replay needs too.\n", out);
    if (!print_launch(out, recorder->launch, &recorder->names, &recorder->error))
        return false;
    for (size_t i = 0; i < recorder->markers.count; i++) {
        fprintf(out, "%s# @%zu is ", i ? "" : "\n", i + 1);
        for (const AivSite *at = recorder->markers.items[i]->site; at; at = aiv_site_caller(at))
            fprintf(out, "%.*s:%d%s", (int)strcspn(at->file, "\r\n"), at->file, at->line,
                    aiv_site_caller(at) ? ", called from " : "\n");
    }
    for (int64_t i = 0; i < recorder->launch->blocks; i++) {
        if (recorder->blocks[i].spooled.first)
            fprintf(out, "\nblock %" PRId64 "\n", i);
        if (!spool_copy(recorder->spool, &recorder->blocks[i].spooled, out, &recorder->error))
            return false;
    }
    return true;
}

static bool record(Recorder *recorder, SimOptions options, FILE *out, Outcome *outcome) {
    options.sink = (Sink){recorder, .block = on_block, .emitted = on_emitted, .restart = start};
    start(recorder);
    AivError error = {0};
    if (recorder->error.status == AIV_OK &&
        !launch_simulate(recorder->launch, &options, outcome, &error))
        recorder->error = error;
    close_blocks(recorder);
    return recorder->error.status == AIV_OK && write_stream(recorder, options.keep_going, out);
}

bool stream_record(const Launch *launch, const SimOptions *options, int64_t block, FILE *out,
                   Outcome *outcome, AivError *error) {
    *outcome = (Outcome){0};
    if (launch->blocks < 0 || launch->blocks > MAX_BLOCKS)
        return launch_simulate(launch, options, outcome, error); /* which refuses it */
    if (block >= launch->blocks)
        return aiv_refuse(error, "there is no block %" PRId64 " in a launch of %" PRId64, block,
                          launch->blocks);
    FILE *spool = tmpfile();
    if (!spool)
        return error_file(error, "make", "a temporary file");
    Recorder recorder = {launch, block, spool,
                         .blocks = calloc((size_t)launch->blocks + 1, sizeof(BlockText))};
    bool recorded =
        recorder.blocks ? record(&recorder, *options, out, outcome) : error_memory(&recorder.error);
    if (!recorded)
        *error = recorder.error;
    forget_markers(&recorder);
    free(recorder.markers.items);
    free(recorder.blocks);
    fclose(spool);
    return recorded;
}
