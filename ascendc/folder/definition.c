#include "ascendc/folder/definition.h"

#include <stdlib.h>
#include <string.h>

#include "ascendc/include/common/graph/c_types.h"
#include "sim/base/error.h"
#include "sim/base/text.h"

enum { MAX_COMBINATIONS = 1 << 16 };

static const AivHostParameter *find_parameter(const AivHostVector *list, const char *name) {
    const AivHostParameter *parameters = list->data;
    for (size_t i = 0; i < list->size; i++)
        if (strcmp(parameters[i].name, name) == 0)
            return &parameters[i];
    return NULL;
}

/* An OpDef may declare its operands only in its configurations, and then has the first one's. */
static const AivHostConfig *common_config(const AivHostOperator *source) {
    bool empty = source->common.inputs.size + source->common.outputs.size == 0;
    return empty && source->configs.size > 0 ? source->configs.data : &source->common;
}

const AivHostParameter *definition_operand(const Definition *definition,
                                           const AivHostConfig *config, size_t operand) {
    const AivHostConfig *common = common_config(definition->source);
    bool is_input = operand < definition->input_count;
    const AivHostParameter *own =
        is_input ? (const AivHostParameter *)common->inputs.data + operand
                 : (const AivHostParameter *)common->outputs.data + operand - common->inputs.size;
    const AivHostParameter *replaced =
        config ? find_parameter(is_input ? &config->inputs : &config->outputs, own->name) : NULL;
    return replaced ? replaced : own;
}

/* ---- Chips ---- */

static const AivHostConfig *family_config(const Definition *definition, const Family *family) {
    const AivHostConfig *configs = definition->source->configs.data;
    for (size_t i = definition->source->configs.size; i-- > 0;)
        if (family_has_config(family, configs[i].chip))
            return &configs[i];
    return NULL;
}

const AivHostConfig *definition_config(const Definition *definition, const Chip *chip,
                                       AivError *error) {
    const Family *family = &chip->family;
    const AivHostConfig *config = family_config(definition, family);
    if (config)
        return config;
    TextList declared = {""};
    const AivHostConfig *configs = definition->source->configs.data;
    for (size_t i = 0; i < definition->source->configs.size; i++)
        text_list_add(&declared, ", ", configs[i].chip);
    aiv_refuse(error, "%s does not declare the chip %.*s: its OpDef has AddConfig for %s%s",
               definition->source->functions.type, (int)strcspn(family->configs, " "),
               family->configs, *declared.text ? declared.text : "none",
               *declared.text ? "; choose one with --chip" : "");
    return NULL;
}

/* ---- Types and formats ---- */

/* The lists of one configuration. Plain lists go together entry by entry, and make the rows. Each
 * DataTypeList multiplies them. */
typedef struct Table {
    Definition *definition;
    const AivHostConfig *config;
    size_t rows, variants;
} Table;

static const AivHostParameter *table_operand(const Table *table, size_t operand) {
    return definition_operand(table->definition, table->config, operand);
}

static bool measure(Table *table, AivError *error) {
    const char *type = table->definition->source->functions.type;
    table->rows = table->variants = 1;
    for (size_t i = 0; i < table->definition->operand_count; i++) {
        const AivHostParameter *operand = table_operand(table, i);
        size_t count = operand->types.size;
        if (count == 0 && !operand->follows_type)
            return aiv_refuse(error, "the OpDef of %s gives %s no DataType", type, operand->name);
        if (operand->any_type && count > 0)
            table->variants *= count;
        else if (count > 1 && table->rows > 1 && count != table->rows)
            return aiv_refuse(error, "the OpDef of %s gives %s %zu types, and those before it %zu",
                              type, operand->name, count, table->rows);
        else if (count > 1)
            table->rows = count;
        if (table->rows * table->variants > MAX_COMBINATIONS)
            return aiv_refuse(error, "the OpDef of %s has more than %d combinations of types", type,
                              MAX_COMBINATIONS);
    }
    return true;
}

static int32_t entry_of(const AivHostVector *list, size_t index) {
    return ((const int32_t *)list->data)[index < list->size ? index : 0];
}

static int32_t format_of(const AivHostParameter *operand, size_t row) {
    for (size_t i = 0; operand->any_format && i < operand->formats.size; i++)
        if (entry_of(&operand->formats, i) == C_FORMAT_ND)
            return C_FORMAT_ND;
    return operand->formats.size > 0 ? entry_of(&operand->formats, row) : C_FORMAT_ND;
}

static bool row_is_plain(const Table *table, size_t row) {
    for (size_t i = 0; i < table->definition->operand_count; i++)
        if (format_of(table_operand(table, i), row) != C_FORMAT_ND)
            return false;
    return true;
}

