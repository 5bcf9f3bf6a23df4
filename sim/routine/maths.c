/* Routines in which each element stands alone: mathematics, logic and activations. */
#include <math.h>

#include "sim/routine/run.h"

/* ---- Formulas ---- */

static double fraction(double x) {
    return x - trunc(x);
}

static double sign(double x) {
    return (x > 0) - (x < 0);
}

static double log_gamma(double x) {
    int sign;
    return lgamma_r(x, &sign);
}

/* By reflection and recurrence up to where the asymptotic series is exact enough. */
static double digamma(double x) {
    if (x == 0)
        return -1 / x;
    if (x < 0)
        return x == floor(x) ? NAN : digamma(1 - x) - M_PI / tan(M_PI * fraction(x));
    double sum = 0;
    while (x < 12)
        sum -= 1 / x++;
    double r = 1 / (x * x);
    return sum + log(x) - 0.5 / x - r * (1. / 12 - r * (1. / 120 - r * (1. / 252 - r / 240)));
}

static double sigmoid(double x) {
    return 1 / (1 + exp(-x));
}

static double silu(double x) {
    return x * sigmoid(x);
}

static double gelu(double x) {
    return x * sigmoid(sqrt(8 / M_PI) * (x + 0.044715 * x * x * x));
}

static double faster_gelu(double x) {
    return x * sigmoid(1.702 * x);
}

static double faster_gelu_2(double x) {
    double rest = fmin(fabs(0.7071 * x), 1.769) - 1.769;
    return x * (copysign(1, x) * (0.5 - 0.1444 * rest * rest) + 0.5);
}

static double geglu(double a, double b) {
    return a * gelu(b);
}

static double reglu(double a, double b) {
    return a * (b < 0 ? 0 : b);
}

static double at_most(double x, double most) {
    return x > most ? most : x;
}

static double at_least(double x, double least) {
    return x < least ? least : x;
}

/* A negative power of an integer is cut off, as a division would be. */
static uint64_t whole_power(int64_t base, int64_t exponent) {
    if (exponent < 0 && base != 1 && base != -1)
        return 0;
    uint64_t product = 1, square = (uint64_t)base;
    for (uint64_t left = (uint64_t)exponent; left; left >>= 1, square *= square)
        product *= left & 1 ? square : 1;
    return product;
}

/* ---- Functions ---- */

enum { DST, A, A_VALUE, B, B_VALUE, C, C_VALUE };

#define DESTINATION RESULT(dst, MATRIX, FIRST_TYPE)
#define COUNT NUMBER(count, COLUMNS), NUMBER(algorithm, ALGORITHM)
PARAMETERS(one, DESTINATION, SOURCE(a, MATRIX, FIRST_TYPE), COUNT);
PARAMETERS(two, DESTINATION, TENSOR_OR_VALUE(a), TENSOR_OR_VALUE(b), COUNT);
PARAMETERS(three, DESTINATION, TENSOR_OR_VALUE(a), TENSOR_OR_VALUE(b), TENSOR_OR_VALUE(c), COUNT);

static void unary(Run *run) {
    const Routine *routine = run->layout.routine;
    bool outside = false;
    EACH_COLUMN (i) {
        double x = run_get(run, A, i);
        outside |= fabs(x) > routine->limit && isfinite(x) && !run->seen;
        run_put(run, DST, i, routine->unary(x));
    }
    if (outside && routine->limit > 0)
        exec_note(run->exec, routine->name,
                  "%s was given a value beyond %g, where the device's result is not valid.",
                  routine->name, routine->limit);
}

static void binary(Run *run) {
    EACH_COLUMN (i)
        run_put(run, DST, i, run->layout.routine->binary(run_get(run, A, i), run_get(run, B, i)));
}

static int64_t get_whole(Run *run, int parameter, int64_t i) {
    return dtype_bits_to_int64(run->tensors[parameter].dtype, run_get_bits(run, parameter, i));
}

static void power(Run *run) {
    if (dtype_is_float(run->layout.in->dtype))
        binary(run);
    else
        EACH_COLUMN (i)
            run_put_bits(run, DST, i, whole_power(get_whole(run, A, i), get_whole(run, B, i)));
}

