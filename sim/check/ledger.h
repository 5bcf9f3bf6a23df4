/* Who has touched which bytes. Memory is cut into pages; in each, every pipe of every core has a
 * column for each way of touching it, which keeps the latest such access of each byte. The latest
 * is enough: if it is ordered before something, so are the earlier ones of its pipe. */
#pragma once

#include "sim/check/runs.h"

typedef enum TouchKind {
    TOUCH_READ,
    TOUCH_WRITE,
    TOUCH_ATOMIC,
    TOUCH_LINE /* the whole cache line around a scalar store, which will be written back with it */
} TouchKind;

typedef struct Column {
    int32_t core;
    uint8_t pipe, kind;
    int32_t first_block;
    int64_t latest; /* stamp */
    RunMap runs;    /* stamped with instruction numbers, and owned by blocks */
} Column;

typedef struct LedgerPage {
    uint64_t key; /* 0 for an empty place */
    ARRAY(Column) columns;
    uint64_t *touched; /* optional: a bit for each byte that any column holds */
} LedgerPage;

typedef struct Ledger {
    LedgerPage *pages; /* a hash table */
    size_t count, capacity;
} Ledger;

/* Finds or adds the page with a key other than 0. NULL without memory. */
LedgerPage *ledger_page(Ledger *ledger, uint64_t key);

/* Gives a page of `page_bytes`, a power of two, its `touched` bits. False without memory. */
bool ledger_start_marking(LedgerPage *page, int64_t page_bytes);

/* Sets the bits of a run in a page that has them. Returns whether any was set before. */
bool ledger_mark(LedgerPage *page, int64_t page_bytes, const Run *run);

void ledger_clear(Ledger *ledger);
void ledger_free(Ledger *ledger);