static bool add_combination(const Table *table, AivArch arch, size_t row, size_t variant) {
    Definition *definition = table->definition;
    size_t first = definition->dtypes.count;
    for (size_t i = 0; i < definition->operand_count; i++) {
        const AivHostParameter *operand = table_operand(table, i);
        AivDtype dtype = AIV_DTYPE_COUNT;
        if (operand->types.size > 0) {
            size_t count = operand->any_type ? operand->types.size : 1;
            dtype = element_from_number(
                entry_of(&operand->types, operand->any_type ? variant % count : row));
            variant /= count;
        }
        for (size_t j = 0; operand->follows_type && j < i && j < definition->input_count; j++)
            if (strcmp(table_operand(table, j)->name, operand->follows) == 0)
                dtype = definition->dtypes.items[first + j];
        if (!ARRAY_PUSH(&definition->dtypes, dtype) ||
            !ARRAY_PUSH(&definition->formats, format_of(operand, row)))
            return false;
    }
    return ARRAY_PUSH(&definition->combinations, (AivCombination){NULL, arch});
}

/* The first that fits is taken, so those that are all ND go first. */
static bool add_table(Table *table, AivArch arch, AivError *error) {
    if (!measure(table, error))
        return false;
    for (int plain = 1; plain >= 0; plain--)
        for (size_t row = 0; row < table->rows; row++)
            for (size_t i = 0; row_is_plain(table, row) == plain && i < table->variants; i++)
                if (!add_combination(table, arch, row, i))
                    return error_memory(error);
    return true;
}

/* An architecture that is not declared gets the OpDef's own types, so that what a request is
 * refused for is its chip. */
static bool add_combinations(Definition *definition, AivError *error) {
    Family family;
    int index = 0;
    for (bool more = chip_family(index, &family); more;) {
        Table table = {definition};
        AivArch arch = (AivArch)family.npu_arch;
        for (; more && family.npu_arch == arch; more = chip_family(++index, &family))
            table.config = table.config ? table.config : family_config(definition, &family);
        if (!add_table(&table, arch, error))
            return false;
    }
    for (size_t i = 0; i < definition->combinations.count; i++)
        definition->combinations.items[i].dtypes =
            definition->dtypes.items + i * definition->operand_count;
    return ARRAY_PUSH(&definition->combinations, (AivCombination){0}) || error_memory(error);
}

int32_t definition_format(const Definition *definition, const AivCombination *combination,
                          size_t operand) {
    return definition->formats.items[combination->dtypes - definition->dtypes.items + operand];
}

/* ---- Operands and attributes ---- */

static bool add_operands(Definition *definition, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        const AivHostParameter *parameter = definition_operand(definition, NULL, i);
        AivPresence presence = parameter->presence == AIV_HOST_REQUIRED  ? AIV_REQUIRED
                               : parameter->presence == AIV_HOST_DYNAMIC ? AIV_LIST
                                                                         : AIV_OPTIONAL;
        if (!ARRAY_PUSH(&definition->operands,
                        (AivOperand){parameter->name, presence, 0, parameter->value_needed}))
            return false;
    }
    return ARRAY_PUSH(&definition->operands, (AivOperand){0});
}

static bool add_attributes(Definition *definition) {
    static const AivAttribute forms[] = {
        [AIV_HOST_INTEGER] = {.kind = AIV_INTEGER},
        [AIV_HOST_REAL] = {.kind = AIV_REAL},
        [AIV_HOST_BOOLEAN] = {.kind = AIV_BOOLEAN},
        [AIV_HOST_TEXT] = {.kind = AIV_STRING},
        [AIV_HOST_INTEGERS] = {.kind = AIV_INTEGER, .depth = 1},
        [AIV_HOST_REALS] = {.kind = AIV_REAL, .depth = 1},
        [AIV_HOST_BOOLEANS] = {.kind = AIV_BOOLEAN, .depth = 1},
        [AIV_HOST_INTEGER_LISTS] = {.kind = AIV_INTEGER, .depth = 2},
    };
    const AivHostAttribute *declared = definition->source->attributes.data;
    for (size_t i = 0; i < definition->source->attributes.size; i++) {
        AivAttribute attribute = forms[declared[i].kind];
        attribute.name = declared[i].name;
        attribute.fallback = declared[i].fallback;
        attribute.optional = !declared[i].required;
        if (!ARRAY_PUSH(&definition->attributes, attribute))
            return false;
    }
    return ARRAY_PUSH(&definition->attributes, (AivAttribute){0});
}

bool definition_read(Definition *definition, const AivHostOperator *source, AivError *error) {
    const AivHostConfig *common = common_config(source);
    size_t inputs = common->inputs.size;
    *definition = (Definition){source, inputs, inputs + common->outputs.size};
    if (definition->operand_count == 0)
        return aiv_refuse(error, "the OpDef of %s has no inputs and no outputs",
                          source->functions.type);
    if (!add_operands(definition, 0, inputs) ||
        !add_operands(definition, inputs, definition->operand_count) || !add_attributes(definition))
        return error_memory(error);
    if (!add_combinations(definition, error))
        return false;
    definition->signature =
        (AivSignature){definition->operands.items, definition->operands.items + inputs + 1,
                       definition->combinations.items, definition->attributes.items};
    return true;
}

void definition_free(Definition *definition) {
    free(definition->operands.items);
    free(definition->attributes.items);
    free(definition->combinations.items);
    free(definition->dtypes.items);
    free(definition->formats.items);
}
