/* Who has touched which bytes. Memory is cut into pages; in each, every pipe of every core has a
 * column for each way of touching it, which keeps one such access of each byte.
 *
 * That is the block's latest: if it is ordered before something, so are the earlier ones of its
 * pipe. But in GM an earlier block's access stays, since nothing is ordered after that. */
#pragma once

#include "sim/check/scatter.h"

enum { IN_UB = -1 }; /* in place of a tensor's index */

typedef enum TouchKind {
    TOUCH_READ,
    TOUCH_WRITE,
    TOUCH_ATOMIC,
    TOUCH_LINE /* the whole cache line around a scalar store, which will be written back with it */
} TouchKind;

/* Whose accesses a column holds. It has no padding, so two can be compared as bytes. */
typedef struct Toucher {
    int32_t core;
    uint8_t pipe, kind; /* AivPipe, TouchKind */
    uint16_t changes;   /* writes that change bytes are kept apart, so a harmless one hides none */
} Toucher;

typedef struct Column {
    Toucher by;
    int32_t first_block;
    uint16_t latest_scattered;
    int64_t start, end; /* all its runs lie between these */
    int64_t latest;     /* stamp */
    RunMap runs; /* stamped with instruction numbers, owned by blocks and tagged with opcodes */
} Column;

typedef struct LedgerPage {
    uint64_t key; /* 0 for an empty place */
    ARRAY(Column) columns;
    uint64_t *touched; /* optional: a bit for each byte that any column holds */
    Scatter *scatters; /* optional, with `touched`: one for reads, and one for all else */
    uint32_t latest_column, tiny_count;
} LedgerPage;

typedef struct Ledger {
    LedgerPage *pages; /* a hash table */
    size_t count, capacity;
} Ledger;

/* Finds or adds a page of a tensor, or of IN_UB. NULL without memory. */
LedgerPage *ledger_page(Ledger *ledger, int32_t tensor, int64_t page_number);

/* Gives a page of `page_bytes`, a power of two, its `touched` bits. False without memory. */
bool ledger_start_marking(LedgerPage *page, int64_t page_bytes);

/* Sets the bits of a run in a page that has them. Returns whether any was set before. */
bool ledger_mark(LedgerPage *page, int64_t page_bytes, const Run *run);

/* How many runs its columns hold. */
size_t ledger_run_count(const LedgerPage *page);

/* Frees all that it holds, and leaves it ready for use. */
void ledger_clear(Ledger *ledger);
