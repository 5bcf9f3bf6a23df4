#include <inttypes.h>

#include "cli/command.h"
#include "cli/sweep_output.h"
#include "cli/terminal.h"
#include "traces/merge.h"

static bool merge_one(const Invocation *call, Store *store, const char *path, AivError *error) {
    MergeCounts counts;
    if (!merge_source(store, path, &counts, error))
        return false;
    if (call->json) {
        json_begin_object(call->json, NULL);
        json_text(call->json, "path", path);
        json_integer(call->json, "added_runs", counts.added_runs);
        json_integer(call->json, "known_runs", counts.known_runs);
        json_end(call->json);
    } else {
        printf("%s: %" PRId64 " run%s added", plain(path).text, counts.added_runs,
               counts.added_runs == 1 ? "" : "s");
        if (counts.known_runs > 0)
            printf(", %" PRId64 " there already", counts.known_runs);
        putchar('\n');
    }
    return true;
}

typedef struct Shower {
    Invocation *call;
    Store *store;
} Shower;

static bool show_sweep(void *context, sqlite3_stmt *row, AivError *error) {
    const Shower *shower = context;
    Json *json = shower->call->json;
    int64_t id = sqlite3_column_int64(row, 0), points = sqlite3_column_int64(row, 1);
    int64_t point_count = sqlite3_column_int64(row, 2);
    bool failed;
    if (!sweep_failed(shower->store, id, &failed, error))
        return false;
    shower->call->kernel_failed |= failed;
    if (points < point_count)
        print_warning("sweep %" PRId64 " lacks %" PRId64 " of its %" PRId64 " points; shards join "
                      "only if they had the same options, files and build of aivsim",
                      id, point_count - points, point_count);
    if (!json) {
        printf("\nsweep %" PRId64 " has %" PRId64 " of its %" PRId64 " points\n", id, points,
               point_count);
        return print_sweep(shower->store, id, error);
    }
    json_begin_object(json, NULL);
    bool ok = json_sweep(json, shower->store, id, NULL, error);
    json_end(json);
    return ok;
}

static bool merge_all(Invocation *call, Store *store, AivError *error) {
    Json *json = call->json;
    int64_t recency = 0;
    bool ok = sql_get_int(store, "SELECT max(recency) FROM sweeps", SQL_NO_VALUES, &recency, error);
    if (json) {
        json_begin_object(json, NULL);
        json_begin_array(json, "sources");
    }
    for (int i = 0; ok && i < call->operand_count; i++)
        ok = merge_one(call, store, call->operands[i], error);
    if (json) {
        json_end(json);
        json_begin_array(json, "sweeps");
    }
    ok = ok && sql_each(store,
                        "SELECT id, points, s.point_count FROM sweep_progress"
                        " JOIN sweeps s ON id = sweep_id WHERE recency > ? ORDER BY id",
                        SQL_VALUES(sql_int(recency)), show_sweep, &(Shower){call, store}, error);
    if (json) {
        json_end(json);
        json_end(json);
    }
    return ok;
}

static bool run(Invocation *call, AivError *error) {
    const char *database = option_database(call);
    for (int i = 0; i < call->operand_count; i++)
        if (!merge_check_source(call->operands[i], database, error))
            return false;
    Store *store = store_open(database, STORE_WRITE, error);
    bool ok = store && merge_all(call, store, error);
    store_close(store);
    return ok;
}

const Command merge_command = {
    .name = "merge",
    .operands = "A.db B.db ...",
    .min_operands = 1,
    .max_operands = MANY_OPERANDS,
    .summary = "Add the runs of other databases to this one",
    .description = "The shards of a sweep become one sweep, which is ranked as if one process had "
                   "run it. A run that the database already holds is not added again, so a merge "
                   "can be repeated. The sources are not changed. The exit status is 1 if a merged "
                   "sweep would have given that.",
    .options = {database_options},
    .examples = {{"merge part1.db part2.db --db all.db", "Join two shards of a sweep"}},
    .run = run,
};
