/* A job's tensors and attributes, as host code sees them. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "ascendc/folder/folder_job.h"
#include "sim/base/error.h"
#include "sim/data/dtype.h"

/* Values that a tiling reads are copied whole. */
enum { MAX_VALUE_BYTES = 256 << 20 };

void *folder_job_allocate(FolderJob *work, size_t count, size_t bytes) {
    void *memory = calloc(count + 1, bytes);
    if (memory && ARRAY_PUSH(&work->memory, memory))
        return memory;
    free(memory);
    return NULL;
}

/* ---- Tensors ---- */

/* The framework counts the single values of a type that has pairs. */
static AivHostShape host_shape(const AivTensorType *type) {
    AivHostShape copy = {(size_t)type->shape.rank};
    memcpy(copy.dims, type->shape.dims, copy.rank * sizeof *copy.dims);
    if (dtype_is_pair(type->dtype) && copy.rank > 0)
        copy.dims[copy.rank - 1] = 2 * aiv_min(copy.dims[copy.rank - 1], INT64_MAX / 2);
    return copy;
}

static void describe_tensor(AivHostTensor *tensor, const AivTensorType *type, int32_t format) {
    tensor->storage = tensor->origin = host_shape(type);
    tensor->origin_format = tensor->format = format;
    tensor->type = element_number(type->dtype);
}

static bool read_values(FolderJob *work, int input, AivHostTensor *tensor, AivError *error) {
    const LaunchTensor *source = &work->job->launch.tensors[input];
    if (source->bytes > MAX_VALUE_BYTES)
        return aiv_refuse(
            error, "the host code of %s reads the values of %s, which has %s; the limit is %s",
            work->tree->type, source->name, text_bytes(source->bytes).text,
            text_bytes(MAX_VALUE_BYTES).text);
    if (!(tensor->data = folder_job_allocate(work, (size_t)source->bytes, 1)))
        return error_memory(error);
    contents_read(&source->contents, 0, source->bytes, tensor->data);
    return true;
}

/* An output that is declared in the first input's format follows that input. */
static bool choose_format(const FolderJob *work, size_t operand, int number, int32_t *format,
                          AivError *error) {
    const Job *job = work->job;
    bool is_input = operand < work->definition->input_count;
    *format = definition_format(work->definition, job->combination, operand);
    if (!is_input && job->inputs.count > 0 &&
        *format == definition_format(work->definition, job->combination,
                                     (size_t)job->inputs.items[0].operand))
        *format = work->call.inputs.tensors[0].format;
    const char *stated = is_input ? job->inputs.items[number].format.text
                                  : job->outputs.items[number].stated.format.text;
    return !*stated || (*format = format_number(stated)) >= 0 ||
           aiv_refuse(error, "there is no format %s; ND, NCHW and NHWC are some", stated);
}

static bool describe_side(FolderJob *work, Side side, AivError *error) {
    const Job *job = work->job;
    const Definition *definition = work->definition;
    bool inputs = side == SIDE_INPUT;
    size_t first = inputs ? 0 : definition->input_count;
    AivHostSide *to = inputs ? &work->call.inputs : &work->call.outputs;
    to->tensor_count = inputs ? job->inputs.count : job->outputs.count;
    to->slot_count = inputs ? definition->input_count : definition->operand_count - first;
    to->tensors = folder_job_allocate(work, to->tensor_count, sizeof *to->tensors);
    to->slots = folder_job_allocate(work, to->slot_count, sizeof *to->slots);
    if (!to->tensors || !to->slots)
        return error_memory(error);
    int number = 0;
    for (size_t slot = 0; slot < to->slot_count; slot++) {
        const AivHostParameter *operand =
            definition_operand(definition, work->config, first + slot);
        int count = (inputs ? aiv_input_count : aiv_output_count)(&job->problem, operand->name);
        bool values_needed = inputs && (operand->value_needed ||
                                        (slot < 64 && work->functions.values_needed >> slot & 1));
        to->slots[slot] = (AivHostSlot){(size_t)number, (size_t)count};
        for (; count > 0; count--, number++) {
            int32_t format;
            if (!choose_format(work, first + slot, number, &format, error))
                return false;
            describe_tensor(&to->tensors[number],
                            inputs ? aiv_input_type(&job->problem, number)
                                   : aiv_output_type(&job->problem, number),
                            format);
            if (values_needed && !read_values(work, number, &to->tensors[number], error))
                return false;
        }
    }
    return true;
}

