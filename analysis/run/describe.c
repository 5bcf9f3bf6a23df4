#include "analysis/run/describe.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/run/options/option.h"
#include "sim/base/error.h"
#include "sim/data/dtype.h"
#include "sim/data/shape.h"
#include "sim/host/attribute.h"

typedef struct Lister {
    Result *result;
    bool failed; /* for want of memory */
} Lister;

static void add(Lister *lister, const char *name, SqlValue value, bool given) {
    NamedValues *settings = &lister->result->settings;
    if (!ARRAY_PUSH(settings, (NamedValue){NULL, value, given})) {
        lister->failed = true;
        return;
    }
    NamedValue *added = &settings->items[settings->count - 1];
    lister->failed |= !(added->name = strdup(name));
    if (value.type == SQL_TEXT)
        lister->failed |= !(added->value.text = strdup(value.text));
}

static void add_choice(Lister *lister, const char *name, Switch asked, const char *value) {
    add(lister, name, sql_text(value), asked != SWITCH_UNSET);
}

static SqlValue number_or_text(const char *text) {
    int64_t integer;
    double real;
    if (text_parse_integer(text, &integer))
        return sql_int(integer);
    return text_parse_real(text, &real) ? sql_real(real) : sql_text(text);
}

ShortText describe_attribute_name(const char *name) {
    const Option *option = request_find_option(name);
    return text_short("%s%s", option && option->set != option_set_setting ? "attr." : "", name);
}

static void add_attribute(Lister *lister, const AivAttribute *attribute, const AivValue *value) {
    const Request *request = &lister->result->request;
    bool given = false;
    for (int i = 0; i < request->attribute_count; i++)
        given |= strcmp(request->attributes[i].name, attribute->name) == 0;
    char *text = attribute_text(attribute, value);
    lister->failed |= !text;
    if (text)
        add(lister, describe_attribute_name(attribute->name).text,
            attribute->kind == AIV_STRING ? sql_text(text) : number_or_text(text), given);
    free(text);
}

static void add_operator_settings(Lister *lister, const Job *job) {
    for (size_t i = 0; i < job->attributes.count; i++)
        if (job->attributes.items[i])
            add_attribute(lister, &job->op->signature.attributes[i], job->attributes.items[i]);
    for (const SettingValue *at = job->settings; at < job->settings + job->setting_count; at++)
        add(lister, at->name, at->is_real ? sql_real(at->real) : sql_int(at->value), at->given);
    lister->result->setup.operator_settings = (int)lister->result->settings.count;
}

static void add_simulation(Lister *lister, const Launch *launch) {
    static const char *const loads[] = {"ub", "tail", "direct", "none"};
    const Request *request = &lister->result->request;
    add_choice(lister, "l2", request->warm_l2, launch->warm_l2 ? "warm" : "cold");
    add_choice(lister, "simt-stores", request->masked_simt_stores,
               launch->masked_simt_stores ? "masked" : "lane");
    add_choice(lister, "release-reserves", request->release_reserves,
               launch->release_reserves ? "on" : "off");
    if (launch->first_launch)
        add_choice(lister, "first-launch", request->first_launch, "on");
    if (request->every_warp)
        add_choice(lister, "every-warp", SWITCH_ON, "on");
    if (!request->target->stream) {
        add_choice(lister, "auto-sync", request->auto_sync, launch->auto_sync ? "on" : "off");
        add(lister, "tiling-load", sql_text(loads[request->tiling_load]),
            request->tiling_load != TILING_LOAD_UB);
    }
    if (request->target->op || request->has_seed)
        add(lister, "seed", sql_int((int64_t)request->seed), request->has_seed);
    for (const ChipChange *at = request->chip_changes;
         at < request->chip_changes + request->chip_change_count; at++)
        add(lister, at->key, number_or_text(at->value), true);
}

/* "D.TILE" is 256, or 1 if no value was given. */
static void add_pairs(Lister *lister, const char *option, const BuildWords *words) {
    for (int i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        int length = (int)strcspn(word, "=");
        add(lister, text_short("%s.%.*s", option, length, word).text,
            word[length] ? number_or_text(word + length + 1) : sql_int(1), true);
    }
}

/* "with", "with2" ... */
static void add_folders(Lister *lister, const char *option, const BuildWords *words) {
    for (int i = 0; i < words->count; i++)
        add(lister, i ? text_short("%s%d", option, i + 1).text : option, sql_text(words->items[i]),
            true);
}

static void add_build(Lister *lister, const BuildOptions *build) {
    add_pairs(lister, "D", &build->defines);
    add_pairs(lister, "const", &build->constants);
    add_folders(lister, "I", &build->includes);
    add_folders(lister, "with", &build->trees);
    if (build->tile_loop)
        add(lister, "tile-loop", sql_text(build->tile_loop), true);
}

