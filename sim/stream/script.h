/* A stream once it is parsed: a list of steps, cut into sections that belong to blocks. A loop
 * stays a loop, and an operand that depends on a variable or a buffer is patched in as the step
 * runs. What grows with the length of the file is paged, so a long recording is never held whole.
 */
#pragma once

#include "sim/data/tensor_file.h"
#include "sim/stream/expression.h"
#include "sim/stream/operands.h"
#include "sim/stream/paged.h"
#include "sim/stream/stream.h"

enum { MAX_BUFFER_NAMES = 1024, MAX_FUNCTIONS = 1024, MAX_BLOCK_RANGES = 1024 };

/* A seeded tensor that gives no seed has this one, plus the number of `gm` lines above it. */
enum { FIRST_SEED = 1 };

/* By TensorRole. Ends with NULL. */
extern const char *const tensor_role_words[];

/* "out", or "out[1]", whose stem is "out". */
typedef struct BufferName {
    char text[MAX_NAME_BYTES];
    int stem;      /* the first of the stream's names that has the same one */
    int64_t index; /* or -1 */
} BufferName;

typedef struct Patch {
    Expression value; /* for an address, the offset from its region */
    Expression index; /* if it has terms, it picks among the names with the stem of `region` */
    int32_t region;   /* a BufferName, a tensor, or NO_BUFFER */
    uint16_t offset;  /* in a Statement */
    uint8_t kind;     /* OperandKind */
} Patch;

/* An instruction, less what its patches fill in. Lines that read the same may share one. */
typedef struct Pattern {
    Instruction in;
    uint32_t first_patch;
    uint32_t first_argument; /* of a call */
    int32_t buffer_name;     /* that a `buffer` declares */
    uint8_t patch_count;
    bool untyped; /* a copy that names no type */
} Pattern;

typedef struct Control {
    Expression number; /* of the tile, or of passes */
    size_t partner;    /* the step of a repeat's end, and of an end's repeat */
} Control;

typedef enum StepKind { STEP_INSTRUCTION, STEP_TILE, STEP_REPEAT, STEP_END } StepKind;

typedef struct Step {
    AivSite site;
    StepKind kind;
    uint32_t index; /* of an instruction's Pattern, or else of a Control */
} Step;

typedef struct Section {
    int64_t first_block, last_block;
    size_t first_step, end_step;
} Section;

typedef ARRAY(Section) Sections;

typedef struct ChipLine {
    const char *key; /* NULL for the chip's name */
    const char *value;
    int line;
} ChipLine;

/* The arrays of Step, Pattern, Control, Patch and CallArgument. */
typedef enum Part { STEPS, PATTERNS, CONTROLS, PATCHES, ARGUMENTS, PART_COUNT } Part;

struct Stream {
    Launch launch;
    ARRAY(TensorFile *) files;
    ChipLine chip;
    char chip_label[MAX_NAME_BYTES]; /* or empty */
    ARRAY(ChipLine) chip_changes;

    uint64_t hash; /* of its text */
    Paged *parts[PART_COUNT];
    Terms terms;
    ARRAY(BufferName) buffer_names;
    Sections own;    /* of one block each, by block and then in file order */
    Sections shared; /* of several blocks, in file order */

    ARRAY(struct VfProgram *) programs;
    ARRAY(void *) memory; /* texts and tensor data, to be freed */
    char path[];
};

/* Launch.kernel */
void replay_block(AivKernel *k);
