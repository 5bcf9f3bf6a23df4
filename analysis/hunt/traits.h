/* What makes one problem worth running after another. A trait is the hash of a small fact, such as
 * "with key 2 and 4-byte elements, the third field is no multiple of the fifth", or "this block of
 * this kernel ran". Nothing here knows what a field means: tails show as such relations. */
#pragma once

#include "analysis/hunt/start.h"

typedef ARRAY(uint64_t) Traits;

/* Of the largest tensor; or for long lists, a share of them all. */
int64_t traits_elements(const Setup *setup);

/* Equal for problems that run the same compiled kernel. */
uint64_t traits_kernel(const Setup *setup);

uint64_t traits_problem(const Problem *problem);

/* A kernel may branch on these although its tiling does not, so each wants every size. */
uint64_t traits_choices(const Genes *genes, const Problem *problem);

/* These add to the list, and are false if memory runs out. */
bool traits_of_tiling(const Result *tiled, uint64_t choices, Traits *traits);
bool traits_of_coverage(const Result *ran, Traits *traits);

/* Starts as {0}. */
typedef struct TraitSet {
    uint64_t *slots;
    size_t count, capacity;
} TraitSet;

bool trait_set_has(const TraitSet *set, uint64_t trait);
bool trait_set_add(TraitSet *set, uint64_t trait); /* false if memory runs out */
void trait_set_free(TraitSet *set);
