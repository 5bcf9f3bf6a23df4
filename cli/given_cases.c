#include "cli/given_cases.h"

static bool leave_as_it_is(const void *context, Request *request, AivError *error) {
    (void)context, (void)request, (void)error;
    return true;
}

bool given_cases_load(const Invocation *call, const Target *target, CaseList *list,
                      AivError *error) {
    static const char *const stated[] = {"shape", "shapes", "dtype", "input"};
    const char *file = option_text(call, "cases", NULL);
    *list = (CaseList){{{leave_as_it_is}, target}};
    for (int i = 0; i < COUNT_OF(stated); i++)
        if (option_given(call, stated[i]))
            return aiv_refuse(error, "a case states its tensors, so leave out --%s", stated[i]);
    if (!target->op)
        return aiv_refuse(error, "a case needs an operator: a stream takes no shapes");
    if (!file && !target->folder)
        return aiv_refuse(error, "%s has no case files of its own; give --cases", target->name);
    return case_list_load(list, file, error);
}
