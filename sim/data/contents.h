/* What a GM tensor holds before a kernel runs. Any piece can be had without the rest, so a tensor
 * costs memory only for what is touched. */
#pragma once

#include <aivsim/types.h>

/* Outputs and UB start as this byte, so that one never written cannot pass as zero. */
enum { POISON_BYTE = 0xCD };

typedef enum ContentsKind {
    CONTENTS_POISON,
    CONTENTS_SEEDED, /* a function of the seed and the position, the same on every host */
    CONTENTS_BYTES,
    CONTENTS_FILE
} ContentsKind;

enum { MAX_SPECIAL_VALUES = 8 };

/* Seeded values lie from `low` to `high`, and now and then are one of `specials`. */
typedef struct ValueRange {
    bool given; /* if not, the type's default range applies */
    double low, high;
    double specials[MAX_SPECIAL_VALUES];
    int special_count;
} ValueRange;

typedef struct Contents {
    ContentsKind kind;
    AivDtype dtype; /* CONTENTS_SEEDED */
    uint64_t seed;
    ValueRange range;
    const uint8_t *bytes;          /* CONTENTS_BYTES */
    const struct TensorFile *file; /* CONTENTS_FILE: see tensor_file.h */
} Contents;

/* Copies bytes, in row-major and little-endian order. They need not be whole elements. */
void contents_read(const Contents *contents, int64_t offset, int64_t bytes, void *to);

/* All the bytes, if they lie in memory in that order; else NULL. */
const uint8_t *contents_direct(const Contents *contents);
