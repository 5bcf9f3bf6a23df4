#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/explain/catalog.h"
#include "analysis/explain/examples.h"
#include "analysis/explain/explain.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "sim/base/error.h"
#include "sim/base/text.h"

static const char *kind_of(const KnownError *known) {
    return known && known->kind != NO_FAULT_KIND ? fault_kind_name(known->kind) : NULL;
}

static const KnownError *known_of(const Finding *finding) {
    return finding->instead ? NULL : catalog_find(finding->code.text);
}

static const char *meaning_of(const Finding *finding) {
    return finding->instead ?: catalog_meaning(finding->code.text);
}

static void json_if_known(Json *json, const char *key, int64_t value) {
    if (value != NOWHERE)
        json_integer(json, key, value);
}

static void json_finding(Json *json, const Finding *finding) {
    const char *code = finding->code.text;
    const KnownError *known = known_of(finding);
    const Place *place = &finding->place;
    json_begin_object(json, NULL);
    json_text(json, "code", code);
    json_text(json, "kind", kind_of(known));
    json_text(json, "meaning", meaning_of(finding));
    json_text(json, "symbol", catalog_symbol(code));
    json_text(json, "reported_by", catalog_reporter(code));
    json_if_known(json, "core", place->core);
    if (place->core != NOWHERE)
        json_text(json, "core_type", place->cube_core ? "cube" : "vector");
    json_if_known(json, "chip_id", place->chip_id);
    json_if_known(json, "die_id", place->die_id);
    json_if_known(json, "block", place->block);
    json_if_known(json, "kernel_offset", place->kernel_offset);
    json_begin_array(json, "causes");
    for (int i = 0; known && catalog_cause(code, i); i++)
        json_text(json, NULL, catalog_cause(code, i));
    json_end(json);
    Reproduction example = known ? example_for(code) : (Reproduction){0};
    json_text(json, "example", example.stream ? example.stream->path : NULL);
    json_text(json, "example_chip", example.chip);
    json_end(json);
}

static void json_findings(Json *json, const char *key, const Diagnosis *diagnosis,
                          bool background) {
    json_begin_array(json, key);
    for (size_t i = 0; i < diagnosis->findings.count; i++)
        if (diagnosis_is_background(diagnosis, &diagnosis->findings.items[i]) == background)
            json_finding(json, &diagnosis->findings.items[i]);
    json_end(json);
}

static void json_diagnosis(Json *json, const Diagnosis *diagnosis) {
    json_begin_object(json, NULL);
    json_findings(json, "errors", diagnosis, false);
    json_findings(json, "host_errors", diagnosis, true);
    json_text(json, "kernel", diagnosis->kernel[0] ? diagnosis->kernel : NULL);
    json_begin_array(json, "notes");
    for (int i = 0; i < diagnosis->note_count; i++)
        json_text(json, NULL, diagnosis->notes[i]);
    json_end(json);
    json_end(json);
}

static bool same_unit(const Place *a, const Place *b) {
    return a->chip_id == b->chip_id && a->die_id == b->die_id && a->cube_core == b->cube_core;
}

/* Prints "cores 0-3, 7 of chip 0, die 0" for the findings that share the first one's die and type
 * of core, and returns where they end. */
static const Finding *print_cores(const Finding *first, const Finding *end) {
    const Place *place = &first->place;
    const Finding *stop = first;
    bool one_offset = place->kernel_offset != NOWHERE;
    for (; stop < end && same_unit(&stop->place, place); stop++)
        one_offset &= stop->place.kernel_offset == place->kernel_offset;
    printf("  on %s%s", place->cube_core ? "cube " : "", stop - first > 1 ? "cores" : "core");
    for (const Finding *run = first, *last; run < stop; run = last + 1) {
        for (last = run; last + 1 < stop && last[1].place.core - 1 == last->place.core;)
            last++;
        printf("%s %" PRId64, run > first ? "," : "", run->place.core);
        if (last > run)
            printf("%s%" PRId64, last > run + 1 ? "-" : ", ", last->place.core);
    }
    if (place->chip_id != NOWHERE && place->die_id != NOWHERE)
        printf(" of chip %" PRId64 ", die %" PRId64, place->chip_id, place->die_id);
    if (stop - first == 1 && place->block != NOWHERE)
        printf(", in block %" PRId64, place->block);
    if (one_offset)
        printf(", at offset 0x%" PRIx64 " of the kernel's code", place->kernel_offset);
    putchar('\n');
    return stop;
}

