/* Lays a function's blocks out in a line, with each loop in one piece, so that every jump but a
 * loop's last goes forward. Threads that diverge then meet again at the earliest place.
 *
 * Threads that leave a loop wait at a label of their own just after it, which is how the check on
 * masked stores knows that they have left. A phi is a register that each edge into it writes. */
#include <stdlib.h>
#include <string.h>

#include "ascendc/compiler/simt.h"

typedef struct Exit {
    uint16_t label;
    int from, to;
} Exit;

typedef struct Stop {
    uint16_t label, next_pass; /* the second only for a loop's header, as are the exits */
    ARRAY(Exit) exits;
} Stop;

typedef struct Layout {
    Translation *t;
    Graph graph;
    Stop *stops; /* for each node */
} Layout;

static LLVMValueRef terminator(const Layout *layout, int node) {
    return LLVMGetBasicBlockTerminator(layout->graph.nodes[node].block);
}

/* A jump to the very next operation is taken back. */
static void place_label(Layout *layout, uint16_t label, bool not_live) {
    VfProgram *program = layout->t->builder.program;
    const VfOp *last = program->ops.count ? &program->ops.items[program->ops.count - 1] : NULL;
    if (last && last->code == VF_JUMP && last->target == label)
        program->ops.count--;
    vf_emit(&layout->t->builder, (VfOp){VF_LABEL, .ends_loop = not_live, .target = label});
}

/* ---- Edges ---- */

static Held phi_register(Translation *t, LLVMValueRef phi) {
    if (!simt_find(t, phi))
        simt_define(t, phi,
                    simt_held_as(vf_new_register(&t->builder),
                                 simt_type(t, phi, simt_prefers_signed(phi))));
    return *simt_find(t, phi);
}

/* All at once: a phi that feeds another is read before it is written. */
static void write_phis(Layout *layout, int from, int to) {
    Translation *t = layout->t;
    ARRAY(VfOp) moves = {0};
    for (LLVMValueRef phi = LLVMGetFirstInstruction(layout->graph.nodes[to].block);
         LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi)) {
        unsigned edge = 0;
        while (LLVMGetIncomingBlock(phi, edge) != layout->graph.nodes[from].block)
            edge++;
        Held held = phi_register(t, phi);
        VfOp move = {VF_MOVE,
                     simt_type(t, phi, !held.zero_extended),
                     .merges = true,
                     .costless = true,
                     .dst = held.reg,
                     .a = simt_operand(t, LLVMGetIncomingValue(phi, edge), !held.zero_extended)};
        for (size_t i = 0; i < moves.count; i++)
            if (moves.items[i].dst == move.a)
                move.a = simt_emit(t, (VfOp){VF_MOVE, move.type, .costless = true, .a = move.a});
        unit_need_memory(ARRAY_PUSH(&moves, move));
    }
    for (size_t i = 0; i < moves.count; i++)
        vf_emit(&t->builder, moves.items[i]);
    free(moves.items);
}

/* The outermost loop that the edge leaves; or NO_NODE. */
static int left_loop(const Layout *layout, int from, int to) {
    const Node *nodes = layout->graph.nodes;
    int left = NO_NODE;
    for (int loop = nodes[from].loop; loop != NO_NODE && !graph_in_loop(&layout->graph, to, loop);
         loop = nodes[loop].outer)
        left = loop;
    return left;
}

static uint16_t arrive(Layout *layout, int from, int to) {
    write_phis(layout, from, to);
    return to <= from ? layout->stops[to].next_pass : layout->stops[to].label;
}

/* Emits what comes before the edge's jump, and returns its label. */
static uint16_t take_edge(Layout *layout, int from, int to) {
    int loop = left_loop(layout, from, to);
    if (loop == NO_NODE)
        return arrive(layout, from, to);
    Exit exit = {vf_new_label(&layout->t->builder), from, to};
    unit_need_memory(ARRAY_PUSH(&layout->stops[loop].exits, exit));
    return exit.label;
}

static void jump(Layout *layout, int from, int to) {
    uint16_t label = take_edge(layout, from, to);
    vf_emit(&layout->t->builder, (VfOp){VF_JUMP, .target = label});
}

static bool starts_next_pass(const Layout *layout, int from, int to) {
    return to <= from && left_loop(layout, from, to) == NO_NODE;
}

/* A later block's phis can be written for all threads, but those of the loop's header are in use.
 */
static void jump_if(Layout *layout, uint16_t condition, bool wanted, int from, int to) {
    VfBuilder *builder = &layout->t->builder;
    VfOp branch = {VF_BRANCH, VF_BOOL, .when = !wanted, .a = condition};
    if (!starts_next_pass(layout, from, to)) {
        branch.target = take_edge(layout, from, to);
        vf_emit(builder, branch);
        return;
    }
    branch.when = wanted;
    branch.target = vf_new_label(builder);
    vf_emit(builder, branch);
    jump(layout, from, to);
    place_label(layout, branch.target, false);
}

/* ---- Blocks ---- */

static bool has_return_statement(LLVMBasicBlockRef block) {
    EACH_INSTRUCTION (instruction, block)
        if (strcmp(unit_callee(instruction), SIMT_RETURNS) == 0)
            return true;
    return false;
}

