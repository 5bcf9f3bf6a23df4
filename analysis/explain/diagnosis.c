#include "analysis/explain/diagnosis.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/explain/catalog.h"
#include "sim/base/error.h"

Code code_of_number(uint64_t number) {
    Code code;
    snprintf(code.text, sizeof code.text, "%" PRIu64, number);
    return code;
}

Code code_of_text(const char *text) {
    Code code;
    snprintf(code.text, sizeof code.text, "%s", text);
    return code;
}

Code code_of_bits(int word, uint64_t bits) {
    Code code;
    snprintf(code.text, sizeof code.text, "(%.*s%#" PRIx64 "%.*s)", 3 * word, "0, 0, ", bits,
             3 * (CODE_WORDS - 1 - word), ", 0, 0");
    return code;
}

void diagnosis_add(Diagnosis *diagnosis, Code code, Place place) {
    size_t count = diagnosis->findings.count;
    if (count == MAX_FINDINGS)
        diagnosis->too_many = true;
    else if (!ARRAY_PUSH(&diagnosis->findings, (Finding){code, place, count}))
        diagnosis->out_of_memory = true;
}

void diagnosis_add_half(Diagnosis *diagnosis, Code code, Place place) {
    size_t index = diagnosis->findings.count;
    diagnosis_add(diagnosis, code, place);
    if (index < diagnosis->findings.count)
        diagnosis->findings.items[index].instead =
            "A core failed, and the log breaks off before it says how";
}

void diagnosis_add_word(Diagnosis *diagnosis, int word, uint64_t bits, Place place) {
    for (; bits && !diagnosis->too_many; bits &= bits - 1)
        diagnosis_add(diagnosis, code_of_bits(word, bits & -bits), place);
}

void diagnosis_note(Diagnosis *diagnosis, const char *format, ...) {
    if (diagnosis->note_count == MAX_NOTES)
        return;
    char *note = diagnosis->notes[diagnosis->note_count];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof diagnosis->notes[0], format, arguments);
    va_end(arguments);
    for (int i = 0; i < diagnosis->note_count; i++)
        if (strcmp(diagnosis->notes[i], note) == 0)
            return;
    diagnosis->note_count++;
}

static int compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int by_code(const void *left, const void *right) {
    const Finding *a = left, *b = right;
    return strcmp(a->code.text, b->code.text) ?: compare((int64_t)a->order, (int64_t)b->order);
}

static int by_core(const Finding *a, const Finding *b) {
    const Place *p = &a->place, *q = &b->place;
    const int keys[] = {
        compare(a->standing, b->standing),   compare((int64_t)a->order, (int64_t)b->order),
        compare(p->chip_id, q->chip_id),     compare(p->die_id, q->die_id),
        compare(p->cube_core, q->cube_core), compare(p->core, q->core),
    };
    for (int i = 0; i < COUNT_OF(keys); i++)
        if (keys[i])
            return keys[i];
    return 0;
}

/* Of a core's repeats, the one that says most comes first. */
static int for_showing(const void *left, const void *right) {
    const Finding *a = left, *b = right;
    return by_core(a, b)                             ?: compare(b->place.block, a->place.block)
                                                     ?: compare(b->place.kernel_offset, a->place.kernel_offset);
}

static void drop_halves(Diagnosis *diagnosis) {
    size_t kept = 0;
    for (size_t i = 0; i < diagnosis->findings.count; i++)
        if (!diagnosis->findings.items[i].instead)
            diagnosis->findings.items[kept++] = diagnosis->findings.items[i];
    if (kept > 0)
        diagnosis->findings.count = kept;
}

/* A failed task makes later calls of the runtime fail too, each with an identifier. And when a
 * collective is stuck, so is whatever waits for its stream. */
static void weigh(Finding *findings, size_t count) {
    bool collective = false;
    for (size_t i = 0; i < count; i++)
        collective |= catalog_is_collective(findings[i].code.text);
    for (Finding *finding = findings; finding < findings + count; finding++) {
        const char *code = finding->code.text;
        if (collective && catalog_is_mere_wait(code))
            finding->instead = "A wait for the stream of that collective timed out";
        if (!catalog_is_host_code(code))
            finding->standing = STANDING_CORE;
        else if (finding->instead || (catalog_is_identifier(code) && !catalog_is_collective(code)))
            finding->standing = STANDING_CONSEQUENCE;
        else
            finding->standing = STANDING_HOST;
    }
}

bool diagnosis_finish(Diagnosis *diagnosis, AivError *error) {
    if (diagnosis->out_of_memory)
        return error_memory(error);
    if (diagnosis->too_many)
        return aiv_refuse(error, "the log reports more than %d errors; give the start of it",
                          MAX_FINDINGS);
    drop_halves(diagnosis);
    Finding *findings = diagnosis->findings.items;
    size_t count = diagnosis->findings.count, kept = 1;
    if (count == 0)
        return true;
    weigh(findings, count);
    qsort(findings, count, sizeof *findings, by_code);
    for (size_t i = 1; i < count; i++)
        if (strcmp(findings[i].code.text, findings[i - 1].code.text) == 0)
            findings[i].order = findings[i - 1].order;
    qsort(findings, count, sizeof *findings, for_showing);
    for (size_t i = 1; i < count; i++)
        if (by_core(&findings[i], &findings[kept - 1]) != 0)
            findings[kept++] = findings[i];
    diagnosis->findings.count = kept;
    return true;
}

void diagnosis_free(Diagnosis *diagnosis) {
    free(diagnosis->findings.items);
    *diagnosis = (Diagnosis){0};
}
