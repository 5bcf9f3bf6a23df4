/* Faults as a compiler would print them:
 *
 *     error: UB address is not aligned (VEC_ERROR 340)
 *       --> add.aiv:9, core 0, tile 0, pipe MTE2, cycle 1742
 *        9 | copy_in ub=4 gm=x bytes=512
 *       called from FILE:LINE, for each caller of compiled Ascend C
 *       ...
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/run_output.h"
#include "cli/terminal.h"
#include "sim/base/site.h"
#include "sim/base/text.h"

enum { MAX_FAULTS_SHOWN = 8, MAX_SOURCE_COLUMNS = 160 };

static bool same_fault(const Fault *a, const Fault *b) {
    return a->severity == b->severity && a->kind == b->kind && a->code == b->code &&
           a->waived == b->waived && site_same_line(a->site, b->site) &&
           site_same_line(a->related, b->related);
}

/* A built-in operator's files are named from the project's root, where we may not be. */
static void print_source_line(const AivSite *site) {
    struct stat status;
    bool regular = stat(site->file, &status) == 0 && S_ISREG(status.st_mode);
    FILE *file = regular ? fopen(site->file, "re") : NULL;
    if (!file)
        return;
    char *line = NULL;
    size_t room = 0;
    int number = 0;
    while (number < site->line && getline(&line, &room, file) >= 0)
        number++;
    if (line && number == site->line) {
        char *text = text_trim(line);
        make_plain(text);
        printf("  %s%5d |%s %.*s%s\n", style(CYAN), number, style(PLAIN), MAX_SOURCE_COLUMNS, text,
               strlen(text) > MAX_SOURCE_COLUMNS ? "..." : "");
    }
    free(line);
    fclose(file);
}

static void print_source(const AivSite *site) {
    print_source_line(site);
    while ((site = aiv_site_caller(site)))
        printf("  called from %s:%d\n", plain(site->file).text, site->line);
}

/* One line that is reached by two ways, as a helper's is, can race with itself. */
static bool same_calls(const AivSite *a, const AivSite *b) {
    for (; a && b && site_same_line(a, b); a = aiv_site_caller(a))
        b = aiv_site_caller(b);
    return !a && !b;
}

static void print_place(const Fault *fault) {
    const struct {
        const char *name;
        int64_t value;
    } parts[] = {{"core", fault->core},
                 {"block", fault->block == fault->core ? NOWHERE : fault->block},
                 {"tile", fault->tile},
                 {"pipe", fault->pipe},
                 {"cycle", fault->cycle}};
    ShortText arrow = text_short("  %s-->%s ", style(CYAN), style(PLAIN));
    const char *before = arrow.text;
    if (fault->site) {
        printf("%s%s:%d", before, plain(fault->site->file).text, fault->site->line);
        before = ", ";
    }
    for (int i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i].value == NOWHERE)
            continue;
        if (strcmp(parts[i].name, "pipe") == 0)
            printf("%spipe %s", before, pipe_name(fault->pipe));
        else
            printf("%s%s %" PRId64, before, parts[i].name, parts[i].value);
        before = ", ";
    }
    if (before != arrow.text)
        putchar('\n');
    if (fault->site)
        print_source(fault->site);
    if (fault->related && !same_calls(fault->site, fault->related)) {
        bool of_garbage =
            fault->kind == FAULT_UNINITIALISED_READ || fault->kind == FAULT_BUFFER_OVERRUN;
        printf("%s%s:%d, %s\n", arrow.text, plain(fault->related->file).text, fault->related->line,
               fault->kind == FAULT_DEADLOCK      ? "held up too"
               : fault->kind == FAULT_FLAG_MISUSE ? "the earlier one"
               : of_garbage                       ? "where the garbage came from"
                                                  : "the other access");
        print_source(fault->related);
    }
}

