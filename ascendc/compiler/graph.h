/* A function's control flow: its blocks in order, their dominators, and its natural loops. */
#pragma once

#include "ascendc/compiler/unit.h"

enum { NO_NODE = -1 };

/* Nodes are numbered in reverse postorder, so an edge goes to a higher number unless it closes a
 * loop. Blocks that cannot be reached have no node. */
typedef struct Node {
    LLVMBasicBlockRef block;
    ARRAY(int) successors, predecessors;
    int dominator; /* the nearest; the entry is its own */
    int loop;      /* the header of the innermost loop that holds it, or NO_NODE */
    int outer;     /* of a loop's header: that of the loop around it, or NO_NODE */
} Node;

typedef struct Graph {
    Node *nodes;
    int count;
    bool reducible; /* every loop is entered at its header */
} Graph;

Graph graph_of(LLVMValueRef function);
void graph_free(Graph *graph);

bool graph_dominates(const Graph *graph, int dominator, int node);

/* True if the node is in the loop with this header, at any depth. */
bool graph_in_loop(const Graph *graph, int node, int header);

/* Where a loop's statement starts; or NULL. */
LLVMMetadataRef graph_loop_location(const Unit *unit, const Graph *graph, int header);
