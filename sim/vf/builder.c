#include "sim/vf/builder.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"

bool vf_builder_start(VfBuilder *builder, AivError *error) {
    *builder =
        (VfBuilder){calloc(1, sizeof(VfProgram)), NO_REGISTER + 1, .failed_op = -1, .error = error};
    VfProgram *program = builder->program;
    if (!program)
        return vf_builder_out_of_memory(builder);
    program->signature.name = program->names[0];
    program->width_register = vf_new_register(builder);
    program->tid_register = vf_new_register(builder);
    vf_begin_statement(builder, "", NULL);
    return !builder->failed;
}

void vf_builder_free(VfBuilder *builder) {
    vf_free(builder->program);
    builder->program = NULL;
}

bool vf_builder_refuse(VfBuilder *builder, const char *format, ...) {
    if (builder->failed)
        return false;
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    builder->failed = true;
    return aiv_refuse(builder->error, "%s", message);
}

bool vf_builder_out_of_memory(VfBuilder *builder) {
    builder->failed = true;
    return error_memory(builder->error);
}

/* False if the builder has failed, perhaps by having `count` things of which it may have `most`. */
static bool within(VfBuilder *builder, uint64_t count, int most, const char *things) {
    if (count > (uint64_t)most)
        vf_builder_refuse(builder, "a vector function may have at most %d %s", most, things);
    return !builder->failed;
}

/* ---- Names and registers ---- */

static bool keep_name(VfBuilder *builder, int index, const char *name) {
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_')
        length++;
    if (length == 0 || name[length] || length >= MAX_NAME_BYTES || isdigit((unsigned char)*name))
        return vf_builder_refuse(builder, "'%.80s' is not a name of at most %d letters and digits",
                                 name, MAX_NAME_BYTES - 1);
    memcpy(builder->program->names[index], name, length + 1);
    return true;
}

void vf_set_name(VfBuilder *builder, const char *name) {
    keep_name(builder, 0, name);
}

uint16_t vf_add_parameter(VfBuilder *builder, const char *name, VfParameterKind kind, VfType type) {
    VfProgram *program = builder->program;
    int index = program->signature.parameter_count;
    if (strcmp(name, "dtype") == 0 || strcmp(name, "threads") == 0)
        vf_builder_refuse(builder, "no parameter may be named dtype or threads");
    for (int i = 0; i < index; i++)
        if (strcmp(name, program->signature.parameters[i].name) == 0)
            vf_builder_refuse(builder, "two parameters are named %s", name);
    if (!within(builder, (uint64_t)index + 1, MAX_CALL_ARGUMENTS, "parameters") ||
        !keep_name(builder, 1 + index, name))
        return NO_REGISTER;
    program->signature.parameters[index] = (VfParameter){program->names[1 + index], kind};
    program->parameter_types[index] = kind >= VF_UB_POINTER ? VF_I64 : type;
    program->signature.parameter_count++;
    return program->parameter_registers[index] = vf_new_register(builder);
}

uint16_t vf_constant(VfBuilder *builder, uint64_t bits) {
    VfProgram *program = builder->program;
    if (bits == 0)
        return NO_REGISTER;
    for (size_t i = 0; i < program->constants.count; i++)
        if (program->constants.items[i].bits == bits)
            return program->constants.items[i].reg;
    if (!within(builder, program->constants.count + 1, VF_MAX_LIVE_REGISTERS,
                "values and constants at once"))
        return NO_REGISTER;
    VfConstant added = {vf_new_register(builder), bits};
    if (!ARRAY_PUSH(&program->constants, added))
        vf_builder_out_of_memory(builder);
    return added.reg;
}

uint16_t vf_new_register(VfBuilder *builder) {
    return within(builder, (uint64_t)builder->register_count + 1, VF_MAX_DRAFT_NAMES, "registers")
               ? (uint16_t)builder->register_count++
               : NO_REGISTER;
}

uint16_t vf_new_label(VfBuilder *builder) {
    return within(builder, (uint64_t)builder->label_count + 1, VF_MAX_DRAFT_NAMES, "labels")
               ? (uint16_t)builder->label_count++
               : 0;
}

/* ---- Memory ---- */

