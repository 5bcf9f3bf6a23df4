/* From a case to a request for an operator, whose signature gives the positions their meaning. */
#include <string.h>

#include "analysis/cases/case.h"
#include "analysis/run/values.h"
#include "sim/base/error.h"
#include "sim/host/attribute.h"

/* A list may also be written flat, if it is the only one: it then takes the positions to spare. */
static TensorPlace find_place(const Operands *operands, const CaseTensors *tensors,
                              TensorPlace place) {
    int spare = tensors->positions - (int)operands->count, list = -1, lists = 0;
    for (size_t i = 0; i < operands->count; i++)
        if (operands->items[i].presence == AIV_LIST) {
            list = (int)i;
            lists++;
        }
    if (spare <= 0 || lists != 1 || tensors->positions != (int)tensors->count ||
        place.operand < list)
        return place;
    return place.operand > list + spare ? (TensorPlace){place.side, place.operand - spare}
                                        : (TensorPlace){place.side, list, place.operand - list};
}

static bool refuse_count(const CaseTensors *tensors, const Target *target, AivError *error) {
    return aiv_refuse(error, "the row has %d input%s, and %s takes %zu", tensors->positions,
                      tensors->positions == 1 ? "" : "s", target->name,
                      target->operands[SIDE_INPUT].count);
}

static bool describe(Request *request, TensorPlace place, const TensorRequest *said,
                     AivError *error) {
    TensorRequest *entry = request_tensor(request, place, error);
    if (!entry)
        return false;
    *entry = *said;
    entry->place = place;
    entry->advisory = place.side == SIDE_OUTPUT;
    return true;
}

/* As with --shape and --dtype, a lone input describes all of an operator's. */
static bool apply_inputs(const CaseTensors *inputs, Request *request, AivError *error) {
    const Target *target = request->target;
    const Operands *operands = &target->operands[SIDE_INPUT];
    bool lone = inputs->count == 1 && !inputs->items[0].said.absent;
    if (lone)
        request->every_input = inputs->items[0].said;
    if (lone && !target->op->signature.inputs)
        return true;
    int reached = 0;
    for (const CaseTensor *at = inputs->items; at && at < inputs->items + inputs->count; at++) {
        TensorPlace place = find_place(operands, inputs, at->said.place);
        reached = place.operand + 1;
        if (reached > (int)operands->count)
            return lone || at->said.absent || refuse_count(inputs, target, error);
        const AivOperand *operand = &operands->items[place.operand];
        if (at->said.absent && operand->presence != AIV_OPTIONAL)
            return aiv_refuse(error, "%s needs its input %s, for which the row has None",
                              target->name, operand->name);
        if (place.member > 0 && operand->presence != AIV_LIST)
            return aiv_refuse(error, "the row has a list for %s, which is one tensor",
                              operand->name);
        if (!at->said.absent && !describe(request, place, &at->said, error))
            return false;
    }
    for (size_t i = (size_t)reached; !lone && i < operands->count; i++)
        if (operands->items[i].presence != AIV_OPTIONAL)
            return refuse_count(inputs, target, error);
    return true;
}

static bool apply_outputs(const CaseTensors *outputs, Request *request, AivError *error) {
    const Operands *operands = &request->target->operands[SIDE_OUTPUT];
    for (const CaseTensor *at = outputs->items; at && at < outputs->items + outputs->count; at++) {
        TensorPlace place = find_place(operands, outputs, at->said.place);
        place.side = SIDE_OUTPUT;
        if (place.operand < (int)operands->count &&
            (place.member == 0 || operands->items[place.operand].presence == AIV_LIST) &&
            !describe(request, place, &at->said, error))
            return false;
    }
    return true;
}

static bool may_have(const AivOperator *op, int input, AivDtype dtype) {
    const AivCombination *at = op->signature.combinations;
    if (!at || !at->dtypes)
        return signature_check_type(op, SIDE_INPUT, input, dtype, &(AivError){0});
    while (at->dtypes && at->dtypes[input] != dtype)
        at++;
    return at->dtypes != NULL;
}

