#include "sim/stream/print.h"

#include <inttypes.h>
#include <string.h>

#include "sim/data/dtype.h"
#include "sim/routine/routine.h"
#include "sim/vector/layout.h"
#include "sim/vf/vf.h"

/* ---- Names ---- */

/* Names that start with _ are left for those that are made up here. */
static bool can_be_name(const char *text) {
    size_t length = reader_name_length(text);
    return length > 0 && length < MAX_NAME_BYTES && !text[length] && text[0] != '_';
}

static Name choose_name(const char *own, bool usable, int64_t number) {
    Name name;
    if (usable)
        snprintf(name.text, sizeof name.text, "%s", own);
    else
        snprintf(name.text, sizeof name.text, "_%" PRId64, number);
    return name;
}

void names_start(Names *names, const Launch *launch) {
    names->buffer_count = names->function_count = 0;
    names->launch = launch;
}

Name names_tensor(const Names *names, int tensor) {
    const char *own = names->launch->tensors[tensor].name;
    return choose_name(own, can_be_name(own), tensor);
}

static bool claim_buffer_name(Names *names, const BlockBuffers *buffers, const char *own) {
    if (!can_be_name(own))
        return false;
    for (int i = 0; i < aiv_min(buffers->count, NAMED_BUFFERS); i++)
        if (strcmp(buffers->latest[i].name.text, own) == 0)
            return false;
    for (int i = 0; i < names->buffer_count; i++)
        if (strcmp(names->buffers[i].text, own) == 0)
            return true;
    if (names->buffer_count == NAMED_BUFFERS)
        return false;
    names->buffers[names->buffer_count++] = choose_name(own, true, 0);
    return true;
}

/* One text is one function, whatever types it is compiled for. NULL if there are too many. */
static const NamedFunction *name_function(Names *names, const VfSignature *signature) {
    NamedFunction added = {signature};
    for (int i = 0; i < names->function_count; i++) {
        const VfSignature *known = names->functions[i].signature;
        if (known == signature || strcmp(known->text, signature->text) == 0)
            return &names->functions[i];
        added.namesakes += strcmp(known->name, signature->name) == 0;
    }
    if (names->function_count == MAX_FUNCTIONS)
        return NULL;
    names->functions[names->function_count] = added;
    return &names->functions[names->function_count++];
}

/* ---- Operands ---- */

typedef struct Printer {
    FILE *out;
    Names *names;
    BlockBuffers *buffers;
    AivError *error;
    Statement statement;
} Printer;

void print_quoted(FILE *out, const char *text) {
    fputc('"', out);
    for (; *text; text++) {
        if (strchr("\"\\\n\r", *text))
            fputc('\\', out);
        fputc(*text == '\n' ? 'n' : *text == '\r' ? 'r' : *text, out);
    }
    fputc('"', out);
}

static void print_place(FILE *out, const Name *region, int64_t offset) {
    fputs(region->text, out);
    if (offset)
        fprintf(out, "%+" PRId64, offset);
}

static bool print_ub(const Printer *p, int64_t address, int32_t buffer) {
    if (buffer < 0 || buffer >= p->buffers->count) {
        fprintf(p->out, "%" PRId64, address);
        return true;
    }
    if (p->buffers->count - buffer > NAMED_BUFFERS)
        return aiv_refuse(p->error, "a recorded block can use only its latest %d buffers",
                          NAMED_BUFFERS);
    const NamedBuffer *named = &p->buffers->latest[buffer % NAMED_BUFFERS];
    print_place(p->out, &named->name, (int64_t)((uint64_t)address - (uint64_t)named->start));
    return true;
}

static void print_mask(const Printer *p, const uint64_t mask[2]) {
    int lanes = __builtin_popcountll(mask[0]) + __builtin_popcountll(mask[1]);
    uint64_t first_lanes[2];
    vector_lane_mask(&p->statement.in, lanes, first_lanes);
    if (memcmp(mask, first_lanes, sizeof first_lanes) == 0)
        fprintf(p->out, "%d", lanes);
    else if (mask[1])
        fprintf(p->out, "bits(0x%" PRIx64 "%016" PRIx64 ")", mask[1], mask[0]);
    else
        fprintf(p->out, "bits(0x%" PRIx64 ")", mask[0]);
}

