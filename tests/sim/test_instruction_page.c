/* docs/instructions.md ends with tables made from those of the instructions and their operands.
 * `sim_instruction_page --refresh` rewrites them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/array.h"
#include "sim/base/text.h"
#include "sim/routine/routine.h"
#include "sim/stream/operands.h"
#include "tests/support/check.h"

static const char page_path[] = SOURCE_DIR "/docs/instructions.md";
static const char mark[] = "<!-- `sim_instruction_page --refresh` writes the rest. -->\n";
static bool refreshing;

static void print_placeholder(FILE *out, const Operand *operand) {
    static const char *const words[] = {
        [KIND_DTYPE] = "TYPE", [KIND_FAULT] = "KIND",    [KIND_TEXT] = "TEXT", [KIND_INTEGER] = "N",
        [KIND_STRIDE] = "N",   [KIND_ELEMENT] = "VALUE", [KIND_MASK] = "MASK", [KIND_UB] = "UB",
        [KIND_GM] = "GM",      [KIND_SHORT] = "N"};
    if (operand->kind == KIND_SWITCH)
        fputs(operand->name, out);
    else if (operand->need == NEED_POSITIONAL)
        for (const char *at = operand->name; *at; at++)
            fputc(*at - 'a' + 'A', out);
    else
        fprintf(out, "%s=%s", operand->name, operand->choices ? "WORD" : words[operand->kind]);
}

static void print_usage(FILE *out, Opcode opcode) {
    Operands operands;
    operands_of(&(Instruction){opcode}, &operands);
    fprintf(out, "| `%s%s", instruction_table[opcode].name,
            opcode == OP_CALL || opcode == OP_ROUTINE || opcode == OP_BUFFER ? " NAME" : "");
    for (const Operand *o = operands.items; o < operands.items + operands.count; o++)
        if (o->need == NEED_REQUIRED || o->need == NEED_POSITIONAL || o->need == NEED_FIRST_WAY) {
            fputc(' ', out);
            print_placeholder(out, o);
        }
    fputs("` | ", out);
}

static const char *const alignments[] = {"", "element", "16", "32", "8 elements"};

static void print_instruction_row(FILE *out, Opcode opcode) {
    const InstructionInfo *info = &instruction_table[opcode];
    print_usage(out, opcode);
    fprintf(out, "%s | %s | %s |\n",
            info->pipe == PIPE_BY_OPERAND ? "as named" : pipe_name(info->pipe),
            alignments[info->alignment], info->summary);
}

static void print_types(FILE *out, TypeSet types) {
    static const char *const names[AIV_DTYPE_COUNT] = {
        "i8",   "u8",   "i16",  "u16",  "i32",    "u32",    "i64",  "u64",
        "f16",  "bf16", "f32",  "f64",  "c32",    "c64",    "c128", "bool",
        "e4m3", "e5m2", "e8m0", "hif8", "e2m1x2", "e1m2x2", "i4x2"};
    for (; types; types &= types - 1)
        fprintf(out, " %s", names[__builtin_ctz(types)] ?: aiv_dtype_name(__builtin_ctz(types)));
}

static void print_vector_row(FILE *out, Opcode opcode) {
    const VectorRow *row = vector_rows[opcode];
    print_usage(out, opcode);
    fputs(instruction_table[opcode].summary, out);
    for (const OperandRow *o = row->operands; o < row->operands + MAX_VECTOR_OPERANDS && o->name;
         o++)
        if (o->alignment != ALIGN_BLOCK)
            fprintf(out, ". `%s` is aligned to %s", o->name,
                    o->alignment != ALIGN_ELEMENT ? alignments[o->alignment]
                    : o->type == TYPE_PAIR        ? "two elements"
                                                  : "an element");
    fputs(" |", out);
    print_types(out, row->on_910b);
    if (row->first_mode_on_910b) {
        fprintf(out, "; with `%s`", row->mode->words[0]);
        print_types(out, row->first_mode_on_910b);
    }
    fputs(" |", out);
    print_types(out, row->on_950);
    fputs(" |\n", out);
}

static void print_pairs(FILE *out, Opcode opcode) {
    const VectorRow *row = vector_rows[opcode];
    for (const TypePair *pair = row->pairs; pair && pair->modes; pair++) {
        fprintf(out, "| `%s` |", instruction_table[opcode].name);
        const TypeSet columns[] = {1U << pair->from, pair->to_on_910b, pair->to_on_950};
        for (int i = 0; i < COUNT_OF(columns); i++) {
            print_types(out, columns[i]);
            fputs(" |", out);
        }
        for (int mode = 0; row->mode && row->mode->words[mode]; mode++)
            if (pair->modes >> mode & 1)
                fprintf(out, " %s", row->mode->words[mode]);
        fputs(" |\n", out);
    }
}

static bool has_operand(Opcode opcode, const Operand *wanted) {
    Operands operands;
    operands_of(&(Instruction){opcode}, &operands);
    for (const Operand *o = operands.items; o < operands.items + operands.count; o++)
        if (strcmp(o->name, wanted->name) == 0 && o->meaning &&
            strcmp(o->meaning, wanted->meaning) == 0)
            return true;
    return false;
}

static void print_users(FILE *out, const Operand *operand) {
    int users = 0, vector_others = 0;
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++) {
        users += vector_rows[opcode] && has_operand(opcode, operand);
        vector_others += vector_rows[opcode] && !has_operand(opcode, operand);
    }
    bool by_exception = vector_others < users;
    const char *before = by_exception ? " but " : "";
    fputs(by_exception ? "tensor operations" : "", out);
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++)
        if (by_exception ? vector_rows[opcode] && !has_operand(opcode, operand)
                         : has_operand(opcode, operand)) {
            fprintf(out, "%s`%s`", before, instruction_table[opcode].name);
            before = ", ";
        }
}

/* An operand stands where the first instruction that has it would put it. */
static void print_operand_rows(FILE *out, Opcode opcode) {
    Operands operands;
    operands_of(&(Instruction){opcode}, &operands);
    for (const Operand *o = operands.items; o < operands.items + operands.count; o++) {
        bool skipped = !o->meaning;
        for (Opcode earlier = 0; earlier < opcode && !skipped; earlier++)
            skipped = has_operand(earlier, o);
        if (skipped)
            continue;
        fputs("| `", out);
        print_placeholder(out, o);
        fputs("` | ", out);
        print_users(out, o);
        fprintf(out, " | %s", o->meaning);
        for (int i = 0; o->choices && o->choices[i]; i++)
            fprintf(out, "%s`%s`", i ? ", " : ". One of ", o->choices[i]);
        fputs(" |\n", out);
    }
}