static bool only_returns(LLVMBasicBlockRef block) {
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    while (simt_is_remark(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return LLVMIsAReturnInst(instruction);
}

static void end_by_branch(Layout *layout, int node, LLVMValueRef end) {
    const int *to = layout->graph.nodes[node].successors.items;
    uint16_t condition = simt_operand(layout->t, LLVMGetCondition(end), false);
    bool leaves[] = {left_loop(layout, node, to[0]) != NO_NODE,
                     left_loop(layout, node, to[1]) != NO_NODE};
    /* The threads that stay in the loop, or whose block comes first, go straight on. */
    int straight = leaves[0] != leaves[1] ? leaves[0] : to[1] < to[0];
    jump_if(layout, condition, straight == 1, node, to[!straight]);
    jump(layout, node, to[straight]);
}

static LLVMValueRef case_value(LLVMValueRef choice, unsigned successor) {
#if LLVM_VERSION_MAJOR >= 22
    return LLVMGetSwitchCaseValue(choice, successor);
#else
    return LLVMGetOperand(choice, 2 * successor);
#endif
}

static void end_by_switch(Layout *layout, int node, LLVMValueRef end) {
    Translation *t = layout->t;
    const Node *from = &layout->graph.nodes[node];
    LLVMValueRef value = LLVMGetOperand(end, 0);
    uint16_t reg = simt_operand(t, value, false);
    for (unsigned i = 1; i < from->successors.count; i++) {
        uint16_t wanted = simt_operand(t, case_value(end, i), false);
        jump_if(layout, simt_binary(t, VF_EQUAL, simt_type(t, value, false), reg, wanted), true,
                node, from->successors.items[i]);
    }
    jump(layout, node, from->successors.items[0]);
}

static void end_block(Layout *layout, int node) {
    const Node *from = &layout->graph.nodes[node];
    LLVMValueRef end = terminator(layout, node);
    if (LLVMIsAReturnInst(end) || LLVMIsAUnreachableInst(end) ||
        (from->successors.count == 1 && has_return_statement(from->block) &&
         only_returns(LLVMGetSuccessor(end, 0))))
        vf_emit(&layout->t->builder, (VfOp){VF_RETURN});
    else if (LLVMIsASwitchInst(end))
        end_by_switch(layout, node, end);
    else if (!LLVMIsABranchInst(end))
        simt_refuse(layout->t, "this kind of jump");
    else if (LLVMIsConditional(end))
        end_by_branch(layout, node, end);
    else
        jump(layout, node, from->successors.items[0]);
}

static void lay_out_block(Layout *layout, int node) {
    Translation *t = layout->t;
    EACH_INSTRUCTION (instruction, layout->graph.nodes[node].block) {
        if (LLVMIsAPHINode(instruction) || simt_is_remark(instruction) ||
            (LLVMIsAGetElementPtrInst(instruction) && simt_address_is_folded(t, instruction)))
            continue;
        simt_move_to(t, instruction, NULL);
        if (t->builder.failed)
            return;
        if (LLVMIsATerminatorInst(instruction))
            end_block(layout, node);
        else
            simt_define(t, instruction, simt_compute(t, instruction));
    }
}

static void lay_out_region(Layout *layout, int header);

static void lay_out_loop(Layout *layout, int header) {
    Translation *t = layout->t;
    Stop *stop = &layout->stops[header];
    uint16_t top = vf_new_label(&t->builder);
    stop->next_pass = vf_new_label(&t->builder);
    place_label(layout, top, false);
    lay_out_block(layout, header);
    lay_out_region(layout, header);
    place_label(layout, stop->next_pass, false);
    simt_move_to(t, terminator(layout, header),
                 graph_loop_location(t->unit, &layout->graph, header));
    vf_emit(&t->builder, (VfOp){VF_LOOP, .target = top});
    for (size_t i = 0; i < stop->exits.count && !t->builder.failed; i++) {
        Exit exit = stop->exits.items[i];
        place_label(layout, exit.label, true);
        uint16_t label = arrive(layout, exit.from, exit.to);
        vf_emit(&t->builder, (VfOp){VF_JUMP, .costless = true, .target = label});
    }
    free(stop->exits.items);
}

/* What a loop holds after its header; or, for NO_NODE, the whole function. */
static void lay_out_region(Layout *layout, int header) {
    for (int i = header + 1; i < layout->graph.count && !layout->t->builder.failed; i++) {
        const Node *node = &layout->graph.nodes[i];
        bool starts_loop = node->loop == i;
        if ((starts_loop ? node->outer : node->loop) != header)
            continue;
        place_label(layout, layout->stops[i].label, has_return_statement(node->block));
        (starts_loop ? lay_out_loop : lay_out_block)(layout, i);
    }
}

void simt_translate_blocks(Translation *t) {
    Layout layout = {t, graph_of(t->function)};
    if (!layout.graph.reducible)
        simt_refuse(t, "a goto into the middle of a loop");
    layout.stops = unit_allocate((size_t)layout.graph.count, sizeof(Stop));
    for (int i = 0; i < layout.graph.count; i++)
        layout.stops[i].label = vf_new_label(&t->builder);
    lay_out_region(&layout, NO_NODE);
    VfProgram *program = t->builder.program;
    if (program->ops.count > 0 && program->ops.items[program->ops.count - 1].code == VF_RETURN)
        program->ops.count--;
    free(layout.stops);
    graph_free(&layout.graph);
}
