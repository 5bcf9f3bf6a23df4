/* A chip is data: one number for each parameter in parameters/, read from the files in data/. */
#pragma once

#include <aivsim/types.h>

enum { MAX_CORES = 1024, MAX_BANK_GROUPS = 32, MAX_GROUP_BANKS = 4 };

typedef struct Chip {
    char name[64];
    AivArch arch;
#define INTEGER(name, ...) int64_t name;
#define REAL(name, ...) double name;
#include "sim/chip/parameters/all.def"
#undef INTEGER
#undef REAL
} Chip;

/* Finds a built-in part by its name or short name, or reads a file. NULL gives the default part. */
bool chip_load(Chip *chip, const char *name_or_path, AivError *error);

/* Changes one parameter. */
bool chip_set(Chip *chip, const char *key, const char *value, AivError *error);

static inline int64_t chip_cycles(const Chip *chip, double ns) {
    return (int64_t)(ns * (double)chip->clock_mhz / 1000 + 0.5);
}

static inline double chip_microseconds(const Chip *chip, int64_t cycles) {
    return (double)cycles / (double)chip->clock_mhz;
}