static void fused(Run *run) {
    EACH_COLUMN (i) {
        double a = run_get(run, A, i), b = run_get(run, B, i), c = run_get(run, C, i);
        bool single = run->layout.in->dtype == AIV_FLOAT32;
        run_put(run, DST, i, single ? fmaf((float)a, (float)b, (float)c) : a * b + c);
    }
}

static bool is_less(AivDtype dtype, uint64_t a, uint64_t b) {
    if (dtype_is_float(dtype))
        return dtype_bits_to_double(dtype, a) < dtype_bits_to_double(dtype, b);
    return dtype_is_signed(dtype) ? dtype_bits_to_int64(dtype, a) < dtype_bits_to_int64(dtype, b)
                                  : a < b;
}

static void clamp(Run *run) {
    AivDtype dtype = run->layout.in->dtype;
    EACH_COLUMN (i) {
        uint64_t x = run_get_bits(run, A, i), least = run_get_bits(run, B, i),
                 most = run_get_bits(run, C, i);
        x = is_less(dtype, x, least) ? least : x;
        run_put_bits(run, DST, i, is_less(dtype, most, x) ? most : x);
    }
}

enum { AND, OR, XOR, NOT };

static uint64_t combine(int how, uint64_t a, uint64_t b) {
    return how == AND ? a & b : how == OR ? a | b : how == XOR ? a ^ b : ~a;
}

static void bitwise(Run *run) {
    int how = run->layout.routine->variant;
    EACH_COLUMN (i)
        run_put_bits(run, DST, i, combine(how, run_get_bits(run, A, i), run_get_bits(run, B, i)));
}

PARAMETERS(truths, RESULT(dst, MATRIX, AIV_BOOL), TENSOR_OR_VALUE(a), TENSOR_OR_VALUE(b), COUNT);

static void logical(Run *run) {
    int how = run->layout.routine->variant;
    EACH_COLUMN (i)
        run_put_bits(run, DST, i,
                     combine(how, run_get(run, A, i) != 0, run_get(run, B, i) != 0) & 1);
}

PARAMETERS(classed, RESULT(dst, MATRIX, SECOND_TYPE), SOURCE(a, MATRIX, FIRST_TYPE), COUNT);

static void classify(Run *run) {
    int wanted = run->layout.routine->variant;
    EACH_COLUMN (i) {
        double x = run_get(run, A, i);
        bool holds = (isnan(x) ? FP_NAN : isinf(x) ? FP_INFINITE : FP_NORMAL) == wanted;
        run_put(run, DST, i, holds);
    }
}

PARAMETERS(chosen, DESTINATION, TENSOR_OR_VALUE(a), TENSOR_OR_VALUE(b),
           SOURCE(condition, MATRIX, AIV_BOOL), COUNT);

static void where(Run *run) {
    EACH_COLUMN (i) {
        bool first = run_get_bits(run, C, i);
        /* Without values, only the condition's garbage is sure to be passed on. */
        run_put_bits(run, DST, i, run->exec->values ? run_get_bits(run, first ? A : B, i) : 0);
    }
}

PARAMETERS(sine_and_cosine, RESULT(sin, MATRIX, FIRST_TYPE), RESULT(cos, MATRIX, FIRST_TYPE),
           SOURCE(a, MATRIX, FIRST_TYPE), COUNT);

static void sin_cos(Run *run) {
    enum { SIN, COS, ANGLE };
    EACH_COLUMN (i) {
        double x = run_get(run, ANGLE, i);
        run_put(run, SIN, i, sin(x));
        run_put(run, COS, i, cos(x));
    }
}

/* RADIAN_REDUCTION keeps each angle's quadrant and remainder, and for float32 a block with 1/pi. */
static AivRoutineSpace reduction_space(AivRoutineSize size) {
    return space_of_exactly(8 * aiv_align_up(size.rows * size.columns, 32) +
                            (size.type_bytes == 4 ? UB_BLOCK_BYTES : 0));
}