static bool look_alike(const Routine *a, const Routine *b) {
    return a->parameters == b->parameters && a->on_910b == b->on_910b && a->on_950 == b->on_950 &&
           a->second == b->second && a->third == b->third;
}

static void print_routine_row(FILE *out, const Routine *routine) {
    for (const Routine *other = routine; other->name; other++)
        if (look_alike(routine, other))
            fprintf(out, "%s `%s`", other == routine ? "|" : ",", other->name);
    fputs(" |", out);
    for (const Parameter *p = routine->parameters; p->name; p++)
        fprintf(out, p->optional ? " [`%s`]" : " `%s`", p->name);
    fputs(" |", out);
    print_types(out, routine->on_910b);
    fputs(" |", out);
    print_types(out, routine->on_950);
    fputs(" |", out);
    print_types(out, routine->second);
    fputs(routine->third ? ";" : "", out);
    print_types(out, routine->third);
    fputs(" |\n", out);
}

static void print_routines(FILE *out) {
    fputs("\n## Routines\n\nA tensor in brackets may be left out.\n\n"
          "| Routines | Operands | `dtype` on 910B | `dtype` on 950 | `second`; `third` "
          "|\n|---|---|---|---|---|\n",
          out);
    for (const Routine *const *family = routine_families; *family; family++)
        for (const Routine *routine = *family; routine->name; routine++) {
            const Routine *first = *family;
            while (!look_alike(first, routine))
                first++;
            if (first == routine)
                print_routine_row(out, routine);
        }
}

static void print_tables(FILE *out) {
    fputs("\n## Copies, synchronisation, scalar work and calls\n\n"
          "| Instruction | Pipe | UB alignment | Does |\n|---|---|---|---|\n",
          out);
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++)
        if (!vector_rows[opcode])
            print_instruction_row(out, opcode);
    fputs("\n## Tensor operations\n\nAll run on V. An operand is aligned to 32 bytes unless its "
          "row says otherwise.\n\n"
          "| Instruction | Does | Types on 910B | Types on 950 |\n|---|---|---|---|\n",
          out);
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++)
        if (vector_rows[opcode])
            print_vector_row(out, opcode);
    fputs("\n## Pairs of types\n\n| Instruction | `from` | `dtype` on 910B | `dtype` on 950 | "
          "Roundings |\n|---|---|---|---|---|\n",
          out);
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++)
        if (vector_rows[opcode])
            print_pairs(out, opcode);
    print_routines(out);
    fputs("\n## Operands\n\n| Operand | Of | Meaning |\n|---|---|---|\n", out);
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++)
        print_operand_rows(out, opcode);
}

static void the_page_has_every_instruction_and_operand(void **state) {
    AivError error;
    char *page = text_read_file(page_path, 1 << 20, &error), *wanted = NULL;
    assert_non_null(page);
    assert_contains(page, mark);
    size_t bytes;
    FILE *out = refreshing ? fopen(page_path, "w") : open_memstream(&wanted, &bytes);
    assert_non_null(out);
    fprintf(out, "%.*s%s", (int)(strstr(page, mark) - page), page, mark);
    print_tables(out);
    assert_int_equal(fclose(out), 0);
    if (wanted && strcmp(page, wanted) != 0)
        fail_msg("%s is out of date; run this test with --refresh", page_path);
    free(wanted);
    free(page);
}

int main(int argc, char **argv) {
    refreshing = argc > 1 && strcmp(argv[1], "--refresh") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_page_has_every_instruction_and_operand)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
