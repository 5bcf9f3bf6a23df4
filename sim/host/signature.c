#include "sim/host/signature.h"

#include <stdio.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/host/attribute.h"

const char *side_name(Side side) {
    return side == SIDE_INPUT ? "input" : "output";
}

static const AivOperand *declared(const AivOperator *op, Side side) {
    return side == SIDE_INPUT ? op->signature.inputs : op->signature.outputs;
}

static const char *const *plain_names(const AivOperator *op, Side side) {
    return side == SIDE_INPUT ? op->inputs : op->outputs;
}

int signature_count(const AivOperator *op, Side side) {
    const AivOperand *operands = declared(op, side);
    int count = 0;
    while (operands ? operands[count].name != NULL
                    : count < AIV_MAX_TENSORS && plain_names(op, side)[count])
        count++;
    return count;
}

AivOperand signature_operand(const AivOperator *op, Side side, int index) {
    AivOperand operand =
        declared(op, side) ? declared(op, side)[index] : (AivOperand){plain_names(op, side)[index]};
    if (side == SIDE_INPUT && index == 0 && !operand.dtypes)
        operand.dtypes = op->dtypes;
    return operand;
}

int signature_find(const AivOperator *op, Side side, const char *name) {
    for (int i = 0, count = signature_count(op, side); i < count; i++)
        if (strcmp(signature_operand(op, side, i).name, name) == 0)
            return i;
    return -1;
}

ShortText signature_tensor_name(const AivOperand *operand, int member) {
    return operand->presence == AIV_LIST ? text_short("%s[%d]", operand->name, member)
                                         : text_short("%s", operand->name);
}

static bool check_attribute(const AivAttribute *attribute, AivError *error) {
    if (!attribute_is_valid(attribute))
        return aiv_refuse(error, "attribute %s has no valid kind and depth", attribute->name);
    if (!attribute->fallback)
        return true;
    AivValue *value = attribute_parse(attribute, attribute->fallback, error);
    bool valid = value != NULL;
    attribute_free(value);
    return valid || error_prefix(error, "the default of ");
}

static bool check_operands(const AivOperator *op, Side side, AivError *error) {
    if (declared(op, side) && plain_names(op, side)[0])
        return aiv_refuse(error, ".%ss and .signature.%ss are both given; keep one",
                          side_name(side), side_name(side));
    for (const AivOperand *operand = declared(op, side); operand && operand->name; operand++)
        if ((unsigned)operand->presence > AIV_LIST || operand->dtypes >> AIV_DTYPE_COUNT)
            return aiv_refuse(error, "%s %s has no valid presence and types", side_name(side),
                              operand->name);
    return true;
}

bool signature_check(const AivOperator *op, AivError *error) {
    bool ok = check_operands(op, SIDE_INPUT, error) && check_operands(op, SIDE_OUTPUT, error);
    for (const AivAttribute *at = op->signature.attributes; ok && at && at->name; at++)
        ok = check_attribute(at, error);
    return ok || error_prefix(error, "%s: ", op->name);
}

/* ---- Types ---- */

static bool takes(uint32_t dtypes, AivDtype dtype) {
    return !dtypes || dtypes & AIV_DTYPE_BIT(dtype);
}

static bool refuse_type(const AivOperator *op, Side side, int index, uint32_t dtypes,
                        AivDtype dtype, AivError *error) {
    TextList list = {""};
    for (AivDtype other = 0; other < AIV_DTYPE_COUNT; other++)
        if (takes(dtypes, other))
            text_list_add(&list, ", ", aiv_dtype_name(other));
    ShortText which = text_short(" for %s", signature_operand(op, side, index).name);
    return aiv_refuse(error, "%s does not take the type %s%s; it takes %s", op->name,
                      aiv_dtype_name(dtype), declared(op, side) ? which.text : "", list.text);
}

bool signature_check_type(const AivOperator *op, Side side, int index, AivDtype dtype,
                          AivError *error) {
    uint32_t dtypes = signature_operand(op, side, index).dtypes;
    return takes(dtypes, dtype) || refuse_type(op, side, index, dtypes, dtype, error);
}

typedef struct Chooser {
    const AivOperator *op;
    AivArch arch;
    AivDtype wanted;
    TypeChoice *choices;
    int inputs, count;
} Chooser;

static Side side_of(const Chooser *chooser, int choice) {
    return choice < chooser->inputs ? SIDE_INPUT : SIDE_OUTPUT;
}

static int index_of(const Chooser *chooser, int choice) {
    return choice < chooser->inputs ? choice : choice - chooser->inputs;
}

