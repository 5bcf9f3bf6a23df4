#include "ops/ops.h"

#include "cli/command.h"
#include "cli/table.h"
#include "cli/terminal.h"

enum { LABEL_COLUMNS = 12, LIST_COUNT = 4 };

/* One of the lists that describe an operator. */
typedef struct Names {
    const char *label;
    const char *items[AIV_DTYPE_COUNT];
    int count;
} Names;

static Names names_in(const char *label, const char *const *names, int room) {
    Names list = {label};
    for (; list.count < room && names[list.count]; list.count++)
        list.items[list.count] = names[list.count];
    return list;
}

static void list_names(const AivOperator *op, Names lists[LIST_COUNT]) {
    const char *dtypes[AIV_DTYPE_COUNT] = {0};
    for (int dtype = 0, count = 0; dtype < AIV_DTYPE_COUNT; dtype++)
        if (op->dtypes == 0 || op->dtypes & AIV_DTYPE_BIT(dtype))
            dtypes[count++] = aiv_dtype_name(dtype);
    lists[0] = names_in("inputs", op->inputs, COUNT_OF(op->inputs));
    lists[1] = names_in("outputs", op->outputs, COUNT_OF(op->outputs));
    lists[2] = names_in("dtypes", dtypes, COUNT_OF(dtypes));
    lists[3] = names_in("variants", op->variants, COUNT_OF(op->variants));
}

static void json_operator(Json *json, const AivOperator *op) {
    Names lists[LIST_COUNT];
    list_names(op, lists);
    json_begin_object(json, NULL);
    json_text(json, "name", op->name);
    json_text(json, "summary", op->summary);
    for (const Names *list = lists; list < lists + LIST_COUNT; list++) {
        json_begin_array(json, list->label);
        for (int i = 0; i < list->count; i++)
            json_text(json, NULL, list->items[i]);
        json_end(json);
    }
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

static void print_names(const Names *list) {
    char line[1024] = "";
    for (int i = 0, used = 0; i < list->count && used < (int)sizeof line; i++)
        used += snprintf(line + used, sizeof line - used, "%s%s", i ? ", " : "", list->items[i]);
    printf("  %s%-*s%s", style(DIM), LABEL_COLUMNS - 2, list->label, style(PLAIN));
    print_wrapped(LABEL_COLUMNS, line);
}

static bool print_operator(const AivOperator *op, AivError *error) {
    Names lists[LIST_COUNT];
    list_names(op, lists);
    printf("%s%s%s%s%s\n", style(BOLD), op->name, style(PLAIN), op->summary ? ": " : "",
           op->summary ? op->summary : "");
    for (const Names *list = lists; list < lists + LIST_COUNT; list++)
        if (list->count > 0)
            print_names(list);
    Table table = {.indent = 2};
    for (int i = 0; i < 3; i++)
        table_column(&table, "", ALIGN_LEFT);
    for (const AivSetting *setting = op->settings; setting && setting->name; setting++) {
        table_cell(&table, "%s", setting == op->settings ? "settings" : "");
        table_cell(&table, request_find_option(setting->name) ? "--%s N" : "--set %s=N",
                   setting->name);
        table_cell(&table, "%s", setting->help ? setting->help : "");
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
    .summary = "List the operators, with their types, variants and settings",
    .description = "The first variant is the default.",
    .options = {build_options},
    .examples = {{"ops", "Every built-in operator"},
                 {"ops my_op.c",
                  "Check that your own operator compiles, and see what it declares"}},
    .run = run,
};
