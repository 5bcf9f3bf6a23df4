#include "sim/vf/simd_shelf.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/vf/program.h"

VfProgram *vf_from_tape(SimdTape *tape, AivError *error) {
    VfProgram *program = calloc(1, sizeof *program);
    char *text = tape_print(tape);
    if (!program || !text) {
        free(program);
        free(text);
        tape_free(tape);
        error_memory(error);
        return NULL;
    }
    tape_find_uses(tape);
    program->tape = tape;
    program->signature.text = program->text = text;
    program->signature.name = tape->name;
    program->signature.parameter_count = tape->parameter_count;
    for (int i = 0; i < tape->parameter_count; i++) {
        program->signature.parameters[i] = (VfParameter){tape->parameters[i], VF_INTEGER};
        program->parameter_types[i] = VF_I64;
    }
    return program;
}

static uint64_t shape_of(const SimdTape *tape) {
    uint64_t hash = 0;
    for (size_t i = 0; i < tape->entries.count; i++) {
        const TapeEntry *entry = &tape->entries.items[i];
        hash = (hash + (uintptr_t)entry->op.site + entry->body) * HASH_MULTIPLIER;
    }
    return hash_mix(hash);
}

static bool same_shape(const SimdTape *a, const SimdTape *b) {
    if (a->entries.count != b->entries.count)
        return false;
    for (size_t i = 0; i < a->entries.count; i++)
        if (!tape_alike(&a->entries.items[i], &b->entries.items[i]))
            return false;
    return true;
}

/* Goes through a tape's numbers in order. False after the last. */
static bool next_number(const SimdTape *tape, TapeBinding *at) {
    if (at->level++ == tape->entries.items[at->entry].depth) {
        at->level = 0;
        at->entry += at->number;
        at->number ^= 1;
    }
    return at->entry < tape->entries.count;
}

static uint64_t number_at(const SimdTape *tape, TapeBinding at) {
    return tape->entries.items[at.entry].numbers.of[at.number][at.level];
}

/* On a shelved tape, binding number i is that of parameter i. */
static bool is_parameter(const SimdTape *tape, int parameter, TapeBinding at) {
    if (parameter == tape->parameter_count)
        return false;
    TapeBinding binding = tape->bindings.items[parameter];
    return binding.entry == at.entry && binding.number == at.number && binding.level == at.level;
}

static bool bind(const SimdTape *shelved, const SimdTape *tape, CallArgument *arguments) {
    TapeBinding at = {0};
    int parameter = 0;
    for (bool more = tape->entries.count > 0; more; more = next_number(tape, &at))
        if (is_parameter(shelved, parameter, at))
            arguments[parameter++] = (CallArgument){number_at(tape, at)};
        else if (number_at(shelved, at) != number_at(tape, at))
            return false;
    return true;
}

/* The next one with the tape's shape, from `index` on to ever older ones; or NULL. */
static const Shelved *find_shape(const TapeShelf *shelf, uint32_t index, uint64_t shape,
                                 const SimdTape *tape) {
    for (; index > 0; index = shelf->items.items[index - 1].older) {
        const Shelved *item = &shelf->items.items[index - 1];
        if (item->shape == shape && same_shape(item->program->tape, tape))
            return item;
    }
    return NULL;
}

const VfProgram *shelf_find(const TapeShelf *shelf, const SimdTape *tape, CallArgument *arguments) {
    uint64_t shape = shape_of(tape);
    const Shelved *item = find_shape(shelf, shelf->newest[shape % SHELF_BUCKETS], shape, tape);
    while (item && !bind(item->program->tape, tape, arguments))
        item = find_shape(shelf, item->older, shape, tape);
    return item ? item->program : NULL;
}

/* Gives `tape` the parameters of the one before it, and as many as it can of the numbers in which
 * the two differ. */
static bool choose_parameters(SimdTape *tape, const SimdTape *before) {
    TapeBinding at = {0};
    int kept = 0, room = MAX_CALL_ARGUMENTS - before->parameter_count;
    for (bool more = tape->entries.count > 0; more; more = next_number(tape, &at)) {
        if (is_parameter(before, kept, at))
            kept++;
        else if (number_at(before, at) != number_at(tape, at) && room > 0)
            room--;
        else
            continue;
        at.parameter = (uint16_t)tape->parameter_count++;
        snprintf(tape->parameters[at.parameter], MAX_NAME_BYTES, "p%d", at.parameter);
        if (!ARRAY_PUSH(&tape->bindings, at))
            return false;
    }
    return true;
}

/* A stream takes only an identifier: "operator()" and "scale<half>" lose their ends. */
static void set_name(SimdTape *tape, const char *name) {
    int length = 0;
    while (isalpha((unsigned char)name[length]) || name[length] == '_' ||
           (length > 0 && isdigit((unsigned char)name[length])))
        length++;
    snprintf(tape->name, sizeof tape->name, "%.*s", length ?: MAX_NAME_BYTES, length ? name : "vf");
}

static SimdTape *copy_of(const SimdTape *tape, const SimdTape *before) {
    SimdTape *copy = calloc(1, sizeof *copy);
    if (!copy || !ARRAY_RESERVE(&copy->entries, tape->entries.count)) {
        free(copy);
        return NULL;
    }
    copy->register_count = tape->register_count;
    for (; copy->entries.count < tape->entries.count; copy->entries.count++)
        copy->entries.items[copy->entries.count] = tape->entries.items[copy->entries.count];
    if (!before || choose_parameters(copy, before))
        return copy;
    tape_free(copy);
    return NULL;
}

VfProgram *shelf_add(TapeShelf *shelf, const SimdTape *tape, const char *name, AivError *error) {
    if (shelf->items.count == MAX_SHELVED_TAPES) {
        aiv_refuse(error, "a run's register functions may take at most %d different courses",
                   MAX_SHELVED_TAPES);
        return NULL;
    }
    uint64_t shape = shape_of(tape);
    uint32_t *newest = &shelf->newest[shape % SHELF_BUCKETS];
    const Shelved *before = find_shape(shelf, *newest, shape, tape);
    SimdTape *copy = copy_of(tape, before ? before->program->tape : NULL);
    if (!copy || !ARRAY_RESERVE(&shelf->items, shelf->items.count + 1)) {
        tape_free(copy);
        error_memory(error);
        return NULL;
    }
    set_name(copy, name);
    VfProgram *program = vf_from_tape(copy, error);
    if (program) {
        shelf->items.items[shelf->items.count++] = (Shelved){shape, program, *newest};
        *newest = (uint32_t)shelf->items.count;
    }
    return program;
}
