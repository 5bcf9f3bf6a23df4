/* What a SIMT function is given: the words of its arguments, each a parameter, and the built-in
 * variables. Reading them costs nothing. */
#include <ctype.h>
#include <string.h>

#include "ascendc/compiler/simt.h"
#include "sim/base/text.h"

enum { WORD_BYTES = sizeof(uint64_t), AXES = 3, AXIS_BYTES = sizeof(uint32_t) };

typedef enum Builtin { THREAD_INDEX, THREAD_COUNT, BLOCK_INDEX, BLOCK_COUNT, NO_BUILTIN } Builtin;

static Builtin builtin_of(LLVMValueRef value) {
    static const char *const names[] = {"threadIdx", "blockDim", "blockIdx", "gridDim"};
    bool possible = LLVMIsAGlobalVariable(value) && LLVMIsDeclaration(value);
    Builtin builtin = possible ? THREAD_INDEX : NO_BUILTIN;
    while (builtin < NO_BUILTIN && strcmp(unit_name(value), names[builtin]) != 0)
        builtin++;
    return builtin;
}

bool simt_is_builtin_variable(LLVMValueRef value) {
    return builtin_of(value) != NO_BUILTIN;
}

/* ---- Parameters ---- */

typedef struct Word {
    bool used, pointer, is_signed;
    int bytes; /* from its start, that are read */
} Word;

typedef struct Survey {
    Word words[MAX_CALL_ARGUMENTS];
    bool indexed; /* somewhere at an offset that is not constant */
} Survey;

static bool becomes_pointer(LLVMValueRef load) {
    for (LLVMUseRef use = LLVMGetFirstUse(load); use; use = LLVMGetNextUse(use))
        if (LLVMIsAIntToPtrInst(LLVMGetUser(use)))
            return true;
    return LLVMGetTypeKind(LLVMTypeOf(load)) == LLVMPointerTypeKind;
}

static void survey_load(const Translation *t, Survey *survey, LLVMValueRef load, int64_t offset) {
    int64_t end = offset + (int64_t)LLVMStoreSizeOfType(t->unit->layout, LLVMTypeOf(load));
    survey->indexed |= offset < 0 || end > t->argument_words * WORD_BYTES;
    for (int64_t at = aiv_max(offset, 0); at < aiv_min(end, t->argument_words * WORD_BYTES); at++) {
        Word *word = &survey->words[at / WORD_BYTES];
        word->used = true;
        word->bytes = (int)aiv_max(word->bytes, at % WORD_BYTES + 1);
        word->pointer |=
            at == offset && at % WORD_BYTES == 0 && end == at + WORD_BYTES && becomes_pointer(load);
        word->is_signed |= simt_prefers_signed(load);
    }
}

static void survey_users(const Translation *t, Survey *survey, LLVMValueRef pointer) {
    int64_t offset = 0;
    if (simt_strip_offset(t, pointer, &offset) != t->packed) {
        survey->indexed = true;
        return;
    }
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsALoadInst(user))
            survey_load(t, survey, user, offset);
        else if (LLVMIsAGetElementPtrInst(user))
            survey_users(t, survey, user);
        else
            survey->indexed |= !simt_is_remark(user);
    }
}

/* The source's name, if each argument is one word and the name will do in a stream. */
static ShortText word_name(const Translation *t, LLVMValueRef original, int index) {
    static const char *const launch_names[LAUNCH_WORDS] = {"_block", "_blocks", "_threads_x",
                                                           "_threads_y", "_threads_z"};
    if (index >= t->argument_words)
        return text_short("%s", launch_names[index - t->argument_words]);
    const char *name = (int)LLVMCountParams(original) == t->argument_words
                           ? unit_name(LLVMGetParam(original, (unsigned)index))
                           : "";
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_')
        length++;
    bool usable = isalpha((unsigned char)*name) && !name[length] && length < MAX_NAME_BYTES &&
                  strcasecmp(name, "dtype") != 0 && strcasecmp(name, "threads") != 0;
    for (int i = 0; usable && i < index; i++) /* a stream ignores letter case */
        usable = strcasecmp(name, t->builder.program->signature.parameters[i].name) != 0;
    return usable ? text_short("%s", name) : text_short("_%d", index);
}

