/* The language of vector functions: what its expressions come to, and what it refuses. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/data/dtype.h"
#include "sim/vf/vf.h"
#include "tests/support/function.h"

enum { THREADS = 40 };

/* ---- Random integer expressions, against arithmetic in 128 bits ---- */

typedef struct IntegerType {
    const char *name;
    int bits;
    bool is_signed;
} IntegerType;

static const IntegerType types[] = {{"i8", 8, true},   {"u8", 8},   {"i16", 16, true}, {"u16", 16},
                                    {"i32", 32, true}, {"u32", 32}, {"i64", 64, true}, {"u64", 64}};
enum { INT = 4 };

/* An expression's type, and the number that it is in each thread. */
typedef struct Term {
    int type;
    __int128 values[THREADS];
} Term;

static __int128 wrap(__int128 value, int type) {
    __int128 modulus = (__int128)1 << types[type].bits;
    value &= modulus - 1;
    return types[type].is_signed && value >= modulus / 2 ? value - modulus : value;
}

static uint64_t awkward_bits(uint64_t *seed) {
    uint64_t bits = random_bits(seed), small = bits % 5 - 2;
    switch (random_between(seed, 0, 3)) {
    case 0: return small;
    case 1: return (UINT64_C(1) << ((8 << random_between(seed, 0, 3)) - 1)) + small;
    default: return bits >> random_between(seed, 0, 63);
    }
}

static const char *const operators[] = {"+",  "-",   "*",   "/",     "%",  "&",  "|",
                                        "^",  "min", "max", "mulhi", "<<", ">>", "<",
                                        "<=", ">",   ">=",  "==",    "!=", "&&", "||"};
enum { FIRST_FUNCTION = 8, FIRST_SHIFT = 11, FIRST_TEST = 13 };

static __int128 combine(int op, __int128 a, __int128 b, int type) {
    __uint128_t product = (__uint128_t)a * (__uint128_t)b;
    int shift = (int)(b & (types[type].bits - 1));
    const __int128 results[] = {a + b,
                                a - b,
                                (__int128)product,
                                b ? a / b : -1,
                                b ? a % b : a,
                                a & b,
                                a | b,
                                a ^ b,
                                a < b ? a : b,
                                a > b ? a : b,
                                (__int128)(product >> types[type].bits),
                                (__int128)((__uint128_t)a << shift),
                                a >> shift,
                                (a < b),
                                a <= b,
                                (a > b),
                                a >= b,
                                a == b,
                                a != b,
                                a && b,
                                a || b};
    return results[op];
}

static int common(int a, int b) {
    return (int)aiv_max(INT, aiv_max(a, b));
}

static Term random_leaf(FILE *text, uint64_t *seed, const FunctionData *x) {
    Term term = {(int)random_between(seed, 0, 7)};
    int64_t kind = random_between(seed, 0, 3), row = random_between(seed, 0, 9);
    uint64_t literal = awkward_bits(seed);
    if (kind == 0)
        fprintf(text, "(%s)0x%" PRIx64, types[term.type].name, literal);
    else
        fprintf(text, "(%s)x[%" PRId64 "%s]", types[term.type].name, row * THREADS,
                kind == 1 ? "" : " + tid");
    for (int i = 0; i < THREADS; i++)
        term.values[i] =
            wrap(kind == 0 ? literal : x->u64[row * THREADS + (kind == 1 ? 0 : i)], term.type);
    return term;
}

static Term random_term(FILE *text, uint64_t *seed, const FunctionData *x, int depth);

static Term random_unary(FILE *text, uint64_t *seed, const FunctionData *x, int depth) {
    static const char *const names[] = {"-", "~", "!", "abs"};
    int op = (int)random_between(seed, 0, 4), cast = (int)random_between(seed, 0, 7);
    fprintf(text, "%s(", op < 4 ? names[op] : text_short("(%s)", types[cast].name).text);
    Term term = random_term(text, seed, x, depth);
    fputs(")", text);
    term.type = op == 4 ? cast : op == 2 ? INT : common(term.type, INT);
    for (int i = 0; i < THREADS; i++) {
        __int128 a = term.values[i];
        term.values[i] = wrap((const __int128[]){-a, ~a, !a, a < 0 ? -a : a, a}[op], term.type);
    }
    return term;
}

static Term random_choice(FILE *text, uint64_t *seed, const FunctionData *x, int depth) {
    Term parts[3];
    for (int k = 0; k < 3; k++) {
        fputs(k == 0 ? "(" : k == 1 ? " ? " : " : ", text);
        parts[k] = random_term(text, seed, x, depth);
    }
    fputs(")", text);
    Term term = {common(parts[1].type, parts[2].type)};
    for (int i = 0; i < THREADS; i++)
        term.values[i] = wrap(parts[parts[0].values[i] ? 1 : 2].values[i], term.type);
    return term;
}

