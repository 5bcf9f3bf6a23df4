#include "analysis/sweep/source_lines.h"

#include <string.h>

#include "ascendc/folder/folder.h"
#include "sim/base/text.h"

enum { MOST_LINES = 4 }; /* for an axis */

typedef struct Recorder {
    const Sweep *sweep;
    const Axis *axis;
    KnobKind kind;
    int count;
} Recorder;

static bool add_line(void *context, const KnobLine *line, AivError *error) {
    static const char *const kinds[] = {"constant", "cores", "ub", "field"};
    Recorder *recorder = context;
    return ++recorder->count > MOST_LINES ||
           sql_run(recorder->sweep->store,
                   "INSERT OR IGNORE INTO sweep_line_rows VALUES (?, ?, ?, ?, ? || ':' || ?, ?, ?)",
                   SQL_VALUES(sql_int(recorder->sweep->id), sql_text(recorder->axis->name),
                              sql_int(recorder->count), sql_text(kinds[recorder->kind]),
                              sql_text(line->file), sql_int(line->number), sql_text(line->text),
                              sql_text(line->pattern)),
                   error);
}

static bool find_kind(const Axis *axis, KnobKind *kind) {
    const char *option = axis->option->name;
    bool macro = option_shapes_build(option);
    *kind = macro                             ? KNOB_CONSTANT
            : strcmp(option, "cores") == 0    ? KNOB_CORES
            : strcmp(option, "chip-set") == 0 ? KNOB_UB
                                              : KNOB_FIELD;
    return axis->role == ROLE_CHOICE && (*kind != KNOB_FIELD || strcmp(option, "set") == 0);
}

bool source_lines_record(const Sweep *sweep, AivError *error) {
    Grid *grid = sweep->grid;
    const Folder *folder = grid->base.target->source;
    Request first;
    bool ok = !folder || grid_request(grid, (Point){1, OWN_CHOICE}, &first, error);
    for (int i = 0; ok && folder && i < grid->axis_count; i++) {
        Recorder recorder = {sweep, &grid->axes[i]};
        const char *key = recorder.axis->key;
        ShortText name = text_short("%.*s", (int)strcspn(key, "="), key);
        ok = !find_kind(recorder.axis, &recorder.kind) ||
             (folder_find_knob(folder, &first.chip, recorder.kind, name.text, add_line, &recorder,
                               error) &&
              (recorder.count > 0 || add_line(&recorder, &(KnobLine){0}, error)));
    }
    return ok;
}
