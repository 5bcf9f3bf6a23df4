#include "sim/chip/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "sim/base/error.h"
#include "sim/base/resource.h"
#include "sim/base/text.h"
#include "sim/chip/entries.h"
#include "sim/chip/likeness.h"
#include "sim/chip/parameters.h"

extern const Resource chip_files[];

enum { MAX_FILE_BYTES = 1 << 20 };

static const char default_part[] = "950";

/* Reads "assumed" or "fitted 20..80". */
static bool parse_status(const char *text, ParameterOrigin *origin, AivError *error) {
    const char *bounds = text_after_prefix(text, "fitted ");
    const char *dots = bounds ? strstr(bounds, "..") : NULL;
    if (dots) {
        ShortText low = text_short("%.*s", (int)(dots - bounds), bounds);
        origin->status = PARAMETER_FITTED;
        if (text_parse_real(low.text, &origin->low) && text_parse_real(dots + 2, &origin->high) &&
            origin->low <= origin->high)
            return true;
    }
    for (origin->status = PARAMETER_DOCUMENTED; origin->status <= PARAMETER_FILE; origin->status++)
        if (origin->status != PARAMETER_FITTED &&
            strcasecmp(text, parameter_status_name(origin->status)) == 0)
            return true;
    return aiv_refuse(
        error, "the status must be documented, measured, assumed or fitted LOW..HIGH, not '%s'",
        text);
}

typedef struct Definition {
    ShortText value;
    ParameterOrigin origin;
} Definition;

/* Reads "value | status | source", of which the last two may be left out. */
static bool parse_definition(const char *text, Definition *definition, AivError *error) {
    char line[MAX_ENTRY_BYTES], *rest = line;
    snprintf(line, sizeof line, "%s", text);
    *definition = (Definition){text_short("%s", text_trim(strsep(&rest, "|"))), {PARAMETER_FILE}};
    ParameterOrigin *origin = &definition->origin;
    if (rest && !parse_status(text_trim(strsep(&rest, "|")), origin, error))
        return false;
    if (rest)
        snprintf(origin->source, sizeof origin->source, "%s", text_trim(rest));
    return true;
}

typedef struct SectionLoad {
    Chip *chip;
    const char *section;
} SectionLoad;

static bool load_section(Chip *chip, const char *section, AivError *error);

static bool take_built_in(void *context, const Entry *entry, AivError *error) {
    const SectionLoad *load = context;
    if (strcmp(entry->section, load->section) != 0 || strcmp(entry->key, "short_names") == 0)
        return true;
    if (strcmp(entry->key, "base") == 0)
        return load_section(load->chip, entry->value, error);
    if (strcmp(entry->key, "like") == 0) {
        bool loaded = load_section(load->chip, text_short("arch %s", entry->value).text, error);
        likeness_borrow(load->chip);
        return loaded;
    }
    if (likeness_has_key(entry->key))
        return likeness_take(load->chip, entry, error);
    Definition definition;
    return parse_definition(entry->value, &definition, error) &&
           chip_define(load->chip, entry->key, definition.value.text, &definition.origin, error);
}

/* An architecture that is like another starts afresh with that one, and so takes its `arch`. */
static bool load_section(Chip *chip, const char *section, AivError *error) {
    const char *arch = text_after_prefix(section, "arch ");
    int64_t number = arch ? strtol(arch, NULL, 10) : 0;
    if (arch)
        *chip = (Chip){.arch = (AivArch)number};
    ShortText heading = text_short("[%s]", section);
    for (const Resource *file = chip_files; file->name; file++)
        if (strstr(file->text, heading.text) &&
            !entries_visit(file->path, file->text, take_built_in, &(SectionLoad){chip, section},
                           error))
            return false;
    if (arch)
        chip->family.npu_arch = number;
    return true;
}

static bool load_named(Chip *chip, const char *section, const char *name, AivError *error) {
    if (!load_section(chip, section, error))
        return false;
    snprintf(chip->name, sizeof chip->name, "%s", name);
    return chip_family_of(chip->family.npu_arch, name, &chip->family) ||
           aiv_refuse(error, "families.ini has no family for %s", name);
}

bool chip_load_arch(Chip *chip, int64_t npu_arch, const char *name, AivError *error) {
    return load_named(chip, text_short("arch %d", (int)npu_arch).text, name, error);
}

static const char *without_brand(const char *name) {
    const char *rest = text_after_prefix(name, "Ascend");
    return rest ? rest + strspn(rest, " _-") : name;
}

