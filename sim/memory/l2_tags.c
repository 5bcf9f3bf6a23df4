#include "sim/memory/l2_tags.h"

enum { SPAN_LINES = SPAN_SECTORS / LINE_SECTORS, NO_ENTRY = 0 };

typedef struct SpanEntry {
    Span span;
    uint32_t newer, older;
    uint32_t next; /* in its bucket, or among the spare ones */
} SpanEntry;

static int64_t capacity_lines(const Chip *chip) {
    return aiv_max(chip->l2_bytes / L2_LINE_BYTES, SPAN_LINES);
}

/* There is at most a span for each line, and one that is coming in. */
bool l2_tags_init(L2Tags *tags, const Chip *chip, int64_t most_spans, Arena *arena) {
    int64_t lines = capacity_lines(chip), spans = aiv_min(lines, most_spans) + 1;
    *tags =
        (L2Tags){.bucket_mask = UINT32_MAX >> __builtin_clz((uint32_t)spans), .free_lines = lines};
    tags->buckets = ARENA_NEW(arena, uint32_t, tags->bucket_mask + 1);
    tags->entries = ARENA_NEW(arena, SpanEntry, spans + 1);
    return tags->entries && tags->buckets;
}

/* The link that leads to a span's entry, or that ends its bucket. Neighbouring spans have
 * neighbouring buckets. */
static uint32_t *link_to(const L2Tags *tags, uint64_t number) {
    uint64_t lap = number >> __builtin_ctz(~tags->bucket_mask);
    uint32_t *link = &tags->buckets[(number + lap * 0x9E3779B1U) & tags->bucket_mask];
    while (*link != NO_ENTRY && tags->entries[*link].span.number != number)
        link = &tags->entries[*link].next;
    return link;
}

Sectors l2_tags_valid(const L2Tags *tags, uint64_t number) {
    return tags->entries[*link_to(tags, number)].span.valid;
}

static int64_t line_count(Sectors sectors) {
    return sectors_count(sectors_whole_lines(sectors)) / LINE_SECTORS;
}

static void leave_ring(SpanEntry *entries, uint32_t index) {
    entries[entries[index].newer].older = entries[index].older;
    entries[entries[index].older].newer = entries[index].newer;
}

static void become_latest(SpanEntry *entries, uint32_t index) {
    entries[index].newer = NO_ENTRY;
    entries[index].older = entries[NO_ENTRY].older;
    entries[entries[index].older].newer = entries[NO_ENTRY].older = index;
}

static uint32_t new_entry(L2Tags *tags, uint64_t number) {
    uint32_t index = tags->spare;
    if (index == NO_ENTRY)
        index = ++tags->entry_count;
    else
        tags->spare = tags->entries[index].next;
    tags->entries[index] = (SpanEntry){{number}};
    return index;
}

/* Returns its dirty bytes. */
static int64_t drop_oldest(L2Tags *tags) {
    uint32_t index = tags->entries[NO_ENTRY].newer;
    SpanEntry *entry = &tags->entries[index];
    leave_ring(tags->entries, index);
    *link_to(tags, entry->span.number) = entry->next;
    entry->next = tags->spare;
    tags->spare = index;
    tags->free_lines += line_count(entry->span.valid);
    return sectors_count(entry->span.dirty) * L2_SECTOR_BYTES;
}

int64_t l2_tags_add(L2Tags *tags, Span added) {
    uint32_t *link = link_to(tags, added.number);
    if (*link == NO_ENTRY)
        *link = new_entry(tags, added.number);
    else
        leave_ring(tags->entries, *link);
    become_latest(tags->entries, *link);

    Span *span = &tags->entries[*link].span;
    tags->free_lines -= line_count(added.valid & ~sectors_whole_lines(span->valid));
    span->valid |= added.valid;
    span->dirty |= added.dirty;
    int64_t dirty_bytes = 0;
    while (tags->free_lines < 0)
        dirty_bytes += drop_oldest(tags);
    return dirty_bytes;
}

size_t l2_contents_bytes(const Chip *chip) {
    return sizeof(L2Contents) + (size_t)capacity_lines(chip) * sizeof(Span);
}

void l2_tags_save(const L2Tags *tags, L2Contents *contents) {
    contents->count = 0;
    for (uint32_t at = tags->entries[NO_ENTRY].newer; at != NO_ENTRY; at = tags->entries[at].newer)
        contents->spans[contents->count++] = tags->entries[at].span;
}

void l2_tags_restore(L2Tags *tags, const L2Contents *contents) {
    for (size_t i = 0; i < contents->count; i++)
        l2_tags_add(tags, contents->spans[i]);
}