/* ---- Attributes ---- */

static size_t item_bytes(AivValueKind kind, int depth) {
    return depth > 0             ? sizeof(AivHostVector)
           : kind == AIV_REAL    ? sizeof(float)
           : kind == AIV_BOOLEAN ? sizeof(bool)
                                 : sizeof(int64_t);
}

static bool store_value(FolderJob *work, AivValueKind kind, int depth, const AivValue *value,
                        void *place) {
    if (depth == 0) {
        if (kind == AIV_REAL)
            *(float *)place = (float)value->real;
        else if (kind == AIV_BOOLEAN)
            *(bool *)place = value->integer;
        else
            *(int64_t *)place = value->integer;
        return true;
    }
    size_t count = (size_t)value->count, bytes = item_bytes(kind, depth - 1);
    char *items = folder_job_allocate(work, count, bytes);
    *(AivHostVector *)place = (AivHostVector){count, count, items};
    for (size_t i = 0; items && i < count; i++)
        if (!store_value(work, kind, depth - 1, &value->items[i], items + i * bytes))
            return false;
    return items != NULL;
}

static bool describe_attributes(FolderJob *work) {
    const AivHostVector *hidden = &work->functions.private_attributes;
    size_t declared = work->definition->source->attributes.size, count = declared + hidden->size;
    const void **values = folder_job_allocate(work, count, sizeof *values);
    work->call.attributes = (AivHostVector){count, count, values};
    for (size_t i = 0; values && i < count; i++) {
        const AivValue *value = i < declared ? work->job->attributes.items[i] : NULL;
        const AivAttribute *attribute = value ? &work->definition->signature.attributes[i] : NULL;
        if (i >= declared) {
            values[i] = ((const void **)hidden->data)[i - declared];
        } else if (value && attribute->kind == AIV_STRING) {
            values[i] = value->string;
        } else if (value) {
            void *place = folder_job_allocate(work, 1, sizeof(AivHostVector));
            if (!place || !store_value(work, attribute->kind, attribute->depth, value, place))
                return false;
            values[i] = place;
        }
    }
    return values != NULL;
}

bool folder_job_describe_problem(FolderJob *work, AivError *error) {
    return describe_side(work, SIDE_INPUT, error) && describe_side(work, SIDE_OUTPUT, error) &&
           (describe_attributes(work) || error_memory(error));
}

/* ---- What was inferred ---- */

static const AivHostParameter *output_operand(const FolderJob *work, size_t output) {
    size_t operand = (size_t)work->job->outputs.items[output].stated.operand;
    return definition_operand(work->definition, work->config,
                              work->definition->input_count + operand);
}

/* The inferred types may be another of the declared combinations than the one that was guessed. */
static bool choose_combination(FolderJob *work, AivError *error) {
    Job *job = work->job;
    TypeChoice *choices =
        folder_job_allocate(work, work->definition->operand_count, sizeof *choices);
    if (!choices)
        return error_memory(error);
    for (size_t i = 0; i < work->definition->operand_count; i++) {
        bool is_input = i < work->definition->input_count;
        const AivHostSide *side = is_input ? &work->call.inputs : &work->call.outputs;
        AivHostSlot slot = side->slots[is_input ? i : i - work->definition->input_count];
        choices[i] = (TypeChoice){.stated = slot.count > 0, .absent = slot.count == 0};
        if (slot.count > 0)
            choices[i].dtype = element_from_number(side->tensors[slot.first].type);
    }
    return signature_choose_types(job->op, chip_own_arch(job->launch.chip),
                                  job->problem.inputs[0].dtype, false, choices, &job->combination,
                                  error);
}