static bool print_choice(const Printer *p, const Operand *operand, int index) {
    for (int i = 0; i <= index; i++)
        if (!operand->choices[i])
            return aiv_refuse(p->error, "a stream has no word for %s %d", operand->name, index);
    fputs(operand->choices[index], p->out);
    return true;
}

static bool print_value(const Printer *p, const Operand *operand) {
    const void *field = operand_field(&p->statement, operand->offset);
    const UbAddress *ub = field;
    const GmAddress *gm = field;
    const CallArgument *pointer = field;
    switch (operand->kind) {
    case KIND_DTYPE: fputs(aiv_dtype_name(*(const uint8_t *)field), p->out); break;
    case KIND_CHOICE: return print_choice(p, operand, *(const uint8_t *)field);
    case KIND_FAULT: fputs(fault_kind_name(*(const uint8_t *)field), p->out); break;
    case KIND_SWITCH: fputs(operand->name, p->out); break;
    case KIND_TEXT: print_quoted(p->out, *(const char *const *)field); break;
    case KIND_INTEGER: fprintf(p->out, "%" PRId64, *(const int64_t *)field); break;
    case KIND_STRIDE: fprintf(p->out, "%" PRId32, *(const int32_t *)field); break;
    case KIND_SHORT: fprintf(p->out, "%d", *(const int16_t *)field); break;
    case KIND_ELEMENT:
    case KIND_REAL: {
        AivDtype dtype = operand_value_dtype(operand->kind, &p->statement.in);
        fputs(dtype_bits_text(dtype, *(const uint64_t *)field).text, p->out);
        break;
    }
    case KIND_MASK: print_mask(p, field); break;
    case KIND_UB: return print_ub(p, ub->address, ub->buffer);
    case KIND_UB_POINTER: return print_ub(p, (int64_t)pointer->bits, pointer->region);
    case KIND_GM:
        print_place(p->out, (Name[]){names_tensor(p->names, gm->tensor)}, gm->offset);
        break;
    case KIND_GM_POINTER:
        print_place(p->out, (Name[]){names_tensor(p->names, pointer->region)},
                    (int64_t)pointer->bits);
        break;
    }
    return true;
}

/* ---- Instructions ---- */

static void print_buffer_name(Printer *p) {
    BufferOperands *buffer = &p->statement.in.buffer;
    bool usable = claim_buffer_name(p->names, p->buffers, buffer->name);
    int64_t place = p->buffers->count++ % NAMED_BUFFERS;
    NamedBuffer *named = &p->buffers->latest[place];
    *named = (NamedBuffer){choose_name(buffer->name, usable, place), buffer->start};
    fprintf(p->out, " %s", named->name.text);
    if (usable)
        buffer->name = NULL;
}

static bool print_function_name(Printer *p) {
    const CallOperands *call = &p->statement.in.call;
    const VfSignature *signature = vf_signature(call->program);
    const NamedFunction *function = name_function(p->names, signature);
    if (!function)
        return aiv_refuse(p->error, "a stream may have at most %d functions", MAX_FUNCTIONS);
    fprintf(p->out, function->namesakes ? " %s[%d]" : " %s", signature->name, function->namesakes);
    for (int i = 0; i < signature->parameter_count; i++)
        p->statement.arguments[i] = call->arguments[i];
    return true;
}

bool print_instruction(FILE *out, const Instruction *in, Names *names, BlockBuffers *buffers,
                       AivError *error) {
    Printer p = {out, names, buffers, error, {*in}};
    fputs(instruction_info(in)->name, out);
    if (in->opcode == OP_BUFFER)
        print_buffer_name(&p);
    if (in->opcode == OP_ROUTINE)
        fprintf(out, " %s", in->routine.routine->name);
    if (in->opcode == OP_CALL && !print_function_name(&p))
        return false;

    Statement defaults = {{in->opcode, in->dtype}};
    if (instruction_is_vector(in))
        defaults.in.vector.from = in->vector.from;
    operands_set_defaults(&defaults.in);
    Operands operands;
    operands_of(in, &operands);
    for (const Operand *operand = operands.items; operand < operands.items + operands.count;
         operand++) {
        if (!operand_is_written(operand, &p.statement, &defaults))
            continue;
        fputc(' ', out);
        if (operand->need != NEED_POSITIONAL && operand->kind != KIND_SWITCH) {
            fputs(operand->name, out);
            fputc('=', out);
        }
        if (!print_value(&p, operand))
            return false;
    }
    return true;
}
