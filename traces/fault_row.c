#include "traces/fault_row.h"

#include <string.h>

#include "sim/isa/instruction.h"

const char *const fault_columns[FAULT_COLUMNS] = {
    "severity", "kind",    "code",          "core",    "block",  "tile",          "pipe",
    "cycle",    "address", "source",        "message", "count",  "address_space", "related_source",
    "position", "stack",   "related_stack", "waived",  "follows"};

static SqlValue somewhere(int64_t place) {
    return sql_int_if(place != NOWHERE, place);
}

void fault_row_fill(const Fault *fault, int position, SqlValue row[FAULT_COLUMNS],
                    SourceText room[FAULT_TEXTS]) {
    const char *space = fault->address_in_gm ? "GM" : "UB";
    const SqlValue values[FAULT_COLUMNS] = {
        sql_text(severity_name(fault->severity)),
        sql_text(fault_kind_name(fault->kind)),
        sql_text(fault->code),
        somewhere(fault->core),
        somewhere(fault->block),
        somewhere(fault->tile),
        sql_text(fault->pipe == NOWHERE ? NULL : pipe_name(fault->pipe)),
        somewhere(fault->cycle),
        sql_int_if(fault->has_address, fault->address),
        sql_source(fault->site, &room[0]),
        sql_text(fault->message),
        sql_int(fault->count),
        sql_text(fault->has_address ? space : NULL),
        sql_source(fault->related, &room[1]),
        sql_int(position),
        sql_stack(fault->site, &room[2]),
        sql_stack(fault->related, &room[3]),
        sql_int(fault->waived),
        sql_int_if(fault->follows > 0, fault->follows - 1)};
    memcpy(row, values, sizeof values);
}
