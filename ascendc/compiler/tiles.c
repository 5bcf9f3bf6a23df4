/* Source has no marker for a tile, so tiles are found from its loops. A tile is a pass of an
 * innermost loop that makes data and copies it out; if there is none, of one that only copies out;
 * or else of one that copies in. No chosen loop holds another. What follows the last such loop and
 * ends in a copy out, as a tail does, is one more tile.
 *
 * A tile opens at its first call, so the pass that only finds the loop to be over is none. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ascendc/compiler/graph.h"
#include "ascendc/compiler/places.h"
#include "ascendc/compiler/steps.h"
#include "ascendc/include/device/aivsim_device/boundary.h"
#include "sim/base/text.h"
#include "toolchain/words.h"

enum { ROLE_OPERAND = 2, MOST_LOOPS_NAMED = 4 };

typedef struct Facts {
    int roles;         /* of the block's calls */
    int loop_roles;    /* of a loop's header: of all the calls in the loop */
    bool chosen;       /* of a header */
    bool holds_chosen; /* of a header */
    bool loop_follows; /* a chosen one can be reached without closing a loop */
    bool copy_follows; /* so can a copy out, after this block */
} Facts;

typedef struct Search {
    const Unit *unit;
    Graph graph;
    Facts *facts;
    Words *chosen, *seen; /* places of loops */
} Search;

/* The role that a call announces; or -1 if the instruction is no such call. */
static int role_of(LLVMValueRef instruction) {
    if (strcmp(unit_callee(instruction), "aivc_arrive") != 0)
        return -1;
    LLVMValueRef role = LLVMGetOperand(instruction, ROLE_OPERAND);
    return LLVMIsAConstantInt(role) ? (int)LLVMConstIntGetZExtValue(role) : AIVC_OTHER;
}

static void gather_roles(const Search *search) {
    const Node *nodes = search->graph.nodes;
    for (int node = 0; node < search->graph.count; node++) {
        EACH_INSTRUCTION (instruction, nodes[node].block)
            search->facts[node].roles |= aiv_max(role_of(instruction), 0);
        for (int loop = nodes[node].loop; loop != NO_NODE; loop = nodes[loop].outer)
            search->facts[loop].loop_roles |= search->facts[node].roles;
    }
}

/* The chosen loop that holds a node; or NO_NODE. */
static int tile_loop(const Search *search, int node) {
    int loop = search->graph.nodes[node].loop;
    while (loop != NO_NODE && !search->facts[loop].chosen)
        loop = search->graph.nodes[loop].outer;
    return loop;
}

static void add_once(Words *places, const Frame *frame) {
    Path place;
    snprintf(place.text, sizeof place.text, "%s:%d", frame->file, frame->line);
    if (!words_contain(places, place.text))
        words_add(places, "%s", place.text);
}

/* FILE may be any end of the path. */
static bool is_named(const Frame *frame, const char *named) {
    const char *colon = strrchr(named, ':');
    int64_t line = 0;
    if (!text_parse_integer(colon ? colon + 1 : named, &line) || line != frame->line)
        return false;
    size_t length = colon ? (size_t)(colon - named) : 0, whole = strlen(frame->file);
    const char *end = frame->file + whole - aiv_min(length, whole);
    return length == 0 || (strncmp(end, named, length) == 0 && (length == whole || end[-1] == '/'));
}

/* Takes the loops that are named or, without a name, have a call of `one` and a call of `other`. */
static void choose(const Search *search, const char *named, int one, int other) {
    const Graph *graph = &search->graph;
    for (int header = graph->count - 1; header > 0; header--) {
        Facts *facts = &search->facts[header];
        if (graph->nodes[header].loop != header || facts->holds_chosen ||
            tile_loop(search, header) != NO_NODE)
            continue;
        LLVMMetadataRef location = graph_loop_location(search->unit, graph, header);
        Place place = place_at(search->unit, location);
        if (place.depth == 0 || place_is_ours(search->unit, location))
            continue;
        if (facts->loop_roles & (AIVC_COPY_IN | AIVC_COPY_OUT | AIVC_COMPUTE))
            add_once(search->seen, &place.frames[0]);
        facts->chosen = named ? is_named(&place.frames[0], named)
                              : (facts->loop_roles & one) && (facts->loop_roles & other);
        if (!facts->chosen)
            continue;
        add_once(search->chosen, &place.frames[0]);
        for (int loop = graph->nodes[header].outer; loop != NO_NODE;
             loop = graph->nodes[loop].outer)
            search->facts[loop].holds_chosen = true;
    }
}

