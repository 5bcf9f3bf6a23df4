/* An address register steps with the loops around the place where it is made, and the source names
 * none of their variables. So each such loop gets a counter of its own. */
#include "ascendc/compiler/graph.h"
#include "ascendc/compiler/steps.h"

/* A phi in the loop's header. */
static LLVMValueRef count_passes(const Unit *unit, const Graph *graph, int header) {
    const Node *node = &graph->nodes[header];
    LLVMPositionBuilderBefore(unit->builder, LLVMGetFirstInstruction(node->block));
    LLVMValueRef pass = LLVMBuildPhi(unit->builder, unit->i32, "");
    LLVMPositionBuilderBefore(unit->builder, LLVMGetBasicBlockTerminator(node->block));
    LLVMValueRef next = LLVMBuildAdd(unit->builder, pass, unit_integer(unit->i32, 1), "");
    for (size_t i = 0; i < node->predecessors.count; i++) {
        int from = node->predecessors.items[i];
        LLVMValueRef value = graph_in_loop(graph, from, header) ? next : unit_integer(unit->i32, 0);
        LLVMAddIncoming(pass, &value, &graph->nodes[from].block, 1);
    }
    return pass;
}

static void replace(const Unit *unit, const Graph *graph, int node, LLVMValueRef call) {
    int loop = graph->nodes[node].loop;
    for (uint64_t depth = LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0));
         depth > 0 && loop != NO_NODE; depth--)
        loop = graph->nodes[loop].outer;
    if (loop == NO_NODE)
        unit_refuse(unit, call, "an address register has more strides than loops around it");
    LLVMReplaceAllUsesWith(call, count_passes(unit, graph, loop));
    LLVMInstructionEraseFromParent(call);
}

void loop_passes_count(const Unit *unit) {
    LLVMValueRef asked = LLVMGetNamedFunction(unit->module, "aivc_loop_pass");
    if (!asked || !LLVMGetFirstUse(asked))
        return;
    Graph graph = graph_of(LLVMGetNamedFunction(unit->module, ENTRY_NAME));
    for (int node = 0; node < graph.count; node++)
        EACH_INSTRUCTION (call, graph.nodes[node].block)
            if (LLVMIsACallInst(call) && LLVMGetCalledValue(call) == asked)
                replace(unit, &graph, node, call);
    graph_free(&graph);
}
