/* SIMT functions become listings for sim/vf, and never run as native code.
 *
 * A launch in our headers packs its arguments into 64-bit words, and names an entry that unpacks
 * them and calls the user's function. So what is translated has one parameter, the pointer to the
 * words, whatever the host's calling convention makes of structures. */
#pragma once

#include "ascendc/compiler/graph.h"
#include "sim/vf/builder.h"

/* Calls that are put into the function before it is optimised, and that become no operation. */
#define SIMT_STORED "aivc_simt_stored"   /* keeps a store under just the conditions that it had */
#define SIMT_RETURNS "aivc_simt_returns" /* the source says `return` here */

/* The words that follow the arguments, in the order in which the launch packs them. */
typedef enum LaunchWord {
    WORD_BLOCK_INDEX,
    WORD_BLOCK_COUNT,
    WORD_THREADS_X,
    WORD_THREADS_Y,
    WORD_THREADS_Z,
    LAUNCH_WORDS
} LaunchWord;

/* A register, and how an integer's upper bits are filled in it. Both may hold. One whose width is
 * not that of a VfType is zero-extended; floats, pointers and short vectors count as unsigned. */
typedef struct Held {
    uint16_t reg;
    bool sign_extended, zero_extended;
} Held;

typedef struct Translation {
    const Unit *unit;
    LLVMValueRef function, packed; /* the entry, and its parameter */
    int argument_words;
    bool shaped; /* the threads have more than one dimension */
    VfBuilder builder;
    LLVMValueRef at; /* the instruction at hand */
    void *values;    /* a tree */
    int words_used;
    uint16_t indices[3];    /* threadIdx */
    uint16_t reduced_angle; /* the operand of the last sine or the like */
} Translation;

/* ---- simt_values.c ---- */

_Noreturn void simt_refuse(const Translation *t, const char *what);
_Noreturn void simt_refuse_api(const Translation *t);

/* Makes faults name the place of this instruction, or of the location if that is not NULL. */
void simt_move_to(Translation *t, LLVMValueRef instruction, LLVMMetadataRef location);

int simt_width(const Translation *t, LLVMTypeRef type); /* in bits */

/* The narrowest integer type of at least that many bits. */
VfType simt_integer(int bits, bool is_signed);
VfType simt_type(const Translation *t, LLVMValueRef value, bool is_signed);

/* Whether the users of an integer would rather have its sign extended. */
bool simt_prefers_signed(LLVMValueRef value);

Held simt_held_as(uint16_t reg, VfType type);
void simt_define(Translation *t, LLVMValueRef value, Held held);
const Held *simt_find(const Translation *t, LLVMValueRef value); /* or NULL */
Held simt_value(Translation *t, LLVMValueRef value);

/* The register of a value, with its sign extended or not. */
uint16_t simt_operand(Translation *t, LLVMValueRef value, bool is_signed);

/* Emits an operation into a new register. */
uint16_t simt_emit(Translation *t, VfOp op);
uint16_t simt_binary(Translation *t, VfCode code, VfType type, uint16_t a, uint16_t b);
uint16_t simt_constant(Translation *t, uint64_t bits);

/* Bits of a register from `first` on, as an unsigned number. It costs nothing. */
uint16_t simt_field(Translation *t, uint16_t reg, int first, int bits);

/* ---- simt_operations.c, simt_calls.c ---- */

/* Any instruction but a phi or a terminator, or a constant expression. */
Held simt_compute(Translation *t, LLVMValueRef value);
Held simt_call(Translation *t, LLVMValueRef call);

/* A member of the result of an intrinsic such as llvm.umul.with.overflow. */
Held simt_checked_result(Translation *t, LLVMValueRef call, unsigned member);

/* A call that only informs the optimiser, or one of our two. */
bool simt_is_remark(LLVMValueRef instruction);

/* ---- simt_arguments.c ---- */

bool simt_is_builtin_variable(LLVMValueRef value);

/* Declares the parameters, which take their names from `original`, and finds threadIdx. */
void simt_start_arguments(Translation *t, LLVMValueRef original);
uint16_t simt_launch_word(Translation *t, LaunchWord word);

/* A load at a constant offset from the arguments or a built-in variable; false for another. */
bool simt_load_given(Translation *t, LLVMValueRef base, int64_t offset, VfType type, Held *result);

/* ---- simt_memory.c ---- */

/* Takes the constant steps off a pointer, and adds them to *offset. */
LLVMValueRef simt_strip_offset(const Translation *t, LLVMValueRef pointer, int64_t *offset);

/* True if each user of a getelementptr will work it out as part of its own access. */
bool simt_address_is_folded(const Translation *t, LLVMValueRef address);
Held simt_address(Translation *t, LLVMValueRef address);

/* An access with its pointer and index filled in, `offset` bytes on from `pointer`. */
VfOp simt_access_op(Translation *t, VfCode code, VfType type, LLVMValueRef pointer, int64_t offset);
Held simt_load(Translation *t, LLVMValueRef load);
void simt_store(Translation *t, LLVMValueRef store);
void simt_copy_or_fill(Translation *t, LLVMValueRef call);
Held simt_array(Translation *t, LLVMValueRef alloca);
uint64_t simt_table(Translation *t, LLVMValueRef global);

/* ---- simt_schedule.c, simt_blocks.c, simt_tidy.c ---- */

/* Moves loads ahead of the uses of other loads. */
void simt_schedule(const Translation *t);

void simt_translate_blocks(Translation *t);

/* Folds moves into the operations before them, and keeps values for threads that leave a loop. */
void simt_tidy(VfBuilder *builder);