static Term random_term(FILE *text, uint64_t *seed, const FunctionData *x, int depth) {
    int64_t shape = random_between(seed, 0, 9);
    if (depth == 0 || shape == 0)
        return random_leaf(text, seed, x);
    if (shape <= 3)
        return (shape == 1 ? random_choice : random_unary)(text, seed, x, depth - 1);
    int op = (int)random_between(seed, 0, COUNT_OF(operators) - 1);
    bool call = op >= FIRST_FUNCTION && op < FIRST_SHIFT,
         shift = op >= FIRST_SHIFT && op < FIRST_TEST;
    fprintf(text, "%s(", call ? operators[op] : "");
    Term a = random_term(text, seed, x, depth - 1);
    fprintf(text, " %s ", call ? "," : operators[op]);
    Term b = random_term(text, seed, x, depth - 1);
    fputs(")", text);
    int type = common(a.type, shift ? INT : b.type);
    Term term = {op >= FIRST_TEST ? INT : type};
    for (int i = 0; i < THREADS; i++)
        term.values[i] =
            wrap(combine(op, wrap(a.values[i], type), wrap(b.values[i], type), type), term.type);
    return term;
}

static void random_integer_expressions_match(void **state) {
    enum { FUNCTIONS = 60, STATEMENTS = 30 };
    Bench *bench = *state;
    uint64_t seed = 7;
    for (int round = 0; round < FUNCTIONS; round++) {
        for (int i = 0; i < COUNT_OF(bench->x.u64); i++)
            bench->x.u64[i] = awkward_bits(&seed);
        char *function;
        size_t size;
        FILE *text = open_memstream(&function, &size);
        Term terms[STATEMENTS];
        fputs("simt f(gm u64 *y, gm u64 *x) {\n", text);
        for (int s = 0; s < STATEMENTS; s++) {
            fprintf(text, "y[%d + tid] = ", s * THREADS);
            terms[s] = random_term(text, &seed, &bench->x, 1 + s % 4);
            fputs(";\n", text);
        }
        fputs("}", text);
        assert_int_equal(fclose(text), 0);
        bench_run_clean(bench, function, "threads=40");
        for (int i = 0; i < STATEMENTS * THREADS; i++)
            if (bench->y.u64[i] != (uint64_t)terms[i / THREADS].values[i % THREADS])
                fail_msg("y[%d] is wrong in\n%s", i, function);
        free(function);
    }
}

/* ---- Floats ---- */

static bool same_float(float a, float b) {
    return float_to_bits(a) == (isnan(b) ? FLOAT32_NAN : float_to_bits(b));
}

/* What the register unit's divide, root, exp and log make of their operands and results. */
static float flushed(float value) {
    return fpclassify(value) == FP_SUBNORMAL ? copysignf(0, value) : value;
}

static void float32_arithmetic_matches_c(void **state) {
    static const char *const expressions[] = {"a + b",
                                              "a - b",
                                              "a * b",
                                              "a / b",
                                              "fma(a, b, c)",
                                              "fma(a, b, -(a * b))",
                                              "sqrt(a)",
                                              "fmod(a, b)",
                                              "floor(a)",
                                              "ceil(a)",
                                              "trunc(a)",
                                              "rint(a)",
                                              "exp(a)",
                                              "log(a)",
                                              "a * 0.1",
                                              "min(a, b)",
                                              "max(a, b)",
                                              "(f32)(a < b) + 2 * (f32)(a != c)",
                                              "(f32)bit_cast(i32, a)"};
    static const float special[] = {0, -0.0F, INFINITY, -INFINITY, NAN, 0x1p-149F, 2.5F, -1};
    enum { COUNT = 1024 };
    Bench *bench = *state;
    uint64_t seed = 3;
    for (int i = 0; i < 3 * COUNT; i++) {
        uint64_t bits = random_bits(&seed);
        bench->x.f32[i] = bits % 4 == 0   ? special[bits / 4 % 8]
                          : bits % 4 == 1 ? float_from_bits((uint32_t)(bits >> 32))
                                          : (float)(int32_t)(bits >> 32) * 0x1p-26F;
    }
    for (int e = 0; e < COUNT_OF(expressions); e++) {
        char function[256];
        snprintf(function, sizeof function,
                 "simd f(ub f32 *y, ub f32 *x) { for (u32 i = 0; i < 1024; i += lanes) { vec f32 a "
                 "= load(x + i), "
                 "b = load(x + 1024 + i), c = load(x + 2048 + i); store(y + i, %s); } }",
                 expressions[e]);
        bench_run_clean(bench, function, "");
        for (int i = 0; i < COUNT; i++) {
            float a = bench->x.f32[i], b = bench->x.f32[COUNT + i], c = bench->x.f32[2 * COUNT + i];
            bool a_is_less = a < b || (a == b && signbit(a));
            const float results[] = {a + b,
                                     a - b,
                                     a * b,
                                     flushed(flushed(a) / flushed(b)),
                                     fmaf(a, b, c),
                                     fmaf(a, b, -(a * b)),
                                     sqrtf(flushed(a)),
                                     fmodf(a, b),
                                     floorf(a),
                                     ceilf(a),
                                     truncf(a),
                                     rintf(a),
                                     flushed((float)expl(a)),
                                     (float)logl(flushed(a)),
                                     a * 0.1F,
                                     isunordered(a, b) ? NAN
                                     : a_is_less       ? a
                                                       : b,
                                     isunordered(a, b) ? NAN
                                     : a_is_less       ? b
                                                       : a,
                                     (float)((a < b) + 2 * (a != c)),
                                     (float)bench->x.i32[i]};
            if (!same_float(bench->y.f32[i], results[e]))
                fail_msg("%s gives %a for %a, %a, %a", expressions[e], bench->y.f32[i], a, b, c);
        }
    }
}

