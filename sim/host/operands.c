/* A job's inputs, outputs and attributes, and the operator's view of them. */
#include "sim/host/operands.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/host/attribute.h"

/* ---- Finding tensors ---- */

static int tensor_total(const Job *job, Side side) {
    return (int)(side == SIDE_INPUT ? job->inputs.count : job->outputs.count);
}

static int operand_at(const Job *job, Side side, int number) {
    return side == SIDE_INPUT ? job->inputs.items[number].operand
                              : job->outputs.items[number].stated.operand;
}

/* The number that the operand's first tensor has, or would have. */
static int first_of(const Job *job, Side side, int operand) {
    int number = 0;
    while (number < tensor_total(job, side) && operand_at(job, side, number) < operand)
        number++;
    return number;
}

static int count_of(const Job *job, Side side, int operand) {
    return first_of(job, side, operand + 1) - first_of(job, side, operand);
}

static int number_of(const Job *job, Side side, const char *name, int member) {
    int operand = signature_find(job->op, side, name);
    return member >= 0 && member < count_of(job, side, operand)
               ? first_of(job, side, operand) + member
               : -1;
}

int aiv_input_count(const AivProblem *problem, const char *name) {
    return count_of(problem->job, SIDE_INPUT, signature_find(problem->job->op, SIDE_INPUT, name));
}

int aiv_output_count(const AivProblem *problem, const char *name) {
    return count_of(problem->job, SIDE_OUTPUT, signature_find(problem->job->op, SIDE_OUTPUT, name));
}

int aiv_input(const AivProblem *problem, const char *name, int member) {
    return number_of(problem->job, SIDE_INPUT, name, member);
}

int aiv_output(const AivProblem *problem, const char *name, int member) {
    return number_of(problem->job, SIDE_OUTPUT, name, member);
}

const AivTensorType *aiv_input_type(const AivProblem *problem, int input) {
    const Job *job = problem->job;
    return (size_t)input < job->inputs.count ? &job->inputs.items[input].type : NULL;
}

AivTensorType *aiv_output_type(const AivProblem *problem, int output) {
    Job *job = problem->job;
    if ((size_t)output >= job->outputs.count)
        return NULL;
    return output < AIV_MAX_TENSORS ? &job->plan.outputs[output] : &job->outputs.items[output].type;
}

const AivShape *aiv_stated_output_shape(const AivProblem *problem, int output) {
    const Job *job = problem->job;
    return (size_t)output < job->outputs.count && job->outputs.items[output].stated.has_shape
               ? &job->outputs.items[output].stated.type.shape
               : NULL;
}

const AivValue *aiv_attribute(const AivProblem *problem, const char *name) {
    const Job *job = problem->job;
    const AivAttribute *attribute = attribute_find(job->op, name);
    return attribute ? job->attributes.items[attribute - job->op->signature.attributes] : NULL;
}

/* ---- Inputs ---- */

static bool take_inputs(Job *job, const JobRequest *request, AivError *error) {
    job->problem.inputs[0] = request->inputs[0].type;
    for (int i = 0; i < request->input_count; i++) {
        const JobInput *input = &request->inputs[i];
        AivOperand operand = signature_operand(job->op, SIDE_INPUT, input->operand);
        if (!signature_check_type(job->op, SIDE_INPUT, input->operand, input->type.dtype, error))
            return false;
        LaunchTensor *tensor =
            launch_add_tensor(&job->launch, signature_tensor_name(&operand, input->member).text,
                              TENSOR_INPUT, &input->type, error);
        if (!tensor)
            return false;
        tensor->contents = input->contents;
        if (i < AIV_MAX_TENSORS)
            job->problem.inputs[i] = input->type;
        if (!ARRAY_PUSH(&job->inputs, *input))
            return error_memory(error);
    }
    for (int i = 0, count = signature_count(job->op, SIDE_INPUT); i < count; i++) {
        AivOperand operand = signature_operand(job->op, SIDE_INPUT, i);
        if (operand.presence == AIV_REQUIRED && count_of(job, SIDE_INPUT, i) == 0)
            return aiv_refuse(error, "%s needs its input %s", job->op->name, operand.name);
    }
    return true;
}

/* ---- Outputs ---- */

static StatedOutput stated_output(const JobRequest *request, int operand, int member) {
    for (int i = 0; i < request->output_count; i++)
        if (request->outputs[i].operand == operand && request->outputs[i].member == member)
            return request->outputs[i];
    return (StatedOutput){operand, member};
}

static int starting_count(const Job *job, const JobRequest *request, int index) {
    AivOperand operand = signature_operand(job->op, SIDE_OUTPUT, index);
    if (signature_find(job->op, SIDE_INPUT, operand.name) >= 0)
        return aiv_input_count(&job->problem, operand.name);
    if (operand.presence != AIV_REQUIRED && stated_output(request, index, 0).absent)
        return 0;
    if (operand.presence != AIV_LIST)
        return 1;
    int count = 0;
    for (int i = 0; i < request->output_count; i++)
        if (request->outputs[i].operand == index)
            count = (int)aiv_max(count, request->outputs[i].member + 1);
    for (int i = 0; count == 0 && i < signature_count(job->op, SIDE_INPUT); i++)
        if (signature_operand(job->op, SIDE_INPUT, i).presence == AIV_LIST)
            count = count_of(job, SIDE_INPUT, i);
    return (int)aiv_max(count, 1);
}

