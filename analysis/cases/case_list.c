#include "analysis/cases/case_list.h"

#include <stdlib.h>

#include "sim/base/error.h"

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