static void print_example(const char *code) {
    Reproduction example = example_for(code);
    if (!example.stream) {
        puts("\naivsim has no example of this error.");
        return;
    }
    printf("\n%s:\n\n", example.same_code ? "To reproduce it" : "A fault that can lead to it");
    printf("    aivsim run %s%s%s\n\n", example.stream->path, example.chip ? " --chip " : "",
           example.chip ?: "");
    for (const char *line = example.stream->text; *line;) {
        int length = (int)strcspn(line, "\n");
        printf("%s%s%.*s%s\n", length ? "    " : "", style(*line == '#' ? DIM : PLAIN), length,
               line, style(PLAIN));
        line += length + (line[length] == '\n');
    }
    if (example.fixed)
        printf("\nThe fix is in %s.\n", example.fixed->path);
    for (const Resource *other = NULL; (other = example_giving(code, other));)
        if (other != example.stream)
            printf("Another example: %s\n", other->path);
    puts("To find a shape on which your own operator fails: aivsim hunt FOLDER --shape ...");
}

/* The findings are all those of one code. */
static void print_error(const Finding *first, const Finding *end) {
    const char *code = first->code.text, *reporter = catalog_reporter(code);
    const KnownError *known = known_of(first);
    bool diagnosed = !first->instead;
    printf("%s%s: %s%s\n", style(BOLD), code, meaning_of(first), style(PLAIN));
    printf("  reported by the %s", reporter ?: "950 or the 910B");
    if (catalog_symbol(code))
        printf(" as %s", catalog_symbol(code));
    if (kind_of(known))
        printf("; aivsim calls it %s", kind_of(known));
    putchar('\n');
    while (first < end)
        first = first->place.core == NOWHERE ? first + 1 : print_cores(first, end);
    for (int i = 0; known && catalog_cause(code, i); i++) {
        printf("%s  - ", i ? "" : "\nUsual causes:\n");
        print_wrapped(4, catalog_cause(code, i));
    }
    if (diagnosed)
        print_example(code);
}

static void print_diagnosis(const Diagnosis *diagnosis) {
    const Finding *first = diagnosis->findings.items, *end = first + diagnosis->findings.count;
    if (diagnosis->kernel[0])
        printf("kernel %s\n\n", plain(diagnosis->kernel).text);
    for (const Finding *group = first, *next; group < end; group = next) {
        for (next = group; next < end && next->order == group->order;)
            next++;
        if (group > first)
            putchar('\n');
        if (diagnosis_is_background(diagnosis, group))
            printf("The host saw %s: %s\n", group->code.text, meaning_of(group));
        else
            print_error(group, next);
    }
    for (int i = 0; i < diagnosis->note_count; i++) {
        printf("%snote: ", i ? "" : "\n");
        print_wrapped(6, diagnosis->notes[i]);
    }
}

/* A log that is pasted without quotes arrives as many operands. */
static char *join_operands(const Invocation *call) {
    size_t bytes = 1;
    for (int i = 0; i < call->operand_count; i++)
        bytes += strlen(call->operands[i]) + 1;
    char *text = calloc(bytes, 1), *end = text;
    for (int i = 0; text && i < call->operand_count; i++)
        end = stpcpy(stpcpy(end, i ? " " : ""), call->operands[i]);
    return text;
}

static bool run(Invocation *call, AivError *error) {
    char *argument = join_operands(call);
    if (!argument)
        return error_memory(error);
    Diagnosis diagnosis = {0};
    bool found = explain_argument(&diagnosis, argument, error);
    if (found && call->json)
        json_diagnosis(call->json, &diagnosis);
    else if (found)
        print_diagnosis(&diagnosis);
    diagnosis_free(&diagnosis);
    free(argument);
    return found;
}

const Command explain_command = {
    .name = "explain",
    .operands = "CODE|LOG",
    .min_operands = 1,
    .max_operands = MANY_OPERANDS,
    .summary = "Say what a device error means, and reproduce it",
    .description =
        "Takes a code of the 950, the 910B or the host, an identifier such as EI0002, or a device "
        "log: as a file, as - "
        "for standard input, or pasted as the argument. The log may be wrapped, prefixed "
        "or cut short. Prints the meaning, the cores, the usual causes and a stream "
        "that gives the same error.",
    .examples = {{"explain 340", "A code of the 950"},
                 {"explain '(0, 0x800, 0)'", "The three words of the 910B"},
                 {"explain 507035", "What the host returned"},
                 {"explain plog.log --json", "Every failing core of a log"}},
    .run = run,
};
