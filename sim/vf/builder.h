/* Makes a vector function, for any front end.
 *
 * The draft has as many registers as it likes, and a jump's target is a label's number. The front
 * end sets `simt` in the program's signature, and its `launch_bound` or `lanes`. Of an operation it
 * fills in what operations.def says, and perhaps `merges`, `costless` and the like; finishing works
 * out the rest.
 *
 * After a failure every call does nothing, so it is enough to look at the result of the last. */
#pragma once

#include "sim/vf/operations.h"

enum {
    VF_MAX_OPS = 16384,
    VF_MAX_DRAFT_NAMES = 65535, /* of registers, of labels and of statements */
    VF_MAX_LIVE_REGISTERS = 1024,
    VF_MAX_LOOP_DEPTH = 100,
    VF_MAX_PRIVATE_BYTES = 8192,
    VF_MAX_TABLE_BYTES = 65536,
    VF_MAX_FILES = 256,
    VF_MAX_SITE_DEPTH = 64
};

typedef struct VfBuilder {
    VfProgram *program;
    int register_count, label_count;
    uint16_t statement; /* that of the operations to come; the first has no text and no site */
    bool failed;
    int failed_op; /* the one that the verifier refused; or -1 */
    AivError *error;
} VfBuilder;

/* Free the builder whatever this returns. */
bool vf_builder_start(VfBuilder *builder, AivError *error);
void vf_builder_free(VfBuilder *builder);

/* Refuses the function, unless it has failed already. Returns false. */
AIV_PRINTF(2, 3) bool vf_builder_refuse(VfBuilder *builder, const char *format, ...);
bool vf_builder_out_of_memory(VfBuilder *builder);

void vf_set_name(VfBuilder *builder, const char *name);

/* These three return a register. A pointer's `type` is not used. */
uint16_t vf_add_parameter(VfBuilder *builder, const char *name, VfParameterKind kind, VfType type);
uint16_t vf_constant(VfBuilder *builder, uint64_t bits);
uint16_t vf_new_register(VfBuilder *builder);

uint16_t vf_new_label(VfBuilder *builder);

/* These two return the flat address of the new bytes, which is a multiple of `alignment`. */
uint64_t vf_add_private(VfBuilder *builder, uint64_t bytes, int alignment);
uint64_t vf_add_table(VfBuilder *builder, const void *data, uint64_t bytes, int alignment);

/* What faults will say of the operations to come. It copies the site and its callers, of which the
 * outermost are dropped past the limit. `site` may be NULL. */
void vf_begin_statement(VfBuilder *builder, const char *text, const AivSite *site);

/* Adds `caller`, with its own callers, to every statement that has a site. */
void vf_set_caller(VfBuilder *builder, const AivSite *caller);

void vf_emit(VfBuilder *builder, VfOp op);

/* Refuses a draft that is malformed. */
bool vf_verify(VfBuilder *builder);

/* Verifies the draft and makes it ready to run; or returns NULL. Its text is the listing of the
 * draft, unless the front end has given the program one. */
VfProgram *vf_builder_finish(VfBuilder *builder);
