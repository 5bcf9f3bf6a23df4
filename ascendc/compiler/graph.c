#include "ascendc/compiler/graph.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

typedef struct Entry {
    LLVMBasicBlockRef block;
    bool seen;
    unsigned next_successor;
    int node;
} Entry;

static int by_block(const void *a, const void *b) {
    uintptr_t x = (uintptr_t)((const Entry *)a)->block, y = (uintptr_t)((const Entry *)b)->block;
    return (x > y) - (x < y);
}

static Entry *entry_of(Entry *entries, size_t count, LLVMBasicBlockRef block) {
    return bsearch(&(Entry){block}, entries, count, sizeof *entries, by_block);
}

/* Leaves each entry with its number in postorder, and returns how many were reached. */
static int walk(LLVMValueRef function, Entry *entries, size_t count) {
    Entry **stack = unit_allocate(count, sizeof(Entry *));
    int depth = 0, finished = 0;
    stack[depth++] = entry_of(entries, count, LLVMGetEntryBasicBlock(function));
    stack[0]->seen = true;
    while (depth > 0) {
        Entry *top = stack[depth - 1];
        LLVMValueRef end = LLVMGetBasicBlockTerminator(top->block);
        unsigned successors = LLVMGetNumSuccessors(end);
        if (top->next_successor == successors) {
            stack[--depth]->node = finished++;
            continue;
        }
        /* The last first, so that the order is that of the source. */
        Entry *next =
            entry_of(entries, count, LLVMGetSuccessor(end, successors - ++top->next_successor));
        if (!next->seen)
            (stack[depth++] = next)->seen = true;
    }
    free(stack);
    return finished;
}

/* The method of Cooper, Harvey and Kennedy. */
static void find_dominators(Graph *graph) {
    Node *nodes = graph->nodes;
    nodes[0].dominator = 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (Node *node = nodes + 1; node < nodes + graph->count; node++) {
            int common = NO_NODE;
            for (size_t i = 0; i < node->predecessors.count; i++) {
                int other = node->predecessors.items[i];
                if (nodes[other].dominator == NO_NODE)
                    continue;
                common = common == NO_NODE ? other : common;
                while (common != other)
                    if (common > other)
                        common = nodes[common].dominator;
                    else
                        other = nodes[other].dominator;
            }
            changed |= node->dominator != common;
            node->dominator = common;
        }
    }
}

/* Inner loops have been found already, since their headers come later. */
static void find_loop(Graph *graph, int header) {
    Node *nodes = graph->nodes;
    ARRAY(int) pending = {0};
    for (size_t i = 0; i < nodes[header].predecessors.count; i++) {
        int from = nodes[header].predecessors.items[i];
        if (graph_dominates(graph, header, from))
            unit_need_memory(ARRAY_PUSH(&pending, from));
        else if (from >= header)
            graph->reducible = false;
    }
    if (pending.count > 0)
        nodes[header].loop = header;
    while (pending.count > 0) {
        int node = pending.items[--pending.count];
        if (nodes[node].loop == NO_NODE) {
            nodes[node].loop = header;
        } else {
            for (node = nodes[node].loop; nodes[node].outer != NO_NODE;)
                node = nodes[node].outer;
            if (node == header)
                continue;
            nodes[node].outer = header;
        }
        for (size_t i = 0; i < nodes[node].predecessors.count; i++)
            unit_need_memory(ARRAY_PUSH(&pending, nodes[node].predecessors.items[i]));
    }
    free(pending.items);
}

Graph graph_of(LLVMValueRef function) {
    size_t count = 0;
    Entry *entries = unit_allocate(LLVMCountBasicBlocks(function), sizeof *entries);
    EACH_BLOCK (block, function)
        entries[count++].block = block;
    qsort(entries, count, sizeof *entries, by_block);
    Graph graph = {unit_allocate(count, sizeof(Node)), walk(function, entries, count), true};
    for (const Entry *entry = entries; entry < entries + count; entry++) {
        if (!entry->seen)
            continue;
        Node *node = &graph.nodes[graph.count - 1 - entry->node];
        node->block = entry->block;
        node->dominator = node->loop = node->outer = NO_NODE;
    }
    for (int from = 0; from < graph.count; from++) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(graph.nodes[from].block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++) {
            int to = graph.count - 1 - entry_of(entries, count, LLVMGetSuccessor(end, i))->node;
            unit_need_memory(ARRAY_PUSH(&graph.nodes[from].successors, to) &&
                             ARRAY_PUSH(&graph.nodes[to].predecessors, from));
        }
    }
    free(entries);
    find_dominators(&graph);
    for (int header = graph.count - 1; header > 0; header--)
        find_loop(&graph, header);
    return graph;
}

void graph_free(Graph *graph) {
    for (int i = 0; i < graph->count; i++) {
        free(graph->nodes[i].successors.items);
        free(graph->nodes[i].predecessors.items);
    }
    free(graph->nodes);
}

bool graph_dominates(const Graph *graph, int dominator, int node) {
    while (node > dominator)
        node = graph->nodes[node].dominator;
    return node == dominator;
}

bool graph_in_loop(const Graph *graph, int node, int header) {
    int loop = graph->nodes[node].loop;
    while (loop > header)
        loop = graph->nodes[loop].outer;
    return loop == header;
}

/* Clang tags a loop's closing branch with a list: itself, then the statement's start. */
LLVMMetadataRef graph_loop_location(const Unit *unit, const Graph *graph, int header) {
    const Node *node = &graph->nodes[header];
    unsigned kind = LLVMGetMDKindIDInContext(unit->context, "llvm.loop", sizeof "llvm.loop" - 1);
    for (size_t i = 0; i < node->predecessors.count; i++) {
        int from = node->predecessors.items[i];
        LLVMValueRef end = LLVMGetBasicBlockTerminator(graph->nodes[from].block);
        LLVMValueRef list = from >= header ? LLVMGetMetadata(end, kind) : NULL;
        LLVMValueRef start = list && LLVMGetNumOperands(list) > 1 ? LLVMGetOperand(list, 1) : NULL;
        if (start && LLVMGetMetadataKind(LLVMValueAsMetadata(start)) == LLVMDILocationMetadataKind)
            return LLVMValueAsMetadata(start);
    }
    return LLVMInstructionGetDebugLoc(LLVMGetBasicBlockTerminator(node->block));
}