static void documented_cases_hold(void **state) {
    static const struct {
        const char *expression;
        int64_t value;
    } cases[] = {{"1 + 2 * 3 << 1 | 1 ^ 3 & 2 == 2", 14},
                 {"0 ? 1 : 0 ? 2 : 3", 3},
                 {"-1 < 1u", 0},
                 {"-1 < 1l", 1},
                 {"0x80000000 >> 31", 1},
                 {"-2147483648", -INT64_C(2147483648)},
                 {"sizeof(T) + sizeof(f16x2)", 6},
                 {"(i8)(one * 300.7)", 127},
                 {"(u8)(one * -3.5)", 0},
                 {"(i32)(one * -3.9)", -3},
                 {"(i64)(one * NAN)", 0},
                 {"(i64)(one * -INFINITY)", INT64_MIN},
                 {"(i32)((T)2048 + (T)one)", 2048},
                 {"(i32)((bf16)256 + (f16)one)", 257},
                 {"(i64)(f32)(0x1000001000000001 * one)", INT64_C(0x1000002000000000)},
                 {"bit_cast(u16, (f16)((f64)one + 0x1p-11 + 0x1p-40))", 0x3C01},
                 {"bit_cast(u16, fma((bf16)(one * 17), (bf16)17, (bf16)0x1p-100))", 0x4391},
                 {"bit_cast(u64, (f64)one * 0.1)", 0x3FB999999999999A},
                 {"bit_cast(u32, -bit_cast(f32, 0x7f800001 * one))", 0xFF800001},
                 {"bit_cast(u32, bit_cast(f32, 0xff800001 * one) + 0)", FLOAT32_NAN},
                 {"bit_cast(i32, -1.0f * one)", (int32_t)0xBF800000},
                 {"bit_cast(u32, bit_cast(f16x2, 0x40003c00 * one) * 2 - 1)", 0x42003C00},
                 {"&x[7] - (x + one)", 6},
                 {"*(one ? x + 4 : x)", 4},
                 {"x - one < x", 1},
                 {"one ? 5 : x[1 << 30]", 5},
                 {"one || x[1 << 30]", 1},
                 {"!one && x[1 << 30]", 0},
                 {"small", -56},
                 {"(i32)(half * 4)", 10}};
    Bench *bench = *state;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char function[256];
        snprintf(function, sizeof function,
                 "simt f(gm i64 *y, gm u32 *x, i8 small, f16 half) { i32 one = tid + 1; if (!tid) "
                 "*y = %s; }",
                 cases[i].expression);
        bench_run_clean(bench, function, "dtype=float16 threads=1 small=200 half=2.5");
        if ((int64_t)bench->y.u64[0] != cases[i].value)
            fail_msg("%s gives 0x%" PRIx64, cases[i].expression, bench->y.u64[0]);
    }
}

/* ---- Mistakes and limits ---- */

static VfProgram *compile(const char *text, size_t *offset, AivError *error) {
    return vf_compile(text, &(AivSite){"test", 1}, AIV_FLOAT32, offset, error);
}

static void types_have_their_c_names_too(void **state) {
    Bench *bench = *state;
    bench_run_clean(
        bench,
        "simt f(gm float *y, gm uint32_t *x) { int i = -1; y[0] = (uint8_t)i; y[1] = (int16_t)i;"
        "y[2] = sizeof(double) + sizeof(int64_t) + sizeof(bfloat16_t); y[3] = (float16_t)2049; }",
        "threads=1");
    assert_memory_equal(bench->y.f32, ((float[]){255, -1, 18, 2048}), 4 * sizeof(float));
}

