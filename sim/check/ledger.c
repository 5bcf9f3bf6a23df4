#include "sim/check/ledger.h"

#include <stdlib.h>

static LedgerPage *probe(LedgerPage *pages, size_t capacity, uint64_t key) {
    size_t index = (size_t)(key * 0x9E3779B97F4A7C15U >> 32) & (capacity - 1);
    while (pages[index].key != key && pages[index].key != 0)
        index = (index + 1) & (capacity - 1);
    return &pages[index];
}

static bool grow(Ledger *ledger) {
    size_t capacity = ledger->capacity ? 2 * ledger->capacity : 16;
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

LedgerPage *ledger_page(Ledger *ledger, uint64_t key) {
    if (2 * ledger->count >= ledger->capacity && !grow(ledger))
        return NULL;
    LedgerPage *page = probe(ledger->pages, ledger->capacity, key);
    ledger->count += page->key == 0;
    page->key = key;
    return page;
}

bool ledger_mark(LedgerPage *page, int64_t page_bytes, const Run *run) {
    uint64_t before = 0;
    int64_t at = run->start & (page_bytes - 1), end = at + run->end - run->start;
    for (int64_t count; at < end; at += count) {
        count = aiv_min(end - at, 64 - at % 64);
        uint64_t bits = UINT64_MAX >> (64 - count) << at % 64;
        before |= page->touched[at / 64] & bits;
        page->touched[at / 64] |= bits;
    }
    return before != 0;
}

bool ledger_start_marking(LedgerPage *page, int64_t page_bytes) {
    if (!(page->touched = calloc((size_t)page_bytes / 64, sizeof *page->touched)))
        return false;
    for (size_t i = 0; i < page->columns.count; i++) {
        const RunMap *runs = &page->columns.items[i].runs;
        for (size_t k = 0; k < runs->count; k++)
            ledger_mark(page, page_bytes, &runs->items[k]);
    }
    return true;
}

void ledger_clear(Ledger *ledger) {
    for (size_t i = 0; i < ledger->capacity; i++) {
        LedgerPage *page = &ledger->pages[i];
        for (size_t column = 0; column < page->columns.count; column++)
            free(page->columns.items[column].runs.items);
        free(page->columns.items);
        free(page->touched);
        *page = (LedgerPage){0};
    }
    ledger->count = 0;
}

void ledger_free(Ledger *ledger) {
    ledger_clear(ledger);
    free(ledger->pages);
}
