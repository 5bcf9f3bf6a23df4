#include "ascendc/compiler/places.h"

#include <llvm-c/DebugInfo.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef enum Author { AUTHOR_USER, AUTHOR_SYSTEM, AUTHOR_OURS } Author;

typedef struct File {
    LLVMMetadataRef metadata;
    const char *name;
    Author author;
    LLVMValueRef string;
} File;

typedef struct KnownSite {
    Place place;
    LLVMValueRef site;
} KnownSite;

static ARRAY(File) files;
static void *sites; /* a tree of KnownSite */

/* Takes out "." and, where a name comes before it, "..". */
static void tidy_path(char *path) {
    char *first = path + (*path == '/'), *to = first, *floor = first;
    for (const char *from = first; *from;) {
        size_t length = strcspn(from, "/"), whole = length + (from[length] == '/');
        bool up = length == 2 && name_starts(from, "..");
        if (up && to > floor) {
            for (to--; to > floor && to[-1] != '/';)
                to--;
        } else if (length > 1 || (length == 1 && *from != '.')) {
            to = (char *)memmove(to, from, whole) + whole;
            floor = up ? to : floor;
        }
        from += whole;
    }
    *to = '\0';
}

/* The path as it was written, tidied; unless a link in it makes that another file. */
static char *shown_path(char *given) {
    char *real = realpath(given, NULL);
    tidy_path(given);
    char *tidied = realpath(given, NULL);
    bool keep = !real || (tidied && strcmp(real, tidied) == 0);
    free(tidied);
    free(keep ? real : given);
    return keep ? given : real;
}

static Author author_of(const Unit *unit, const char *name) {
    if (!*name || *name == '<' || name_starts(name, unit->own_headers))
        return AUTHOR_OURS;
    bool system = name_starts(name, "/usr/include/") || strstr(name, "/include/c++/") ||
                  strstr(name, "/lib/clang/");
    return system ? AUTHOR_SYSTEM : AUTHOR_USER;
}

static File file_of(const Unit *unit, LLVMMetadataRef location) {
    LLVMMetadataRef metadata = LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
    for (size_t i = 0; i < files.count; i++)
        if (files.items[i].metadata == metadata)
            return files.items[i];
    unsigned length = 0;
    const char *given = metadata ? LLVMDIFileGetFilename(metadata, &length) : "";
    char *name = shown_path(memcpy(unit_allocate(length, 1), given, length));
    File file = {metadata, name, author_of(unit, name)};
    for (size_t i = 0; i < files.count; i++)
        if (strcmp(files.items[i].name, name) == 0)
            file.name = files.items[i].name;
    if (file.name != name)
        free(name);
    unit_need_memory(ARRAY_PUSH(&files, file));
    return file;
}

Place place_at(const Unit *unit, LLVMMetadataRef location) {
    Place place = {0};
    for (; location && place.depth < MAX_FRAMES; location = LLVMDILocationGetInlinedAt(location)) {
        File file = file_of(unit, location);
        int line = (int)LLVMDILocationGetLine(location);
        if (file.author == AUTHOR_USER && line > 0)
            place.frames[place.depth++] =
                (Frame){file.name, line, (int)LLVMDILocationGetColumn(location)};
    }
    return place;
}

static bool has_line(LLVMValueRef instruction) {
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    return location && LLVMDILocationGetLine(location) > 0;
}

Place place_of(const Unit *unit, LLVMValueRef instruction) {
    LLVMValueRef near = instruction;
    while (near && !has_line(near))
        near = LLVMGetNextInstruction(near);
    for (near = near ? near : instruction; near && !has_line(near);)
        near = LLVMGetPreviousInstruction(near);
    return place_at(unit, LLVMInstructionGetDebugLoc(near ? near : instruction));
}

bool place_is_ours(const Unit *unit, LLVMMetadataRef location) {
    while (location && file_of(unit, location).author == AUTHOR_SYSTEM)
        location = LLVMDILocationGetInlinedAt(location);
    return location && file_of(unit, location).author == AUTHOR_OURS;
}

/* ---- Sites ---- */

static int compare_sites(const void *a, const void *b) {
    const Place *x = &((const KnownSite *)a)->place, *y = &((const KnownSite *)b)->place;
    int order = x->depth - y->depth;
    for (int i = 0; order == 0 && i < x->depth; i++) {
        order = x->frames[i].line - y->frames[i].line;
        order = order ? order : strcmp(x->frames[i].file, y->frames[i].file);
    }
    return order;
}

static LLVMValueRef file_string(const Unit *unit, const char *name) {
    File *file = files.items;
    while (file->name != name)
        file++;
    if (!file->string)
        file->string = unit_string(unit, name);
    return file->string;
}

/* Optimisation deletes the sites that nothing uses, so these are kept out of its reach. */
static LLVMValueRef lasting(LLVMValueRef constant) {
    LLVMSetLinkage(constant, LLVMExternalLinkage);
    LLVMSetVisibility(constant, LLVMHiddenVisibility);
    return constant;
}

static LLVMValueRef site_value(const Unit *unit, LLVMValueRef file, int line, bool called) {
    LLVMValueRef members[] = {lasting(file), unit_integer(unit->i32, (uint64_t)line),
                              unit_integer(unit->i32, called ? (uint32_t)AIV_SITE_CALLED : 0)};
    return LLVMConstStructInContext(unit->context, members, COUNT_OF(members), false);
}

LLVMValueRef place_site(const Unit *unit, const Place *place) {
    KnownSite **found = tfind(&(KnownSite){*place}, &sites, compare_sites);
    if (found)
        return (*found)->site;
    LLVMValueRef values[MAX_FRAMES] = {0};
    if (place->depth == 0)
        values[0] = site_value(unit, unit_string(unit, "<kernel>"), 1, false);
    for (int i = 0; i < place->depth; i++)
        values[i] = site_value(unit, file_string(unit, place->frames[i].file),
                               place->frames[i].line, i + 1 < place->depth);
    LLVMValueRef array = LLVMConstArray2(LLVMTypeOf(values[0]), values, aiv_max(place->depth, 1));
    KnownSite *known = unit_allocate(1, sizeof *known);
    *known = (KnownSite){*place, lasting(unit_constant(unit, array))};
    unit_need_memory(tsearch(known, &sites, compare_sites) != NULL);
    return known->site;
}
