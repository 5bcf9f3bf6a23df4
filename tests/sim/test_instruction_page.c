/* docs/instructions.md ends with tables made from those of the instructions and their operands.
 * `sim_instruction_page --refresh` rewrites them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/text.h"
#include "sim/stream/operands.h"
#include "tests/support/check.h"

static const char page_path[] = SOURCE_DIR "/docs/instructions.md";
static const char mark[] = "<!-- `sim_instruction_page --refresh` writes the rest. -->\n";
static bool refreshing;

static void print_placeholder(FILE *out, const Operand *operand) {
    static const char *const words[] = {
        [KIND_DTYPE] = "TYPE", [KIND_FAULT] = "KIND", [KIND_TEXT] = "TEXT",
        [KIND_INTEGER] = "N",  [KIND_STRIDE] = "N",   [KIND_ELEMENT] = "VALUE",
        [KIND_MASK] = "MASK",  [KIND_UB] = "UB",      [KIND_GM] = "GM"};
    if (operand->kind == KIND_SWITCH)
        fputs(operand->name, out);
    else if (operand->need == NEED_POSITIONAL)
        for (const char *at = operand->name; *at; at++)
            fputc(*at - 'a' + 'A', out);
    else
        fprintf(out, "%s=%s", operand->name, operand->choices ? "WORD" : words[operand->kind]);
}

static void print_instruction_row(FILE *out, Opcode opcode) {
    const InstructionInfo *info = &instruction_table[opcode];
    Operands operands;
    operands_of(&(Instruction){opcode}, &operands);
    fprintf(out, "| `%s%s", info->name, opcode == OP_CALL || opcode == OP_BUFFER ? " NAME" : "");
    for (const Operand *o = operands.items; o < operands.items + operands.count; o++)
        if (o->need == NEED_REQUIRED || o->need == NEED_POSITIONAL || o->need == NEED_FIRST_WAY) {
            fputc(' ', out);
            print_placeholder(out, o);
        }
    const char *const alignments[] = {"", "element", "32"};
    fprintf(out, "` | %s | %s | %s |\n",
            info->pipe == PIPE_BY_OPERAND ? "as named" : pipe_name(info->pipe),
            info->form == FORM_REDUCE ? "32; `dst` element" : alignments[info->alignment],
            info->summary);
}

static void print_users(FILE *out, uint32_t forms) {
    int users = 0, vector_others = 0;
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++) {
        Form form = instruction_table[opcode].form;
        users += (int)(forms >> form & 1);
        vector_others += form >= FORM_FILL && !(forms >> form & 1);
    }
    bool by_exception = forms >> FORM_FILL && vector_others < users;
    const char *before = by_exception ? " but " : "";
    fputs(by_exception ? "tensor operations" : "", out);
    for (Opcode opcode = by_exception ? OP_DUPLICATE : 0; opcode < OPCODE_COUNT; opcode++)
        if ((forms >> instruction_table[opcode].form & 1) != by_exception) {
            fprintf(out, "%s`%s`", before, instruction_table[opcode].name);
            before = ", ";
        }
}

static void print_operand_row(FILE *out, const Operand *operand) {
    fputs("| `", out);
    print_placeholder(out, operand);
    fputs("` | ", out);
    print_users(out, operand->forms);
    fprintf(out, " | %s", operand->meaning);
    for (int i = 0; operand->choices && operand->choices[i]; i++)
        fprintf(out, "%s`%s`", i ? ", " : ". One of ", operand->choices[i]);
    fputs(" |\n", out);
}

static void print_tables(FILE *out) {
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++) {
        if (opcode == 0 || opcode == OP_DUPLICATE)
            fprintf(
                out, "\n## %s\n\n| Instruction | Pipe | UB alignment | Does |\n|---|---|---|---|\n",
                opcode ? "Tensor operations" : "Copies, synchronisation, scalar work and calls");
        print_instruction_row(out, opcode);
    }
    fputs("\n## Operands\n\n| Operand | Of | Meaning |\n|---|---|---|\n", out);
    for (const Operand *operand = operand_table; operand->name; operand++)
        print_operand_row(out, operand);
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
