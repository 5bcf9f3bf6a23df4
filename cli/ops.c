#include "ops/ops.h"

#include "cli/command.h"
#include "cli/run_output.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "sim/host/attribute.h"

enum { LABEL_COLUMNS = 12 };

static const char *const presences[] = {"required", "optional", "list"};

/* The types of an operand, as far as its own declaration and the combinations limit them. */
static uint32_t dtypes_of(const AivOperator *op, Side side, int index) {
    uint32_t dtypes = 0;
    int column = index + (side == SIDE_OUTPUT ? signature_count(op, SIDE_INPUT) : 0);
    for (const AivCombination *at = op->signature.combinations; at && at->dtypes; at++)
        dtypes |= at->dtypes[column] < AIV_DTYPE_COUNT ? AIV_DTYPE_BIT(at->dtypes[column]) : 0;
    return dtypes ? dtypes : signature_operand(op, side, index).dtypes;
}

static uint32_t first_dtypes(const AivOperator *op) {
    return signature_count(op, SIDE_INPUT) > 0 ? dtypes_of(op, SIDE_INPUT, 0) : op->dtypes;
}

static bool has_dtype(uint32_t dtypes, AivDtype dtype) {
    return dtypes == 0 || dtypes & AIV_DTYPE_BIT(dtype);
}

static void json_dtypes(Json *json, uint32_t dtypes) {
    json_begin_array(json, "dtypes");
    for (AivDtype dtype = 0; dtype < AIV_DTYPE_COUNT; dtype++)
        if (has_dtype(dtypes, dtype))
            json_text(json, NULL, aiv_dtype_name(dtype));
    json_end(json);
}

static void json_operands(Json *json, const AivOperator *op, Side side, bool in_full) {
    json_begin_array(json, side == SIDE_INPUT ? "inputs" : "outputs");
    for (int i = 0, count = signature_count(op, side); i < count; i++) {
        AivOperand operand = signature_operand(op, side, i);
        if (!in_full) {
            json_text(json, NULL, operand.name);
            continue;
        }
        json_begin_object(json, NULL);
        json_text(json, "name", operand.name);
        json_text(json, "presence", presences[operand.presence]);
        json_dtypes(json, dtypes_of(op, side, i));
        json_bool(json, "tiling_reads", operand.tiling_reads);
        json_end(json);
    }
    json_end(json);
}

static void json_signature(Json *json, const AivOperator *op) {
    json_begin_object(json, "signature");
    json_operands(json, op, SIDE_INPUT, true);
    json_operands(json, op, SIDE_OUTPUT, true);
    json_begin_array(json, "attributes");
    for (const AivAttribute *at = op->signature.attributes; at && at->name; at++) {
        json_begin_object(json, NULL);
        json_text(json, "name", at->name);
        json_text(json, "type", attribute_type_name(at));
        json_bool(json, "required", !at->fallback && !at->optional);
        json_attribute(json, "default", at, at->fallback);
        json_text(json, "help", at->help);
        json_end(json);
    }
    json_end(json);
    json_end(json);
}

static void json_operator(Json *json, const AivOperator *op) {
    json_begin_object(json, NULL);
    json_text(json, "name", op->name);
    json_text(json, "summary", op->summary);
    json_operands(json, op, SIDE_INPUT, false);
    json_operands(json, op, SIDE_OUTPUT, false);
    json_dtypes(json, first_dtypes(op));
    json_begin_array(json, "variants");
    for (int i = 0; i < COUNT_OF(op->variants) && op->variants[i]; i++)
        json_text(json, NULL, op->variants[i]);
    json_end(json);
    json_signature(json, op);
    json_bool(json, "has_reference", op->reference || op->verify);
    json_begin_array(json, "settings");
    for (const AivSetting *setting = op->settings; setting && setting->name; setting++) {
        json_begin_object(json, NULL);
        json_text(json, "name", setting->name);
        json_text(json, "help", setting->help);
        json_bool(json, "attribute", setting->attribute);
        if (setting->min != 0 || setting->max != 0) {
            json_integer(json, "min", setting->min);
            json_integer(json, "max", setting->max);
        }
        json_end(json);
    }
    json_end(json);
    json_end(json);
}

static void print_line(const char *label, const char *text) {
    if (!*text)
        return;
    printf("  %s%-*s%s", style(DIM), LABEL_COLUMNS - 2, label, style(PLAIN));
    print_wrapped(LABEL_COLUMNS, text);
}