static bool has_word(const char *words, const char *word) {
    return !strchr(word, ' ') &&
           strcasestr(text_short(" %s ", words).text, text_short(" %s ", word).text);
}

/* A search of parts.ini, by position or by name. */
typedef struct PartSearch {
    int index;       /* or -1 */
    Nearest nearest; /* its word is the name wanted, or "" */
    int seen;
    bool found;
    ChipPart current, part;
} PartSearch;

static bool consider_part(void *context, const Entry *entry, AivError *error) {
    (void)error;
    PartSearch *search = context;
    ChipPart *current = &search->current;
    if (strcmp(entry->section, current->name) != 0) {
        *current = (ChipPart){0};
        snprintf(current->name, sizeof current->name, "%s", entry->section);
        nearest_consider(&search->nearest, without_brand(current->name));
        search->seen++;
    }
    if (strcmp(entry->key, "short_names") == 0)
        snprintf(current->short_names, sizeof current->short_names, "%s", entry->value);
    const char *wanted = search->nearest.word;
    if (search->seen - 1 == search->index ||
        strcasecmp(without_brand(current->name), wanted) == 0 ||
        (*wanted && has_word(current->short_names, wanted))) {
        search->part = *current;
        search->found = true;
    }
    return true;
}

static PartSearch search_parts(int index, const char *name) {
    const Resource *parts = resource_find(chip_files, "parts.ini");
    PartSearch search = {.index = index, .nearest.word = without_brand(name)};
    AivError error;
    entries_visit(parts->path, parts->text, consider_part, &search, &error);
    return search;
}

bool chip_part(int index, ChipPart *part) {
    PartSearch search = search_parts(index, "");
    *part = search.part;
    return search.found;
}

static bool load_part(Chip *chip, const PartSearch *search, const char *name, AivError *error) {
    if (!search->found)
        return aiv_refuse(error, "unknown chip '%s' (`aivsim chips` lists them)%s", name,
                          nearest_hint(&search->nearest).text);
    return load_named(chip, search->part.name, search->part.name, error);
}

typedef struct UserFile {
    Chip *chip;
    const char *file_name;
    ShortText chip_name;
    bool has_base;
} UserFile;

static bool take_users(void *context, const Entry *entry, AivError *error) {
    UserFile *file = context;
    if (strcasecmp(entry->key, "name") == 0) {
        file->chip_name = text_short("%s", entry->value);
        return *entry->value || aiv_refuse(error, "the name is empty");
    }
    if (strcasecmp(entry->key, "base") == 0) {
        if (file->has_base)
            return aiv_refuse(error, "a second `base`; a file describes one chip");
        file->has_base = true;
        PartSearch search = search_parts(-1, entry->value);
        return load_part(file->chip, &search, entry->value, error);
    }
    if (!file->has_base)
        return aiv_refuse(error, "'%s' comes before `base = PART`, with which a chip file starts",
                          entry->key);
    Definition definition;
    ParameterOrigin *origin = &definition.origin;
    if (!parse_definition(entry->value, &definition, error))
        return false;
    if (!origin->source[0])
        snprintf(origin->source, sizeof origin->source, "%s", file->file_name);
    return chip_override(file->chip, entry->key, definition.value.text, origin, error);
}

static bool parse_chip_file(Chip *chip, const char *path, const char *text, AivError *error) {
    UserFile file = {chip, basename(path), text_short("%s", basename(path))};
    if (!entries_visit(path, text, take_users, &file, error))
        return false;
    if (!file.has_base)
        return aiv_refuse(error, "%s: a chip file needs `base = PART`", path);
    snprintf(chip->name, sizeof chip->name, "%.63s", file.chip_name.text);
    return true;
}

bool chip_parse(Chip *chip, const char *path, const char *text, AivError *error) {
    return (platform_recognise(text) ? platform_parse : parse_chip_file)(chip, path, text, error) &&
           (chip_check(chip, error) || error_prefix(error, "%s: ", path));
}

bool chip_load(Chip *chip, const char *name_or_path, AivError *error) {
    const char *name = name_or_path ?: default_part;
    PartSearch search = search_parts(-1, name);
    if (search.found || (!strpbrk(name, "/.") && access(name, F_OK) != 0))
        return load_part(chip, &search, name, error);
    char *text = text_read_file(name, MAX_FILE_BYTES, error);
    bool loaded = text && chip_parse(chip, name, text, error);
    free(text);
    return loaded;
}
