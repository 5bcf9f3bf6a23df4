#include "tests/support/closure.h"

#include <stdlib.h>
#include <string.h>

#include "sim/core/simulate.h"
#include "sim/vf/vf.h"
#include "tests/support/check.h"

enum { UB = -1, NOBODY = -1 };

/* ---- What each instruction touches ---- */

static void touch(Listed *listed, int tensor, int64_t start, int64_t bytes, bool write) {
    size_t count = listed->extents.count;
    Extent last = count ? listed->extents.items[count - 1] : (Extent){0};
    if (count && last.tensor == tensor && last.write == write && last.end == start)
        listed->extents.items[count - 1].end += bytes;
    else if (bytes > 0)
        assert_true(ARRAY_PUSH(&listed->extents, (Extent){tensor, start, start + bytes, write}));
}

static void touch_copy(Listed *listed, const CopyOperands *copy, bool inward) {
    assert_false(copy->compact);
    int64_t padded = (copy->pad_left + copy->bytes + copy->pad_right + 31) / 32 * 32;
    for (int64_t i = 0; i < copy->bursts; i++)
        touch(listed, UB, copy->ub.address + i * (padded + copy->ub_gap),
              inward ? padded : copy->bytes, inward);
    for (int64_t i = 0; i < copy->bursts; i++)
        touch(listed, copy->gm.tensor, copy->gm.offset + i * (copy->bytes + copy->gm_gap),
              copy->bytes, !inward);
}

typedef enum Reach { BY_LANE, BY_BIT, BY_REPEAT, BY_BLOCK, BY_ALL } Reach;

static void touch_operand(Listed *listed, VectorOperand operand, Reach spread, int size,
                          bool write) {
    const Instruction *in = &listed->in;
    const VectorOperands *v = &in->vector;
    int64_t widest = aiv_max(aiv_dtype_bytes(in->dtype), aiv_dtype_bytes(v->from));
    int64_t lanes = 256 / widest, total = v->count == BY_REPEATS ? v->repeats * lanes : v->count;
    assert_int_equal(v->rows, 0);
    for (int64_t i = 0; i < total; i++) {
        int64_t repeat = i / lanes, lane = i % lanes, bit = lanes > 128 ? lane / 2 : lane;
        int64_t byte = lane * size, base = repeat * operand.repeat_stride;
        if (v->count == BY_REPEATS && !(v->mask[bit / 64] >> bit % 64 & 1))
            continue;
        const int64_t offsets[] = {base + byte / 32 * operand.block_stride + byte % 32, i / 8, base,
                                   base + byte / 32 * size, 0};
        touch(listed, UB, operand.at.address + offsets[spread], spread == BY_BIT ? 1 : size, write);
    }
}

static void touch_vector(Listed *listed) {
    static const Reach reaches[LAYOUT_FOUND + 1] = {[LAYOUT_LANES] = BY_LANE,
                                                    [LAYOUT_BITS] = BY_BIT,
                                                    [LAYOUT_PER_BLOCK] = BY_BLOCK,
                                                    [LAYOUT_PER_REPEAT] = BY_REPEAT};
    const Instruction *in = &listed->in;
    for (int role = 0; role < MAX_VECTOR_OPERANDS && vector_row(in)->operands[role].name; role++) {
        const OperandRow *row = &vector_row(in)->operands[role];
        assert_true(row->layout != LAYOUT_FOUND && row->layout != LAYOUT_PER_PAIR);
        int size = aiv_dtype_bytes(row->type == TYPE_FROM ? in->vector.from : in->dtype);
        touch_operand(listed, in->vector.operands[role], row->still ? BY_ALL : reaches[row->layout],
                      row->type == TYPE_PAIR ? 2 * size : size, row->access & OPERAND_WRITES);
    }
}

static void touch_call(Listed *listed, const CallOperands *call) {
    const VfSignature *signature = vf_signature(call->program);
    for (int i = 0; i < signature->parameter_count; i++)
        if (signature->parameters[i].kind == VF_UB_POINTER)
            touch(listed, UB, (int64_t)call->arguments[i].bits, 1, listed->extents.count == 0);
}