static void add_checking(Lister *lister, const Request *request) {
    if (request->golden_path)
        add(lister, "golden", sql_text(request->golden_path), true);
    if (request->tolerance.has_relative)
        add(lister, "rtol", sql_real(request->tolerance.relative), true);
    if (request->tolerance.has_absolute)
        add(lister, "atol", sql_real(request->tolerance.absolute), true);
}

static void add_about(Lister *lister, const char *option, TensorPlace place, const char *text) {
    ShortText name = target_tensor_name(lister->result->request.target, place);
    add(lister, text_short("%s.%s", option, name.text).text, sql_text(text), true);
}

static TextList range_text(const ValueRange *range) {
    TextList list = {""};
    text_list_add(&list, ",", text_short("%.9g,%.9g", range->low, range->high).text);
    for (int i = 0; i < range->special_count; i++)
        text_list_add(&list, ",", text_short("%.9g", range->specials[i]).text);
    return list;
}

/* The run's own columns have only its first input's type and shape. */
static void add_tensors(Lister *lister, const Job *job) {
    const Request *request = &lister->result->request;
    bool alike = true;
    for (size_t i = 0; i < job->inputs.count; i++) {
        const JobInput *input = &job->inputs.items[i];
        TensorPlace place = {SIDE_INPUT, input->operand, input->member};
        const char *values = request_tensor_said(request, place).values;
        if (values)
            add_about(lister, "value", place, values);
        alike &= input->type.dtype == job->inputs.items[0].type.dtype &&
                 shape_equal(&input->type.shape, &job->inputs.items[0].type.shape);
    }
    lister->result->setup.shown_settings = (int)lister->result->settings.count;
    for (size_t i = 0; i < job->inputs.count; i++) {
        const JobInput *input = &job->inputs.items[i];
        TensorPlace place = {SIDE_INPUT, input->operand, input->member};
        if (!alike || job->op->signature.inputs) {
            add_about(lister, "shape", place, shape_text(&input->type.shape).text);
            add_about(lister, "dtype", place, aiv_dtype_name(input->type.dtype));
        }
        if (*input->format.text)
            add_about(lister, "layout", place, input->format.text);
        if (input->contents.range.given)
            add_about(lister, "range", place, range_text(&input->contents.range).text);
    }
}

static NamedValue read_field(const AivPlan *plan, const AivField *field) {
    uint64_t bits = 0;
    AivDtype dtype = dtype_part(field->dtype);
    memcpy(&bits, plan->record + field->offset, aiv_dtype_bytes(dtype));
    return (NamedValue){field->name, dtype_is_float(dtype)
                                         ? sql_real(dtype_bits_to_double(dtype, bits))
                                         : sql_int(dtype_bits_to_int64(dtype, bits))};
}

static void add_tiling(Lister *lister, const Job *job) {
    const AivPlan *plan = &job->plan;
    Result *result = lister->result;
    result->setup.variant = job->problem.variant;
    result->setup.key = plan->key;
    result->setup.compiler = text_short("%s", job->compiled.compiler ? job->compiled.compiler : "");
    result->setup.kernel = job->compiled.identity;
    lister->failed |= job->compiled.library && !(result->library = strdup(job->compiled.library));
    result->setup.workspace_bytes = plan->workspace_bytes;
    for (const AivField *field = plan->fields; field && field->name; field++)
        lister->failed |= !ARRAY_PUSH(&result->tiling, read_field(plan, field));
    for (size_t i = 0; i < plan->record_bytes; i++)
        lister->failed |= !ARRAY_PUSH(&result->record, plan->record[i]);
}

static void add_tensor(Lister *lister, const LaunchTensor *tensor, TensorRole role) {
    ResultTensor copy = {"", role, tensor->type, tensor->bytes};
    memcpy(copy.name, tensor->name, MAX_NAME_BYTES);
    lister->failed |= !ARRAY_PUSH(&lister->result->setup.tensors, copy);
}

static void list_tensors(Lister *lister, const Launch *launch, const Job *job) {
    size_t first_count = job ? job->inputs.count : (size_t)launch->tensor_count;
    for (size_t i = 0; i < first_count; i++)
        add_tensor(lister, &launch->tensors[i], launch->tensors[i].role);
    for (size_t i = 0; job && i < job->outputs.count; i++)
        add_tensor(lister, &launch->tensors[job->outputs.items[i].tensor], TENSOR_OUTPUT);
}

bool describe_run(Result *result, const Launch *launch, const Job *job, AivError *error) {
    Lister lister = {result};
    result->setup.blocks = launch->blocks;
    result->setup.warm_l2 = launch->warm_l2;
    result->setup.local_memory_bytes = launch->local_memory_bytes;
    list_tensors(&lister, launch, job);
    if (job) {
        add_tiling(&lister, job);
        add_operator_settings(&lister, job);
    }
    add_simulation(&lister, launch);
    add_build(&lister, &result->request.build);
    add_checking(&lister, &result->request);
    result->setup.shown_settings = (int)result->settings.count;
    if (job)
        add_tensors(&lister, job);
    return !lister.failed || error_memory(error);
}
