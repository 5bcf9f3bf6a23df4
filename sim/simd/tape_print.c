#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/simd/tape_text.h"

const char *const tape_operand_words[] = {"dst", "dst2", "a", "b", "c", "mask", "carrier"};
const char *const tape_flag_words[] = {"merges",     "scalar", "free",
                                       "subnormals", "wraps",  "saturates"};
const char *const tape_number_words[] = {"at", "value"};

bool tape_has_number(const SimdOp *op, TapeNumber number) {
    return strchr(simd_info(op)->operands, number == TAPE_ADDRESS ? '@' : 'v') ||
           (number == TAPE_VALUE && op->form.flags & AIV_SIMD_SCALAR);
}

typedef struct Printer {
    FILE *out;
    const SimdTape *tape;
    size_t binding; /* the next */
} Printer;

static void print_number(Printer *p, uint32_t entry, TapeNumber number, uint32_t level) {
    const TapeBinding *binding =
        p->binding < p->tape->bindings.count ? &p->tape->bindings.items[p->binding] : NULL;
    if (binding && binding->entry == entry && binding->number == number &&
        binding->level == level) {
        fputs(p->tape->parameters[binding->parameter], p->out);
        p->binding++;
    } else {
        fprintf(p->out, "%" PRId64,
                (int64_t)p->tape->entries.items[entry].numbers.of[number][level]);
    }
}

static void print_form(FILE *out, const SimdOp *op) {
    AivSimdForm form = op->form;
    fprintf(out, "%s %s", simd_info(op)->name, aiv_dtype_name(form.type));
    if (form.from != form.type)
        fprintf(out, " from=%s", aiv_dtype_name(form.from));
    if (form.mode)
        fprintf(out, " mode=%d", form.mode);
    if (form.part)
        fprintf(out, " part=%d", form.part);
    for (int bit = 0; bit < TAPE_FLAGS; bit++)
        if (form.flags >> bit & 1)
            fprintf(out, " %s", tape_flag_words[bit]);
    for (AivSimdOperand operand = 0; operand < AIV_SIMD_OPERAND_COUNT; operand++)
        if (op->registers[operand] != SIMD_NONE)
            fprintf(out, " %s=r%d%s", tape_operand_words[operand], op->registers[operand],
                    simd_is_pair(op, operand) ? "+" : "");
}

static void print_operation(Printer *p, uint32_t index) {
    const TapeEntry *entry = &p->tape->entries.items[index];
    print_form(p->out, &entry->op);
    for (TapeNumber number = TAPE_ADDRESS; number <= TAPE_VALUE; number++) {
        if (!tape_has_number(&entry->op, number))
            continue;
        fprintf(p->out, " %s", tape_number_words[number]);
        for (uint32_t level = 0; level <= entry->depth; level++) {
            fputc(level ? ':' : '=', p->out);
            print_number(p, index, number, level);
        }
    }
    const AivSite *site = entry->op.site;
    if (site && site->file) {
        const char *slash = strrchr(site->file, '/'), *name = slash ? slash + 1 : site->file;
        fprintf(p->out, "  # %.*s:%d", (int)strcspn(name, "\r\n"), name, site->line);
    }
    fputc('\n', p->out);
}

char *tape_print(const SimdTape *tape) {
    char *text = NULL;
    size_t bytes = 0;
    Printer p = {open_memstream(&text, &bytes), tape};
    if (!p.out)
        return NULL;
    fprintf(p.out, "simd %s(", tape->name);
    for (int i = 0; i < tape->parameter_count; i++)
        fprintf(p.out, "%s%s", i ? ", " : "", tape->parameters[i]);
    fputs(") registers {\n", p.out);
    for (uint32_t i = 0; i < tape->entries.count; i++) {
        const TapeEntry *entry = &tape->entries.items[i];
        fprintf(p.out, "%*s", 4 * (int)(entry->depth + 1), "");
        if (entry->body) {
            fputs("loop ", p.out);
            print_number(&p, i, TAPE_PASSES, 0);
            fputs(" {\n", p.out);
            continue;
        }
        print_operation(&p, i);
        uint32_t next_depth = i + 1 < tape->entries.count ? entry[1].depth : 0;
        for (uint32_t depth = entry->depth; depth > next_depth; depth--)
            fprintf(p.out, "%*s}\n", 4 * (int)depth, "");
    }
    fputc('}', p.out);
    bool failed = ferror(p.out);
    if (fclose(p.out) == 0 && !failed)
        return text;
    free(text);
    return NULL;
}
