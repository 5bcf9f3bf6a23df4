/* LLVM's values in registers. Its integers have no sign and a register's do, so each value is kept
 * in the way that its users will want, and converted, at no cost, for the others. */
#include <search.h>
#include <string.h>

#include "ascendc/compiler/simt.h"
#include "ascendc/compiler/source.h"

typedef struct Known {
    LLVMValueRef value;
    Held held;
} Known;

void simt_refuse(const Translation *t, const char *what) {
    unit_refuse(t->unit, t->at, "%s is not modelled in a SIMT function", what);
}

static bool same_lines(const AivSite *site, const Place *place) {
    for (int i = 0; i < place->depth; i++, site = aiv_site_caller(site))
        if (!site || site->line != place->frames[i].line ||
            strcmp(site->file, place->frames[i].file) != 0)
            return false;
    return !site;
}

void simt_move_to(Translation *t, LLVMValueRef instruction, LLVMMetadataRef location) {
    VfBuilder *builder = &t->builder;
    if (builder->failed)
        return;
    Place place = location ? place_at(t->unit, location) : place_of(t->unit, instruction);
    t->at = place.depth > 0 ? instruction : t->at;
    if (place.depth == 0 ||
        same_lines(builder->program->statements.items[builder->statement].site, &place))
        return;
    AivSite sites[MAX_FRAMES];
    for (int i = 0; i < place.depth; i++)
        sites[i] = (AivSite){place.frames[i].file, place.frames[i].line,
                             i + 1 < place.depth ? AIV_SITE_CALLED : 0};
    ShortText line = source_line(&place.frames[0]);
    for (size_t end = strlen(line.text); end > 0 && strchr("; {", line.text[end - 1]);)
        line.text[--end] = '\0';
    vf_begin_statement(builder, line.text, sites);
}

/* ---- Types ---- */

int simt_width(const Translation *t, LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    bool aggregate = kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind;
    uint64_t bits = aggregate ? UINT64_MAX : LLVMSizeOfTypeInBits(t->unit->layout, type);
    if (bits > 64)
        simt_refuse(t, text_short("a value of the type %s", LLVMPrintTypeToString(type)).text);
    return (int)bits;
}

VfType simt_integer(int bits, bool is_signed) {
    VfType type = bits <= 8 ? VF_I8 : bits <= 16 ? VF_I16 : bits <= 32 ? VF_I32 : VF_I64;
    return type + !is_signed;
}

VfType simt_type(const Translation *t, LLVMValueRef value, bool is_signed) {
    switch (LLVMGetTypeKind(LLVMTypeOf(value))) {
    case LLVMHalfTypeKind: return VF_F16;
    case LLVMBFloatTypeKind: return VF_BF16;
    case LLVMFloatTypeKind: return VF_F32;
    case LLVMDoubleTypeKind: return VF_F64;
    default: return simt_integer(simt_width(t, LLVMTypeOf(value)), is_signed);
    }
}

static bool wants_sign(LLVMValueRef user) {
    switch (LLVMGetInstructionOpcode(user)) {
    case LLVMSExt:
    case LLVMSDiv:
    case LLVMSRem:
    case LLVMAShr:
    case LLVMSIToFP: return true;
    case LLVMICmp: return LLVMGetICmpPredicate(user) >= LLVMIntSGT;
    default: return name_starts(unit_callee(user), "llvm.sm");
    }
}

static bool has_signed_user(LLVMValueRef value, int depth) {
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool passes_on = LLVMIsAPHINode(user) || LLVMIsASelectInst(user);
        if (wants_sign(user) || (passes_on && depth > 0 && has_signed_user(user, depth - 1)))
            return true;
    }
    return false;
}

bool simt_prefers_signed(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned bits = LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
    return (bits == 8 || bits == 16 || bits == 32) && LLVMIsAInstruction(value) &&
           has_signed_user(value, 1);
}

/* ---- Registers ---- */

Held simt_held_as(uint16_t reg, VfType type) {
    bool whole = vf_size(type) == sizeof(uint64_t);
    return (Held){reg, whole || vf_is_signed(type), whole || !vf_is_signed(type)};
}

static int by_value(const void *a, const void *b) {
    uintptr_t x = (uintptr_t)((const Known *)a)->value, y = (uintptr_t)((const Known *)b)->value;
    return (x > y) - (x < y);
}