static void list_instruction(void *context, int64_t block, const Instruction *in) {
    Listing *listing = context;
    Listed listed = {*in, in->site->line, block};
    Form form = instruction_info(in)->form;
    const AccessOperands *access = &in->access;
    if (form == FORM_COPY)
        touch_copy(&listed, &in->copy, in->opcode == OP_COPY_IN);
    else if (form == FORM_LOAD || form == FORM_STORE)
        touch(&listed, access->in_gm ? access->gm.tensor : UB,
              access->in_gm ? access->gm.offset : access->ub.address,
              access->count * aiv_dtype_bytes(in->dtype), form == FORM_STORE);
    else if (form == FORM_CALL)
        touch_call(&listed, &in->call);
    else if (instruction_is_vector(in))
        touch_vector(&listed);
    assert_true(ARRAY_PUSH(&listing->lines, listed));
}

static bool clash(const Listed *a, const Listed *b, const Launch *launch) {
    for (const Extent *x = a->extents.items; x < a->extents.items + a->extents.count; x++)
        for (const Extent *y = b->extents.items; y < b->extents.items + b->extents.count; y++) {
            if (x->tensor != y->tensor || !(x->write || y->write) ||
                (x->tensor == UB && a->block != b->block))
                continue;
            int64_t limit = x->tensor == UB ? INT64_MAX : launch->tensors[x->tensor].bytes;
            if (aiv_max(0, aiv_max(x->start, y->start)) < aiv_min(limit, aiv_min(x->end, y->end)))
                return true;
        }
    return false;
}

/* The scalar pipe orders its own work, and so does the 950's vector pipe. */
static bool pipe_orders(const Listed *a, const Listed *b, const Chip *chip) {
    AivPipe pipe = instruction_pipe(&a->in);
    return a->block == b->block && pipe == instruction_pipe(&b->in) &&
           (pipe == AIV_S || (pipe == AIV_V && chip->arch == AIV_ARCH_950));
}

static int compare_lines(const void *a, const void *b) {
    return ((const Listed *)a)->line - ((const Listed *)b)->line;
}

void listing_make(Listing *listing, const Launch *launch) {
    *listing = (Listing){0};
    Outcome outcome;
    AivError error;
    assert_true(launch_simulate(
        launch, &(SimOptions){.sink = {listing, .emitted = list_instruction}}, &outcome, &error));
    outcome_free(&outcome);
    Listed *lines = listing->lines.items;
    qsort(lines, listing->lines.count, sizeof *lines, compare_lines);
    for (int b = 0; b < (int)listing->lines.count; b++)
        for (int a = 0; a < b; a++)
            if (!pipe_orders(&lines[a], &lines[b], launch->chip) &&
                clash(&lines[a], &lines[b], launch))
                assert_true(ARRAY_PUSH(&listing->conflicts, (Conflict){a, b}));
}

void listing_free(Listing *listing) {
    for (size_t i = 0; i < listing->lines.count; i++)
        free(listing->lines.items[i].extents.items);
    free(listing->lines.items);
    free(listing->conflicts.items);
}

/* ---- What waits for what ---- */

/* Each instruction has four moments. DRAINED is when it and all before it on its pipe are done. */
typedef enum Moment { ISSUED, STARTED, DONE, DRAINED, MOMENTS } Moment;

typedef struct Graph {
    const Listed *lines;
    int count;
    ARRAY(int) * successors; /* by node */
} Graph;

static void edge(Graph *graph, int from, Moment earlier, int to, Moment later) {
    if (from != NOBODY && to != NOBODY)
        assert_true(ARRAY_PUSH(&graph->successors[from * MOMENTS + earlier], to * MOMENTS + later));
}

static bool is_kept(const Listed *listed, Opcode opcode) {
    return !listed->dropped && listed->in.opcode == opcode;
}

static bool same_object(const Listed *a, const Listed *b) {
    const SyncOperands *x = &a->in.sync, *y = &b->in.sync;
    return a->block == b->block && x->id == y->id && x->from == y->from && x->to == y->to;
}

/* The nth wait for a flag takes its nth set. */
static int find_set(const Graph *graph, int wait) {
    const Listed *lines = graph->lines;
    int earlier_waits = 0;
    for (int i = 0; i < wait; i++)
        earlier_waits += is_kept(&lines[i], OP_WAIT_FLAG) && same_object(&lines[i], &lines[wait]);
    for (int i = 0; i < graph->count; i++)
        if (is_kept(&lines[i], OP_SET_FLAG) && same_object(&lines[i], &lines[wait]) &&
            earlier_waits-- == 0)
            return i;
    return NOBODY;
}

