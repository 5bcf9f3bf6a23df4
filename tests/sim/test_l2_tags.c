/* L2's tags, against a plain list of spans in the order of their use. */
#include <stdlib.h>
#include <string.h>

#include "sim/base/hash.h"
#include "sim/memory/l2_tags.h"
#include "tests/support/check.h"

enum { LINES = 128, STEPS = 20000 };

typedef struct List {
    int count;
    Span spans[LINES + 1]; /* the oldest first */
} List;

static int lines_held(const List *list) {
    int lines = 0;
    for (int i = 0; i < list->count; i++)
        for (int sector = 0; sector < SPAN_SECTORS; sector += LINE_SECTORS)
            lines += (list->spans[i].valid >> sector & 0xF) != 0;
    return lines;
}

static Span take(List *list, int index) {
    Span span = list->spans[index];
    memmove(list->spans + index, list->spans + index + 1,
            (size_t)(--list->count - index) * sizeof span);
    return span;
}

static int64_t list_add(List *list, Span added) {
    for (int i = 0; i < list->count; i++)
        if (list->spans[i].number == added.number) {
            Span old = take(list, i);
            added.valid |= old.valid;
            added.dirty |= old.dirty;
        }
    list->spans[list->count++] = added;
    int64_t dirty_bytes = 0;
    while (lines_held(list) > LINES)
        dirty_bytes += __builtin_popcountll(take(list, 0).dirty) * L2_SECTOR_BYTES;
    return dirty_bytes;
}

/* Few numbers, some of them far apart; and mostly a sector or two, so that many spans fit. */
static Span random_span(uint64_t *seed) {
    uint64_t bits = hash_mix(++*seed);
    int count = bits % 8 ? 1 + (int)(bits >> 3 & 1) : 1 + (int)(bits >> 3 & 63);
    Sectors sectors = UINT64_MAX >> (SPAN_SECTORS - count) << (bits >> 9 & 63);
    return (Span){(bits >> 16 & 15) + (bits >> 20 & 7) * 256 * 1024, sectors,
                  bits >> 24 & 1 ? sectors : 0};
}

static void the_tags_hold_what_a_list_does_also_from_launch_to_launch(void **state) {
    (void)state;
    const Chip chip = {.l2_bytes = LINES * L2_LINE_BYTES};
    L2Contents *contents = calloc(1, l2_contents_bytes(&chip));
    List list = {0};
    Arena arena = {0};
    L2Tags tags;
    assert_true(contents && l2_tags_init(&tags, &chip, INT64_MAX, &arena));
    for (uint64_t seed = 0; seed < STEPS;) {
        Span span = random_span(&seed);
        assert_int_equal(l2_tags_add(&tags, span), list_add(&list, span));
        assert_int_equal(l2_tags_valid(&tags, list.spans[0].number), list.spans[0].valid);
        if (seed % 100)
            continue;
        l2_tags_save(&tags, contents);
        assert_int_equal(contents->count, list.count);
        assert_memory_equal(contents->spans, list.spans, contents->count * sizeof(Span));
        arena_free(&arena);
        assert_true(l2_tags_init(&tags, &chip, INT64_MAX, &arena));
        assert_int_equal(l2_tags_valid(&tags, span.number), 0);
        l2_tags_restore(&tags, contents);
    }
    arena_free(&arena);
    free(contents);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tags_hold_what_a_list_does_also_from_launch_to_launch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
