#include "ascendc/folder/key.h"

#include <inttypes.h>

enum { KEY_BITS = 64, FORM_LIST = 1, MOST_VALUES_LISTED = 32 };

/* An index's declaration is its form; then, unless it is a plain list, a count of ranges and each
 * one's ends; then single values. Gives each run of values in turn, from *at = 0. */
static bool next_run(const AivHostKeyPart *part, size_t *at, uint64_t *first, uint64_t *last) {
    const uint64_t *values = part->values.data;
    size_t size = part->values.size;
    bool ranges = size > 1 && values[0] != FORM_LIST;
    if (*at == 0)
        *at = 1 + ranges;
    if (*at >= size)
        return false;
    *first = *last = values[(*at)++];
    if (ranges && (*at - 3) / 2 < values[1] && *at < size)
        *last = values[(*at)++];
    return true;
}

static bool index_of(const AivHostKeyPart *part, uint64_t value, uint64_t *index) {
    *index = 0;
    uint64_t first, last;
    for (size_t at = 0; next_run(part, &at, &first, &last); *index += last - first + 1)
        if (first <= value && value <= last) {
            *index += value - first;
            return true;
        }
    return false;
}

static bool value_at(const AivHostKeyPart *part, uint64_t index, uint64_t *value) {
    uint64_t first, last;
    for (size_t at = 0; next_run(part, &at, &first, &last); index -= last - first + 1)
        if (index <= last - first) {
            *value = first + index;
            return true;
        }
    return false;
}

static uint64_t shifted_down(uint64_t value, uint32_t bits) {
    return bits < KEY_BITS ? value >> bits : 0;
}

bool key_pack(const AivHostKeyForm *form, const uint64_t *arguments, size_t count, uint64_t *key,
              AivError *error) {
    const AivHostKeyPart *parts = form->parts.data;
    uint32_t used = 0;
    *key = 0;
    for (size_t i = 0; i < count && i < form->parts.size; used += parts[i++].bits) {
        uint64_t code = arguments[i];
        if (parts[i].kind == AIV_HOST_KEY_INDEX && !index_of(&parts[i], arguments[i], &code))
            return aiv_refuse(error, "ASCENDC_TPL_UINT_DECL does not give %s the value %" PRIu64,
                              parts[i].name, arguments[i]);
        if (shifted_down(code, parts[i].bits) != 0)
            return aiv_refuse(error,
                              "%s = %" PRIu64 " does not fit in its %" PRIu32 " bits of the key",
                              parts[i].name, arguments[i], parts[i].bits);
        if (used + parts[i].bits > KEY_BITS)
            return aiv_refuse(error, "the template arguments need more than a key's %d bits",
                              KEY_BITS);
        *key |= used < KEY_BITS ? code << used : 0;
    }
    return true;
}

bool key_write_arguments(const AivHostKeyForm *form, uint64_t key, FILE *arguments, FILE *prelude,
                         AivError *error) {
    const AivHostKeyPart *parts = form->parts.data;
    uint64_t rest = key;
    fputs("#define AIV_TEMPLATE_CHOICES", prelude);
    fputc('<', arguments);
    for (size_t i = 0; i < form->parts.size; i++) {
        uint64_t above = shifted_down(rest, parts[i].bits);
        uint64_t value = above ? rest - (above << parts[i].bits) : rest;
        bool is_type = parts[i].kind == AIV_HOST_KEY_TYPE;
        if (is_type ? !element_kernel_name((int32_t)value)
                    : parts[i].kind == AIV_HOST_KEY_INDEX && !value_at(&parts[i], value, &value))
            return aiv_refuse(error,
                              "the tiling key %" PRIu64 " gives %s none of its declared values",
                              key, parts[i].name);
        fputs(i > 0 ? ", " : "", arguments);
        if (is_type)
            fputs(element_kernel_name((int32_t)value), arguments);
        else
            fprintf(arguments, "%" PRIu64, value);
        fprintf(prelude, " {\"%s\", %" PRIu64 "U},", parts[i].name, value);
        rest = above;
    }
    fputc('\n', prelude);
    fputc('>', arguments);
    return rest == 0 || aiv_refuse(error,
                                   "the tiling key %" PRIu64
                                   " has more bits than ASCENDC_TPL_ARGS_DECL declares",
                                   key);
}

static bool any_has(const uint64_t *keys, size_t count, uint32_t below, uint32_t bits,
                    uint64_t code) {
    for (size_t i = 0; i < count; i++) {
        uint64_t rest = shifted_down(keys[i], below), above = shifted_down(rest, bits);
        if ((above ? rest - (above << bits) : rest) == code)
            return true;
    }
    return false;
}

void key_list_missed_values(const AivHostKeyForm *form, const uint64_t *keys, size_t count,
                            Words *missed) {
    const AivHostKeyPart *parts = form->parts.data;
    uint32_t below = 0;
    for (size_t i = 0; i < form->parts.size; below += parts[i++].bits) {
        const AivHostKeyPart *part = &parts[i];
        bool indexed = part->kind == AIV_HOST_KEY_INDEX;
        for (uint64_t at = 0, value;
             at < MOST_VALUES_LISTED &&
             (indexed ? value_at(part, at, &value) : at < part->values.size);
             at++) {
            value = indexed ? value : ((const uint64_t *)part->values.data)[at];
            const char *type =
                part->kind == AIV_HOST_KEY_TYPE ? element_kernel_name((int32_t)value) : NULL;
            if (any_has(keys, count, below, part->bits, indexed ? at : value))
                continue;
            if (type)
                words_add(missed, "%s=%s", part->name, type);
            else
                words_add(missed, "%s=%" PRIu64, part->name, value);
        }
    }
}
