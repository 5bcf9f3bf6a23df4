#include "analysis/explain/catalog.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "sim/base/array.h"
#include "sim/base/text.h"

static const KnownError catalog[] = {
#include "analysis/explain/device_errors.def"
#include "analysis/explain/host_errors.def"
};

enum { MAX_NAMES = COUNT_OF(catalog[0].names) };

/* Finds a code or a symbol, and gives its position among the error's names. */
static const KnownError *find(const char *text, int *position) {
    for (const KnownError *known = catalog; known < catalog + COUNT_OF(catalog); known++)
        for (int i = 0; i < MAX_NAMES && known->names[i].code; i++)
            if (strcmp(text, known->names[i].code) == 0 ||
                (known->names[i].symbol && strcasecmp(text, known->names[i].symbol) == 0)) {
                *position = i;
                return known;
            }
    return NULL;
}

const KnownError *catalog_find(const char *code) {
    int position;
    return find(code, &position);
}

const char *catalog_symbol(const char *code) {
    int position;
    const KnownError *known = find(code, &position);
    return known ? known->names[position].symbol : NULL;
}

const char *catalog_code_of_symbol(const char *symbol) {
    int position;
    const KnownError *known = find(symbol, &position);
    return known ? known->names[position].code : NULL;
}

static const char *component_error(char letter) {
    switch (letter) {
    case 'E': return "An error of the host's runtime, and not of a core; its message says more";
    case 'H': return "An error of the ACL interface, and not of a core; its message says more";
    case 'I': return "An error of communication between ranks, which is no kernel's fault";
    case 'J': return "An error of the network between devices, which is no kernel's fault";
    case 'L': return "An error of the driver, and not of a core; its message says more";
    case 'Z': return "An error of an operator's host side, or of the device; its message says more";
    default: return NULL;
    }
}

bool catalog_is_identifier(const char *code) {
    return code[0] == 'E' && component_error(code[1]) && strlen(code) == IDENTIFIER_BYTES &&
           strspn(code + 2, "0123456789") == IDENTIFIER_BYTES - 2;
}

bool catalog_is_heading(const char *code) {
    return catalog_is_identifier(code) && text_after_prefix(code + 2, "99");
}

bool catalog_is_collective(const char *code) {
    return catalog_is_identifier(code) && code[1] == 'I';
}

bool catalog_is_mere_wait(const char *code) {
    static const char *const waits[] = {"507046", "507047", "507048", "EE1002"};
    for (int i = 0; i < COUNT_OF(waits); i++)
        if (strcmp(code, waits[i]) == 0)
            return true;
    return false;
}

const char *catalog_meaning(const char *code) {
    /* A 950 code is its unit's offset plus a bit of that unit's error register. */
    static const struct {
        long end;
        const char *meaning;
    } units[] = {
        {64, "An error of the cube unit, which aivsim does not model"},
        {128, "A DMA error that aivsim has no description of; several of them are ECC or parity"},
        {192, "An error of L1 or the fixpipe, which aivsim does not model"},
        {256, "An error of the system controller that aivsim has no description of"},
        {320, "An error of the scalar unit that aivsim has no description of"},
        {384, "An error of the vector unit that aivsim has no description of; several are ECC"},
    };
    const KnownError *known = catalog_find(code);
    if (known)
        return known->meaning;
    if (catalog_is_identifier(code))
        return component_error(code[1]);
    for (int i = 0; i < COUNT_OF(units) && code[0] != '('; i++)
        if (strtol(code, NULL, 10) < units[i].end)
            return units[i].meaning;
    return "An error that aivsim has no description of; it may belong to the cube unit";
}

uint64_t catalog_host_code(uint64_t scheduler_code) {
    if (scheduler_code >= 0x25 && scheduler_code <= 0x27)
        return 507014 + scheduler_code - 0x25;
    if (scheduler_code >= 0x30 && scheduler_code <= 0x32)
        return 507034 + scheduler_code - 0x30;
    return 0;
}

bool catalog_is_host_code(const char *code) {
    return code[0] != '(' && strlen(code) > 3;
}

const char *catalog_reporter(const char *code) {
    if (strcmp(code, "0") == 0)
        return NULL;
    return code[0] == '(' ? "910B" : catalog_is_host_code(code) ? "host" : "950";
}

const char *catalog_cause(const char *code, int index) {
    const KnownError *known = catalog_find(code);
    for (int i = 0; known && known->causes[i]; i++)
        if (!(code[0] == '(' && text_after_prefix(known->causes[i], "On 950,")) && index-- == 0)
            return known->causes[i];
    return NULL;
}
