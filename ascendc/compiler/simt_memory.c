/* Addresses, loads and stores. An access takes a pointer and an index, and a constant offset is
 * free, so most of LLVM's address arithmetic leaves nothing to pay for. */
#include <stdlib.h>
#include <string.h>

#include "ascendc/compiler/simt.h"
#include "sim/base/text.h"

enum { WORD_BYTES = sizeof(uint64_t), MOST_UNROLLED_PIECES = 32, MOST_ALIGNMENT = 64 };

/* ---- Addresses ---- */

/* One index of a getelementptr: a constant offset, or else a variable and its step. */
typedef struct Step {
    LLVMValueRef index;
    int64_t bytes;
} Step;

static bool is_address(LLVMValueRef value) {
    return LLVMIsAGetElementPtrInst(value) ||
           (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr);
}

/* `*type` is what the indices before this one have come to. */
static Step take_step(const Translation *t, LLVMValueRef address, int operand, LLVMTypeRef *type) {
    LLVMValueRef index = LLVMGetOperand(address, (unsigned)operand);
    if (operand > 1 && LLVMGetTypeKind(*type) == LLVMStructTypeKind) {
        unsigned member = (unsigned)LLVMConstIntGetZExtValue(index);
        Step step = {NULL, (int64_t)LLVMOffsetOfElement(t->unit->layout, *type, member)};
        *type = LLVMStructGetTypeAtIndex(*type, member);
        return step;
    }
    *type = operand > 1 ? LLVMGetElementType(*type) : LLVMGetGEPSourceElementType(address);
    uint64_t bytes = LLVMABISizeOfType(t->unit->layout, *type);
    if (LLVMIsAConstantInt(index))
        return (Step){NULL, (int64_t)((uint64_t)LLVMConstIntGetSExtValue(index) * bytes)};
    return (Step){index, (int64_t)bytes};
}

/* Adds the constant steps to *offset, and returns the number of the others. *last is the last. */
static int count_variables(const Translation *t, LLVMValueRef address, int64_t *offset,
                           Step *last) {
    int count = 0;
    LLVMTypeRef type = NULL;
    for (int i = 1; i < LLVMGetNumOperands(address); i++) {
        Step step = take_step(t, address, i, &type);
        if (step.index)
            *last = step;
        else
            *offset = (int64_t)((uint64_t)*offset + (uint64_t)step.bytes);
        count += step.index != NULL;
    }
    return count;
}

LLVMValueRef simt_strip_offset(const Translation *t, LLVMValueRef pointer, int64_t *offset) {
    int64_t further = *offset;
    while (is_address(pointer) && count_variables(t, pointer, &further, &(Step){0}) == 0) {
        *offset = further;
        pointer = LLVMGetOperand(pointer, 0);
    }
    return pointer;
}

/* The bytes that `user` loads or stores at `address`, in one piece; or 0. */
static int64_t accessed_bytes(const Translation *t, LLVMValueRef user, LLVMValueRef address) {
    bool stores = LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != address;
    if (!stores && !LLVMIsALoadInst(user))
        return 0;
    uint64_t bytes =
        LLVMStoreSizeOfType(t->unit->layout, LLVMTypeOf(stores ? LLVMGetOperand(user, 0) : user));
    return bytes <= LLVMGetAlignment(user) ? (int64_t)bytes : 0;
}

bool simt_address_is_folded(const Translation *t, LLVMValueRef address) {
    Step step = {0};
    int variables = count_variables(t, address, &(int64_t){0}, &step);
    for (LLVMUseRef use = LLVMGetFirstUse(address); use && variables == 1;
         use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (step.bytes == 0 || accessed_bytes(t, user, address) != step.bytes ||
            LLVMGetInstructionParent(user) != LLVMGetInstructionParent(address))
            return false;
    }
    return variables <= 1;
}

static uint16_t advanced(Translation *t, uint16_t pointer, int64_t offset) {
    if (offset == 0)
        return pointer;
    return simt_emit(t, (VfOp){VF_ADVANCE, VF_U8, .costless = true, .a = pointer,
                               .b = simt_constant(t, (uint64_t)offset)});
}

/* One multiply-and-add, whatever the size of an element. */
static uint16_t stepped(Translation *t, uint16_t pointer, Step step) {
    uint16_t index = simt_operand(t, step.index, true);
    int64_t unit = step.bytes ? aiv_min(step.bytes & -step.bytes, WORD_BYTES) : 1;
    if (step.bytes != unit)
        index = simt_emit(t, (VfOp){VF_MULTIPLY, VF_I64, .costless = true, .a = index,
                                    .b = simt_constant(t, (uint64_t)(step.bytes / unit))});
    return simt_binary(t, VF_ADVANCE, simt_integer(8 * (int)unit, false), pointer, index);
}

Held simt_address(Translation *t, LLVMValueRef address) {
    uint16_t pointer = simt_value(t, LLVMGetOperand(address, 0)).reg;
    LLVMTypeRef type = NULL;
    for (int i = 1; i < LLVMGetNumOperands(address); i++) {
        Step step = take_step(t, address, i, &type);
        pointer = step.index ? stepped(t, pointer, step) : advanced(t, pointer, step.bytes);
    }
    return simt_held_as(pointer, VF_U64);
}

