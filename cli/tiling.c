#include <inttypes.h>

#include "analysis/run/pool.h"
#include "cli/command.h"
#include "cli/run_output.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "sim/base/output_file.h"
#include "sim/base/text.h"

static void add_row(Table *table, const char *name, SqlValue value) {
    table_cell(table, "%s", name);
    if (value.type == SQL_REAL)
        table_cell(table, "%.9g", value.real);
    else
        table_cell(table, "%" PRId64, value.integer);
}

static bool print_tiling(const Result *result, AivError *error) {
    const Setup *setup = &result->setup;
    Table table = {.indent = 2};
    print_title(result);
    table_column(&table, "", ALIGN_LEFT);
    table_column(&table, "", ALIGN_RIGHT);
    add_row(&table, "key", sql_int(setup->key));
    add_row(&table, "blocks", sql_int(setup->blocks));
    add_row(&table, "workspace bytes", sql_int(setup->workspace_bytes));
    if (setup->local_memory_bytes > 0)
        add_row(&table, "local memory bytes", sql_int(setup->local_memory_bytes));
    add_row(&table, "record bytes", sql_int((int64_t)result->record.count));
    for (size_t i = 0; i < result->tiling.count; i++)
        add_row(&table, text_short("  %s", result->tiling.items[i].name).text,
                result->tiling.items[i].value);
    if (!table_print(&table, error))
        return false;
    for (size_t i = 0; i < result->outcome.notes.count; i++)
        printf("%snote: %s\n", i ? "" : "\n", plain(result->outcome.notes.items[i]).text);
    return true;
}

static bool show(const Invocation *call, const Result *result, AivError *error) {
    const char *path;
    if (!option_output(call, NULL, &path, error))
        return false;
    if (path && !output_file_save(path, result->record.items, result->record.count, error))
        return false;
    if (!call->json)
        return (path && is_standard_output(path)) || print_tiling(result, error);
    json_begin_object(call->json, NULL);
    json_setup(call->json, result);
    json_notes(call->json, result);
    json_end(call->json);
    return true;
}

static bool tile_target(Invocation *call, const Target *target, AivError *error) {
    if (!target->op)
        return aiv_refuse(error, "%s is a stream, which has no host tiling", target->name);
    Request request = request_for(target);
    Result result = {0};
    request.task = TASK_TILING;
    bool ok = options_to_request(call, &request, error) &&
              run_request(&request, NULL, &result, error) && show(call, &result, error);
    keep_diagnostics(call, result.diagnostics);
    result_free(&result);
    return ok;
}

static bool run(Invocation *call, AivError *error) {
    return with_target(call, tile_target, error);
}

static const Option own_options[] = {
    {"output", "FILE", "Write the record's bytes, as upstream's tiling.bin"},
    {0},
};

const Command tiling_command = {
    .name = "tiling",
    .operands = "OP",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Print an operator's host tiling, without running its kernel",
    .options = {problem_options, tiling_options, build_options, chip_options, own_options},
    .examples = {{"tiling diag_flat --shape 4096", "The key, the blocks and the tiling record"},
                 {"tiling diag_v2 --shape 326x326 --dtype int8 --chip 910b --output tiling.bin",
                  "Save the record, to compare it or to give it to `run --tiling`"}},
    .run = run,
};
