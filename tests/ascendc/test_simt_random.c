/* Random functions, each of which runs both as a SIMT function and as the kernel's own scalar code.
 * The second goes through LLVM's code generator, and shares nothing with the first. */
#include <stdio.h>
#include <stdlib.h>

#include "sim/base/hash.h"
#include "tests/support/program.h"
#include "tests/support/source.h"

enum { FUNCTIONS = 24, THREADS = 70, VARIABLES = 6, DEEPEST = 3 };

typedef struct Writer {
    FILE *out;
    uint64_t state;
    int loops;
} Writer;

static int pick(Writer *w, int count) {
    return (int)(hash_mix(++w->state) % (uint64_t)count);
}

static const char *pick_type(Writer *w) {
    static const char *const types[] = {"int8_t",  "uint8_t",  "int16_t", "uint16_t",
                                        "int32_t", "uint32_t", "int64_t", "uint64_t"};
    return types[pick(w, COUNT_OF(types))];
}

/* Arithmetic that could overflow is unsigned, so nothing is undefined. */
static void write_value(Writer *w, int depth) {
    static const char *const forms[] = {"(uint32_t(@) + uint32_t(@))",
                                        "(uint64_t(@) - uint64_t(@))",
                                        "(uint32_t(@) * uint32_t(@))",
                                        "(@ ^ @)",
                                        "(@ & @)",
                                        "(@ | @)",
                                        "(@ >> (@ & 15))",
                                        "(uint64_t(@) << (@ & 31))",
                                        "(@ / (2 + (@ & 63)))",
                                        "(@ % (2 + (@ & 7)))",
                                        "(@ < @)",
                                        "(@ == @)",
                                        "(@ >= @ ? @ : @)",
                                        "(@ % 3 && own[@ & 3])",
                                        "min($(@), $(@))",
                                        "$(@)",
                                        "$(@)",
                                        "own[@ & 3]"};
    if (depth == 0 || pick(w, 4) == 0) {
        if (pick(w, 5) == 0)
            fprintf(w->out, "(%d)", pick(w, 600) - 200);
        else
            fprintf(w->out, "v%d", pick(w, VARIABLES));
        return;
    }
    for (const char *at = forms[pick(w, COUNT_OF(forms))]; *at; at++)
        if (*at == '@')
            write_value(w, depth - 1);
        else if (*at == '$')
            fputs(pick_type(w), w->out);
        else
            fputc(*at, w->out);
}

/* In a form, @ is a value, ? a condition, V a variable, # a block and L a loop's block.
 * Every loop uses up fuel. */
static void write_statement(Writer *w, int depth) {
    static const char *const forms[] = {
        "V = @;",
        "V = @;",
        "V = V;",
        "own[@ & 3] = @;",
        "{ auto kept = V; V = V; V = kept; }",
        "if (? && ?) return V;",
        "if (?) break;",
        "if (?) continue;",
        "if (? && ?) goto outside;",
        "if (?) #",
        "if (?) # else #",
        "if (? || ?) #",
        "switch (@ & 7) { case 0: case 5: # break; case 1: # case 2: # break; default: # }",
        "for (int i = 0; i < (@ & 3) && fuel-- > 0; i++) L",
        "while (fuel-- > 0 && ?) L",
        "do L while (fuel-- > 0 && ?);",
        "for (;;) { if (fuel-- < 0) break; L if (?) break; }"};
    enum { PLAIN = 6, JUMPS = 9 };
    int form = pick(w, depth > 0 ? COUNT_OF(forms) : JUMPS);
    for (const char *at = forms[form >= PLAIN && form < JUMPS && !w->loops ? 0 : form]; *at; at++) {
        if (*at == '@') {
            write_value(w, 2);
        } else if (*at == '?') {
            write_value(w, 1);
            fprintf(w->out, " %% %d %s 0", 2 + pick(w, 3), pick(w, 2) ? "==" : "!=");
        } else if (*at == 'V') {
            fprintf(w->out, "v%d", pick(w, VARIABLES));
        } else if (*at == '#' || *at == 'L') {
            w->loops += *at == 'L';
            fputs("{\n", w->out);
            for (int i = pick(w, 3); i >= 0; i--)
                write_statement(w, depth - 1);
            fputs("}", w->out);
            w->loops -= *at == 'L';
        } else {
            fputc(*at, w->out);
        }
    }
    fputc('\n', w->out);
}