VfOp simt_access_op(Translation *t, VfCode code, VfType type, LLVMValueRef pointer,
                    int64_t offset) {
    VfOp op = {code, type};
    Step step = {0};
    pointer = simt_strip_offset(t, pointer, &offset);
    if (LLVMIsAGetElementPtrInst(pointer) && !simt_find(t, pointer)) {
        count_variables(t, pointer, &offset, &step);
        pointer = LLVMGetOperand(pointer, 0);
    }
    op.a = advanced(t, simt_value(t, pointer).reg, offset);
    if (step.index && step.bytes == vf_size(type))
        op.b = simt_operand(t, step.index, true);
    else if (step.index)
        op.a = stepped(t, op.a, step);
    return op;
}

/* ---- Loads and stores ---- */

/* The largest piece in which `bytes` can be moved at that alignment. Source may not assume that the
 * device allows what the host would, such as one load for a pair of floats. */
static int piece_bytes(uint64_t bytes, uint64_t alignment) {
    uint64_t sizes = bytes | alignment | WORD_BYTES;
    return (int)(sizes & -sizes);
}

static Held load_piece(Translation *t, LLVMValueRef pointer, int64_t offset, VfType type) {
    int64_t given_offset = offset;
    LLVMValueRef base = simt_strip_offset(t, pointer, &given_offset);
    Held held;
    if (simt_load_given(t, base, given_offset, type, &held))
        return held;
    return simt_held_as(simt_emit(t, simt_access_op(t, VF_LOAD, type, pointer, offset)), type);
}

static void store_piece(Translation *t, LLVMValueRef pointer, int64_t offset, VfType type,
                        uint16_t value) {
    VfOp op = simt_access_op(t, VF_STORE, type, pointer, offset);
    op.c = value;
    vf_emit(&t->builder, op);
}

Held simt_load(Translation *t, LLVMValueRef load) {
    LLVMValueRef pointer = LLVMGetOperand(load, 0);
    int width = simt_width(t, LLVMTypeOf(load)), bytes = (width + 7) / 8;
    int piece = piece_bytes((uint64_t)bytes, LLVMGetAlignment(load));
    if (8 * piece == width)
        return load_piece(t, pointer, 0, simt_type(t, load, simt_prefers_signed(load)));
    uint16_t whole = NO_REGISTER;
    for (int at = 0; at < bytes; at += piece) {
        Held part = load_piece(t, pointer, at, simt_integer(8 * piece, false));
        VfOp raise = {VF_SHIFT_LEFT, VF_U64, .costless = true,
                      .a = part.zero_extended ? part.reg : simt_field(t, part.reg, 0, 8 * piece),
                      .b = simt_constant(t, 8 * (uint64_t)at)};
        whole = simt_emit(
            t, (VfOp){VF_OR, VF_U64, .costless = true, .a = whole, .b = simt_emit(t, raise)});
    }
    return (Held){width % 8 ? simt_field(t, whole, 0, width) : whole, width == 64, true};
}

void simt_store(Translation *t, LLVMValueRef store) {
    LLVMValueRef value = LLVMGetOperand(store, 0), pointer = LLVMGetOperand(store, 1);
    int bytes = (simt_width(t, LLVMTypeOf(value)) + 7) / 8;
    int piece = piece_bytes((uint64_t)bytes, LLVMGetAlignment(store));
    uint16_t reg = simt_value(t, value).reg;
    if (piece == bytes)
        store_piece(t, pointer, 0, simt_type(t, value, false), reg);
    for (int at = 0; piece < bytes && at < bytes; at += piece)
        store_piece(t, pointer, at, simt_integer(8 * piece, false),
                    simt_field(t, reg, 8 * at, 8 * piece));
}

/* ---- memcpy, memmove and memset ---- */

static uint64_t argument_alignment(LLVMValueRef call, unsigned index) {
    LLVMAttributeRef attribute =
        LLVMGetCallSiteEnumAttribute(call, index + 1, unit_attribute("align"));
    return attribute ? LLVMGetEnumAttributeValue(attribute) : 1;
}

/* `from` is NULL for a fill with `filling`. */
static void copy_in_loop(Translation *t, LLVMValueRef to, LLVMValueRef from, uint16_t filling,
                         uint16_t pieces, VfType type) {
    VfBuilder *builder = &t->builder;
    uint16_t top = vf_new_label(builder), done = vf_new_label(builder);
    VfOp store = {VF_STORE, type, .a = simt_value(t, to).reg, .c = filling};
    uint16_t source = from ? simt_value(t, from).reg : NO_REGISTER;
    uint16_t index = store.b = simt_emit(t, (VfOp){VF_MOVE, VF_U64, .costless = true});
    vf_emit(builder, (VfOp){VF_LABEL, .target = top});
    vf_emit(builder, (VfOp){VF_BRANCH, VF_BOOL, .when = true,
                            .a = simt_binary(t, VF_LESS, VF_U64, index, pieces), .target = done});
    if (from)
        store.c = simt_binary(t, VF_LOAD, type, source, index);
    vf_emit(builder, store);
    vf_emit(builder, (VfOp){VF_ADD, VF_U64, .merges = true, .dst = index, .a = index,
                            .b = simt_constant(t, 1)});
    vf_emit(builder, (VfOp){VF_LOOP, .target = top});
    vf_emit(builder, (VfOp){VF_LABEL, .ends_loop = true, .target = done});
}