void simt_define(Translation *t, LLVMValueRef value, Held held) {
    Known *known = unit_allocate(1, sizeof *known);
    *known = (Known){value, held};
    unit_need_memory(tsearch(known, &t->values, by_value) != NULL);
}

const Held *simt_find(const Translation *t, LLVMValueRef value) {
    Known **found = tfind(&(Known){value}, &t->values, by_value);
    return found ? &(*found)->held : NULL;
}

uint16_t simt_constant(Translation *t, uint64_t bits) {
    return vf_constant(&t->builder, bits);
}

/* False unless it is made of numbers alone. What is undefined is 0. */
static bool literal_bits(const Translation *t, LLVMValueRef value, bool is_signed, uint64_t *bits) {
    *bits = 0;
    if (!LLVMIsConstant(value) || LLVMIsAGlobalValue(value) || LLVMIsAConstantExpr(value))
        return false;
    LLVMTypeRef type = LLVMTypeOf(value);
    int width = simt_width(t, type);
    if (LLVMIsUndef(value) || LLVMIsNull(value))
        return true;
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
        for (unsigned i = 0, count = LLVMGetVectorSize(type); i < count; i++) {
            uint64_t element;
            if (!literal_bits(t, LLVMGetAggregateElement(value, i), false, &element))
                return false;
            *bits |= element << i * (width / count);
        }
        return true;
    }
    value = LLVMConstBitCast(value, LLVMIntTypeInContext(t->unit->context, (unsigned)width));
    *bits = is_signed ? (uint64_t)LLVMConstIntGetSExtValue(value) : LLVMConstIntGetZExtValue(value);
    return true;
}

Held simt_value(Translation *t, LLVMValueRef value) {
    const Held *known = simt_find(t, value);
    uint64_t bits, extended;
    if (known)
        return *known;
    if (literal_bits(t, value, false, &bits) && literal_bits(t, value, true, &extended))
        return (Held){simt_constant(t, bits), bits == extended, true};
    if (LLVMIsAGlobalVariable(value)) {
        simt_define(t, value, simt_held_as(simt_constant(t, simt_table(t, value)), VF_U64));
        return simt_value(t, value);
    }
    if (!LLVMIsAConstantExpr(value) && !LLVMIsAGetElementPtrInst(value))
        simt_refuse(t, LLVMIsAFunction(value) ? "a pointer to a function" : "this kind of value");
    return simt_compute(t, value);
}

uint16_t simt_operand(Translation *t, LLVMValueRef value, bool is_signed) {
    uint64_t bits;
    if (literal_bits(t, value, is_signed, &bits))
        return simt_constant(t, bits);
    Held held = simt_value(t, value);
    if (is_signed ? held.sign_extended : held.zero_extended)
        return held.reg;
    int width = simt_width(t, LLVMTypeOf(value));
    VfType type = simt_integer(width, is_signed);
    if (width == 8 * vf_size(type))
        return simt_emit(t, (VfOp){VF_CAST, type, VF_U64, .costless = true, .a = held.reg});
    uint16_t spare = simt_constant(t, (uint64_t)(8 * vf_size(type) - width));
    uint16_t raised =
        simt_emit(t, (VfOp){VF_SHIFT_LEFT, type, .costless = true, .a = held.reg, .b = spare});
    return simt_binary(t, VF_SHIFT_RIGHT, type, raised, spare);
}

uint16_t simt_emit(Translation *t, VfOp op) {
    if (vf_takes(&op, 'r'))
        op.dst = vf_new_register(&t->builder);
    vf_emit(&t->builder, op);
    return op.dst;
}

uint16_t simt_binary(Translation *t, VfCode code, VfType type, uint16_t a, uint16_t b) {
    return simt_emit(t, (VfOp){code, type, .a = a, .b = b});
}

uint16_t simt_field(Translation *t, uint16_t reg, int first, int bits) {
    VfType type = simt_integer(bits, false);
    if (first > 0)
        reg = simt_emit(t, (VfOp){VF_SHIFT_RIGHT, VF_U64, .costless = true, .a = reg,
                                  .b = simt_constant(t, (uint64_t)first)});
    if (bits == 64)
        return reg;
    if (bits == 8 * vf_size(type))
        return simt_emit(t, (VfOp){VF_CAST, type, VF_U64, .costless = true, .a = reg});
    return simt_emit(t, (VfOp){VF_AND, VF_U64, .costless = true, .a = reg,
                               .b = simt_constant(t, (UINT64_C(1) << bits) - 1)});
}
