#include "sim/chip/family.h"

#include <stdio.h>
#include <string.h>

#include "sim/base/array.h"
#include "sim/base/resource.h"
#include "sim/base/text.h"
#include "sim/chip/entries.h"

extern const Resource chip_files[];

static const struct {
    const char *key;
    size_t offset, text_bytes; /* 0 for a number */
} members[] = {
#define TEXT(name) \
    { #name, offsetof(ChipFamily, name), sizeof(((ChipFamily *)0)->name) }
#define NUMBER(name) \
    { #name, offsetof(ChipFamily, name), 0 }
    TEXT(target),
    TEXT(configs),
    TEXT(folders),
    TEXT(defines),
    NUMBER(npu_arch),
    NUMBER(cores_a_cube),
    NUMBER(register_bytes),
    NUMBER(library_ub_kib),
    NUMBER(scratch_at_kib),
    NUMBER(ub_withheld_bytes),
    NUMBER(workspace_asked_bytes),
    NUMBER(workspace_reserved_bytes),
#undef TEXT
#undef NUMBER
};

typedef struct Reading {
    int sections_left; /* until the wanted one has begun */
    char section[sizeof(((ChipFamily *)0)->name)];
    ChipFamily *family;
} Reading;

static bool take_member(void *context, const Entry *entry, AivError *error) {
    Reading *reading = context;
    const char *name = text_after_prefix(entry->section, "family ");
    if (!name)
        return aiv_refuse(error, "expected [family NAME]");
    if (strcmp(name, reading->section) != 0) {
        snprintf(reading->section, sizeof reading->section, "%s", name);
        reading->sections_left--;
    }
    if (reading->sections_left != 0)
        return true;
    memcpy(reading->family->name, reading->section, sizeof reading->section);
    for (int i = 0; i < COUNT_OF(members); i++) {
        void *member = (char *)reading->family + members[i].offset;
        if (strcmp(entry->key, members[i].key) != 0)
            continue;
        if (!members[i].text_bytes)
            return text_integer_within(entry->key, entry->value, 0, INT32_MAX, member, error);
        snprintf(member, members[i].text_bytes, "%s", entry->value);
        return true;
    }
    return aiv_refuse(error, "a family has no '%s'", entry->key);
}

bool chip_family(int index, ChipFamily *family) {
    const Resource *file = resource_find(chip_files, "families.ini");
    AivError error;
    *family = (ChipFamily){0};
    return entries_visit(file->path, file->text, take_member,
                         &(Reading){index + 1, .family = family}, &error) &&
           *family->name;
}

bool chip_family_of(int64_t npu_arch, const char *part, ChipFamily *family) {
    bool found = false;
    ChipFamily next;
    for (int i = 0; chip_family(i, &next) && (!found || next.npu_arch == npu_arch); i++)
        if (next.npu_arch == npu_arch && (!found || text_after_prefix(part, next.name))) {
            *family = next;
            found = true;
        }
    return found;
}