void simt_copy_or_fill(Translation *t, LLVMValueRef call) {
    LLVMValueRef to = LLVMGetOperand(call, 0), from = LLVMGetOperand(call, 1);
    LLVMValueRef length = LLVMGetOperand(call, 2);
    bool fills = name_starts(unit_callee(call), "llvm.memset"), known = LLVMIsAConstantInt(length);
    uint64_t bytes = known ? LLVMConstIntGetZExtValue(length) : 1;
    int piece =
        piece_bytes(bytes, argument_alignment(call, 0) | (fills ? 0 : argument_alignment(call, 1)));
    VfType type = simt_integer(8 * piece, false);
    uint64_t count = bytes / (uint64_t)piece;
    uint16_t filling = NO_REGISTER, values[MOST_UNROLLED_PIECES];
    if (fills && !LLVMIsNull(from))
        filling = simt_emit(t, (VfOp){VF_MULTIPLY, type, .costless = LLVMIsConstant(from),
                                      .a = simt_operand(t, from, false),
                                      .b = simt_constant(t, UINT64_MAX / UINT8_MAX)});
    if (known && count <= MOST_UNROLLED_PIECES) {
        for (int i = 0; i < (int)count; i++)
            values[i] = fills ? filling : load_piece(t, from, i * piece, type).reg;
        for (int i = 0; i < (int)count; i++)
            store_piece(t, to, i * piece, type, values[i]);
        return;
    }
    if (name_starts(unit_callee(call), "llvm.memmove"))
        simt_refuse(t, "a long memmove, or one whose length is not a constant,");
    copy_in_loop(t, to, fills ? NULL : from, filling,
                 known ? simt_constant(t, count) : simt_operand(t, length, false), type);
}

/* ---- Arrays and tables ---- */

static int alignment_of(LLVMValueRef object) {
    return (int)aiv_min(aiv_max(LLVMGetAlignment(object), WORD_BYTES), MOST_ALIGNMENT);
}

Held simt_array(Translation *t, LLVMValueRef alloca) {
    LLVMValueRef count = LLVMGetOperand(alloca, 0);
    if (!LLVMIsAConstantInt(count))
        simt_refuse(t, "an array whose length is not a constant");
    uint64_t bytes = LLVMABISizeOfType(t->unit->layout, LLVMGetAllocatedType(alloca)) *
                     LLVMConstIntGetZExtValue(count);
    uint64_t address = vf_add_private(&t->builder, bytes, alignment_of(alloca));
    return simt_held_as(simt_constant(t, address), VF_U64);
}

static void write_constant(const Translation *t, LLVMValueRef value, uint8_t *to) {
    LLVMTargetDataRef layout = t->unit->layout;
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (LLVMIsNull(value) || LLVMIsUndef(value))
        return;
    if (kind == LLVMStructTypeKind) {
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            write_constant(t, LLVMGetAggregateElement(value, i),
                           to + LLVMOffsetOfElement(layout, type, i));
    } else if (kind == LLVMArrayTypeKind) {
        for (unsigned i = 0; i < LLVMGetArrayLength2(type); i++)
            write_constant(t, LLVMGetAggregateElement(value, i),
                           to + i * LLVMABISizeOfType(layout, LLVMGetElementType(type)));
    } else if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value)) {
        unsigned width = (unsigned)simt_width(t, type);
        uint64_t bits = LLVMConstIntGetZExtValue(
            LLVMConstBitCast(value, LLVMIntTypeInContext(t->unit->context, width)));
        memcpy(to, &bits, (width + 7) / 8);
    } else {
        simt_refuse(t, "a constant table of anything but numbers");
    }
}

uint64_t simt_table(Translation *t, LLVMValueRef global) {
    if (strcmp(unit_name(global), "aivc_state") == 0)
        simt_refuse_api(t);
    if (LLVMIsDeclaration(global) || !LLVMIsGlobalConstant(global))
        simt_refuse(
            t, text_short("this use of the static variable %.50s", unit_plain_name(global)).text);
    uint64_t bytes = LLVMABISizeOfType(t->unit->layout, LLVMGlobalGetValueType(global));
    /* The builder refuses one that is too large, without reading it. */
    uint8_t *data = unit_allocate(bytes <= VF_MAX_TABLE_BYTES ? bytes : 0, 1);
    if (bytes <= VF_MAX_TABLE_BYTES)
        write_constant(t, LLVMGetInitializer(global), data);
    uint64_t address = vf_add_table(&t->builder, data, bytes, alignment_of(global));
    free(data);
    return address;
}