static void mistakes_are_refused_at_their_place(void **state) {
    /* The place is marked by a `$`. */
    static const char *const cases[][2] = {
        {"simt($4096) f() {}", "launch bound"},
        {"simt f(u32 $threads) {}", "threads"},
        {"simt f(u32 a, u32 $a) {}", "already declared"},
        {"simt f($f32 *p) {}", "ub or gm"},
        {"simt f(u32 count) { u32 a = $cuont; }", "did you mean 'count'"},
        {"simt f() { $long a = 0; }", "not a type"},
        {"simt f() { u32 a = 1 $}", "expected ';'"},
        {"simt f() { $tid = 1; }", "cannot be assigned"},
        {"simt f() { $break; }", "not inside a loop"},
        {"simt f() { u32 a = $010; }", "octal"},
        {"simt f() { u64 a = $0x10000000000000000; }", "64 bits"},
        {"simt f() { f32 a = 1.5 $& 1; }", "integer"},
        {"simt f() { f32 a = max(1$); }", "2 arguments"},
        {"simt f() { $mask(1); }", "only a SIMD"},
        {"simt f() { $/* }", "no end"},
        {"simt f() { u32 i = threadIdx$.x; }", "`tid`"},
        {"simt f() { $__syncthreads(); }", "bit_cast, barrier, atomic_add"},
        {"simt f() { $@ }", "no meaning"},
        {"simt f() {$", "ends here"},
        {"simt f(ub T *p, ub T *q) { p $= q; }", "must stay"},
        {"simt f(ub T *p) { gm T *q = $p; }", "between UB and GM"},
        {"simt f(ub T *p) { *p$++; }", "p[0] += 1"},
        {"simd f($gm T *p) {}", "only a SIMT"},
        {"simd f(ub T *p) { f32 a = $p[0]; }", "load()"},
        {"simd f(ub T *p) { f32 a = $load(p); }", "scalar"},
        {"simd f(ub T *p, ub f16 *q) { store(p, load(p) $+ load(q)); }", "cast"},
        {"simd f(ub T *p) { while ($load(p) > 0) {} }", "scalar"},
        {"simd f(ub T *p) { if (load(p) > 0) $return; }", "both arms"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const char *marked = cases[i][0];
        size_t place = strcspn(marked, "$"), offset;
        AivError error;
        assert_null(compile(text_short("%.*s%s", (int)place, marked, marked + place + 1).text,
                            &offset, &error));
        assert_int_equal(error.status, AIV_REFUSED);
        assert_contains(error.message, cases[i][1]);
        assert_int_equal(offset, place);
    }
    (void)state;
}

static void sizes_past_the_limits_are_refused(void **state) {
    static const struct {
        const char *start, *repeated;
        int count;
        const char *words;
    } cases[] = {{"", "{", 200, "nest"},
                 {"a = ", "(", 200, "nest"},
                 {"a = ", "~", 200, "nest"},
                 {"a = ", "a ? a : ", 200, "nest"},
                 {"", "if (a) ", 200, "nest"},
                 {"a = a", " + a", 9000, "operations"},
                 {"", ";", 40000, "words and symbols"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char *function;
        size_t size, offset;
        FILE *text = open_memstream(&function, &size);
        fprintf(text, "simt f(u32 a) { %s", cases[i].start);
        for (int k = 0; k < cases[i].count; k++)
            fputs(cases[i].repeated, text);
        assert_int_equal(fclose(text), 0);
        AivError error;
        assert_null(compile(function, &offset, &error));
        assert_contains(error.message, cases[i].words);
        free(function);
    }
    (void)state;
}

static void the_text_is_laid_out_a_statement_a_line(void **state) {
    static const char laid_out[] = "simt(64) f(ub T *p) {\n"
                                   "    for (u32 i = 0; i < 9; i++)\n"
                                   "        if (i - -1 > 2) {\n"
                                   "            p[i] = 0;\n"
                                   "        } else if (i)\n"
                                   "            break;\n"
                                   "        else\n"
                                   "            continue;\n"
                                   "}";
    const char *const texts[] = {
        "simt(64) f(ub T *p){ for (u32 i = 0; i < 9; i++) if (i - -1 /* a */ > 2) "
        "{ p[i] = 0; } else if (i) break; // b\n else continue; }",
        laid_out};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        size_t offset;
        VfProgram *program = compile(texts[i], &offset, &(AivError){0});
        assert_string_equal(vf_signature(program)->text, laid_out);
        vf_free(program);
    }
    (void)state;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(random_integer_expressions_match),
        BENCH_TEST(float32_arithmetic_matches_c),
        BENCH_TEST(documented_cases_hold),
        BENCH_TEST(types_have_their_c_names_too),
        BENCH_TEST(mistakes_are_refused_at_their_place),
        BENCH_TEST(sizes_past_the_limits_are_refused),
        BENCH_TEST(the_text_is_laid_out_a_statement_a_line),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