static int sync_alls_before(const Graph *graph, int place) {
    int count = 0;
    for (int i = 0; i < place; i++)
        count += is_kept(&graph->lines[i], OP_SYNC_ALL) &&
                 graph->lines[i].block == graph->lines[place].block;
    return count;
}

static void add_waits(Graph *graph, int i, const int latest[PIPE_COUNT]) {
    const Listed *lines = graph->lines;
    const Instruction *in = &lines[i].in;
    if (in->opcode == OP_WAIT_FLAG)
        edge(graph, find_set(graph, i), DRAINED, i, STARTED);
    bool own_run = true; /* a pipe does not wait for the releases that it has only just made */
    for (int j = i - 1; in->opcode == OP_GET_BUF && !in->sync.no_wait && j >= 0; j--) {
        if (!is_kept(&lines[j], OP_RLS_BUF) || !same_object(&lines[j], &lines[i]))
            continue;
        own_run &= lines[j].in.sync.on == in->sync.on;
        if (!own_run)
            edge(graph, j, DRAINED, i, STARTED);
    }
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        if (in->opcode == OP_SYNC_ALL ||
            (in->opcode == OP_BARRIER &&
             (in->sync.on == AIV_ALL || (in->sync.on == pipe && pipe != AIV_S))))
            edge(graph, latest[pipe], DRAINED, i, STARTED);
    for (int j = 0; in->opcode == OP_SYNC_ALL && j < graph->count; j++)
        if (is_kept(&lines[j], OP_SYNC_ALL) &&
            sync_alls_before(graph, j) == sync_alls_before(graph, i))
            edge(graph, j, STARTED, i, STARTED);
}

static void add_block(Graph *graph, int64_t block) {
    int previous = NOBODY, latest[PIPE_COUNT] = {NOBODY, NOBODY, NOBODY, NOBODY};
    for (int i = 0; i < graph->count; i++) {
        if (graph->lines[i].dropped || graph->lines[i].block != block)
            continue;
        AivPipe pipe = instruction_pipe(&graph->lines[i].in);
        for (Moment moment = ISSUED; moment < DRAINED; moment++)
            edge(graph, i, moment, i, moment + 1);
        edge(graph, latest[pipe], STARTED, i, STARTED);
        edge(graph, latest[pipe], DRAINED, i, DRAINED);
        /* The scalar pipe issues nothing while it waits or loads, but does while it stores. */
        edge(graph, previous, ISSUED, i, ISSUED);
        int scalar = latest[AIV_S];
        bool loads = scalar != NOBODY && graph->lines[scalar].in.opcode == OP_SCALAR_LOAD;
        edge(graph, scalar, loads ? DONE : STARTED, i, ISSUED);
        add_waits(graph, i, latest);
        previous = latest[pipe] = i;
    }
}

static void visit(const Graph *graph, int node, bool *reached) {
    if (reached[node])
        return;
    reached[node] = true;
    for (size_t i = 0; i < graph->successors[node].count; i++)
        visit(graph, graph->successors[node].items[i], reached);
}

void listing_order(Listing *listing) {
    size_t count = listing->lines.count, nodes = count * MOMENTS;
    Graph graph = {listing->lines.items, (int)count, calloc(nodes, sizeof *graph.successors)};
    bool *after = calloc(count, nodes); /* a row for each instruction: what follows its end */
    assert_non_null(graph.successors);
    assert_non_null(after);
    for (int64_t block = 0; block <= graph.lines[count - 1].block; block++)
        add_block(&graph, block);
    for (size_t i = 0; i < count; i++)
        if (graph.lines[i].extents.count > 0)
            visit(&graph, (int)i * MOMENTS + DONE, after + i * nodes);
    for (size_t i = 0; i < listing->conflicts.count; i++) {
        Conflict *c = &listing->conflicts.items[i];
        c->ordered = after[c->first * nodes + c->second * MOMENTS + STARTED] ||
                     after[c->second * nodes + c->first * MOMENTS + STARTED];
    }
    for (size_t i = 0; i < nodes; i++)
        free(graph.successors[i].items);
    free(graph.successors);
    free(after);
}
