#include "analysis/program/backlog.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"

/* Each that waits holds its trace. */
enum { MOST_WAITING = 32 };

bool fault_is_spillage(const Fault *fault) {
    return fault->has_address && fault->address_in_gm &&
           (fault->kind == FAULT_BUFFER_OVERRUN || fault->kind == FAULT_UNINITIALISED_READ);
}

/* Of all the program's allocations, a run shows those that it was given or wrote. */
static void list_used_tensors(Setup *setup, const ProgramDevice *device) {
    size_t kept = 0;
    for (size_t i = 0; i < setup->tensors.count && (int64_t)i < device->asked.allocation_count;
         i++) {
        const AllocationUse *use = &device->aftermath->uses[i];
        ResultTensor tensor = setup->tensors.items[i];
        if (tensor.role == TENSOR_WORKSPACE)
            setup->workspace_bytes += tensor.bytes;
        else if (use->written)
            tensor.role = TENSOR_OUTPUT;
        if (use->is_argument || use->written)
            setup->tensors.items[kept++] = tensor;
    }
    setup->tensors.count = kept;
    setup->key = (int64_t)device->asked.key;
}

bool backlog_add(Backlog *backlog, PastLaunch *launch, const ProgramDevice *device,
                 AivError *error) {
    const AllocationUse *uses = device->aftermath->uses;
    for (PastLaunch *earlier = backlog->first; earlier; earlier = earlier->next)
        for (size_t i = 0; i < earlier->spillages.count; i++)
            earlier->passed_on |= uses[earlier->spillages.items[i].allocation].is_argument;
    *(backlog->first ? &backlog->last->next : &backlog->first) = launch;
    backlog->last = launch;
    backlog->count++;
    list_used_tensors(&launch->result.setup, device);
    for (int i = 0; i < device->asked.allocation_count; i++) {
        if (uses[i].garbage_start == uses[i].garbage_end)
            continue;
        launch->read |= device->allocations[i].host_address != 0; /* its reads are not seen */
        if (!ARRAY_PUSH(&launch->spillages,
                        (Spillage){uses[i].garbage_start, uses[i].garbage_end, i}))
            return error_memory(error);
    }
    return true;
}

void backlog_note(Backlog *backlog, int64_t start, int64_t bytes, bool read) {
    for (PastLaunch *launch = backlog->first; launch; launch = launch->next) {
        size_t kept = 0;
        for (size_t i = 0; i < launch->spillages.count; i++) {
            Spillage spillage = launch->spillages.items[i];
            launch->read |= read && start < spillage.end && spillage.start - start < bytes;
            if (read || start > spillage.start || spillage.end - start > bytes)
                launch->spillages.items[kept++] = spillage;
        }
        launch->spillages.count = kept;
    }
}

/* Garbage that nobody has read is no fault. If a kernel may have, it is a warning. */
static void excuse_spillage(Result *result, bool may_be_read) {
    Outcome *outcome = &result->outcome;
    size_t kept = 0;
    for (size_t i = 0; i < outcome->faults.count; i++) {
        Fault fault = outcome->faults.items[i];
        char *longer = NULL;
        if (fault_is_spillage(&fault) && !may_be_read) {
            free(fault.message);
            continue;
        }
        if (fault_is_spillage(&fault) &&
            asprintf(&longer, "%s\nnote: the host has not read these bytes, but a later kernel may",
                     fault.message) >= 0) {
            free(fault.message);
            fault.message = longer;
            fault.severity = SEVERITY_WARNING;
        }
        outcome->faults.items[kept++] = fault;
    }
    outcome->faults.count = kept;
    result->status = outcome_fault_count(outcome, SEVERITY_ERROR) > 0 ? RUN_FAULT : RUN_OK;
}

static void drop_first(Backlog *backlog) {
    PastLaunch *launch = backlog->first;
    backlog->first = launch->next;
    backlog->count--;
    result_free(&launch->result);
    free(launch->spillages.items);
    free(launch);
}

bool backlog_report(Backlog *backlog, const Session *session, bool all, AivError *error) {
    for (PastLaunch *launch; (launch = backlog->first);) {
        bool unknown = !all && !launch->read && launch->spillages.count > 0;
        if (unknown && backlog->count <= MOST_WAITING)
            break;
        if (!launch->read)
            excuse_spillage(&launch->result, launch->passed_on || unknown);
        bool ok = session->finish(session->context, &launch->result, error);
        drop_first(backlog);
        if (!ok)
            return false;
    }
    return true;
}

void backlog_free(Backlog *backlog) {
    while (backlog->first)
        drop_first(backlog);
}