/* Only float32 has angles large enough for the long way. */
static const char *measure_reduction(Layout *layout) {
    layout->precise = layout->in->dtype == AIV_FLOAT32;
    return NULL;
}

PARAMETERS(gated, DESTINATION, TENSOR_OR_VALUE(a), TENSOR_OR_VALUE(b), NUMBER(beta, REAL), COUNT);

static void swiglu(Run *run) {
    EACH_COLUMN (i) {
        double b = run_get(run, B, i);
        run_put(run, DST, i, run_get(run, A, i) * b * sigmoid(run_real(run, C) * b));
    }
}

static double swish(double x, double beta) {
    return x * sigmoid(beta * x);
}

PARAMETERS(accumulating, RESULT(dst, MATRIX, SECOND_TYPE), TENSOR_OR_VALUE(a), TENSOR_OR_VALUE(b),
           SOURCE(c, MATRIX, SECOND_TYPE), COUNT);

static void axpy(Run *run) {
    EACH_COLUMN (i)
        run_put(run, DST, i, run_get(run, A, i) * run_get(run, B, i) + run_get(run, C, i));
}

/* The factors of temporary space are those of the vendor's host helpers. docs/high-level-calls.md
 * says where the steps come from. The reference forbids most calls to work in place; those that may
 * here are those whose implementation is none the worse. */
