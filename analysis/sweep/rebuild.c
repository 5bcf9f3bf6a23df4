#include "analysis/sweep/rebuild.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/sweep/grid.h"
#include "analysis/sweep/values.h"
#include "sim/base/error.h"

bool rebuild_takes_ranges(const char *values) {
    return isdigit((unsigned char)values[*values == '-']);
}

typedef struct FirstValue {
    Words *kept;
    const char *word; /* NAME=VALUES */
    size_t before;
} FirstValue;

static bool keep_first(void *context, const char *value, AivError *error) {
    const FirstValue *first = context;
    if (first->kept->count == first->before && strcmp(value, AUTO_VALUE) != 0)
        words_add(first->kept, "%.*s=%s", (int)strcspn(first->word, "="), first->word, value);
    return !first->kept->failed || error_memory(error);
}

/* Takes the lists out of `plain`, and puts their first values in `firsts`. */
static bool split_lists(BuildWords *plain, BuildWords *firsts, Words *kept, AivError *error) {
    const BuildWords given = *plain;
    plain->count = firsts->count = 0;
    for (int i = 0; i < given.count; i++) {
        const char *word = given.items[i], *equals = strchr(word, '=');
        const char *values = equals ? equals + 1 : "";
        FirstValue first = {kept, word, kept->count};
        if (*values && !values_expand(values, rebuild_takes_ranges(values), MAX_SWEEP_POINTS,
                                      keep_first, &first, error))
            return error_prefix(error, "%s: ", word);
        const char *one = kept->count > first.before ? kept->items[first.before] : NULL;
        if (!*values || (one && strcmp(one, word) == 0))
            plain->items[plain->count++] = word;
        if (!*values || one)
            firsts->items[firsts->count++] = one ? one : word;
    }
    return true;
}

bool rebuild_open_first(Target *target, const char *name, const BuildOptions *given, Words *kept,
                        AivError *error) {
    BuildOptions plain = *given, firsts = *given;
    *target = (Target){0};
    if (!split_lists(&plain.defines, &firsts.defines, kept, error) ||
        !split_lists(&plain.constants, &firsts.constants, kept, error))
        return false;
    if (target_open(target, name, &plain, error))
        return true;
    if (target_build_hash(&plain) == target_build_hash(&firsts))
        return false;
    target_close(target);
    return target_open(target, name, &firsts, error);
}

/* A request refers to tensors by their places. */
static bool check_same_operands(const Target *target, const Target *first, AivError *error) {
    bool same = true;
    for (Side side = SIDE_INPUT; side <= SIDE_OUTPUT; side++) {
        const Operands *own = &target->operands[side], *other = &first->operands[side];
        same &= own->count == other->count;
        for (size_t i = 0; same && i < own->count; i++)
            same = strcmp(own->items[i].name, other->items[i].name) == 0 &&
                   own->items[i].presence == other->items[i].presence;
    }
    return same ||
           aiv_refuse(error, "built like this, %s has other inputs or outputs", first->name);
}

static Rebuild *add_rebuild(Rebuild **list, const Request *request, uint64_t hash) {
    Rebuild *added = calloc(1, sizeof *added);
    if (!added)
        return NULL;
    added->hash = hash;
    added->next = *list;
    if (target_open(&added->target, request->target->path, &request->build, &added->refusal) &&
        check_same_operands(&added->target, request->target, &added->refusal))
        added->refusal.status = AIV_OK;
    added->target.original = request->target;
    return *list = added;
}

bool rebuild_for(Rebuild **list, Request *request, AivError *error) {
    uint64_t hash = target_build_hash(&request->build);
    if (hash == target_build_hash(&request->target->build))
        return true;
    Rebuild *found = *list;
    while (found && found->hash != hash)
        found = found->next;
    if (!found && !(found = add_rebuild(list, request, hash)))
        return error_memory(error);
    if (found->refusal.status == AIV_OK)
        request->target = &found->target;
    else
        request->refusal = &found->refusal;
    return true;
}

void rebuild_free(Rebuild *list) {
    for (Rebuild *next; list; list = next) {
        next = list->next;
        target_close(&list->target);
        free(list);
    }
}
