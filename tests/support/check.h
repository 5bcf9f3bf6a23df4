/* What every test includes: cmocka, and seeded random numbers for property tests. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Advances `state` and returns 64 random bits. */
uint64_t random_bits(uint64_t *state);

/* A random number from `low` to `high`, both included. */
int64_t random_between(uint64_t *state, int64_t low, int64_t high);

void check_contains(const char *text, const char *part, const char *file, int line);
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