static void look_ahead(const Search *search) {
    for (int node = search->graph.count - 1; node >= 0; node--) {
        const Node *own = &search->graph.nodes[node];
        Facts *facts = &search->facts[node];
        facts->loop_follows = facts->chosen;
        for (size_t i = 0; i < own->successors.count; i++) {
            const Facts *next = &search->facts[own->successors.items[i]];
            if (next <= facts)
                continue;
            facts->loop_follows |= next->loop_follows;
            facts->copy_follows |= next->copy_follows || (next->roles & AIVC_COPY_OUT);
        }
    }
    /* The body of any other loop has before it what the loop as a whole has. */
    for (int node = 0; node < search->graph.count; node++)
        for (int loop = search->graph.nodes[node].loop;
             loop != NO_NODE && !search->facts[loop].holds_chosen;
             loop = search->graph.nodes[loop].outer) {
            search->facts[node].loop_follows |= search->facts[loop].loop_follows;
            search->facts[node].copy_follows |= search->facts[loop].copy_follows;
        }
}

static bool is_boundary(const Search *search, int node) {
    const Node *own = &search->graph.nodes[node];
    bool boundary = search->facts[node].chosen;
    for (size_t i = 0; i < own->predecessors.count; i++) {
        int left = tile_loop(search, own->predecessors.items[i]);
        boundary |= left != NO_NODE && left != tile_loop(search, node);
    }
    return boundary;
}

static void mark_block(const Search *search, int node, bool with_tails) {
    const Unit *unit = search->unit;
    const Facts *facts = &search->facts[node];
    LLVMBasicBlockRef block = search->graph.nodes[node].block;
    bool inside = tile_loop(search, node) != NO_NODE, tail = with_tails && !facts->loop_follows;
    bool copy_follows = facts->copy_follows;
    LLVMValueRef first = NULL;
    for (LLVMValueRef at = LLVMGetLastInstruction(block); at && !LLVMIsAPHINode(at);
         at = LLVMGetPreviousInstruction(first = at)) {
        int role = role_of(at);
        if (role < 0 || (role == AIVC_SETUP && !inside))
            continue;
        copy_follows |= role & AIVC_COPY_OUT;
        role |= inside || (tail && copy_follows) ? AIVC_OPENS_TILE : tail ? AIVC_KEEPS_TILE : 0;
        LLVMSetOperand(at, ROLE_OPERAND, unit_integer(unit->i32, (uint64_t)role));
    }
    if (!is_boundary(search, node))
        return;
    LLVMPositionBuilderBefore(unit->builder, first);
    LLVMBuildStore(unit->builder, unit_integer(unit->i8, 0),
                   unit_state(unit, offsetof(AivcState, tile_open)));
}

/* Loops were met from the last to the first. */
static char *listed(const char *before, const Words *places, const char *after) {
    char *text = NULL;
    size_t bytes = 0, shown = aiv_min(places->count, MOST_LOOPS_NAMED);
    FILE *out = open_memstream(&text, &bytes);
    unit_need_memory(out && !places->failed);
    fputs(before, out);
    for (size_t i = 0; i < shown; i++)
        fprintf(out, "%s%s",
                i == 0                   ? ""
                : i + 1 == places->count ? " and "
                                         : ", ",
                places->items[places->count - 1 - i]);
    if (shown < places->count)
        fprintf(out, " and %zu more", places->count - shown);
    fputs(after, out);
    unit_need_memory(fclose(out) == 0);
    return text;
}

const char *tiles_mark(const Unit *unit, const char *named) {
    Words chosen = {0}, seen = {0};
    Graph graph = graph_of(LLVMGetNamedFunction(unit->module, ENTRY_NAME));
    Search search = {unit, graph, unit_allocate((size_t)graph.count, sizeof(Facts)), &chosen,
                     &seen};
    gather_roles(&search);
    choose(&search, named, AIVC_COPY_OUT, AIVC_COPY_IN | AIVC_COMPUTE);
    if (chosen.count == 0 && named)
        unit_refuse(unit, NULL, "--tile-loop %s names no loop of this kernel%s", named,
                    listed(seen.count ? "; it has loops at " : "", &seen, ""));
    if (chosen.count == 0)
        choose(&search, NULL, AIVC_COPY_OUT, AIVC_COPY_OUT);
    if (chosen.count == 0)
        choose(&search, NULL, AIVC_COPY_IN, AIVC_COPY_IN);
    look_ahead(&search);
    for (int node = 0; node < graph.count; node++)
        mark_block(&search, node, !named);
    free(search.facts);
    graph_free(&graph);
    if (chosen.count == 0)
        return "no loop of the kernel copies between GM and UB, so a block's work is one tile";
    return listed("a tile is a pass of the loop at ", &chosen,
                  seen.count > chosen.count && !named ? "; --tile-loop names another" : "");
}
