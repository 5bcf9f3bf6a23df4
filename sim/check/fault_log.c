#include "sim/check/attempt.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/site.h"
#include "sim/check/consequences.h"

/* Of one kind and severity, on one core. */
enum { MOST_LISTED = 50 };

bool exec_fault_is_waived(const Exec *exec, FaultSpec spec) {
    return waivers_match(exec->attempt->waivers, spec.kind, exec->site, spec.related);
}

static void stop_if_fatal(Exec *exec, FaultSpec spec, bool waived) {
    if (!waived && spec.severity == SEVERITY_ERROR && spec.device != DEVICE_SILENT &&
        !exec->attempt->keep_going)
        exec->stopped = true;
}

/* A line that races with two others has two faults, since each needs its own flag. */
static bool has_same_lines(const LoggedFault *logged, const AivSite *site, FaultSpec spec) {
    return site_same_line(logged->site, site) &&
           (spec.kind != FAULT_RACE || site_same_line(logged->related, spec.related));
}

bool exec_fault_is_repeat(Exec *exec, FaultSpec spec) {
    const AivSite *site = exec->instruction ? exec->instruction->site : NULL;
    CoreFaults *faults = &exec->attempt->cores[exec->core_index].faults;
    LoggedFault *found = NULL;
    bool waived = exec_fault_is_waived(exec, spec);
    int alike = 0;
    for (size_t i = 0; i < faults->count && !found; i++) {
        LoggedFault *logged = &faults->items[i];
        if (logged->kind != spec.kind || logged->severity != spec.severity ||
            logged->waived != waived)
            continue;
        if (has_same_lines(logged, site, spec)) {
            found = logged;
        } else if (++alike == MOST_LISTED) {
            found = logged;
            exec_note(exec, "unlisted",
                      "a core lists a kind of fault for its first %d source lines; the rest are in "
                      "the count of the last",
                      MOST_LISTED);
        }
    }
    if (!found)
        return false;
    exec->attempt->outcome->faults.items[found->index].count +=
        found->latest_number != exec->number;
    found->latest_number = exec->number;
    stop_if_fatal(exec, spec, waived);
    return true;
}

static char *compose(const Exec *exec, FaultSpec spec, const char *code, const char *details) {
    char *message;
    const char *headline = fault_headline(spec.kind);
    int length = code ? asprintf(&message, "%s (%s %s)\n%s", headline,
                                 device_error_unit(spec.device), code, details)
                      : asprintf(&message, "%s\n%s", headline, details);
    if (length >= 0)
        return message;
    attempt_out_of_memory(exec->attempt);
    return NULL;
}

void exec_fault(Exec *exec, FaultSpec spec, const char *format, ...) {
    if (exec->stopped || exec_fault_is_repeat(exec, spec))
        return;
    char details[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(details, sizeof details, format, arguments);
    va_end(arguments);

    Outcome *outcome = exec->attempt->outcome;
    const Instruction *in = exec->instruction;
    bool of_launch = spec.kind == FAULT_LAUNCH_REFUSED;
    const char *code =
        spec.severity == SEVERITY_ERROR ? device_error_code(spec.device, exec->chip->arch) : NULL;
    Fault fault = {.severity = spec.severity,
                   .kind = spec.kind,
                   .code = code,
                   .core = of_launch ? NOWHERE : exec->core_index,
                   .block = of_launch ? NOWHERE : exec->block,
                   .tile = of_launch || !in ? NOWHERE : in->tile,
                   .pipe = of_launch ? NOWHERE : (int32_t)exec->pipe,
                   .cycle = of_launch ? NOWHERE : exec->now,
                   .has_address = spec.has_address,
                   .address_in_gm = spec.address_in_gm,
                   .address = spec.address,
                   .site = exec->site,
                   .related = spec.related,
                   .message = compose(exec, spec, code, details),
                   .count = 1,
                   .waived = exec_fault_is_waived(exec, spec)};
    LoggedFault logged = {outcome->faults.count, spec.kind,    spec.severity, fault.waived,
                          in ? in->site : NULL,  spec.related, exec->number};
    if (!fault.message || !ARRAY_PUSH(&outcome->faults, fault)) {
        free(fault.message);
        exec_out_of_memory(exec);
    } else if (!ARRAY_PUSH(&exec->attempt->cores[exec->core_index].faults, logged)) {
        exec_out_of_memory(exec);
    }
    stop_if_fatal(exec, spec, fault.waived);
}

Phrase exec_subject(const Exec *exec, const char *operand) {
    Phrase phrase;
    const char *name = instruction_info(exec->instruction)->name;
    if (exec->describe)
        exec->describe(exec->describe_context, phrase.text, sizeof phrase.text);
    else if (operand)
        snprintf(phrase.text, sizeof phrase.text, "%s (%s)", name, operand);
    else
        snprintf(phrase.text, sizeof phrase.text, "%s%s", name,
                 instruction_loads_tiling(exec->instruction) ? " (of the tiling data)" : "");
    return phrase;
}

bool exec_has_note(const Exec *exec, const char *topic) {
    const FaultLog *log = &exec->attempt->log;
    for (size_t i = 0; i < log->note_topics.count; i++)
        if (strcmp(log->note_topics.items[i], topic) == 0)
            return true;
    return false;
}

void exec_note(Exec *exec, const char *topic, const char *format, ...) {
    if (exec_has_note(exec, topic))
        return;
    char *note;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&note, format, arguments) < 0)
        note = NULL;
    va_end(arguments);
    if (!note || !ARRAY_PUSH(&exec->attempt->log.note_topics, topic) ||
        !ARRAY_PUSH(&exec->attempt->outcome->notes, note)) {
        free(note);
        exec_out_of_memory(exec);
    }
}

static int compare_faults(const void *left, const void *right) {
    const Fault *a = left, *b = right;
    const int64_t differences[] = {a->waived - b->waived,       (int)a->severity - (int)b->severity,
                                   a->core - b->core,           a->cycle - b->cycle,
                                   (int)a->kind - (int)b->kind, a->pipe - b->pipe};
    for (int i = 0; i < COUNT_OF(differences); i++)
        if (differences[i])
            return differences[i] < 0 ? -1 : 1;
    return strcmp(a->message, b->message);
}

static void withdraw_waivers(Outcome *outcome) {
    Fault *faults = outcome->faults.items;
    for (size_t i = 0; i < outcome->faults.count; i++)
        if (faults[i].severity == SEVERITY_ERROR && !faults[i].waived)
            return;
    for (size_t i = 0; i < outcome->faults.count; i++)
        faults[i].waived &= faults[i].severity != SEVERITY_ERROR;
    char *note = strdup("a waiver does not hold for an error after which the kernel cannot go on");
    if (note && !ARRAY_PUSH(&outcome->notes, note))
        free(note);
}

void fault_log_finish(Outcome *outcome) {
    if (outcome->faults.count == 0)
        return;
    if (!outcome->totals.finished)
        withdraw_waivers(outcome);
    qsort(outcome->faults.items, outcome->faults.count, sizeof(Fault), compare_faults);
    consequences_link(outcome);
}
