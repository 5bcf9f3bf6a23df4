/* The types of a vector instruction. One that the simulator has no meaning for is an error. One
 * that only the chip lacks is computed all the same: Ascend C source would not have built, so there
 * it is an error too, and elsewhere a warning. */
#include "sim/vector/rules.h"

#include <stdio.h>
#include <string.h>

#include "sim/data/dtype.h"

Phrase types_phrase(TypeSet types) {
    const TypeSet integers = (1U << (AIV_UINT64 + 1)) - 1;
    Phrase phrase = {""};
    if ((types & integers) == integers) {
        snprintf(phrase.text, sizeof phrase.text, "integers");
        types &= ~integers;
    }
    for (; types; types &= types - 1) {
        size_t used = strlen(phrase.text);
        snprintf(phrase.text + used, sizeof phrase.text - used, "%s%s",
                 !used                 ? ""
                 : types & (types - 1) ? ", "
                                       : " and ",
                 aiv_dtype_name(__builtin_ctz(types)));
    }
    return phrase;
}

/* The types that `from` can go to on one chip, or with 0 on any, in any of `modes`. */
static TypeSet targets_of(const VectorRow *row, AivDtype from, AivArch arch, unsigned modes) {
    TypeSet types = 0;
    for (const TypePair *pair = row->pairs; pair && pair->modes; pair++)
        if (pair->from == from && pair->modes & modes)
            types |= (arch == AIV_ARCH_950 ? 0 : pair->to_on_910b) |
                     (arch == AIV_ARCH_910B ? 0 : pair->to_on_950);
    return types;
}

bool check_vector_meaning(Exec *exec) {
    const Instruction *in = exec->instruction;
    const VectorRow *row = vector_row(in);
    const char *name = instruction_info(in)->name;
    AivDtype to = in->dtype, from = in->vector.from;
    TypeSet known = row->on_910b | row->on_950 | row->also;
    bool each_known = type_set_has(known, to) && type_set_has(known, from);
    if ((each_known && (to == from || row->rules & RULE_CONVERTS)) ||
        type_set_has(targets_of(row, from, 0, UINT8_MAX), to))
        return true;
    FaultSpec spec = {FAULT_BAD_PARAMETER, SEVERITY_ERROR};
    if (each_known || !known)
        exec_fault(exec, spec, "%s does not go from %s to %s", name, aiv_dtype_name(from),
                   aiv_dtype_name(to));
    else
        exec_fault(exec, spec, "%s does not take %s\nit takes %s", name,
                   aiv_dtype_name(type_set_has(known, to) ? from : to), types_phrase(known).text);
    return false;
}

static FaultSpec lacking(const Exec *exec) {
    return (FaultSpec){FAULT_BAD_PARAMETER,
                       exec->launch->from_source ? SEVERITY_ERROR : SEVERITY_WARNING};
}

static const char computed_anyway[] = "note: it is computed as written, which a device cannot do";

/* Those of targets_of() that the chip has. */
static TypeSet own_targets(const Exec *exec, unsigned modes) {
    const Instruction *in = exec->instruction;
    OwnTypes any = exec->chip->instruction_types[in->opcode];
    OwnTypes cast = exec->chip->cast_types[in->vector.from];
    TypeSet types = targets_of(vector_row(in), in->vector.from, exec->chip->arch, modes);
    types &= any.listed ? any.types : types;
    return in->opcode == OP_CAST && cast.listed ? types & cast.types : types;
}

static Ruling check_pair(Exec *exec) {
    const Instruction *in = exec->instruction;
    const VectorRow *row = vector_row(in);
    AivDtype to = in->dtype, from = in->vector.from;
    if (type_set_has(own_targets(exec, 1U << in->vector.mode), to))
        return RULING_FINE;
    TypeSet targets = own_targets(exec, UINT8_MAX);
    bool other_mode = type_set_has(targets, to);
    exec_fault(
        exec, lacking(exec), "the vector unit of %s has no %s from %s to %s%s%s\nhelp: %s%s\n%s",
        exec->chip->name, instruction_info(in)->name, aiv_dtype_name(from), aiv_dtype_name(to),
        other_mode ? " that rounds by " : "", other_mode ? row->mode->words[in->vector.mode] : "",
        other_mode ? "take another rounding; where nothing is rounded, that is CAST_NONE"
        : targets  ? "go in two steps, by way of one of "
                   : "reinterpret the source as another type of its size",
        other_mode ? "" : types_phrase(targets).text, computed_anyway);
    return RULING_FLAWED;
}

static const char *way_round(const VectorRow *row, AivDtype dtype) {
    if (row->spread != SPREAD_BY_LANE || row->cost == COST_MOVE)
        return "reinterpret the tensors as one of those";
    return dtype_is_float(dtype) ? "cast to float32, compute, and cast back"
                                 : "cast to one of those, compute, and cast back";
}

static Ruling check_single(Exec *exec) {
    const Instruction *in = exec->instruction;
    const VectorRow *row = vector_row(in);
    const char *name = instruction_info(in)->name, *type = aiv_dtype_name(in->dtype);
    bool on_950 = exec->chip->arch == AIV_ARCH_950;
    OwnTypes own = exec->chip->instruction_types[in->opcode];
    TypeSet types = own.listed ? own.types : on_950 ? row->on_950 : row->on_910b;
    int size = aiv_dtype_bytes(in->dtype);
    if (!on_950 && !own.listed && type_set_has(row->first_mode_on_910b, in->dtype)) {
        if (in->vector.mode == 0)
            return RULING_FINE;
        exec_fault(
            exec, lacking(exec),
            "the vector unit of %s has %s for %s only with %s=%s\nhelp: cast to float32 first\n%s",
            exec->chip->name, name, type, row->mode->name, row->mode->words[0], computed_anyway);
    } else if (!types) {
        exec_fault(exec, lacking(exec), "the vector unit of %s has no %s\n%s", exec->chip->name,
                   name, computed_anyway);
    } else if (!type_set_has(types, in->dtype)) {
        exec_fault(exec, lacking(exec),
                   "the vector unit of %s has no %s for %s\nit has it for %s\nhelp: %s\n%s",
                   exec->chip->name, name, type, types_phrase(types).text,
                   way_round(row, in->dtype), computed_anyway);
    } else if (on_950 && in->vector.count == BY_REPEATS && (size == 1 || size == 8) &&
               !(row->rules & RULE_ANY_SIZE_MASKS)) {
        exec_fault(exec, lacking(exec),
                   "%s has %s for %s only with a count\nhelp: give one in place of the mask\n%s",
                   exec->chip->name, name, type, computed_anyway);
    } else {
        return RULING_FINE;
    }
    return RULING_FLAWED;
}

Ruling check_vector_types(Exec *exec, const Geometry *geometry) {
    const Instruction *in = exec->instruction;
    if (geometry->dtype != in->dtype) {
        exec_fault(
            exec, (FaultSpec){FAULT_BAD_PARAMETER, SEVERITY_WARNING},
            "%s of %s counts 16-bit lanes on 910B\nit writes only half of the count's elements\n"
            "help: reinterpret the tensors as uint16, and double the count",
            instruction_info(in)->name, aiv_dtype_name(in->dtype));
        return RULING_FLAWED;
    }
    bool paired = in->dtype != in->vector.from || vector_row(in)->rules & RULE_CONVERTS;
    return paired ? check_pair(exec) : check_single(exec);
}
