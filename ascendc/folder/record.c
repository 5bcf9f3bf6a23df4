#include "ascendc/folder/record.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/text.h"

enum { MAX_NESTING = 16 };

/* A visit takes only addresses, so this stands for any record. */
static const _Alignas(8) char nowhere[AIV_MAX_RECORD_BYTES];

/* BEGIN_TILING_DATA_DEF keeps a field in a member whose name has an underscore more. */
static int name_length(const AivHostLayout *layout, const char *member) {
    return (int)strlen(member) - (layout->name && text_has_suffix(member, "_"));
}

/* ---- Fields ---- */

typedef struct Namer {
    AivHostVisitor visitor;
    RecordFields *record;
    const AivHostLayout *layout;
    size_t offset;
    char prefix[256];
} Namer;

static void add_field(RecordFields *record, size_t offset, AivDtype dtype) {
    Words *names = &record->names;
    names->failed =
        names->failed ||
        !ARRAY_PUSH(&record->fields, (AivField){names->items[names->count - 1], offset, dtype});
}

static void name_numbers(AivHostVisitor *visitor, const char *name, int32_t type, const void *first,
                         size_t count) {
    Namer *namer = (Namer *)visitor;
    AivDtype dtype = element_from_number(type);
    size_t offset = namer->offset + (size_t)((const char *)first - nowhere);
    for (size_t i = 0; i < count || i == 0; i++, offset += (size_t)aiv_dtype_bytes(dtype)) {
        words_add(&namer->record->names, "%s%.*s%s", namer->prefix,
                  name_length(namer->layout, name), name, count ? text_short("[%zu]", i).text : "");
        add_field(namer->record, offset, dtype);
    }
}

/* A member with no name, such as a union, leaves a mark that name_leave() can count. */
static void name_enter(AivHostVisitor *visitor, const char *name, const char *type, int64_t index) {
    (void)type;
    Namer *namer = (Namer *)visitor;
    size_t length = strlen(namer->prefix);
    snprintf(namer->prefix + length, sizeof namer->prefix - length, "%s%s.", *name ? name : "_",
             index >= 0 ? text_short("[%" PRId64 "]", index).text : "");
}

static void name_leave(AivHostVisitor *visitor) {
    char *prefix = ((Namer *)visitor)->prefix;
    size_t length = strlen(prefix);
    for (length -= length > 0; length > 0 && prefix[length - 1] != '.';)
        length--;
    prefix[length] = '\0';
}

void record_add_structure(RecordFields *record, const AivHostLayout *layout, size_t offset) {
    /* A structure takes the place of what was there, as when a tiling asks for its record twice. */
    size_t kept = 0;
    for (size_t i = 0; i < record->fields.count; i++)
        if (record->fields.items[i].offset - offset >= layout->bytes)
            record->fields.items[kept++] = record->fields.items[i];
    record->fields.count = kept;
    Namer namer = {{name_numbers, name_enter, name_leave}, record, layout, offset};
    if (layout->bytes <= sizeof nowhere)
        layout->visit(&namer.visitor, nowhere);
}

bool record_finish(RecordFields *record, size_t bytes) {
    size_t kept = 0;
    for (size_t i = 0; i < record->fields.count; i++) {
        AivField field = record->fields.items[i];
        if (field.offset < bytes && (size_t)aiv_dtype_bytes(field.dtype) <= bytes - field.offset)
            record->fields.items[kept++] = field;
    }
    record->fields.count = kept;
    for (size_t i = 0; kept == 0 && i < bytes / sizeof(int32_t); i++) {
        words_add(&record->names, "word[%zu]", i);
        add_field(record, i * sizeof(int32_t), AIV_INT32);
    }
    return !record->names.failed && ARRAY_PUSH(&record->fields, (AivField){0});
}

void record_free(RecordFields *record) {
    free(record->fields.items);
    words_free(&record->names);
}

/* ---- The kernel's structures ---- */

typedef struct Declarer {
    AivHostVisitor visitor;
    const AivHostLayout *layout;
    FILE *text;
    Words declared;
    Words open[MAX_NESTING]; /* of each structure that is open: its name, then its members */
    int depth;
} Declarer;

static Words *innermost(Declarer *declarer) {
    return &declarer->open[aiv_min(declarer->depth, MAX_NESTING) - 1];
}

static void declare_numbers(AivHostVisitor *visitor, const char *name, int32_t type,
                            const void *first, size_t count) {
    (void)first;
    Declarer *declarer = (Declarer *)visitor;
    words_add(innermost(declarer), "%s %.*s%s;", element_kernel_name(type),
              name_length(declarer->layout, name), name,
              count ? text_short("[%zu]", count).text : "");
}

static void declare_enter(AivHostVisitor *visitor, const char *name, const char *type,
                          int64_t index) {
    (void)index;
    Declarer *declarer = (Declarer *)visitor;
    const char *unqualified = strrchr(type, ':') ? strrchr(type, ':') + 1 : type;
    if (declarer->depth > 0)
        words_add(innermost(declarer), "alignas(8) %s %s;", unqualified, name);
    declarer->depth++;
    words_add(innermost(declarer), "%s", unqualified);
}

/* An inner structure ends first, and so is declared before the one that holds it. */
static void declare_leave(AivHostVisitor *visitor) {
    Declarer *declarer = (Declarer *)visitor;
    Words *lines = innermost(declarer);
    declarer->declared.failed |= lines->failed;
    if (lines->count > 0 && !words_contain(&declarer->declared, lines->items[0])) {
        words_add(&declarer->declared, "%s", lines->items[0]);
        /* The headers have the high-level calls' structures already. */
        fprintf(declarer->text, "#ifndef AIVSIM_HAS_%s\nstruct %s {\n", lines->items[0],
                lines->items[0]);
        for (size_t i = 1; i < lines->count; i++)
            fprintf(declarer->text, "    %s\n", lines->items[i]);
        fputs("};\n#endif\n", declarer->text);
    }
    words_free(lines);
    declarer->depth--;
}

bool record_declare(const AivHostLibrary *registry, const char *type, uint64_t key, FILE *text) {
    Declarer declarer = {{declare_numbers, declare_enter, declare_leave}, .text = text};
    const char *usual = NULL, *of_key = NULL;
    for (const AivHostRecordClass *at = registry->record_classes; at; at = at->next) {
        const char *rest = text_after_prefix(at->owner, type);
        uint64_t own_key = 0;
        if (!rest || !at->layout->name || at->layout->bytes > sizeof nowhere ||
            (*rest && (*rest != '_' || !text_parse_unsigned(rest + 1, &own_key))))
            continue;
        if (!*rest || own_key == key)
            *(*rest ? &of_key : &usual) = at->layout->name;
        declarer.layout = at->layout;
        declare_enter(&declarer.visitor, "", at->layout->name, -1);
        at->layout->visit(&declarer.visitor, nowhere);
        declare_leave(&declarer.visitor);
    }
    if (of_key || usual)
        fprintf(text, "#define AIVSIM_TILING_TYPE %s\n", of_key ? of_key : usual);
    bool ok = !declarer.declared.failed;
    words_free(&declarer.declared);
    return ok;
}
