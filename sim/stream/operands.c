#include "sim/stream/operands.h"

#include <string.h>

#include "sim/data/dtype.h"
#include "sim/routine/routine.h"
#include "sim/vector/layout.h"
#include "sim/vf/vf.h"

#define IN(form) (1U << FORM_##form)
#define AT(member) offsetof(Statement, in.member)

enum { ACCESS = IN(LOAD) | IN(STORE) };

/* Each list is in the order of its enumeration. */
static const char *const pipes[] = {"s", "v", "mte2", "mte3", NULL};
static const char *const pipes_or_all[] = {"s", "v", "mte2", "mte3", "all", NULL};
static const char *const l2_modes[] = {"normal", "bypass", NULL};
static const char *const atomics[] = {"none", "add", "max", "min", NULL};
static const char *const results[] = {"kept", "sum", "clock", "ar", "merged", "extreme", NULL};
static const char *const overflows[] = {"usual", "wrap", "saturate", NULL};
static const char *const updates[] = {"add", "max", "min", "exchange", "compare_exchange", NULL};

// clang-format off
#define AXIS(i, size, gm_stride, ub_stride, before, after) \
    {"size" #i, IN(ND), KIND_STRIDE, NEED_OPTIONAL, AT(nd.sizes[i]), size}, \
    {"gm_stride" #i, IN(ND), KIND_INTEGER, NEED_OPTIONAL, AT(nd.gm_strides[i]), gm_stride}, \
    {"ub_stride" #i, IN(ND), KIND_STRIDE, NEED_OPTIONAL, AT(nd.ub_strides[i]), ub_stride}, \
    {"before" #i, IN(ND), KIND_SHORT, NEED_OPTIONAL, AT(nd.pad_before[i]), before}, \
    {"after" #i, IN(ND), KIND_SHORT, NEED_OPTIONAL, AT(nd.pad_after[i]), after}
#define OUTER_AXIS(i) AXIS(i, NULL, NULL, NULL, NULL, NULL)
#define ENTRY(list, i, meaning) {#list #i, IN(LISTS), KIND_SHORT, NEED_OPTIONAL, AT(lists.list.blocks[i]), meaning}
#define ENTRIES(list, a, b, c) ENTRY(list, a, NULL), ENTRY(list, b, NULL), ENTRY(list, c, NULL)
#define LIST(list, start, entry, stride, half) \
    {#list, IN(LISTS), KIND_UB, NEED_REQUIRED, AT(lists.list.at), start}, \
    ENTRY(list, 0, entry), ENTRIES(list, 1, 2, 3), ENTRIES(list, 4, 5, 6), ENTRIES(list, 7, 8, 9), ENTRIES(list, 10, 11, 12), ENTRIES(list, 13, 14, 15), \
    {#list "_repeat_stride", IN(LISTS), KIND_STRIDE, NEED_OPTIONAL, AT(lists.list.repeat_stride), stride}, \
    {#list "_high", IN(LISTS), KIND_SWITCH, NEED_OPTIONAL, AT(lists.list.high), half}

const Operand operand_table[] = {
    {"dtype", ACCESS, KIND_DTYPE, NEED_OPTIONAL, AT(dtype), "Default: the tensor's type, or float32 in UB"},
    {"dtype", IN(CALL), KIND_DTYPE, NEED_OPTIONAL, AT(dtype), "The type that `T` stands for. Default float32"},

    {"ub", IN(COPY), KIND_UB, NEED_REQUIRED, AT(copy.ub), "The first burst in UB"},
    {"gm", IN(COPY), KIND_GM, NEED_REQUIRED, AT(copy.gm), "The first burst in GM"},
    {"bytes", IN(COPY), KIND_INTEGER, NEED_REQUIRED, AT(copy.bytes), "The length of a burst"},
    {"bursts", IN(COPY), KIND_INTEGER, NEED_OPTIONAL, AT(copy.bursts), "Default 1"},
    {"gm_gap", IN(COPY), KIND_INTEGER, NEED_OPTIONAL, AT(copy.gm_gap), "Bytes from the end of one burst to the start of the next"},
    {"ub_gap", IN(COPY), KIND_INTEGER, NEED_OPTIONAL, AT(copy.ub_gap), "The same in UB, from the end of a burst's last 32-byte block"},
    {"dtype", IN(COPY), KIND_DTYPE, NEED_OPTIONAL, AT(dtype), "The type of the padding, or of atomic elements. Default: the tensor's, or uint8 if a length is not whole elements of that"},
    {"pad_left", IN(COPY), KIND_INTEGER, NEED_OPTIONAL, AT(copy.pad_left), "Bytes of padding before each burst that comes in"},
    {"pad_right", IN(COPY), KIND_INTEGER, NEED_OPTIONAL, AT(copy.pad_right), "Bytes of padding after it"},
    {"pad_value", IN(COPY), KIND_ELEMENT, NEED_OPTIONAL, AT(copy.pad_value), "What the padding holds", AT(copy.pad)},
    {"inner", IN(COPY), KIND_STRIDE, NEED_OPTIONAL, AT(copy.inner.passes), "950: how many times all the bursts are copied. Default 1"},
    {"inner_ub_stride", IN(COPY), KIND_STRIDE, NEED_OPTIONAL, AT(copy.inner.ub_stride), "Bytes from one such pass's start to the next, in UB"},
    {"inner_gm_stride", IN(COPY), KIND_INTEGER, NEED_OPTIONAL, AT(copy.inner.gm_stride), "The same in GM"},
    {"outer", IN(COPY), KIND_STRIDE, NEED_OPTIONAL, AT(copy.outer.passes), "950: how many times the inner loop is done. Default 1"},
    {"outer_ub_stride", IN(COPY), KIND_STRIDE, NEED_OPTIONAL, AT(copy.outer.ub_stride), "As for the inner loop"},
    {"outer_gm_stride", IN(COPY), KIND_INTEGER, NEED_OPTIONAL, AT(copy.outer.gm_stride), "As for the inner loop"},
    {"atomic", IN(COPY), KIND_CHOICE, NEED_OPTIONAL, AT(copy.atomic), "How a copy out combines its elements with those in GM", 0, atomics},
    {"l2", IN(COPY), KIND_CHOICE, NEED_OPTIONAL, AT(copy.bypass_l2), "Whether the data takes a place in L2", 0, l2_modes},
    {"compact", IN(COPY), KIND_SWITCH, NEED_OPTIONAL, AT(copy.compact), "950: the bursts lie end to end in UB"},
    {"tiling", IN(COPY), KIND_SWITCH, NEED_OPTIONAL, AT(copy.tiling), "Part of the tiling-data load, which may use the reserve"},
    {"signals", IN(COPY), KIND_SWITCH, NEED_OPTIONAL, AT(copy.signals), "The bytes in GM are polled: a write there orders this block before those that read it"},

    {"ub", IN(ND), KIND_UB, NEED_REQUIRED, AT(nd.ub), "The first element in UB, padding included"},
    {"gm", IN(ND), KIND_GM, NEED_REQUIRED, AT(nd.gm), "The first element in GM"},
    {"dtype", IN(ND), KIND_DTYPE, NEED_OPTIONAL, AT(dtype), "Default: the tensor's type"},
    AXIS(0, "Elements along the innermost axis. Default 1. Axes 1 to 4 have the same five operands", "Bytes from one such element to the next, in GM. Default 0", "The same in UB", "Elements of padding before the axis", "And after it"),
    OUTER_AXIS(1), OUTER_AXIS(2), OUTER_AXIS(3), OUTER_AXIS(4),
    {"pad_value", IN(ND), KIND_ELEMENT, NEED_OPTIONAL, AT(nd.pad_value), "What the padding holds. Default 0"},
    {"nearest", IN(ND), KIND_SWITCH, NEED_OPTIONAL, AT(nd.nearest), "The padding repeats the elements at the edge"},
    {"l2", IN(ND), KIND_CHOICE, NEED_OPTIONAL, AT(nd.bypass_l2), "Whether the data takes a place in L2", 0, l2_modes},

    {"dtype", IN(LISTS), KIND_DTYPE, NEED_OPTIONAL, AT(dtype), "Of 1, 2 or 4 bytes. Default float32"},
    LIST(dst, "Where the results' blocks are counted from", "How many 32-byte blocks past `dst` the first lies, and so on to `dst15`. By default they follow each other", "Bytes that each moves on by, from one repeat to the next. Default 0", "A one-byte type has the upper half of each block, and not the lower"),
    LIST(a, "The same for the sources, with `a0` to `a15`, `a_repeat_stride` and `a_high`", NULL, NULL, NULL),
    {"repeats", IN(LISTS), KIND_STRIDE, NEED_OPTIONAL, AT(lists.repeats), "Default 1"},

    {"from", IN(FLAG), KIND_CHOICE, NEED_POSITIONAL, AT(sync.from), "The pipe that sets", 0, pipes},
    {"to", IN(FLAG), KIND_CHOICE, NEED_POSITIONAL, AT(sync.to), "The pipe that waits", 0, pipes},
    {"pipe", IN(LOCK) | IN(CORES), KIND_CHOICE, NEED_POSITIONAL, AT(sync.on), "The pipe that executes it", 0, pipes},
    {"pipe", IN(BARRIER), KIND_CHOICE, NEED_POSITIONAL, AT(sync.on), "Whose earlier work it waits for", 0, pipes_or_all},
    {"id", IN(FLAG), KIND_INTEGER, NEED_POSITIONAL, AT(sync.id), "Each pair of pipes has flags 0 to 7"},
    {"id", IN(LOCK), KIND_INTEGER, NEED_POSITIONAL, AT(sync.id), "A core has locks 0 to 31"},
    {"id", IN(CORES), KIND_INTEGER, NEED_POSITIONAL, AT(sync.id), "There are cross-core flags 0 to 15"},
    {"managed", IN(FLAG), KIND_SWITCH, NEED_OPTIONAL, AT(sync.managed), "The TPipe gave out the id, so it may be one of the reserved 6 and 7"},
    {"pair", IN(CORES), KIND_SWITCH, NEED_OPTIONAL, AT(sync.pair), "Mode 1: only between cores 2n and 2n + 1"},
    {"no_wait", IN(LOCK), KIND_SWITCH, NEED_OPTIONAL, AT(sync.no_wait), "Mode 1, in which `get_buf` does not block"},

    {"ub", ACCESS, KIND_UB, NEED_FIRST_WAY, AT(access.ub), "The element, if it is in UB"},
    {"gm", ACCESS, KIND_GM, NEED_SECOND_WAY, AT(access.gm), "The element, if it is in GM", AT(access.in_gm)},
    {"gm", IN(LINE), KIND_GM, NEED_OPTIONAL, AT(access.gm), "An address in the line. Without it, `flush` takes the whole cache", AT(access.in_gm)},
    {"count", IN(LOAD), KIND_INTEGER, NEED_OPTIONAL, AT(access.count), "Consecutive elements. Default 1"},
    {"expect", IN(LOAD), KIND_ELEMENT, NEED_OPTIONAL, AT(access.value), "What the recorded kernel loaded. Any other value refuses the run", AT(access.expected)},
    {"value", IN(STORE), KIND_ELEMENT, NEED_REQUIRED, AT(access.value), "What is stored"},
    {"tiling", ACCESS | IN(LINE), KIND_SWITCH, NEED_OPTIONAL, AT(access.tiling), "Part of the tiling-data load"},
    {"uncached", ACCESS, KIND_SWITCH, NEED_OPTIONAL, AT(access.uncached), "It goes to GM past the scalar cache, and the scalar pipe waits for it"},

    {"update", IN(UPDATE), KIND_CHOICE, NEED_POSITIONAL, AT(access.update), "What becomes of the element", 0, updates},
    {"gm", IN(UPDATE), KIND_GM, NEED_REQUIRED, AT(access.gm), "The element", AT(access.in_gm)},
    {"dtype", IN(UPDATE), KIND_DTYPE, NEED_OPTIONAL, AT(dtype), "Default: the tensor's type"},
    {"value", IN(UPDATE), KIND_ELEMENT, NEED_REQUIRED, AT(access.given), "What it is combined with, or replaced by"},
    {"if", IN(UPDATE), KIND_ELEMENT, NEED_OPTIONAL, AT(access.compared), "What `compare_exchange` must find. Default 0"},
    {"expect", IN(UPDATE), KIND_ELEMENT, NEED_OPTIONAL, AT(access.value), "What the recorded kernel found. Any other value refuses the run", AT(access.expected)},

    {"result", IN(RESULT), KIND_CHOICE, NEED_POSITIONAL, AT(access.result), "Which one", 0, results},
    {"expect", IN(RESULT), KIND_INTEGER, NEED_OPTIONAL, AT(access.value), "The bits that the recorded kernel read. Any others refuse the run", AT(access.expected)},

    {"ops", IN(WORK), KIND_INTEGER, NEED_OPTIONAL, AT(scalar.counts[SCALAR_SIMPLE]), "Simple operations"},
    {"divides", IN(WORK), KIND_INTEGER, NEED_OPTIONAL, AT(scalar.counts[SCALAR_DIVIDE]), "64-bit divisions"},
    {"multiplies", IN(WORK), KIND_INTEGER, NEED_OPTIONAL, AT(scalar.counts[SCALAR_MULTIPLY]), "Integer multiplications"},
    {"floats", IN(WORK), KIND_INTEGER, NEED_OPTIONAL, AT(scalar.counts[SCALAR_FLOAT]), "Operations on floats"},
    {"loads", IN(WORK), KIND_INTEGER, NEED_OPTIONAL, AT(scalar.counts[SCALAR_STACK_LOAD]), "Loads from the stack"},
    {"stores", IN(WORK), KIND_INTEGER, NEED_OPTIONAL, AT(scalar.counts[SCALAR_STACK_STORE]), "Stores to the stack"},
    {"branches", IN(WORK), KIND_INTEGER, NEED_OPTIONAL, AT(scalar.counts[SCALAR_BRANCH]), "Conditional branches"},
    {"queue_calls", IN(WORK), KIND_INTEGER, NEED_OPTIONAL, AT(scalar.counts[SCALAR_QUEUE_CALL]), "Calls of a queue, for their bookkeeping"},

    {"start", IN(BUFFER), KIND_INTEGER, NEED_POSITIONAL, AT(buffer.start), "Its first byte in UB"},
    {"bytes", IN(BUFFER), KIND_INTEGER, NEED_POSITIONAL, AT(buffer.bytes), "Its length"},
    {"label", IN(BUFFER), KIND_TEXT, NEED_OPTIONAL, AT(buffer.name), "What faults and traces call it, if not its name"},

    {"text", IN(TEXT), KIND_TEXT, NEED_REQUIRED, AT(text), "What is printed"},

    {"kind", IN(MISUSE), KIND_FAULT, NEED_POSITIONAL, AT(misuse.kind), "The kind of fault"},
    {"message", IN(MISUSE), KIND_TEXT, NEED_REQUIRED, AT(misuse.message), "What the fault says"},
    {"stops", IN(MISUSE), KIND_SWITCH, NEED_OPTIONAL, AT(misuse.stops), "The core goes no further"},
    {"warning", IN(MISUSE), KIND_SWITCH, NEED_OPTIONAL, AT(misuse.warning), "It is not an error"},

    {"dtype", IN(ROUTINE), KIND_DTYPE, NEED_OPTIONAL, AT(dtype), "The type of its data. Default float32"},
    {"tmp", IN(ROUTINE), KIND_UB, NEED_OPTIONAL, AT(routine.tmp), "Its temporary space", AT(routine.has_tmp)},
    {"tmp_bytes", IN(ROUTINE), KIND_STRIDE, NEED_OPTIONAL, AT(routine.tmp_bytes), "The length of that"},
    {"reuse", IN(ROUTINE), KIND_SWITCH, NEED_OPTIONAL, AT(routine.reuse), "It may work in its source"},

    {"threads", IN(CALL), KIND_INTEGER, NEED_OPTIONAL, AT(call.threads), "How many threads run it. A SIMT function needs this"},
    {0}};

/* Those that a vector instruction may have, besides what its row names. */
static const Operand
    own_type = {"dtype", 0, KIND_DTYPE, NEED_OPTIONAL, AT(dtype), "The type of `dst`; or of `a`, where `dst` holds bits or indices. Default float32"},
    source_type = {"from", 0, KIND_DTYPE, NEED_OPTIONAL, AT(vector.from), "The type of the sources, where it may differ from `dtype`"},
    scalar = {"value", 0, KIND_ELEMENT, NEED_REQUIRED, AT(vector.value), "The scalar source"},
    overflow = {"overflow", 0, KIND_CHOICE, NEED_OPTIONAL, AT(vector.overflow), "What CTRL asks for: a cast to an integer wraps; or floats stop at their largest and NaN gives 0, and integer sums and products saturate", 0, overflows},
    count = {"count", 0, KIND_INTEGER, NEED_FIRST_WAY, AT(vector.count), "Elements in all, or in each row"},
    rows = {"rows", 0, KIND_INTEGER, NEED_OPTIONAL, AT(vector.rows), "How many times `count` is done, a repeat stride apart"},
    repeats = {"repeats", 0, KIND_INTEGER, NEED_SECOND_WAY, AT(vector.repeats), "Repeats, each of 256 bytes of the widest type"},
    mask = {"mask", 0, KIND_MASK, NEED_WITH_SECOND_WAY, AT(vector.mask), "The active lanes of each repeat: the first N, or `bits(0x...)` with lane 0 lowest. Default all"};
// clang-format on

static Operand *add(Operands *operands, Operand operand) {
    operands->items[operands->count] = operand;
    return &operands->items[operands->count++];
}

static uint16_t in_tensor(int role, size_t offset) {
    return (uint16_t)(AT(vector.operands) + role * sizeof(VectorOperand) + offset);
}

static void add_strides(const OperandRow *tensor, int role, Operands *operands) {
    if (tensor->most_block_stride)
        add(operands, (Operand){tensor->block_stride_name, 0, KIND_STRIDE, NEED_OPTIONAL,
                                in_tensor(role, offsetof(VectorOperand, block_stride)),
                                "Bytes from one 32-byte block's start to the next. Default 32"});
    if (tensor->most_repeat_stride)
        add(operands, (Operand){tensor->repeat_stride_name, 0, KIND_STRIDE, NEED_OPTIONAL,
                                in_tensor(role, offsetof(VectorOperand, repeat_stride)),
                                tensor->list ? "The list's length. Default 0"
                                             : "Bytes from one repeat's start to the next. Default "
                                               "that of contiguous repeats"});
}

static void add_vector_operands(const VectorRow *row, Operands *operands) {
    add(operands, own_type);
    if (row->pairs)
        add(operands, source_type)->need =
            row->rules & RULE_CONVERTS ? NEED_REQUIRED : NEED_OPTIONAL;
    for (int role = 0; role < MAX_VECTOR_OPERANDS && row->operands[role].name; role++)
        add(operands, (Operand){row->operands[role].name, 0, KIND_UB, NEED_REQUIRED,
                                in_tensor(role, offsetof(VectorOperand, at))});
    if (row->mode)
        add(operands, (Operand){row->mode->name, 0, KIND_CHOICE,
                                row->mode->required ? NEED_REQUIRED : NEED_OPTIONAL,
                                AT(vector.mode), row->mode->meaning, 0, row->mode->words});
    if (row->rules & RULE_HAS_VALUE)
        add(operands, scalar);
    if (vector_row_overflows(row))
        add(operands, overflow);
    add(operands, count)->need = row->rules & RULE_COUNT_ONLY ? NEED_REQUIRED : NEED_FIRST_WAY;
    if (row->rules & RULE_HAS_ROWS)
        add(operands, rows);
    if (!(row->rules & RULE_COUNT_ONLY)) {
        add(operands, repeats);
        add(operands, mask);
    }
    for (int role = 0; role < MAX_VECTOR_OPERANDS; role++)
        add_strides(&row->operands[role], role, operands);
}

static void add_parameters(const VfSignature *signature, Operands *operands) {
    static const OperandKind kinds[] = {[VF_INTEGER] = KIND_INTEGER,
                                        [VF_REAL] = KIND_REAL,
                                        [VF_UB_POINTER] = KIND_UB_POINTER,
                                        [VF_GM_POINTER] = KIND_GM_POINTER};
    for (int i = 0; i < signature->parameter_count; i++)
        operands->items[operands->count++] = (Operand){
            .name = signature->parameters[i].name,
            .kind = kinds[signature->parameters[i].kind],
            .need = NEED_REQUIRED,
            .offset = (uint16_t)(offsetof(Statement, arguments) + i * sizeof(CallArgument))};
}

static void add_routine_parameters(const Routine *routine, Operands *operands) {
    if (routine_has_type(routine, SECOND_TYPE))
        add(operands, (Operand){"second", 0, KIND_DTYPE, NEED_REQUIRED, AT(routine.second)});
    if (routine_has_type(routine, THIRD_TYPE))
        add(operands, (Operand){"third", 0, KIND_DTYPE, NEED_REQUIRED, AT(routine.third)});
    for (int i = 0; routine->parameters[i].name; i++) {
        const Parameter *parameter = &routine->parameters[i];
        bool tensor = parameter_is_tensor(parameter), sized = parameter->kind <= PARAMETER_PITCH;
        add(operands, (Operand){parameter->name, 0,
                                tensor                                 ? KIND_UB
                                : parameter->kind == PARAMETER_REAL    ? KIND_REAL
                                : parameter->kind == PARAMETER_ELEMENT ? KIND_ELEMENT
                                                                       : KIND_INTEGER,
                                sized && !parameter->optional ? NEED_REQUIRED : NEED_OPTIONAL,
                                (uint16_t)(AT(routine.arguments) + i * sizeof(int64_t)), NULL,
                                (uint16_t)(tensor ? AT(routine.given) + i : 0)});
    }
}

void operands_of(const Instruction *in, Operands *operands) {
    operands->count = 0;
    for (const Operand *operand = operand_table; operand->name; operand++)
        if (operand->forms >> instruction_info(in)->form & 1)
            operands->items[operands->count++] = *operand;
    if (instruction_is_vector(in))
        add_vector_operands(vector_row(in), operands);
    if (in->opcode == OP_ROUTINE && in->routine.routine)
        add_routine_parameters(in->routine.routine, operands);
    if (in->opcode == OP_CALL && in->call.program)
        add_parameters(vf_signature(in->call.program), operands);
}

void operands_set_defaults(Instruction *in) {
    Form form = instruction_info(in)->form;
    if (form == FORM_COPY)
        in->copy.bursts = in->copy.inner.passes = in->copy.outer.passes = 1;
    for (int axis = 0; form == FORM_ND && axis < COPY_AXES; axis++)
        in->nd.sizes[axis] = 1;
    if (form == FORM_LISTS)
        in->lists.repeats = 1;
    for (int i = 0; form == FORM_LISTS && i < LISTED_BLOCKS; i++)
        in->lists.dst.blocks[i] = in->lists.a.blocks[i] = (int16_t)i;
    if (form == FORM_LOAD || form == FORM_STORE)
        in->access = (AccessOperands){.ub.buffer = NO_BUFFER, .count = 1};
    if (!instruction_is_vector(in))
        return;
    for (int role = 0; role < MAX_VECTOR_OPERANDS; role++)
        in->vector.operands[role] = vector_default_strides(in, role);
    vector_lane_mask(in, vector_lanes(in), in->vector.mask);
    /* A line gives one of these. With both so, count=-1 faults as any negative count does. */
    in->vector.count = in->vector.repeats = BY_REPEATS;
}

static bool differs(const Operand *operand, const Statement *a, const Statement *b) {
    static const uint8_t sizes[] = {
        [KIND_CHOICE] = 1, [KIND_SWITCH] = 1,  [KIND_TEXT] = sizeof(char *),
        [KIND_STRIDE] = 4, [KIND_INTEGER] = 8, [KIND_MASK] = 16,
        [KIND_SHORT] = 2,  [KIND_ELEMENT] = 8, [KIND_REAL] = 8};
    return memcmp(operand_field(a, operand->offset), operand_field(b, operand->offset),
                  sizes[operand->kind]) != 0;
}

bool operand_is_written(const Operand *operand, const Statement *statement,
                        const Statement *defaults) {
    const Instruction *in = &statement->in;
    if (operand->given_offset)
        return *(const bool *)operand_field(statement, operand->given_offset);
    if (in->opcode == OP_CALL && operand->offset == AT(call.threads))
        return vf_signature(in->call.program)->simt;
    if (operand->need == NEED_OPTIONAL && operand->kind == KIND_DTYPE &&
        operand->offset != AT(dtype))
        return in->vector.from != in->dtype;
    if (operand->need == NEED_OPTIONAL)
        return operand->kind == KIND_DTYPE || differs(operand, statement, defaults);
    if (operand->need == NEED_REQUIRED || operand->need == NEED_POSITIONAL)
        return true;
    bool second_way = instruction_is_vector(in) ? in->vector.count == BY_REPEATS : in->access.in_gm;
    if (operand->need == NEED_WITH_SECOND_WAY)
        return second_way && differs(operand, statement, defaults);
    return second_way == (operand->need == NEED_SECOND_WAY);
}

AivDtype operand_value_dtype(OperandKind kind, const Instruction *in) {
    if (kind == KIND_REAL)
        return AIV_FLOAT64;
    /* These are only ever moved, so their values are written as plain bits. */
    AivDtype dtype = instruction_is_vector(in) ? vector_value_dtype(in) : in->dtype;
    switch (dtype) {
    case AIV_BOOL: return AIV_UINT8;
    case AIV_COMPLEX32: return AIV_UINT32;
    case AIV_COMPLEX64:
    case AIV_COMPLEX128: return AIV_UINT64;
    default: return dtype > AIV_BOOL ? AIV_UINT8 : dtype;
    }
}

void operand_store(Statement *statement, OperandKind kind, size_t offset, int64_t value,
                   int32_t region) {
    void *field = operand_field(statement, offset);
    switch (kind) {
    case KIND_STRIDE: *(int32_t *)field = ub_address(value, NO_BUFFER).address; break;
    case KIND_SHORT:
        *(int16_t *)field = (int16_t)aiv_max(INT16_MIN, aiv_min(value, INT16_MAX));
        break;
    case KIND_ELEMENT:
    case KIND_REAL:
        *(uint64_t *)field =
            dtype_bits_from_int64(operand_value_dtype(kind, &statement->in), value);
        break;
    case KIND_MASK: vector_lane_mask(&statement->in, value, field); break;
    case KIND_UB: *(UbAddress *)field = ub_address(value, region); break;
    case KIND_GM: *(GmAddress *)field = (GmAddress){value, region}; break;
    case KIND_UB_POINTER:
    case KIND_GM_POINTER: *(CallArgument *)field = (CallArgument){(uint64_t)value, region}; break;
    default: *(int64_t *)field = value;
    }
}