uint64_t vf_add_private(VfBuilder *builder, uint64_t bytes, int alignment) {
    VfProgram *program = builder->program;
    uint64_t start = (uint64_t)aiv_align_up(program->private_bytes, alignment);
    if (within(builder, bytes > INT32_MAX ? bytes : start + bytes, VF_MAX_PRIVATE_BYTES,
               "bytes of arrays for each thread"))
        program->private_bytes = (int)(start + bytes);
    return AIV_FLAT_PRIVATE + start;
}

uint64_t vf_add_table(VfBuilder *builder, const void *data, uint64_t bytes, int alignment) {
    VfProgram *program = builder->program;
    size_t used = program->tables.count, start = (size_t)aiv_align_up((int64_t)used, alignment);
    if (bytes == 0 || !within(builder, bytes > INT32_MAX ? bytes : start + bytes,
                              VF_MAX_TABLE_BYTES, "bytes of constant tables"))
        return VF_FLAT_TABLES;
    if (!ARRAY_RESERVE(&program->tables, start + bytes)) {
        vf_builder_out_of_memory(builder);
        return VF_FLAT_TABLES;
    }
    memset(program->tables.items + used, 0, start - used);
    memcpy(program->tables.items + start, data, bytes);
    program->tables.count = start + bytes;
    return VF_FLAT_TABLES + start;
}

/* ---- Statements and operations ---- */

static const char *keep_file_name(VfBuilder *builder, const char *name) {
    VfProgram *program = builder->program;
    for (size_t i = 0; i < program->file_names.count; i++)
        if (strcmp(program->file_names.items[i], name) == 0)
            return program->file_names.items[i];
    if (!within(builder, program->file_names.count + 1, VF_MAX_FILES, "source files"))
        return "";
    char *copy = strdup(name);
    if (copy && ARRAY_PUSH(&program->file_names, copy))
        return copy;
    free(copy);
    vf_builder_out_of_memory(builder);
    return "";
}

/* Gives the statement the lines of `inner` and then of `outer`. Either may be NULL. */
static void set_site(VfBuilder *builder, VfStatement *statement, const AivSite *inner,
                     const AivSite *outer) {
    const AivSite *parts[] = {inner, outer};
    AivSite chain[VF_MAX_SITE_DEPTH];
    size_t depth = 0;
    for (int i = 0; i < COUNT_OF(parts); i++)
        for (const AivSite *at = parts[i]; at && at->file && depth < VF_MAX_SITE_DEPTH;
             at = aiv_site_caller(at))
            chain[depth++] =
                (AivSite){keep_file_name(builder, at->file), at->line, AIV_SITE_CALLED};
    if (depth == 0)
        return;
    chain[depth - 1].group = 0;
    free(statement->site);
    if ((statement->site = malloc(depth * sizeof *chain)))
        memcpy(statement->site, chain, depth * sizeof *chain);
    else
        vf_builder_out_of_memory(builder);
}

void vf_begin_statement(VfBuilder *builder, const char *text, const AivSite *site) {
    VfProgram *program = builder->program;
    if (!within(builder, program->statements.count + 1, VF_MAX_DRAFT_NAMES, "statements"))
        return;
    if (!ARRAY_PUSH(&program->statements, (VfStatement){0})) {
        vf_builder_out_of_memory(builder);
        return;
    }
    builder->statement = (uint16_t)(program->statements.count - 1);
    VfStatement *statement = &program->statements.items[builder->statement];
    size_t length = strlen(text), room = sizeof statement->text;
    bool cut = length >= room;
    if (cut) /* between two characters of UTF-8 */
        for (length = room - sizeof "..."; length > 0 && (text[length] & 0xC0) == 0x80;)
            length--;
    snprintf(statement->text, room, "%.*s%s", (int)length, text, cut ? "..." : "");
    set_site(builder, statement, site, NULL);
}

void vf_set_caller(VfBuilder *builder, const AivSite *caller) {
    VfProgram *program = builder->program;
    for (size_t i = 0; i < program->statements.count && !builder->failed; i++) {
        VfStatement *statement = &program->statements.items[i];
        if (statement->site)
            set_site(builder, statement, statement->site, caller);
    }
}

void vf_emit(VfBuilder *builder, VfOp op) {
    VfProgram *program = builder->program;
    op.statement = builder->statement;
    if (within(builder, program->ops.count + 1, VF_MAX_OPS, "operations") &&
        !ARRAY_PUSH(&program->ops, op))
        vf_builder_out_of_memory(builder);
}
