/* A chip is data: one number for each parameter in parameters/, read from the files in data/. */
#pragma once

#include "sim/chip/family.h"
#include "sim/isa/instruction.h"

enum { MAX_CORES = 1024, MAX_BANK_GROUPS = 32, MAX_GROUP_BANKS = 4, MAX_WRITE_LAG = 64 };

enum {
#define INTEGER(name, ...) CHIP_INDEX_##name,
#define REAL INTEGER
#include "sim/chip/parameters/all.def"
#undef INTEGER
#undef REAL
    CHIP_PARAMETER_COUNT
};

/* How far a value can be trusted. */
typedef enum ParameterStatus {
    PARAMETER_ABSENT, /* the architecture lacks the unit: the value is 0, and is not listed */
    PARAMETER_DOCUMENTED,
    PARAMETER_MEASURED,
    PARAMETER_FITTED,
    PARAMETER_ASSUMED,
    PARAMETER_FILE, /* from a platform file, or a line of a chip file that gives no status */
    PARAMETER_SET   /* by chip_set() */
} ParameterStatus;

typedef struct ParameterOrigin {
    ParameterStatus status;
    double low, high; /* the bounds of the fit, for PARAMETER_FITTED */
    char source[108];
} ParameterOrigin;

/* The types that a chip has for something, where they are not those of its `arch`. */
typedef struct OwnTypes {
    bool listed;
    TypeSet types; /* none, if it lacks the thing */
} OwnTypes;

/* Plain data, which may be copied. */
typedef struct Chip {
    char name[64];
    AivArch arch; /* whose units and rules it is simulated with; family.npu_arch is its own */
    ChipFamily family;
    OwnTypes instruction_types[OPCODE_COUNT];
    OwnTypes cast_types[AIV_DTYPE_COUNT]; /* that each can be cast to */
#define INTEGER(name, ...) int64_t name;
#define REAL(name, ...) double name;
#include "sim/chip/parameters/all.def"
#undef INTEGER
#undef REAL
    ParameterOrigin origins[CHIP_PARAMETER_COUNT];
} Chip;

/* Finds a built-in part by its name or short name, or reads a file. NULL gives the default part. */
bool chip_load(Chip *chip, const char *name_or_path, AivError *error);

typedef struct ChipPart {
    char name[64];
    char short_names[64]; /* separated by spaces */
} ChipPart;

/* The built-in parts, counted from 0. False past the last. */
bool chip_part(int index, ChipPart *part);

/* Changes one parameter. After the last change, call chip_check(). */
bool chip_set(Chip *chip, const char *key, const char *value, AivError *error);

/* Refuses values that are each in range but contradict one another. */
bool chip_check(const Chip *chip, AivError *error);

/* What a parameter is, on every chip. */
typedef struct ChipParameter {
    const char *name, *unit, *meaning;
    bool integer;
    double least, most;
    size_t offset; /* in a Chip */
} ChipParameter;

/* `index` is below CHIP_PARAMETER_COUNT. */
const ChipParameter *chip_parameter(int index);

/* The index of a parameter, or -1. */
int chip_find_parameter(const char *name);

static inline bool chip_has(const Chip *chip, int index) {
    return chip->origins[index].status != PARAMETER_ABSENT;
}

double chip_value(const Chip *chip, int index);

/* Stores the nearest value that the parameter can take, and keeps its origin. */
void chip_set_value(Chip *chip, int index, double value);

/* Makes the parameter absent. */
void chip_remove(Chip *chip, int index);

/* The number by which users and their source know the architecture. */
static inline AivArch chip_own_arch(const Chip *chip) {
    return (AivArch)chip->family.npu_arch;
}

/* False for a chip that borrows the times of another architecture. */
static inline bool chip_was_fitted(const Chip *chip) {
    return chip_own_arch(chip) == chip->arch;
}

/* "documented" */
const char *parameter_status_name(ParameterStatus status);

static inline double chip_hbm_gbps(const Chip *chip) {
    return chip->hbm_gbps;
}

static inline int64_t chip_cycles(const Chip *chip, double ns) {
    return (int64_t)(ns * (double)chip->clock_mhz / 1000 + 0.5);
}

static inline double chip_microseconds(const Chip *chip, int64_t cycles) {
    return (double)cycles / (double)chip->clock_mhz;
}
