/* A vector function as a listing of its operations, which front ends hand to the simulator and
 * streams hold. docs/vector-functions.md has the syntax.
 *
 *     simt(1024) negate ops {
 *         r3 = parameter x gm
 *         at "x[i] = -x[i]" "negate.h":7
 *         r4 = load f32 r3 tid
 *         r5 = negate f32 r4
 *         store f32 r3 tid r5
 *     }
 */
#pragma once

#include "sim/vf/builder.h"

/* What an operation can say after its operands: a bool of VfOp by its name alone, or a byte as
 * name=choice. */
typedef struct VfAttribute {
    const char *name; /* NULL ends the list */
    size_t offset;
    const char *const *choices; /* ends with NULL; or NULL for a bool */
} VfAttribute;

extern const VfAttribute vf_attributes[];

/* By VfParameterKind, from VF_UB_POINTER on. Ends with NULL. */
extern const char *const vf_pointer_words[];

/* The listing of a verified draft, for the caller to free; or NULL, with the builder failed. */
char *vf_text_print(VfBuilder *builder);

/* Whether the text starts as a listing does. */
bool vf_text_is_listing(const char *text);

/* Reads a listing into a builder that has just started, and verifies it. Operations before the
 * first `at` line take their own lines, counted from `site`. */
bool vf_text_parse(VfBuilder *builder, const char *text, const AivSite *site, size_t *error_offset);

/* As vf_compile(). */
VfProgram *vf_text_compile(const char *text, const AivSite *site, size_t *error_offset,
                           AivError *error);
