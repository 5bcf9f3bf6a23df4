/* Writes a draft as a listing. Registers and labels are numbered as they come, so a listing that is
 * read and written again is unchanged. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "sim/vf/text.h"

enum { TABLE_LINE_BYTES = 32, SMALL_NUMBER = 1 << 16 };

static const char *const forms[] = {"indexed", "aligned", "unaligned", "strided",
                                    "element", "pairs",   "odd",       NULL};

const VfAttribute vf_attributes[] = {
    {"form", offsetof(VfOp, form), forms},    {"uncached", offsetof(VfOp, uncached)},
    {"when", offsetof(VfOp, when)},           {"vec", offsetof(VfOp, vec)},
    {"merges", offsetof(VfOp, merges)},       {"costless", offsetof(VfOp, costless)},
    {"ends_loop", offsetof(VfOp, ends_loop)}, {0}};

const char *const vf_pointer_words[] = {"ub", "gm", "pointer", NULL};

typedef struct Spelling {
    const VfConstant *constant;
    int number; /* 0 until it has one */
} Spelling;

typedef struct Printer {
    FILE *out;
    const VfProgram *program;
    Spelling *registers, *labels;
    int register_count, label_count;
} Printer;

static int number_of(Spelling *spelling, int *count) {
    return spelling->number ? spelling->number : (spelling->number = ++*count);
}

static void print_register(Printer *p, const char *before, uint16_t reg) {
    const VfConstant *constant = p->registers[reg].constant;
    uint64_t bits = constant ? constant->bits : 0;
    fputs(before, p->out);
    if (reg == p->program->tid_register)
        fputs("tid", p->out);
    else if (reg == p->program->width_register)
        fputs(p->program->signature.simt ? "threads" : "lanes", p->out);
    else if (reg != NO_REGISTER && !constant)
        fprintf(p->out, "r%d", number_of(&p->registers[reg], &p->register_count));
    else if (bits + SMALL_NUMBER < 2 * SMALL_NUMBER)
        fprintf(p->out, "%" PRId64, (int64_t)bits);
    else
        fprintf(p->out, "0x%" PRIx64, bits);
}

static void print_string(FILE *out, const char *text) {
    fputs(" \"", out);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            fputc('\\', out);
        fputc((unsigned char)*text < ' ' ? ' ' : *text, out);
    }
    fputc('"', out);
}

static void print_heading(Printer *p) {
    const VfProgram *program = p->program;
    const VfSignature *signature = &program->signature;
    fprintf(p->out, "%s(%d) %s ops {", signature->simt ? "simt" : "simd",
            signature->simt ? program->launch_bound : program->lanes, signature->name);
    for (int i = 0; i < signature->parameter_count; i++) {
        VfParameterKind kind = signature->parameters[i].kind;
        print_register(p, "\n    ", program->parameter_registers[i]);
        fprintf(p->out, " = parameter %s %s", signature->parameters[i].name,
                kind >= VF_UB_POINTER ? vf_pointer_words[kind - VF_UB_POINTER]
                                      : vf_type_name(program->parameter_types[i]));
    }
    if (program->private_bytes)
        fprintf(p->out, "\n    private %d", program->private_bytes);
    for (size_t i = 0; i < program->tables.count; i++)
        fprintf(p->out, "%s%02x", i % TABLE_LINE_BYTES ? "" : "\n    table ",
                program->tables.items[i]);
}

static void print_statement(const Printer *p, const VfStatement *statement) {
    fputs("\n    at", p->out);
    print_string(p->out, statement->text);
    for (const AivSite *site = statement->site; site; site = aiv_site_caller(site)) {
        print_string(p->out, site->file);
        fprintf(p->out, ":%d", site->line);
    }
}

static void print_op(Printer *p, const VfOp *op) {
    const VfOperation *row = vf_operation(op);
    fputs("\n        ", p->out);
    if (vf_takes(op, 'r')) {
        print_register(p, "", op->dst);
        fputs(" = ", p->out);
    }
    fputs(row->name, p->out);
    if (row->variants)
        fprintf(p->out, ".%s", vf_variant(op)->name);
    if (row->types != NO_TYPE)
        fprintf(p->out, " %s", vf_type_name(op->type));
    const uint16_t operands[] = {op->a, op->b, op->c, op->d};
    for (int i = 0; i < COUNT_OF(operands); i++)
        if (vf_takes(op, (char)('a' + i)))
            print_register(p, " ", operands[i]);
    if (vf_takes(op, 'L'))
        fprintf(p->out, " L%d", number_of(&p->labels[op->target], &p->label_count));
    if (op->code == VF_CAST || op->code == VF_CONVERT || op->from)
        fprintf(p->out, " from=%s", vf_type_name(op->from));
    if (!p->program->signature.simt && op->mask != NO_REGISTER)
        print_register(p, " mask=", op->mask);
    for (const VfAttribute *attribute = vf_attributes; attribute->name; attribute++) {
        uint8_t value = ((const uint8_t *)op)[attribute->offset];
        if (value && attribute->choices)
            fprintf(p->out, " %s=%s", attribute->name, attribute->choices[value]);
        else if (value)
            fprintf(p->out, " %s", attribute->name);
    }
}

static void print_listing(Printer *p) {
    const VfProgram *program = p->program;
    for (size_t i = 0; i < program->constants.count; i++)
        p->registers[program->constants.items[i].reg].constant = &program->constants.items[i];
    print_heading(p);
    int statement = -1;
    for (size_t i = 0; i < program->ops.count; i++) {
        const VfOp *op = &program->ops.items[i];
        if (op->code == VF_NOTHING)
            continue;
        if (op->statement != statement)
            print_statement(p, &program->statements.items[statement = op->statement]);
        print_op(p, op);
    }
    fputs("\n}", p->out);
}

char *vf_text_print(VfBuilder *builder) {
    char *text = NULL;
    size_t size;
    Printer p = {open_memstream(&text, &size), builder->program,
                 calloc((size_t)builder->register_count, sizeof(Spelling)),
                 calloc((size_t)builder->label_count + 1, sizeof(Spelling))};
    bool printed = p.out && p.registers && p.labels;
    if (printed) {
        print_listing(&p);
        printed = !ferror(p.out);
    }
    printed &= p.out && fclose(p.out) == 0;
    free(p.registers);
    free(p.labels);
    if (printed)
        return text;
    free(text);
    vf_builder_out_of_memory(builder);
    return NULL;
}