/* The values replace the tensor that the row describes, whose shape stays only if they fit it. */
static bool apply_values(Request *request, int operand, const char *text, AivError *error) {
    TensorRequest *said = request_tensor(request, (TensorPlace){SIDE_INPUT, operand}, error);
    AivShape shape;
    if (!said)
        return false;
    if (!values_shape(text, &shape, error))
        return error_prefix(
            error, "the value of %s: ", target_operand(request->target, said->place)->name);
    int64_t count = aiv_shape_elements(&shape);
    said->has_shape &= count == 1 || count == aiv_shape_elements(&said->type.shape);
    said->values = text;
    /* TTK gives such an input a type of its own choosing, so rows are careless of it. */
    request->every_input.has_dtype = false;
    said->has_dtype = said->has_dtype && may_have(request->target->op, operand, said->type.dtype);
    return true;
}

static bool is_declared(const AivOperator *op, const char *name) {
    return attribute_find(op, name) || operator_find_setting(op, name);
}

bool case_ignores(const Target *target, const CaseAttribute *attribute) {
    const AivOperator *op = target->op;
    return (op->signature.inputs || op->signature.outputs) && !is_declared(op, attribute->name) &&
           signature_find(op, SIDE_INPUT, attribute->name) < 0;
}

static bool apply_attribute(const CaseAttribute *attribute, Request *request, AivError *error) {
    const AivOperator *op = request->target->op;
    int input = signature_find(op, SIDE_INPUT, attribute->name);
    if (is_declared(op, attribute->name))
        return request_set_attribute(request, attribute->name, attribute->text, error);
    if (input >= 0)
        return apply_values(request, input, attribute->text, error);
    return case_ignores(request->target, attribute) ||
           operator_check_setting(op, attribute->name, 0, error);
}

static bool gives_values(const Case *found, const char *input) {
    for (size_t i = 0; i < found->attributes.count; i++)
        if (strcmp(found->attributes.items[i].name, input) == 0)
            return true;
    return false;
}

/* Older rows have no type for an input whose values are among the attributes. */
static bool spread_types(const Case *found, Request *request, AivError *error) {
    const CaseTensors *inputs = &found->inputs;
    const Operands *operands = &request->target->operands[SIDE_INPUT];
    int typed = 0;
    for (int i = 0; i < inputs->positions && i < (int)operands->count; i++) {
        TensorRequest *said = request_tensor(request, (TensorPlace){SIDE_INPUT, i}, error);
        if (!said)
            return false;
        said->has_dtype = !gives_values(found, operands->items[i].name);
        if (said->has_dtype)
            said->type.dtype = inputs->items[typed++].said.type.dtype;
    }
    return typed == inputs->positions - inputs->untyped ||
           aiv_refuse(error, "the row has %d types for %d shapes",
                      inputs->positions - inputs->untyped, inputs->positions);
}

/* A graph tells an operator the length of its list in the attribute N, so rows leave that out. */
static bool apply_list_length(const Case *found, Request *request, AivError *error) {
    const AivAttribute *length = attribute_find(request->target->op, "N");
    return !*found->list_length || !length || length->kind != AIV_INTEGER || length->depth > 0 ||
           request_set_attribute(request, "N", found->list_length, error);
}

bool case_apply(const Case *found, Request *request, AivError *error) {
    request->case_name = found->name;
    request->case_tolerances = found->tolerances.items;
    request->case_tolerance_count = (int)found->tolerances.count;
    bool ok = apply_inputs(&found->inputs, request, error) &&
              (!found->inputs.untyped || spread_types(found, request, error)) &&
              apply_outputs(&found->outputs, request, error) &&
              apply_list_length(found, request, error);
    for (size_t i = 0; ok && i < found->attributes.count; i++)
        ok = apply_attribute(&found->attributes.items[i], request, error);
    return ok;
}