static AivOperand operand_of(const Chooser *chooser, int choice) {
    return signature_operand(chooser->op, side_of(chooser, choice), index_of(chooser, choice));
}

static bool is_open_input(const Chooser *chooser, int choice) {
    return choice < chooser->inputs && !chooser->choices[choice].stated &&
           !chooser->choices[choice].absent;
}

static bool serves(const Chooser *chooser, const AivCombination *combination) {
    return !combination->arch || combination->arch == chooser->arch;
}

/* The types that an operand can have on this chip; 0 for any. */
static uint32_t possible_types(const Chooser *chooser, int choice) {
    uint32_t dtypes = 0;
    for (const AivCombination *at = chooser->op->signature.combinations; at && at->dtypes; at++)
        if (serves(chooser, at) && at->dtypes[choice] < AIV_DTYPE_COUNT)
            dtypes |= AIV_DTYPE_BIT(at->dtypes[choice]);
    return dtypes ? dtypes : operand_of(chooser, choice).dtypes;
}

static bool check_possible(const Chooser *chooser, int choice, AivDtype dtype, AivError *error) {
    uint32_t dtypes = possible_types(chooser, choice);
    return takes(dtypes, dtype) || refuse_type(chooser->op, side_of(chooser, choice),
                                               index_of(chooser, choice), dtypes, dtype, error);
}

/* How many open inputs it gives the wanted type; -1 if it goes against what is stated. */
static int merit(const Chooser *chooser, const AivCombination *combination) {
    int matches = 0;
    for (int i = 0; i < chooser->count; i++) {
        const TypeChoice *choice = &chooser->choices[i];
        if (!choice->absent && (combination->dtypes[i] >= AIV_DTYPE_COUNT ||
                                (choice->stated && choice->dtype != combination->dtypes[i])))
            return -1;
        matches += is_open_input(chooser, i) && combination->dtypes[i] == chooser->wanted;
    }
    return serves(chooser, combination) ? matches : -1;
}

static bool refuse_combination(const Chooser *chooser, bool insist, AivError *error) {
    TextList list = {""};
    for (int i = 0; i < chooser->count; i++) {
        const TypeChoice *choice = &chooser->choices[i];
        if (choice->stated || (insist && is_open_input(chooser, i)))
            text_list_add(
                &list, ", ",
                text_short("%s=%s", operand_of(chooser, i).name,
                           aiv_dtype_name(choice->stated ? choice->dtype : chooser->wanted))
                    .text);
    }
    if (!*list.text)
        return aiv_refuse(error, "%s declares no types for this chip", chooser->op->name);
    return aiv_refuse(error, "%s does not take the types %s together on this chip",
                      chooser->op->name, list.text);
}

static const AivCombination *best_combination(const Chooser *chooser, int least_merit) {
    const AivCombination *best = NULL;
    for (const AivCombination *at = chooser->op->signature.combinations; at->dtypes; at++)
        if (merit(chooser, at) >= least_merit) {
            best = at;
            least_merit = merit(chooser, at) + 1;
        }
    return best;
}

bool signature_choose_types(const AivOperator *op, AivArch arch, AivDtype wanted, bool insist,
                            TypeChoice *choices, const AivCombination **combination,
                            AivError *error) {
    int inputs = signature_count(op, SIDE_INPUT), first_open = -1;
    Chooser chooser = {op,      arch,   wanted,
                       choices, inputs, inputs + signature_count(op, SIDE_OUTPUT)};
    bool suits = false;
    for (int i = 0; i < chooser.count; i++) {
        if (choices[i].stated && !check_possible(&chooser, i, choices[i].dtype, error))
            return false;
        if (is_open_input(&chooser, i)) {
            first_open = first_open < 0 ? i : first_open;
            suits |= takes(possible_types(&chooser, i), wanted);
        }
    }
    insist &= first_open >= 0;
    if (insist && !suits)
        return check_possible(&chooser, first_open, wanted, error);
    bool combined = op->signature.combinations && op->signature.combinations->dtypes;
    *combination = combined ? best_combination(&chooser, insist) : NULL;
    if (combined && !*combination)
        return refuse_combination(&chooser, insist, error);
    for (int i = 0; i < chooser.count; i++) {
        uint32_t dtypes = operand_of(&chooser, i).dtypes;
        if (!choices[i].stated)
            choices[i].dtype = *combination            ? (*combination)->dtypes[i]
                               : takes(dtypes, wanted) ? wanted
                                                       : (AivDtype)__builtin_ctz(dtypes);
    }
    return true;
}