/* "0-3, 7" */
static void print_cores(const bool cores[MAX_CORES + 1]) {
    const char *before = "";
    for (int first = 0; first < MAX_CORES; first++) {
        if (!cores[first])
            continue;
        int last = first;
        while (cores[last + 1])
            last++;
        printf("%s%d", before, first);
        if (last > first)
            printf("-%d", last);
        before = ", ";
        first = last;
    }
}

static void print_repeats(const Fault *first, const Fault *end) {
    bool cores[MAX_CORES + 1] = {0};
    int64_t count = 0, core_count = 0;
    for (const Fault *fault = first; fault < end; fault++) {
        if (!same_fault(first, fault))
            continue;
        count += fault->count;
        if (fault->core >= 0 && fault->core < MAX_CORES && !cores[fault->core]) {
            cores[fault->core] = true;
            core_count++;
        }
    }
    if (count <= 1)
        return;
    fputs("  seen", stdout);
    if (count != core_count)
        printf(" %" PRId64 " times", count);
    if (core_count > 1) {
        printf(" on %" PRId64 " cores: ", core_count);
        print_cores(cores);
    }
    putchar('\n');
}

/* Prints the lines of a message that follow its headline. */
static void print_lines(const char *line) {
    while (*line) {
        line++;
        int length = strcspn(line, "\n");
        int label = text_after_prefix(line, "help:") || text_after_prefix(line, "note:") ? 5 : 0;
        printf("  %s%.*s%s%.*s\n", label ? style(BOLD) : "", label, line, label ? style(PLAIN) : "",
               length - label, plain(line + label).text);
        line += length;
    }
}

static bool is_among(const Fault *fault, const Fault *const *others, int count) {
    for (int i = 0; i < count; i++)
        if (same_fault(others[i], fault))
            return true;
    return false;
}

/* What only follows from a fault gets a line under it. */
static void print_consequences(const Fault *cause, const Fault *faults, const Fault *end) {
    const Fault *shown[MAX_FAULTS_SHOWN];
    int count = 0;
    for (const Fault *at = faults; at < end && count < MAX_FAULTS_SHOWN; at++) {
        if (!at->follows || !same_fault(cause, &faults[at->follows - 1]) ||
            is_among(at, shown, count))
            continue;
        shown[count++] = at;
        printf("  %sleads to:%s %s%s", style(BOLD), style(PLAIN), fault_kind_name(at->kind),
               at->waived ? " (waived)" : "");
        if (at->site)
            printf(" at %s:%d", plain(at->site->file).text, at->site->line);
        if (at->related)
            printf(", with %s:%d", plain(at->related->file).text, at->related->line);
        putchar('\n');
    }
}

static void print_fault(const Fault *fault, const Fault *faults, const Fault *end) {
    int headline = strcspn(fault->message, "\n");
    Style colour = fault->waived ? DIM : fault->severity == SEVERITY_ERROR ? RED : YELLOW;
    printf("%s%s%s:%s %s%.*s%s\n", style(colour), fault->waived ? "waived " : "",
           severity_name(fault->severity), style(PLAIN), style(BOLD), headline,
           plain(fault->message).text, style(PLAIN));
    print_place(fault);
    print_lines(fault->message + headline);
    print_repeats(fault, end);
    print_consequences(fault, faults, end);
    printf("  %skind:%s %s\n\n", style(BOLD), style(PLAIN), fault_kind_name(fault->kind));
}

void print_faults(const Result *result) {
    const Fault *faults = result->outcome.faults.items, *shown[MAX_FAULTS_SHOWN];
    size_t count = result->outcome.faults.count, left_out = 0;
    int shown_count = 0;
    for (size_t i = 0; i < count; i++) {
        bool seen = faults[i].follows || is_among(&faults[i], shown, shown_count);
        if (!seen && shown_count < MAX_FAULTS_SHOWN)
            print_fault(shown[shown_count++] = &faults[i], faults, faults + count);
        else
            left_out += !seen;
    }
    if (left_out > 0)
        printf("... and %zu more at other lines, which --json and the database list\n\n", left_out);
}
