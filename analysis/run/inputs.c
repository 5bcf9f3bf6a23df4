#include "analysis/run/inputs.h"

#include <stdlib.h>

#include "analysis/run/values.h"
#include "sim/base/error.h"
#include "sim/data/dtype.h"
#include "sim/data/tensor_file.h"

typedef struct Maker {
    const Request *request;
    const AivOperator *op;
    Inputs *inputs;
    TensorRequest *said;       /* of each input, by name */
    TypeChoice *choices;       /* of each operand */
    const AivTensorType *like; /* the first file's, for what the request leaves open; or NULL */
} Maker;

static ShortText name_of(const Maker *maker, int number) {
    return target_tensor_name(maker->request->target, maker->said[number].place);
}

static int member_count(const Request *request, int operand) {
    int named = request_members_named(request, SIDE_INPUT, operand);
    return request->target->operands[SIDE_INPUT].items[operand].presence == AIV_OPTIONAL
               ? named
               : (int)aiv_max(named, 1);
}

static bool list_inputs(Maker *maker, AivError *error) {
    const Request *request = maker->request;
    const Operands *operands = request->target->operands;
    size_t total = 0;
    for (size_t i = 0; i < operands[SIDE_INPUT].count; i++)
        total += member_count(request, (int)i);
    if (total > MAX_OPERAND_TENSORS) {
        aiv_refuse(error, "%zu inputs are too many: the limit is %d", total, MAX_OPERAND_TENSORS);
        return false;
    }
    JobInput *items = maker->inputs->items = calloc(total + 1, sizeof *items);
    maker->said = calloc(total + 1, sizeof *maker->said);
    maker->choices = calloc(operands[SIDE_INPUT].count + operands[SIDE_OUTPUT].count + 1,
                            sizeof *maker->choices);
    if (!items || !maker->said || !maker->choices) {
        error_memory(error);
        return false;
    }
    for (int i = 0; i < (int)operands[SIDE_INPUT].count; i++)
        for (int member = 0, count = member_count(request, i); member < count; member++) {
            int number = maker->inputs->count++;
            items[number] = (JobInput){.operand = i, .member = member};
            maker->said[number] =
                request_tensor_said(request, (TensorPlace){SIDE_INPUT, i, member});
        }
    return true;
}

/* ---- Files ---- */

static const TensorFile *open_file(const char *path, const AivDtype *dtype, const AivShape *shape,
                                   AivError *error) {
    TensorFile *file = calloc(1, sizeof *file);
    if (file ? tensor_file_open(file, path, dtype, shape, error) : error_memory(error))
        return file;
    free(file);
    return NULL;
}

static const AivDtype *dtype_said(const TensorRequest *said, const TensorRequest *wider) {
    return said->has_dtype ? &said->type.dtype : wider ? dtype_said(wider, NULL) : NULL;
}

static const AivShape *shape_said(const TensorRequest *said, const TensorRequest *wider) {
    return said->has_shape ? &said->type.shape : wider ? shape_said(wider, NULL) : NULL;
}

/* A .npy file need agree with a --shape or --dtype that has no name only if that can be meant for
 * nothing else. */
static bool open_files(Maker *maker, AivError *error) {
    bool only_files = true;
    for (int i = 0; i < maker->inputs->count; i++)
        only_files &= maker->said[i].path != NULL;
    for (int i = 0; i < maker->inputs->count; i++) {
        TensorRequest *said = &maker->said[i];
        if (!said->path)
            continue;
        if (said->values)
            return aiv_refuse(error, "%s has both --input and --value", name_of(maker, i).text);
        const TensorRequest *every = only_files || !text_has_suffix(said->path, ".npy")
                                         ? &maker->request->every_input
                                         : NULL;
        const TensorFile *file =
            open_file(said->path, dtype_said(said, every), shape_said(said, every), error);
        if (!file)
            return false;
        said->type = file->type;
        said->has_shape = said->has_dtype = true;
        maker->inputs->items[i].contents = (Contents){CONTENTS_FILE, .file = file};
        maker->like = maker->like ? maker->like : &file->type;
    }
    return true;
}

bool inputs_give_to_stream(const Request *request, const Launch *launch, AivError *error) {
    for (const TensorRequest *at = request->tensors; at < request->tensors + request->tensor_count;
         at++) {
        if (at->place.side != SIDE_INPUT || !at->path)
            continue;
        const char *name = target_operand(request->target, at->place)->name;
        const AivTensorType *type = &launch->tensors[launch_find_tensor(launch, name)].type;
        bool raw = !text_has_suffix(at->path, ".npy");
        const TensorFile *file =
            open_file(at->path, raw ? &type->dtype : NULL, raw ? &type->shape : NULL, error);
        if (!file || !stream_set_input(request->target->stream, name, &file->type,
                                       &(Contents){CONTENTS_FILE, .file = file}, error))
            return false;
    }
    return true;
}

/* ---- Types and shapes ---- */

