#include "sim/check/ledger.h"

#include <stdlib.h>

#include "sim/base/bitmap.h"
#include "sim/base/hash.h"

enum { TENSOR_KEY_SHIFT = 48, FIRST_CAPACITY = 16 };

static LedgerPage *probe(LedgerPage *pages, size_t capacity, uint64_t key) {
    size_t index = (size_t)(key * HASH_MULTIPLIER >> 32) & (capacity - 1);
    while (pages[index].key != key && pages[index].key != 0)
        index = (index + 1) & (capacity - 1);
    return &pages[index];
}

static bool grow(Ledger *ledger) {
    size_t capacity = ledger->capacity ? 2 * ledger->capacity : FIRST_CAPACITY;
    LedgerPage *pages = calloc(capacity, sizeof *pages);
    if (!pages)
        return false;
    for (size_t i = 0; i < ledger->capacity; i++)
        if (ledger->pages[i].key)
            *probe(pages, capacity, ledger->pages[i].key) = ledger->pages[i];
    free(ledger->pages);
    ledger->pages = pages;
    ledger->capacity = capacity;
    return true;
}

LedgerPage *ledger_page(Ledger *ledger, int32_t tensor, int64_t page_number) {
    uint64_t key = (uint64_t)(tensor - IN_UB + 1) << TENSOR_KEY_SHIFT | (uint64_t)page_number;
    if (2 * ledger->count >= ledger->capacity && !grow(ledger))
        return NULL;
    LedgerPage *page = probe(ledger->pages, ledger->capacity, key);
    ledger->count += page->key == 0;
    page->key = key;
    return page;
}

bool ledger_mark(LedgerPage *page, int64_t page_bytes, const Run *run) {
    int64_t start = run->start & (page_bytes - 1), end = start + run->end - run->start;
    bool before = bitmap_find(page->touched, start, end, true) < end;
    bitmap_set(page->touched, start, end);
    return before;
}

bool ledger_start_marking(LedgerPage *page, int64_t page_bytes) {
    if (!(page->touched = calloc((size_t)page_bytes / BITMAP_WORD_BITS, sizeof *page->touched)))
        return false;
    for (size_t i = 0; i < page->columns.count; i++) {
        const Column *column = &page->columns.items[i];
        int64_t at = column->start;
        for (const Run *run; (run = runs_find(&column->runs, at, column->end)); at = run->end)
            ledger_mark(page, page_bytes, run);
    }
    return true;
}

size_t ledger_run_count(const LedgerPage *page) {
    size_t count = 0;
    for (size_t i = 0; i < page->columns.count; i++)
        for (size_t chunk = 0; chunk < page->columns.items[i].runs.count; chunk++)
            count += page->columns.items[i].runs.items[chunk].count;
    return count;
}

/* The table goes too: if it stayed, one large stretch would slow every later barrier. */
void ledger_clear(Ledger *ledger) {
    for (size_t i = 0; i < ledger->capacity; i++) {
        LedgerPage *page = &ledger->pages[i];
        for (size_t column = 0; column < page->columns.count; column++)
            runs_free(&page->columns.items[column].runs);
        free(page->columns.items);
        free(page->touched);
        for (int kind = 0; page->scatters && kind < 2; kind++)
            scatter_free(&page->scatters[kind]);
        free(page->scatters);
    }
    free(ledger->pages);
    *ledger = (Ledger){0};
}
