#include "analysis/cases/case_list.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/base/text.h"

const Option case_options[] = {
    {"case", "NAME[@LINE]", "Take the problem from this row of a case file"},
    {"cases", "FILE.csv", "That file. Default a folder's own"},
    {0},
};

bool case_list_load(CaseList *list, const char *file, AivError *error) {
    Cases *cases = &list->cases;
    if (!(file ? cases_load(cases, file, error) : cases_load_folder(cases, error)))
        return false;
    const CaseOutcome *failed = NULL;
    EACH_OUTCOME (at, cases) {
        failed = failed || !at->reason ? failed : at;
        if (at->state == CASE_READY && at->op->base.target == cases->substitute &&
            !ARRAY_PUSH(&list->rows, at))
            return error_memory(error);
    }
    if (list->rows.count > 0)
        return true;
    return failed ? aiv_refuse(error, "%s:%d: %s", failed->path, failed->line, failed->reason)
                  : aiv_refuse(error, "%s has no enabled case",
                               file ? file : cases->substitute->folder);
}

bool case_list_check_whole(const CaseList *list, AivError *error) {
    EACH_OUTCOME (at, &list->cases) {
        if (at->state == CASE_UNREADABLE)
            return aiv_refuse(error, "%s:%d: %s", at->path, at->line, at->reason);
    }
    return true;
}

char *case_list_label(const CaseOutcome *row, bool ambiguous) {
    char *label;
    if (!ambiguous && *row->name)
        return strdup(row->name);
    return asprintf(&label, "%s@%d", row->name, row->line) < 0 ? NULL : label;
}

static bool has_label(const CaseOutcome *row, const char *label) {
    const char *rest = text_after_prefix(label, row->name);
    return rest && (!*rest || strcmp(rest, text_short("@%d", row->line).text) == 0);
}

const CaseOutcome *case_list_find(const CaseList *list, const char *label, AivError *error) {
    Nearest nearest = {.word = label};
    for (size_t i = 0; i < list->rows.count; i++) {
        if (has_label(list->rows.items[i], label))
            return list->rows.items[i];
        nearest_consider(&nearest, list->rows.items[i]->name);
    }
    EACH_OUTCOME (at, &list->cases) {
        if (has_label(at, label))
            return aiv_refuse(error, "%s:%d: %s", at->path, at->line,
                              at->reason ? at->reason
                                         : "the case is disabled, or another operator's"),
                   NULL;
    }
    aiv_refuse(error, "there is no case '%.200s'%s", label, nearest_hint(&nearest).text);
    return NULL;
}

bool case_list_prepare(void *list, int64_t index, Request *request, AivError *error) {
    (void)error;
    const CaseOutcome *row = ((const CaseList *)list)->rows.items[index];
    *request = row->op->base;
    if (!case_apply(&row->read, request, &(AivError){0}))
        request->target = NULL;
    return true;
}

void case_list_free(CaseList *list) {
    cases_free(&list->cases);
    free(list->rows.items);
}