static void state_output_types(Maker *maker) {
    const Operands *operands = maker->request->target->operands;
    TypeChoice *choices = maker->choices + operands[SIDE_INPUT].count;
    for (int i = 0; maker->op->signature.outputs && i < (int)operands[SIDE_OUTPUT].count; i++) {
        TensorRequest said = request_tensor_said(maker->request, (TensorPlace){SIDE_OUTPUT, i});
        choices[i] = (TypeChoice){said.has_dtype, said.absent, said.type.dtype};
    }
}

static bool choose_types(Maker *maker, AivArch arch, AivError *error) {
    const TensorRequest *every = &maker->request->every_input;
    JobInput *items = maker->inputs->items;
    for (size_t i = 0; i < maker->request->target->operands[SIDE_INPUT].count; i++)
        maker->choices[i].absent = true;
    for (int i = 0; i < maker->inputs->count; i++) {
        TypeChoice *choice = &maker->choices[items[i].operand];
        if (!choice->stated)
            *choice = (TypeChoice){maker->said[i].has_dtype, false, maker->said[i].type.dtype};
    }
    state_output_types(maker);
    AivDtype wanted = every->has_dtype           ? every->type.dtype
                      : maker->like              ? maker->like->dtype
                      : maker->choices[0].stated ? maker->choices[0].dtype
                                                 : AIV_FLOAT32;
    const AivCombination *combination;
    /* An operator that lists plain names takes the type as it comes, or refuses it in its job. */
    if (maker->op->signature.inputs &&
        !signature_choose_types(maker->op, arch, wanted, every->has_dtype, maker->choices,
                                &combination, error))
        return false;
    items[0].type = (AivTensorType){wanted, every->type.shape};
    for (int i = 0; i < maker->inputs->count; i++)
        items[i].type.dtype = maker->said[i].has_dtype      ? maker->said[i].type.dtype
                              : maker->op->signature.inputs ? maker->choices[items[i].operand].dtype
                                                            : wanted;
    return true;
}

/* A list's member that nothing describes is like the next one that has a shape. */
static const AivShape *find_shape(const Maker *maker, int number) {
    const JobInput *items = maker->inputs->items;
    const AivShape *shape = shape_said(&maker->said[number], &maker->request->every_input);
    for (int i = number;
         !shape && i < maker->inputs->count && items[i].operand == items[number].operand; i++)
        shape = shape_said(&maker->said[i], NULL);
    return shape ? shape : maker->like ? &maker->like->shape : NULL;
}

static bool refuse_shape(const Maker *maker, int number, AivError *error) {
    const char *op = maker->request->target->name;
    ShortText name = name_of(maker, number);
    if (maker->request->tensor_count == 0)
        return aiv_refuse(error, "%s needs --shape, such as --shape 1024, or an --input file", op);
    return aiv_refuse(error, "%s needs a shape for %s: give --shape %s=1024, --value or --input",
                      op, name.text, name.text);
}

static bool generate(Maker *maker, int number, AivError *error) {
    const Request *request = maker->request;
    const TensorRequest *said = &maker->said[number];
    JobInput *input = &maker->inputs->items[number];
    ValueRange range = said->range.given ? said->range : request->every_input.range;
    if (target_operand(request->target, said->place)->tiling_reads && !range.given &&
        dtype_is_integer(input->type.dtype) &&
        !(said->has_shape && aiv_shape_elements(&said->type.shape) == 0))
        return aiv_refuse(error, "the tiling of %s reads the values of %s: give --value %s=...",
                          request->target->name, name_of(maker, number).text,
                          name_of(maker, number).text);
    const AivShape *shape = find_shape(maker, number);
    if (!shape)
        return refuse_shape(maker, number, error);
    input->type.shape = *shape;
    input->contents = (Contents){CONTENTS_SEEDED, input->type.dtype, request->seed + number, range};
    return true;
}

static bool fill(Maker *maker, int number, AivError *error) {
    const TensorRequest *said = &maker->said[number];
    maker->inputs->items[number].format =
        (*said->format.text ? said : &maker->request->every_input)->format;
    JobInput *input = &maker->inputs->items[number];
    input->type.shape = said->type.shape;
    if (!said->values)
        return said->path || generate(maker, number, error);
    const uint8_t *bytes = values_parse(said->values, said->has_shape, &input->type, error);
    input->contents = (Contents){CONTENTS_BYTES, .bytes = bytes};
    return bytes || error_prefix(error, "the value of %s: ", name_of(maker, number).text);
}

bool inputs_make(const Request *request, AivArch arch, Inputs *inputs, AivError *error) {
    Maker maker = {request, request->target->op, inputs};
    *inputs = (Inputs){0};
    bool ok = list_inputs(&maker, error) && open_files(&maker, error) &&
              choose_types(&maker, arch, error);
    for (int i = 0; ok && i < inputs->count; i++)
        ok = fill(&maker, i, error);
    free(maker.said);
    free(maker.choices);
    return ok;
}
