#include "traces/upgrade.h"

#include <stdlib.h>

#include "sim/base/array.h"
#include "sim/base/resource.h"

extern const Resource schema_files[], upgrade_files[];

/* The files of schema/ of which format 1 has nothing, or only views that they replace. */
static const char *const new_files[] = {"15-sources.sql",       "32-functions.sql",
                                        "35-releases.sql",      "42-sweep-ranks.sql",
                                        "45-sweep-results.sql", "55-hunts.sql"};

static bool add_new_files(Store *store, const char *create, AivError *error) {
    bool ok = true;
    for (int i = 0; ok && i < COUNT_OF(new_files); i++) {
        const char *file = resource_find(schema_files, new_files[i])->text;
        char *sql = NULL;
        ok = sql_get_text(store, "SELECT replace(?, 'CREATE', ?)",
                          SQL_VALUES(sql_text(file), sql_text(create)), &sql, error) &&
             sql_script(store, sql, error);
        free(sql);
    }
    return ok;
}

bool upgrade_file(Store *store, AivError *error) {
    return sql_script(store, resource_find(upgrade_files, "alter-1.sql")->text, error) &&
           add_new_files(store, "CREATE", error);
}

bool upgrade_view(Store *store, AivError *error) {
    return sql_script(store, resource_find(upgrade_files, "pad-1.sql")->text, error) &&
           add_new_files(store, "CREATE TEMP", error);
}