// clang-format off
const Routine maths_routines[] = {
    {"Sin",     one, FLOATS, FLOATS, {35, 33},                           {8, 3},  unary, {sin}, ROUTINE_IN_PLACE | ROUTINE_SPOILS, .limit = 65504},
    {"Cos",     one, FLOATS, FLOATS, {43, 49},                           {8, 3},  unary, {cos}, ROUTINE_IN_PLACE | ROUTINE_SPOILS, .limit = 65504},
    {"Tan",     one, FLOATS, FLOATS, {46, 36, .divides = 1},             {10, 4}, unary, {tan}, ROUTINE_IN_PLACE, .limit = 65504},
    {"Asin",    one, FLOATS, FLOATS, {75, 76, .roots = 1},               {6, 2},  unary, {asin}},
    {"Acos",    one, FLOATS, FLOATS, {77, 79, .roots = 1},               {6, 2},  unary, {acos}},
    {"Atan",    one, FLOATS, FLOATS, {98, 114, .divides = 3},            {12, 5}, unary, {atan}, ROUTINE_IN_PLACE, .precise_steps = -87},
    {"Sinh",    one, FLOATS, FLOATS, {5, 2, .divides = 1, .exps = 1},    {4, 1},  unary, {sinh}, ROUTINE_IN_PLACE},
    {"Cosh",    one, FLOATS, FLOATS, {5, 2, .divides = 1, .exps = 1},    {6, 2},  unary, {cosh}, ROUTINE_IN_PLACE},
    {"Tanh",    one, FLOATS, FLOATS, {7, 5, .divides = 1, .exps = 1},    {4, 1},  unary, {tanh}, ROUTINE_IN_PLACE, .precise_steps = 8},
    {"Asinh",   one, FLOATS, FLOATS, {14, 6, .lns = 1, .roots = 1},      {3, 3},  unary, {asinh}, ROUTINE_IN_PLACE},
    {"Acosh",   one, FLOATS, FLOATS, {10, 3, .lns = 1, .roots = 1},      {2, 1},  unary, {acosh}, ROUTINE_IN_PLACE},
    {"Atanh",   one, FLOATS, FLOATS, {6, 2, .divides = 1, .lns = 1},     {4, 1},  unary, {atanh}, ROUTINE_IN_PLACE},
    {"Erf",     one, FLOATS, FLOATS, {28, .divides = 1},                 {8, 3},  unary, {erf}, ROUTINE_IN_PLACE, .precise_steps = 25},
    {"Erfc",    one, FLOATS, FLOATS, {51, 48, .divides = 2, .exps = 1},  {16, 7}, unary, {erfc}, ROUTINE_IN_PLACE},
    {"Exp",     one, FLOATS, FLOATS, {.exps = 1},                        {8, 3},  unary, {exp}, ROUTINE_IN_PLACE | ROUTINE_SPOILS, .precise_steps = 52},
    {"Log",     one, FLOATS, FLOATS, {.lns = 1},                         {0, 0},  unary, {log}, ROUTINE_IN_PLACE | ROUTINE_NARROW},
    {"Log2",    one, FLOATS, FLOATS, {1, .lns = 1},                      {2, 0},  unary, {log2}, ROUTINE_IN_PLACE},
    {"Log10",   one, FLOATS, FLOATS, {1, .lns = 1},                      {0, 0},  unary, {log10}, ROUTINE_IN_PLACE | ROUTINE_NARROW},
    {"Lgamma",  one, FLOATS, FLOATS, {268, 407, .divides = 4, .lns = 4}, {13, 8}, unary, {log_gamma}, ROUTINE_IN_PLACE | ROUTINE_SPOILS | ROUTINE_NO_SPACE_ON_950},
    {"Digamma", one, FLOATS, FLOATS, {222, 249, .divides = 8, .lns = 1}, {8, 7},  unary, {digamma}, ROUTINE_SPOILS | ROUTINE_NO_SPACE_ON_950},

    {"SinReduced", one,             0, FLOATS, {36}, {0}, unary,   {sin}, ROUTINE_SPACE_ON_950, .space = reduction_space, .precise_steps = 141, .measure = measure_reduction},
    {"CosReduced", one,             0, FLOATS, {36}, {0}, unary,   {cos}, ROUTINE_SPACE_ON_950, .space = reduction_space, .precise_steps = 141, .measure = measure_reduction},
    {"SinCos",     sine_and_cosine, 0, FLOATS, {36}, {0}, sin_cos, .rules = ROUTINE_SPACE_ON_950, .space = reduction_space, .precise_steps = 141, .measure = measure_reduction},

    {"Ceil",  one, FLOATS, FLOATS,       {1},     {2, 0}, unary, {ceil}, ROUTINE_IN_PLACE},
    {"Floor", one, FLOATS, FLOATS,       {1},     {2, 0}, unary, {floor}, ROUTINE_IN_PLACE},
    {"Trunc", one, FLOATS, FLOATS,       {1},     {2, 0}, unary, {trunc}, ROUTINE_IN_PLACE},
    {"Round", one, FLOATS, FLOATS,       {1},     {1, 0}, unary, {rint}, ROUTINE_IN_PLACE},
    {"Rint",  one, 0,      FLOATS,       {1},     {0, 0}, unary, {rint}},
    {"Frac",  one, FLOATS, FLOATS,       {3, 2},  {4, 0}, unary, {fraction}},
    {"Sign",  one, FLOATS, FLOATS | I64, {11, 4}, {3, 3}, unary, {sign}, ROUTINE_NARROW},

    {"Power",    two,          FLOATS | I32, WORDS | B8,     {42, 39, .exps = 1, .lns = 1},  {14, 4}, power,  {.binary = pow}, ROUTINE_NO_SPACE_ON_950, .precise_steps = 64},
    {"Fmod",     two,          FLOATS,       FLOATS,         {6, 23, .divides = 1},          {3, 0},  binary, {.binary = fmod}, .precise_steps = 161},
    {"Hypot",    two,          0,            REALS,          {39, .divides = 1, .roots = 1}, {0, 0},  binary, {.binary = hypot}},
    {"ClampMax", two,          FLOATS,       FLOATS,         {1},                            {0, 0},  binary, {.binary = at_most}, ROUTINE_IN_PLACE | ROUTINE_NARROW},
    {"ClampMin", two,          FLOATS,       FLOATS,         {1},                            {0, 0},  binary, {.binary = at_least}, ROUTINE_IN_PLACE | ROUTINE_NARROW},
    {"Clamp",    three,        0,            NUMBERS,        {2},                            {0, 0},  clamp,  .rules = ROUTINE_NARROW},
    {"Fma",      three,        0,            FLOATS,         {1},                            {0, 0},  fused,  .rules = ROUTINE_NARROW},
    {"Axpy",     accumulating, FLOATS,       FLOATS,         {2},                            {4, 1},  axpy,   .rules = ROUTINE_IN_PLACE, .second = FLOATS},
    {"Where",    chosen,       0,            NUMBERS | BOOL, {2},                            {0, 0},  where,  .rules = ROUTINE_NARROW},

    {"Xor",        two,     B16, B16,            {4}, {1, 1}, bitwise,  {.variant = XOR}},
    {"BitwiseAnd", two,     0,   INTEGERS,       {1}, {0, 0}, bitwise,  {.variant = AND}},
    {"BitwiseOr",  two,     0,   INTEGERS,       {1}, {0, 0}, bitwise,  {.variant = OR}},
    {"BitwiseXor", two,     0,   INTEGERS,       {1}, {0, 0}, bitwise,  {.variant = XOR}},
    {"BitwiseNot", two,     0,   INTEGERS,       {1}, {0, 0}, bitwise,  {.variant = NOT}},
    {"LogicalAnd", truths,  0,   NUMBERS | BOOL, {4}, {0, 0}, logical,  {.variant = AND}, ROUTINE_NARROW},
    {"LogicalOr",  truths,  0,   NUMBERS | BOOL, {4}, {0, 0}, logical,  {.variant = OR}, ROUTINE_NARROW},
    {"LogicalXor", truths,  0,   NUMBERS | BOOL, {4}, {0, 0}, logical,  {.variant = XOR}, ROUTINE_NARROW},
    {"LogicalNot", truths,  0,   NUMBERS | BOOL, {2}, {0, 0}, logical,  {.variant = NOT}, ROUTINE_NARROW},
    {"IsFinite",   classed, 0,   REALS,          {5}, {0, 0}, classify, {.variant = FP_NORMAL}, ROUTINE_NARROW, REALS | BOOL},
    {"IsInf",      classed, 0,   REALS,          {4}, {0, 0}, classify, {.variant = FP_INFINITE}, ROUTINE_NARROW, REALS | BOOL},
    {"IsNan",      classed, 0,   REALS,          {2}, {0, 0}, classify, {.variant = FP_NAN}, ROUTINE_NARROW, REALS | BOOL},

    {"Sigmoid",      one,   FLOATS, FLOATS, {5, 3, .divides = 1, .exps = 1},   {1, 1}, unary,  {sigmoid}, ROUTINE_IN_PLACE | ROUTINE_NARROW},
    {"Silu",         one,   FLOATS, FLOATS, {4, 2, .divides = 1, .exps = 1},   {0, 0}, unary,  {silu}, ROUTINE_NARROW},
    {"Swish",        two,   FLOATS, FLOATS, {4, 2, .divides = 1, .exps = 1},   {0, 0}, binary, {.binary = swish}, ROUTINE_NARROW},
    {"Gelu",         one,   FLOATS, FLOATS, {15, 10, .divides = 1, .exps = 2}, {3, 3}, unary,  {gelu}, ROUTINE_NARROW | ROUTINE_IN_PLACE},
    {"FasterGelu",   one,   FLOATS, FLOATS, {4, 2, .divides = 1, .exps = 1},   {3, 3}, unary,  {faster_gelu}, ROUTINE_NARROW | ROUTINE_IN_PLACE},
    {"FasterGeluV2", one,   FLOATS, FLOATS, {15, 10, .divides = 1},            {3, 3}, unary,  {faster_gelu_2}, ROUTINE_NARROW | ROUTINE_IN_PLACE},
    {"GeGLU",        two,   FLOATS, FLOATS, {10, 6, .divides = 1, .exps = 1},  {4, 0}, binary, {.binary = geglu}},
    {"ReGlu",        two,   REALS,  REALS,  {3, 2},                            {6, 0}, binary, {.binary = reglu}},
    {"SwiGLU",       gated, FLOATS, FLOATS, {6, 3, .divides = 1, .exps = 1},   {6, 0}, swiglu},
    {0}};
// clang-format on
