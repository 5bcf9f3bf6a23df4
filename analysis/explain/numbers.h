/* Lists of numbers, as error codes are printed and typed. */
#pragma once

#include <aivsim/types.h>

enum { MAX_NUMBERS = 64, CODES_OF_950 = 384 };

typedef struct Numbers {
    uint64_t values[MAX_NUMBERS];
    int count;
    bool any_hex;
    const char *end; /* of the last one */
} Numbers;

/* Reads decimal and hex numbers for as long as only `separators` lie between them. */
Numbers numbers_read(const char *text, const char *separators);

/* Whether these are the 910B's words. A list of the 950's codes has neither hex nor a zero. */
bool numbers_are_words(const Numbers *numbers);
