#include "analysis/hunt/traits.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/hash.h"

enum { MOST_FIELDS = 256, MOST_PAIRED_FIELDS = 24, VECTOR_BYTES = 256, USUAL_TENSORS = 8 };

typedef enum Fact {
    FACT_BLOCKS,
    FACT_SIZE,
    FACT_TENSORS,
    FACT_TENSOR,
    FACT_ROW,
    FACT_FIELD,
    FACT_PAIR
} Fact;

int64_t traits_elements(const Setup *setup) {
    int64_t most = 0, shared = 0;
    for (size_t i = 0; i < setup->tensors.count; i++) {
        int64_t elements = aiv_shape_elements(&setup->tensors.items[i].type.shape);
        most = aiv_max(most, elements);
        shared += aiv_min(elements, INT64_C(1) << 48) / USUAL_TENSORS;
    }
    return aiv_max(most, shared);
}

static bool is_later_member(const ResultTensor *tensor) {
    const char *index = strchr(tensor->name, '[');
    return index && index[1] != '0';
}

/* Types of one width mostly share their arithmetic of sizes, and each costs a compilation. */
static uint64_t hash_kernel(const Setup *setup, bool by_width) {
    uint64_t hash = hash_mix((uint64_t)setup->key + by_width * UINT64_C(0x100000001b3));
    for (size_t i = 0; i < setup->tensors.count; i++) {
        AivDtype dtype = setup->tensors.items[i].type.dtype;
        if (!is_later_member(&setup->tensors.items[i]))
            hash = hash_mix(hash + 1 + (by_width ? (uint64_t)aiv_dtype_bytes(dtype) : dtype));
    }
    return hash;
}

uint64_t traits_kernel(const Setup *setup) {
    return hash_kernel(setup, false);
}

uint64_t traits_problem(const Problem *problem) {
    return hash_bytes((uint64_t)problem->start, problem->genes, sizeof problem->genes);
}

uint64_t traits_choices(const Genes *genes, const Problem *problem) {
    uint64_t hash = 0;
    for (int i = 0; i < genes->count; i++)
        if (genes->items[i].kind == GENE_CHOICE)
            hash = hash_mix(hash + 1 + (uint64_t)problem->genes[i]);
    return hash;
}

static int scale_of(int64_t number) {
    return number > 0 ? 64 - __builtin_clzll((uint64_t)number) : -(number < 0);
}

static int alignment_of(int64_t elements, int64_t width) {
    uint64_t bytes = (uint64_t)elements * (uint64_t)width;
    return elements <= 1               ? scale_of(elements)
           : bytes < UB_BLOCK_BYTES    ? 2
           : bytes % UB_BLOCK_BYTES    ? 3
           : bytes % VECTOR_BYTES != 0 ? 4
                                       : 5;
}

static int relation_of(int64_t a, int64_t b) {
    int64_t small = aiv_min(a, b), large = aiv_max(a, b);
    int rest = small <= 1 ? 0 : large % small == 0 ? 1 : large % small == 1 ? 2 : 3;
    return a == b ? 0 : 1 + (a < b) + 2 * rest + 8 * (small > 1 && large / small > 1);
}

typedef struct Lister {
    Traits *traits;
    uint64_t kernel;
    bool failed;
} Lister;

static void add(Lister *lister, Fact fact, size_t which, int64_t value) {
    const int64_t parts[] = {fact, (int64_t)which, value};
    lister->failed |= !ARRAY_PUSH(lister->traits, hash_bytes(lister->kernel, parts, sizeof parts));
}

static void add_fields(Lister *lister, const NamedValues *fields, int64_t width) {
    for (size_t i = 0; i < fields->count && i < MOST_FIELDS; i++) {
        const SqlValue *field = &fields->items[i].value;
        if (field->type != SQL_INT)
            continue;
        add(lister, FACT_FIELD, i, alignment_of(field->integer, width));
        for (size_t j = 0; j < i && i < MOST_PAIRED_FIELDS; j++)
            if (fields->items[j].value.type == SQL_INT)
                add(lister, FACT_PAIR, i * MOST_PAIRED_FIELDS + j,
                    relation_of(field->integer, fields->items[j].value.integer));
    }
}

bool traits_of_tiling(const Result *tiled, uint64_t choices, Traits *traits) {
    const Setup *setup = &tiled->setup;
    const ResultTensor *first = result_first_input(tiled);
    Lister lister = {traits, hash_kernel(setup, true)};
    add(&lister, FACT_BLOCKS, 0, (setup->blocks > 1) + (setup->blocks >= setup->chip.cores));
    add(&lister, FACT_SIZE, choices, scale_of(traits_elements(setup)));
    add(&lister, FACT_TENSORS, 0, (int64_t)setup->tensors.count);
    for (size_t i = 0, operand = 0; i < setup->tensors.count; i++) {
        operand += !is_later_member(&setup->tensors.items[i]);
        const AivTensorType *type = &setup->tensors.items[i].type;
        int64_t width = aiv_dtype_bytes(type->dtype);
        add(&lister, FACT_TENSOR, operand, alignment_of(aiv_shape_elements(&type->shape), width));
        if (type->shape.rank > 1)
            add(&lister, FACT_ROW, operand,
                alignment_of(type->shape.dims[type->shape.rank - 1], width));
    }
    add_fields(&lister, &tiled->tiling, first ? aiv_dtype_bytes(first->type.dtype) : 1);
    return !lister.failed;
}

bool traits_of_coverage(const Result *ran, Traits *traits) {
    uint64_t kernel = traits_kernel(&ran->setup);
    for (size_t i = 0; i < ran->marks.count; i++)
        if (ran->marks.items[i] && !ARRAY_PUSH(traits, hash_mix(kernel + 2 + i)))
            return false;
    return true;
}

/* ---- The set, in which 0 is an empty slot ---- */

static uint64_t *slot_for(const TraitSet *set, uint64_t trait) {
    size_t at = (trait >> 1) & (set->capacity - 1);
    while (set->slots[at] && set->slots[at] != (trait | 1))
        at = (at + 1) & (set->capacity - 1);
    return &set->slots[at];
}

bool trait_set_has(const TraitSet *set, uint64_t trait) {
    return set->count > 0 && *slot_for(set, trait);
}

static bool grow(TraitSet *set) {
    size_t capacity = set->capacity ? 2 * set->capacity : 1024;
    TraitSet grown = {calloc(capacity, sizeof *grown.slots), set->count, capacity};
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < set->capacity; i++)
        if (set->slots[i])
            *slot_for(&grown, set->slots[i]) = set->slots[i];
    free(set->slots);
    *set = grown;
    return true;
}

bool trait_set_add(TraitSet *set, uint64_t trait) {
    if (2 * set->count >= set->capacity && !grow(set))
        return false;
    uint64_t *slot = slot_for(set, trait);
    set->count += !*slot;
    *slot = trait | 1;
    return true;
}

void trait_set_free(TraitSet *set) {
    free(set->slots);
    *set = (TraitSet){0};
}