static Held word(Translation *t, int index) {
    const VfProgram *program = t->builder.program;
    t->words_used = (int)aiv_max(t->words_used, index + 1);
    return simt_held_as(program->parameter_registers[index], program->parameter_types[index]);
}

/* An array among the arguments has to lie in memory to be indexed. */
static void copy_arguments(Translation *t) {
    uint64_t start =
        vf_add_private(&t->builder, (uint64_t)t->argument_words * WORD_BYTES, WORD_BYTES);
    uint16_t copy = simt_constant(t, start);
    for (int i = 0; i < t->argument_words; i++)
        vf_emit(&t->builder, (VfOp){VF_STORE, VF_U64, .costless = true, .a = copy,
                                    .b = simt_constant(t, (uint64_t)i), .c = word(t, i).reg});
    simt_define(t, t->packed, simt_held_as(copy, VF_U64));
}

uint16_t simt_launch_word(Translation *t, LaunchWord launch_word) {
    return word(t, t->argument_words + (int)launch_word).reg;
}

/* x changes fastest. The device has these in registers. */
static void find_thread_indices(Translation *t) {
    uint16_t rest = t->builder.program->tid_register;
    for (int axis = 0; axis < AXES; axis++) {
        t->indices[axis] = rest;
        rest = NO_REGISTER;
        if (!t->shaped || axis == AXES - 1)
            continue;
        VfOp op = {VF_DIVIDE, VF_U32, .costless = true, .a = t->indices[axis],
                   .b = simt_launch_word(t, WORD_THREADS_X + axis)};
        rest = simt_emit(t, op);
        op.code = VF_REMAINDER;
        t->indices[axis] = simt_emit(t, op);
    }
}

void simt_start_arguments(Translation *t, LLVMValueRef original) {
    Survey survey = {0};
    if (t->argument_words + LAUNCH_WORDS > MAX_CALL_ARGUMENTS)
        unit_refuse(t->unit, t->at,
                    "the arguments of a SIMT function may take at most %d bytes, "
                    "with each rounded up to %d",
                    (MAX_CALL_ARGUMENTS - LAUNCH_WORDS) * WORD_BYTES, WORD_BYTES);
    survey_users(t, &survey, t->packed);
    for (int i = 0; i < t->argument_words + LAUNCH_WORDS; i++) {
        const Word *w = &survey.words[i];
        bool whole = !w->used || survey.indexed;
        vf_add_parameter(&t->builder, word_name(t, original, i).text,
                         w->pointer ? VF_FLAT_POINTER : VF_INTEGER,
                         whole ? VF_U64 : simt_integer(8 * w->bytes, w->is_signed));
        if (t->builder.failed)
            return;
    }
    if (survey.indexed)
        copy_arguments(t);
    find_thread_indices(t);
}

/* ---- Loads ---- */

static uint16_t builtin_member(Translation *t, Builtin builtin, int axis) {
    switch (builtin) {
    case THREAD_INDEX: return t->indices[axis];
    case THREAD_COUNT:
        return t->shaped   ? simt_launch_word(t, WORD_THREADS_X + axis)
               : axis == 0 ? t->builder.program->width_register
                           : simt_constant(t, 1);
    case BLOCK_INDEX: return axis == 0 ? simt_launch_word(t, WORD_BLOCK_INDEX) : NO_REGISTER;
    default: return axis == 0 ? simt_launch_word(t, WORD_BLOCK_COUNT) : simt_constant(t, 1);
    }
}

bool simt_load_given(Translation *t, LLVMValueRef base, int64_t offset, VfType type, Held *result) {
    int size = vf_size(type);
    Builtin builtin = builtin_of(base);
    if (builtin != NO_BUILTIN && size == AXIS_BYTES && offset >= 0 && offset < AXES * AXIS_BYTES) {
        *result = (Held){builtin_member(t, builtin, (int)offset / AXIS_BYTES), true, true};
        return true;
    }
    if (base != t->packed || offset < 0 || offset + size > t->argument_words * WORD_BYTES)
        return false;
    int index = (int)offset / WORD_BYTES;
    *result = word(t, index);
    if (size < vf_size(t->builder.program->parameter_types[index]))
        *result =
            (Held){simt_field(t, result->reg, (int)offset % WORD_BYTES * 8, size * 8), false, true};
    else if (vf_is_float(type) && !result->zero_extended)
        *result = (Held){simt_field(t, result->reg, 0, size * 8), false, true};
    return true;
}