static void write_function(Writer *w, int number) {
    fprintf(w->out,
            "uint64_t f%d(uint64_t x) {\nint fuel = 24;\n"
            "uint32_t own[4] = {1, uint32_t(x >> 9), 0, 77};\n",
            number);
    for (int i = 0; i < VARIABLES; i++)
        fprintf(w->out, "%s v%d = x >> %d;\n", pick_type(w), i, 7 * i);
    for (int i = 0; i < 3; i++)
        write_statement(w, DEEPEST);
    fputs("v0 ^= v1;\noutside:\nx = own[x & 3];\n", w->out);
    for (int i = 0; i < VARIABLES; i++)
        fprintf(w->out, "x = x * 1000003 + v%d;\n", i);
    fputs("return x;\n}\n", w->out);
}

static char *write_source(uint64_t seed) {
    char *text;
    size_t bytes;
    Writer w = {open_memstream(&text, &bytes), seed << 32};
    fputs("#include \"kernel_operator.h\"\nusing namespace AscendC;\n", w.out);
    for (int i = 0; i < FUNCTIONS; i++)
        write_function(&w, i);
    fprintf(w.out,
            "template <auto f> __simt_vf__ void Threads(uint64_t *y, uint64_t *x) {\n"
            "    y[threadIdx.x] = f(x[threadIdx.x]);\n}\n"
            "template <auto f> void Both(uint64_t *x, uint64_t *&y, uint64_t *&expected) {\n"
            "    asc_vf_call<Threads<f>>(dim3(%d), y, x);\n"
            "    for (int i = 0; i < %d; i++, y++)\n        *expected++ = f(x[i]);\n}\n"
            "extern \"C\" __global__ void kernel(uint64_t *x, uint64_t *y, uint64_t *expected) {\n",
            THREADS, THREADS);
    for (int i = 0; i < FUNCTIONS; i++)
        fprintf(w.out, "Both<f%d>(x, y, expected);\n", i);
    fputs("DataCacheCleanAndInvalid<int, CacheLine::ENTIRE_DATA_CACHE>(GlobalTensor<int>());\n}\n",
          w.out);
    assert_int_equal(fclose(w.out), 0);
    return text;
}

static void threads_compute_what_scalar_code_does(void **state) {
    const char *given = getenv("AIVSIM_TEST_SEED");
    char *text = write_source(given ? strtoull(given, NULL, 10) : 1);
    uint64_t x[THREADS], y[FUNCTIONS][THREADS], expected[FUNCTIONS][THREADS];
    for (int i = 0; i < THREADS; i++)
        x[i] = hash_mix((uint64_t)i + 99);
    Trial *trial = trial_new("950");
    trial_add_tensor(trial, "x", TENSOR_INPUT, AIV_UINT64, THREADS, x);
    trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_UINT64, FUNCTIONS * THREADS, NULL);
    trial_add_tensor(trial, "expected", TENSOR_OUTPUT, AIV_UINT64, FUNCTIONS * THREADS, NULL);
    CompiledKernel *kernel = source_compile(trial, text);
    source_run(trial, kernel, 1);
    assert_no_fault(trial);
    outcome_read(&trial->outcome, 1, 0, sizeof y, y);
    outcome_read(&trial->outcome, 2, 0, sizeof expected, expected);
    for (int f = 0; f < FUNCTIONS; f++)
        for (int i = 0; i < THREADS; i++)
            if (y[f][i] != expected[f][i])
                fail_msg("f%d gives %#lx in thread %d, and not %#lx", f, y[f][i], i,
                         expected[f][i]);
    trial_free(trial);
    source_free(kernel);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {program_test(threads_compute_what_scalar_code_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