/* A caller allocates the outputs, so a type that the user states stands. */
bool folder_job_take_types(FolderJob *work, AivError *error) {
    for (size_t i = 0; i < work->call.outputs.tensor_count; i++) {
        AivTensorType *type = aiv_output_type(&work->job->problem, (int)i);
        int32_t *inferred = &work->call.outputs.tensors[i].type;
        if (work->job->outputs.items[i].stated.has_dtype)
            *inferred = element_number(type->dtype);
        if (element_from_number(*inferred) == AIV_DTYPE_COUNT)
            return aiv_refuse(
                error, "the InferDataType of %s gives %s the type DT_%s, which is not modelled",
                work->tree->type, output_operand(work, i)->name,
                element_macro_name(*inferred) ? element_macro_name(*inferred) : "UNDEFINED");
        type->dtype = element_from_number(*inferred);
    }
    return choose_combination(work, error);
}

static bool take_shape(FolderJob *work, size_t output, AivTensorType *type, AivError *error) {
    AivShape *shape = &type->shape;
    const AivHostShape *inferred = &work->call.outputs.tensors[output].origin;
    const AivShape *stated = aiv_stated_output_shape(&work->job->problem, (int)output);
    const char *name = output_operand(work, output)->name;
    if (inferred->rank > AIV_MAX_RANK)
        return aiv_refuse(error, "the InferShape of %s gives %s the rank %zu; the limit is %d",
                          work->tree->type, name, inferred->rank, AIV_MAX_RANK);
    *shape = (AivShape){(int)inferred->rank};
    for (int i = 0; i < shape->rank; i++) {
        shape->dims[i] = inferred->dims[i];
        if (shape->dims[i] >= 0)
            continue;
        if (!stated)
            return aiv_refuse(error,
                              "the InferShape of %s gives %s a dimension of %" PRId64
                              "; give its shape with --shape %s=...",
                              work->tree->type, name, shape->dims[i], name);
        *shape = *stated;
        return true;
    }
    if (dtype_is_pair(type->dtype) && shape->rank > 0)
        shape->dims[shape->rank - 1] = aiv_ceil_div(shape->dims[shape->rank - 1], 2);
    return true;
}

/* With no InferShape: as stated, or as the input that it follows, or as the first input. */
static void assume_shape(FolderJob *work, size_t output, AivShape *shape) {
    const AivProblem *problem = &work->job->problem;
    const AivHostParameter *operand = output_operand(work, output);
    const AivShape *stated = aiv_stated_output_shape(problem, (int)output);
    int member = work->job->outputs.items[output].stated.member;
    int followed =
        aiv_input(problem, operand->follows_shape ? operand->follows : operand->name, member);
    if (stated || followed >= 0)
        *shape = stated ? *stated : aiv_input_type(problem, followed)->shape;
    else if (member == 0)
        aiv_note(problem,
                 "%s has no InferShape, so %s was given the first input's shape; "
                 "--shape %s=... gives it another",
                 work->tree->type, operand->name, operand->name);
}

/* Such as FRACTAL_NZ and NC1HWC0, which split a dimension and pad it. */
static bool is_blocked(const FormatName *format) {
    return strstr(format->text, "FRACTAL") || strstr(format->text, "C0");
}

bool folder_job_take_shapes(FolderJob *work, AivError *error) {
    bool from_blocks = false;
    for (size_t i = 0; i < work->job->inputs.count; i++)
        from_blocks |= is_blocked(&work->job->inputs.items[i].format);
    for (size_t i = 0; i < work->call.outputs.tensor_count; i++) {
        AivHostTensor *tensor = &work->call.outputs.tensors[i];
        AivTensorType *type = aiv_output_type(&work->job->problem, (int)i);
        if (!work->functions.infer_shape)
            assume_shape(work, i, &type->shape);
        else if (!take_shape(work, i, type, error))
            return false;
        describe_tensor(tensor, type, tensor->format);
        const StatedOutput *stated = &work->job->outputs.items[i].stated;
        if ((from_blocks || is_blocked(&stated->format)) && stated->has_shape) {
            type->shape = stated->type.shape;
            tensor->storage = host_shape(type);
        }
    }
    return true;
}
