/* The operations of SIMT functions that run by a function of their own: the rows of operations.def
 * name these. What each variant is worth in instructions is assumed, from how such functions are
 * usually written; none has been measured. */
#pragma once

#include "sim/vf/operations.h"
#include "sim/vf/registers.h"

/* Mathematics, worked out in double and rounded once. The device's approximations are not modelled.
 */
extern const VfVariant vf_math_variants[];
void vf_run_math(Registers *registers, const VfOp *op, const Mask *active);

extern const VfVariant vf_bits_variants[];
void vf_run_bits(Registers *registers, const VfOp *op, const Mask *active);

/* A cast from the type `from`, with a way of rounding. */
extern const VfVariant vf_convert_variants[];
void vf_run_convert(Registers *registers, const VfOp *op, const Mask *active);

/* Shuffles, votes and reductions, among the active threads of each warp. */
extern const VfVariant vf_warp_variants[];
void vf_run_warp(Registers *registers, const VfOp *op, const Mask *active);

/* The lanes of its warp, a bit each, whose operand a reaches a lane's result. Without `known`
 * values of b and c, only those that must. */
uint32_t vf_warp_sources(const Registers *registers, const VfOp *op, const Mask *active, int lane,
                         bool known);

/* Here every access is seen by all threads at once, so a fence has only its time. */
enum { VF_FENCE_WARP = 2 }; /* the variant that also orders the threads of each warp */
extern const VfVariant vf_fence_variants[];
void vf_run_fence(Registers *registers, const VfOp *op, const Mask *active);

/* Printing changes no register either; simt_print() does its work. */
extern const VfVariant vf_print_variants[];

/* simt_read_clock() does its work. */
extern const VfVariant vf_clock_variants[];
