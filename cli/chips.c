#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "sim/base/text.h"

/* Opens the chip's object, with what the list shows of it. */
static void json_begin_chip(Json *json, const Chip *chip) {
    json_begin_object(json, NULL);
    json_text(json, "name", chip->name);
    json_integer(json, "arch", chip_own_arch(chip));
    json_integer(json, "cores", chip->cores);
    json_integer(json, "clock_mhz", chip->clock_mhz);
    json_integer(json, "ub_bytes", chip->ub_bytes);
    json_integer(json, "l2_bytes", chip->l2_bytes);
    json_real(json, "hbm_gbps", chip->hbm_gbps);
}

static void json_parameter(Json *json, const Chip *chip, int index) {
    const ChipParameter *parameter = chip_parameter(index);
    const ParameterOrigin *origin = &chip->origins[index];
    json_begin_object(json, NULL);
    json_text(json, "name", parameter->name);
    if (parameter->integer)
        json_integer(json, "value", (int64_t)chip_value(chip, index));
    else
        json_real(json, "value", chip_value(chip, index));
    json_text(json, "unit", parameter->unit);
    json_text(json, "status", parameter_status_name(origin->status));
    if (origin->status == PARAMETER_FITTED) {
        json_real(json, "fit_low", origin->low);
        json_real(json, "fit_high", origin->high);
    }
    json_text(json, "source", origin->source[0] ? origin->source : NULL);
    json_text(json, "meaning", parameter->meaning);
    json_end(json);
}

static void json_chip(Json *json, const Chip *chip) {
    json_begin_chip(json, chip);
    json_begin_array(json, "parameters");
    for (int i = 0; i < CHIP_PARAMETER_COUNT; i++)
        if (chip_has(chip, i))
            json_parameter(json, chip, i);
    json_end(json);
    json_end(json);
}

static bool print_chip(const Chip *chip, bool sources, AivError *error) {
    printf("%s%s%s, architecture %d\n\n", style(BOLD), plain(chip->name).text, style(PLAIN),
           chip_own_arch(chip));
    Table table = {0};
    table_column(&table, "parameter", ALIGN_LEFT);
    table_column(&table, "value", ALIGN_RIGHT);
    table_column(&table, "unit", ALIGN_LEFT);
    table_column(&table, "status", ALIGN_LEFT);
    table_column(&table, sources ? "source" : "meaning", ALIGN_LEFT);
    for (int i = 0; i < CHIP_PARAMETER_COUNT; i++) {
        const ChipParameter *parameter = chip_parameter(i);
        const ParameterOrigin *origin = &chip->origins[i];
        if (!chip_has(chip, i))
            continue;
        bool bounded = sources && origin->status == PARAMETER_FITTED;
        table_cell(&table, "%s", parameter->name);
        table_cell(&table, "%.12g", chip_value(chip, i));
        table_cell(&table, "%s", parameter->unit);
        table_cell(&table, "%s%s", parameter_status_name(origin->status),
                   bounded ? text_short(" %g..%g", origin->low, origin->high).text : "");
        table_cell(&table, "%s", sources ? origin->source : parameter->meaning);
    }
    return table_print(&table, error);
}

static bool json_parts(Json *json, AivError *error) {
    json_begin_object(json, NULL);
    json_begin_array(json, "chips");
    ChipPart part;
    for (int i = 0; chip_part(i, &part); i++) {
        Chip chip;
        if (!chip_load(&chip, part.name, error))
            return false;
        json_begin_chip(json, &chip);
        json_begin_array(json, "short_names");
        for (char *rest = part.short_names; rest && *rest;)
            json_text(json, NULL, strsep(&rest, " "));
        json_end(json);
        json_end(json);
    }
    json_end(json);
    json_end(json);
    return true;
}

static bool print_parts(AivError *error) {
    static const char *const figures[] = {"arch", "cores", "MHz", "UB", "L2", "HBM GB/s"};
    Table table = {0};
    table_column(&table, "part", ALIGN_LEFT);
    for (int i = 0; i < COUNT_OF(figures); i++)
        table_column(&table, figures[i], ALIGN_RIGHT);
    table_column(&table, "short names", ALIGN_LEFT);
    ChipPart part;
    Chip chip;
    bool loaded = true;
    for (int i = 0; chip_part(i, &part) && (loaded = chip_load(&chip, part.name, error)); i++) {
        table_cell(&table, "%s", chip.name);
        table_cell(&table, "%d", chip_own_arch(&chip));
        table_cell(&table, "%" PRId64, chip.cores);
        table_cell(&table, "%" PRId64, chip.clock_mhz);
        table_cell(&table, "%s", text_bytes(chip.ub_bytes).text);
        table_cell(&table, "%s", chip.l2_bytes ? text_bytes(chip.l2_bytes).text : "none");
        table_cell(&table, "%.0f", chip.hbm_gbps);
        table_cell(&table, "%s", part.short_names);
    }
    if (!table_print(&table, error) || !loaded || !chip_load(&chip, NULL, error))
        return false;
    printf("\nThe default is %s. `aivsim chips NAME` shows a part's parameters.\n", chip.name);
    return true;
}

static bool run(Invocation *call, AivError *error) {
    bool sources = option_given(call, "sources");
    if (call->operand_count == 0 && !sources && !option_given(call, "chip") &&
        !option_given(call, "chip-set"))
        return call->json ? json_parts(call->json, error) : print_parts(error);
    Target any = {0};
    if (!chip_load(&any.chip, call->operand_count ? call->operands[0] : NULL, error))
        return false;
    Request request = request_for(&any);
    Chip chip;
    if (!options_to_request(call, &request, error) || !request_chip(&request, &chip, error))
        return false;
    if (!call->json)
        return print_chip(&chip, sources, error);
    json_chip(call->json, &chip);
    return true;
}

static const Option own[] = {{"sources", NULL, "Show where each value is from, not its meaning"},
                             {0}};

const Command chips_command = {
    .name = "chips",
    .operands = "[NAME|FILE.ini]",
    .max_operands = 1,
    .summary = "List the chips, or show the parameters of one",
    .description = "Each parameter has a unit and a status: documented, measured (by others, on a "
                   "board), fitted or assumed; or file or set, if it is yours.",
    .options = {own, chip_options},
    .examples = {{"chips", "Every built-in part"},
                 {"chips 910b --sources", "A part's values, and where they are from"},
                 {"chips 950 --chip-set cores=32", "Check a change before a run"}},
    .run = run,
};