/* Only an operator with a signature lets the user choose an output's type. */
static bool choose_output_types(Job *job, const JobRequest *request, TypeChoice *choices,
                                AivError *error) {
    int inputs = signature_count(job->op, SIDE_INPUT);
    for (int i = 0; i < inputs; i++)
        choices[i].absent = true;
    for (size_t i = job->inputs.count; i-- > 0;)
        choices[job->inputs.items[i].operand] =
            (TypeChoice){.stated = true, .dtype = job->inputs.items[i].type.dtype};
    for (int i = 0; job->op->signature.outputs && i < signature_count(job->op, SIDE_OUTPUT); i++) {
        StatedOutput stated = stated_output(request, i, 0);
        choices[inputs + i] = (TypeChoice){stated.has_dtype, stated.absent, stated.type.dtype};
    }
    return signature_choose_types(job->op, chip_own_arch(job->launch.chip),
                                  job->problem.inputs[0].dtype, false, choices, &job->combination,
                                  error);
}

/* The plan holds the types of the first few outputs, whichever those are at the time. */
static void fill_plan(Job *job) {
    for (size_t i = 0; i < job->outputs.count && i < AIV_MAX_TENSORS; i++)
        job->plan.outputs[i] = job->outputs.items[i].type;
}

static bool add_outputs(Job *job, const JobRequest *request, const TypeChoice *choices,
                        AivError *error) {
    for (int i = 0; i < signature_count(job->op, SIDE_OUTPUT); i++) {
        const char *name = signature_operand(job->op, SIDE_OUTPUT, i).name;
        for (int member = 0, count = starting_count(job, request, i); member < count; member++) {
            JobOutput output = {stated_output(request, i, member),
                                {choices[i].dtype, job->problem.inputs[0].shape},
                                .tensor = aiv_input(&job->problem, name, member)};
            if (output.tensor >= 0)
                output.type = job->inputs.items[output.tensor].type;
            if (!ARRAY_PUSH(&job->outputs, output))
                return error_memory(error);
        }
    }
    fill_plan(job);
    return true;
}

static bool take_outputs(Job *job, const JobRequest *request, AivError *error) {
    int inputs = signature_count(job->op, SIDE_INPUT);
    TypeChoice *choices =
        calloc((size_t)inputs + signature_count(job->op, SIDE_OUTPUT) + 1, sizeof *choices);
    if (!choices)
        return error_memory(error);
    bool ok = choose_output_types(job, request, choices, error) &&
              add_outputs(job, request, choices + inputs, error);
    free(choices);
    return ok;
}

static bool may_have(const Job *job, int index, int count) {
    AivOperand operand = signature_operand(job->op, SIDE_OUTPUT, index);
    if (job->tiling_done || signature_find(job->op, SIDE_INPUT, operand.name) >= 0)
        return count == count_of(job, SIDE_OUTPUT, index);
    return count >= (operand.presence == AIV_REQUIRED) &&
           count <= (operand.presence == AIV_LIST ? MAX_OPERAND_TENSORS : 1);
}

bool aiv_set_output_count(const AivProblem *problem, const char *name, int count, AivError *error) {
    Job *job = problem->job;
    int index = signature_find(job->op, SIDE_OUTPUT, name);
    if (index < 0 || !may_have(job, index, count))
        return aiv_refuse(error, "%s cannot have %d outputs named %s", job->op->name, count, name);
    int first = first_of(job, SIDE_OUTPUT, index), had = count_of(job, SIDE_OUTPUT, index);
    size_t after = job->outputs.count - (size_t)(first + had);
    if (!ARRAY_RESERVE(&job->outputs, job->outputs.count + (size_t)count + 1))
        return error_memory(error);
    JobOutput *outputs = job->outputs.items;
    for (size_t i = 0; i < job->outputs.count; i++)
        outputs[i].type = *aiv_output_type(problem, (int)i);
    AivTensorType type = had > 0 ? outputs[first].type : problem->inputs[0];
    memmove(outputs + first + count, outputs + first + had, after * sizeof *outputs);
    for (int member = had; member < count; member++)
        outputs[first + member] = (JobOutput){{index, member}, type, .tensor = -1};
    job->outputs.count = (size_t)(first + count) + after;
    fill_plan(job);
    return true;
}

bool operands_place_outputs(Job *job, AivError *error) {
    for (size_t i = 0; i < job->outputs.count; i++) {
        JobOutput *output = &job->outputs.items[i];
        AivOperand operand = signature_operand(job->op, SIDE_OUTPUT, output->stated.operand);
        AivTensorType *type = aiv_output_type(&job->problem, (int)i);
        if (output->tensor >= 0) {
            *type = job->inputs.items[output->tensor].type;
            continue;
        }
        output->tensor = job->launch.tensor_count;
        if (!launch_add_tensor(&job->launch,
                               signature_tensor_name(&operand, output->stated.member).text,
                               TENSOR_OUTPUT, type, error))
            return false;
    }
    return true;
}

/* ---- Attributes ---- */

static bool take_attribute(Job *job, const JobRequest *request, const AivAttribute *attribute,
                           AivError *error) {
    const char *text = attribute->fallback;
    for (int i = 0; i < request->attribute_count; i++)
        if (strcmp(request->attributes[i].name, attribute->name) == 0)
            text = request->attributes[i].text;
    if (!text && !attribute->optional)
        return aiv_refuse(error, "%s needs its attribute %s (%s): give --attr %s=VALUE",
                          job->op->name, attribute->name, attribute_type_name(attribute),
                          attribute->name);
    if (!ARRAY_PUSH(&job->attributes, NULL))
        return error_memory(error);
    AivValue **value = &job->attributes.items[job->attributes.count - 1];
    return !text || (*value = attribute_parse(attribute, text, error));
}

bool operands_take(Job *job, const JobRequest *request, AivError *error) {
    bool ok = take_inputs(job, request, error) && take_outputs(job, request, error);
    for (const AivAttribute *at = job->op->signature.attributes; ok && at && at->name; at++)
        ok = take_attribute(job, request, at, error);
    return ok;
}