static TextList dtype_names(uint32_t dtypes) {
    TextList list = {""};
    for (AivDtype dtype = 0; dtype < AIV_DTYPE_COUNT; dtype++)
        if (has_dtype(dtypes, dtype))
            text_list_add(&list, ", ", aiv_dtype_name(dtype));
    return list;
}

/* Plain names share a line. An operand of a signature has its own, with its types. */
static void print_operands(const AivOperator *op, Side side) {
    const char *label = side == SIDE_INPUT ? "inputs" : "outputs";
    TextList line = {""};
    for (int i = 0, count = signature_count(op, side); i < count; i++) {
        AivOperand operand = signature_operand(op, side, i);
        text_list_add(&line, ", ", operand.name);
        if (!op->signature.inputs && !op->signature.outputs)
            continue;
        if (operand.presence != AIV_REQUIRED)
            text_list_add(&line, ", ", operand.presence == AIV_LIST ? "a list" : "optional");
        if (operand.tiling_reads)
            text_list_add(&line, ", ", "read by the tiling");
        if (dtypes_of(op, side, i))
            text_list_add(&line, ": ", dtype_names(dtypes_of(op, side, i)).text);
        print_line(i ? "" : label, line.text);
        *line.text = '\0';
    }
    print_line(label, line.text);
}

static void add_attributes(Table *table, const AivAttribute *attributes) {
    for (const AivAttribute *at = attributes; at && at->name; at++) {
        const char *state = at->fallback ? "default " : at->optional ? "optional" : "required";
        table_cell(table, "%s", at == attributes ? "attrs   " : "");
        table_cell(table, "--attr %s=VALUE", at->name);
        table_cell(table, "%s, %s%s%s%s", attribute_type_name(at), state,
                   at->fallback ? at->fallback : "", at->help ? ": " : "",
                   at->help ? at->help : "");
    }
}

static bool print_operator(const AivOperator *op, AivError *error) {
    printf("%s%s%s%s%s\n", style(BOLD), op->name, style(PLAIN), op->summary ? ": " : "",
           op->summary ? op->summary : "");
    print_operands(op, SIDE_INPUT);
    print_operands(op, SIDE_OUTPUT);
    if (!op->signature.inputs)
        print_line("dtypes", dtype_names(op->dtypes).text);
    TextList variants = {""};
    for (int i = 0; i < COUNT_OF(op->variants) && op->variants[i]; i++)
        text_list_add(&variants, ", ", op->variants[i]);
    print_line("variants", variants.text);
    Table table = {.indent = 2};
    for (int i = 0; i < 3; i++)
        table_column(&table, "", ALIGN_LEFT);
    add_attributes(&table, op->signature.attributes);
    for (const AivSetting *setting = op->settings; setting && setting->name; setting++) {
        table_cell(&table, "%s", setting == op->settings ? "settings" : "");
        table_cell(&table, request_find_option(setting->name) ? "--%s N" : "--set %s=N",
                   setting->name);
        table_cell(&table, "%s", setting->help ? setting->help : "");
    }
    if (op->settable_fields) {
        table_cell(&table, "fields  ");
        table_cell(&table, "--set FIELD=N");
        table_cell(&table, "any that `aivsim tiling` lists");
    }
    return table_print(&table, error);
}

static bool show(Invocation *call, const AivOperator *const *ops, AivError *error) {
    if (!call->json) {
        bool ok = true;
        for (const AivOperator *const *op = ops; ok && *op; op++) {
            fputs(op == ops ? "" : "\n", stdout);
            ok = print_operator(*op, error);
        }
        return ok;
    }
    json_begin_object(call->json, NULL);
    json_begin_array(call->json, "ops");
    for (const AivOperator *const *op = ops; *op; op++)
        json_operator(call->json, *op);
    json_end(call->json);
    json_end(call->json);
    return true;
}

static bool show_target(Invocation *call, const Target *target, AivError *error) {
    if (!target->op)
        return aiv_refuse(error, "%s is a stream, which has no types, variants or settings",
                          target->name);
    return show(call, (const AivOperator *const[]){target->op, NULL}, error);
}

static bool run(Invocation *call, AivError *error) {
    return call->operand_count > 0 ? with_target(call, show_target, error)
                                   : show(call, builtin_operators, error);
}

const Command ops_command = {
    .name = "ops",
    .operands = "[TARGET]",
    .max_operands = 1,
    .summary = "List the operators, with their signatures, variants and settings",
    .description = "The first variant is the default.",
    .options = {build_options},
    .examples = {{"ops", "Every built-in operator"},
                 {"ops my_op.c",
                  "Check that your own operator compiles, and see what it declares"}},
    .run = run,
};
