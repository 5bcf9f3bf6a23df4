#include <stdlib.h>
#include <string.h>

#include "cli/rows.h"
#include "cli/stored_run.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "sim/base/error.h"

static const Option own_options[] = {
    {"core", "N", "Look at one core only"},
    {"param", "NAME=VALUE", "Give a value to :NAME in the query; may be repeated"},
    {"csv", NULL, "Print CSV"},
    {0},
};

static bool list_queries(const Invocation *call, AivError *error) {
    Table table = {0};
    table_column(&table, "", ALIGN_LEFT);
    table_column(&table, "", ALIGN_LEFT);
    for (const Resource *query = named_queries; query->name; query++) {
        const char *description;
        int length = query_description(query, &description);
        table_cell(&table, "%s", query_name(query).text);
        table_cell(&table, "%.*s", length, description);
    }
    if (!call->json || table.failed)
        return table_print(&table, error);
    json_begin_array(call->json, NULL);
    for (size_t i = table.columns.count; i < table.cells.count; i += table.columns.count) {
        json_begin_object(call->json, NULL);
        json_text(call->json, "name", table.cells.items[i]);
        json_text(call->json, "description", table.cells.items[i + 1]);
        json_end(call->json);
    }
    json_end(call->json);
    table_free(&table);
    return true;
}

static void warn_if_ignored(const Invocation *call, sqlite3_stmt *query, const char *option) {
    if (option_given(call, option) &&
        !sqlite3_bind_parameter_index(query, text_short(":%s", option).text))
        print_warning("--%s has no effect, since the query does not use :%s", option, option);
}

static bool print_answer(const Invocation *call, const QueryRequest *request, AivError *error) {
    Store *store = store_open(option_database(call), STORE_READ, error);
    sqlite3_stmt *query = store ? query_start(store, request, error) : NULL;
    bool ok = query != NULL;
    if (ok) {
        warn_if_ignored(call, query, "run");
        warn_if_ignored(call, query, "core");
        ok = call->json                  ? rows_to_json(store, query, call->json, NULL, error)
             : option_given(call, "csv") ? rows_print_csv(store, query, error)
                                         : rows_print_table(store, query, error);
    }
    sqlite3_finalize(query);
    store_close(store);
    return ok;
}

static bool run_query(Invocation *call, AivError *error) {
    if (call->json && option_given(call, "csv"))
        return aiv_refuse(error, "give --csv or --json, not both");
    if (call->operand_count == 0)
        return list_queries(call, error);
    const char **parameters = calloc(call->options.count + 1, sizeof *parameters);
    if (!parameters)
        return error_memory(error);
    QueryRequest request = {call->operands[0], .core = ALL_CORES, .parameters = parameters};
    for (size_t i = 0; i < call->options.count; i++)
        if (strcmp(call->options.items[i].option->name, "param") == 0)
            parameters[request.parameter_count++] = call->options.items[i].text;
    bool ok = option_run_id(call, &request.run_id, error) &&
              option_integer(call, "core", 0, MAX_CORES - 1, &request.core, error) &&
              print_answer(call, &request, error);
    free(parameters);
    return ok;
}

const Command query_command = {
    .name = "query",
    .operands = "[NAME|SQL]",
    .max_operands = 1,
    .summary = "Answer a named question, or read-only SQL, about stored runs",
    .description = "Alone, it lists the named queries. Your own SQL sees every run in the "
                   "database; in it, :run is the one that --run chooses and :core is --core. It "
                   "cannot change the database.",
    .options = {own_options, run_id_options, database_options},
    .examples = {{"query critical-path", "What sets the length of the latest run"},
                 {"query stalls --core 0 --param limit=5", "Core 0's five worst waits"},
                 {"query compare --run 7 --param base=3", "What changed from run 3 to run 7"},
                 {"query 'SELECT * FROM tiles WHERE run_id = :run' --csv", "Your own SQL"}},
    .run = run_query,
};
