/* The summary of a run: what a kernel's author asks next. */
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "analysis/run/shell.h"
#include "analysis/run/verdict.h"
#include "cli/run_output.h"
#include "cli/terminal.h"
#include "sim/base/text.h"
#include "sim/data/shape.h"

enum { LABEL_COLUMNS = 14, TIMELINE_COLUMNS = 64, MAX_TENSORS_SHOWN = 4, MAX_FIELDS_SHOWN = 20 };

typedef struct Line {
    char text[2048];
} Line;

AIV_PRINTF(2, 3) static void add(Line *line, const char *format, ...) {
    size_t used = strlen(line->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->text + used, sizeof line->text - used, format, arguments);
    va_end(arguments);
}

static void print_label(const char *label) {
    printf("  %s%-*s%s", style(DIM), LABEL_COLUMNS - 2, label, style(PLAIN));
}

static void print_row(const char *label, const char *text) {
    print_label(label);
    print_wrapped(LABEL_COLUMNS, text);
}

/* "1,234,567" */
static ShortText grouped(int64_t number) {
    if (number < 1000)
        return text_short("%" PRId64, number);
    return text_short("%s,%03d", grouped(number / 1000).text, (int)(number % 1000));
}

/* "1 block", "2 blocks" */
static ShortText counted(int64_t number, const char *noun) {
    return text_short("%s %s%s", grouped(number).text, noun, number == 1 ? "" : "s");
}

static void print_tensors(const Setup *setup, TensorRole role, const char *before) {
    for (size_t i = 0, count = 0; i < setup->tensors.count; i++) {
        const ResultTensor *tensor = &setup->tensors.items[i];
        if (tensor->role != role)
            continue;
        if (++count > MAX_TENSORS_SHOWN) {
            fputs(", ...", stdout);
            return;
        }
        printf("%s%s %s[%s]", before, tensor->name, aiv_dtype_name(tensor->type.dtype),
               tensor->type.shape.rank > 0 ? shape_text(&tensor->type.shape).text : "");
        before = ", ";
    }
}

void print_title(const Result *result) {
    const Setup *setup = &result->setup;
    printf("%s%s%s", style(BOLD), plain(result->request.target->name).text, style(PLAIN));
    if (setup->variant && *setup->variant)
        printf(" (%s)", setup->variant);
    printf(" on %s", plain(setup->chip.name).text);
    print_tensors(setup, TENSOR_INPUT, ": ");
    print_tensors(setup, TENSOR_OUTPUT, " -> ");
    fputs("\n\n", stdout);
}

static void print_time(const Result *result) {
    const Totals *totals = &result->outcome.totals;
    print_label("Time");
    if (!totals->finished)
        printf("%snone%s: the kernel stopped short, at cycle %s\n", style(RED), style(PLAIN),
               grouped(totals->cycles).text);
    else
        printf("%s%.2f us%s%s  (%s at %" PRId64 " MHz, %s)\n", style(BOLD),
               result_microseconds(result), style(PLAIN),
               chip_was_fitted(&result->setup.chip) ? "" : ", never fitted",
               counted(totals->cycles, "cycle").text, result->setup.chip.clock_mhz,
               counted(totals->instructions, "instruction").text);
}

/* A reference is expected to be met exactly, which needs no mention. */
static void print_errors(const Result *result) {
    const Errors *errors = &result->errors;
    Line line = {0};
    if (!errors->known ||
        (errors->absolute == 0 && strcmp(result->verified_by.text, "the reference") == 0))
        return;
    add(&line, "largest error %.3g", errors->absolute);
    if (errors->absolute > 0)
        add(&line, " absolute, %.3g relative", errors->relative);
    print_row("", line.text);
}

static void print_output(const Result *result) {
    print_label("Output");
    if (result->verdict == AIV_RIGHT) {
        printf("%sverified%s against %s\n", style(GREEN), style(PLAIN),
               *result->verified_by.text ? plain(result->verified_by.text).text : "the reference");
    } else if (result->verdict == AIV_WRONG) {
        printf("%sWRONG%s\n", style(RED), style(PLAIN));
        print_row("", result->verdict_reason);
    } else {
        printf("%snot verified%s: %s\n", style(YELLOW), style(PLAIN),
               plain(result->verdict_reason).text);
    }
    print_errors(result);
    const Request *request = &result->request;
    for (const TensorRequest *at = request->tensors; at < request->tensors + request->tensor_count;
         at++)
        if (tensor_is_written(at))
            printf("%*s%s %s to %s\n", LABEL_COLUMNS, "",
                   target_tensor_name(request->target, at->place).text,
                   result->outputs_written ? "written" : "NOT written", at->path);
}

static void print_fault_counts(const Outcome *outcome) {
    int64_t errors = outcome_fault_count(outcome, SEVERITY_ERROR);
    int64_t warnings = outcome_fault_count(outcome, SEVERITY_WARNING);
    print_label("Faults");
    if (errors > 0)
        printf("%s%s%s%s", style(RED), counted(errors, "error").text, style(PLAIN),
               warnings > 0 ? ", " : "");
    if (warnings > 0)
        printf("%s%s%s", style(YELLOW), counted(warnings, "warning").text, style(PLAIN));
    int64_t waived = outcome_waived_count(outcome);
    if (waived > 0)
        printf("%s%" PRId64 " waived", errors + warnings > 0 ? ", " : "", waived);
    printf("%s%s\n", errors + warnings + waived == 0 ? "none" : "",
           outcome->totals.sampled ? " (vector functions were checked on a sample only)" : "");
}

static void add_value(Line *line, const NamedValue *named) {
    const SqlValue *value = &named->value;
    add(line, "%s%s=", *line->text ? " " : "", named->name);
    if (value->type == SQL_INT)
        add(line, "%" PRId64, value->integer);
    else if (value->type == SQL_REAL)
        add(line, "%g", value->real);
    else
        add(line, "%s", value->text);
}

static void print_settings(const Result *result) {
    Line line = {0};
    for (int i = 0; i < result->setup.shown_settings; i++)
        if (i < result->setup.operator_settings || result->settings.items[i].given)
            add_value(&line, &result->settings.items[i]);
    if (*line.text)
        print_row("Settings", line.text);
}

static void print_tiling(const Result *result) {
    Line line = {0}, fields = {0};
    add(&line, "%s", counted(result->setup.blocks, "block").text);
    if (result->outcome.totals.finished && result->outcome.totals.tiles > 0)
        add(&line, ", %s in all", counted(result->outcome.totals.tiles, "tile").text);
    if (result->setup.key != 0)
        add(&line, ", key %" PRId64, result->setup.key);
    print_row(result->request.target->op ? "Tiling" : "Launch", line.text);
    for (size_t i = 0; i < result->tiling.count && i < MAX_FIELDS_SHOWN; i++)
        add_value(&fields, &result->tiling.items[i]);
    if (result->tiling.count > MAX_FIELDS_SHOWN)
        add(&fields, " and %zu more", result->tiling.count - MAX_FIELDS_SHOWN);
    if (*fields.text)
        print_row("", fields.text);
    print_settings(result);
}

static void print_cores(const Result *result, const Verdict *verdict) {
    int64_t cores = result->setup.chip.cores, launched = (int64_t)result->outcome.cores.count;
    Line line = {0};
    add(&line, "%" PRId64 " of %" PRId64 " at work", verdict->working_cores, cores);
    if (verdict->working_cores < cores)
        add(&line, ", %" PRId64 " idle", cores - verdict->working_cores);
    if (launched > verdict->working_cores)
        add(&line, " (%" PRId64 " of them launched with nothing to do)",
            launched - verdict->working_cores);
    print_row("Cores", line.text);
}

static void print_ub(const Totals *totals) {
    if (totals->ub_available_bytes == 0)
        return;
    int64_t used = aiv_max(totals->ub_allocated_bytes, totals->ub_touched_bytes);
    Line line = {0};
    add(&line, "%s of %s bytes (%.0f%%)", grouped(used).text,
        grouped(totals->ub_available_bytes).text,
        100 * (double)used / (double)totals->ub_available_bytes);
    if (totals->ub_touched_bytes < used)
        add(&line, ", touched up to %s", grouped(totals->ub_touched_bytes).text);
    print_row("UB", line.text);
}

static void add_rate(Line *line, const char *memory, double gbps, double peak_gbps) {
    add(line, "%-3s %.*f GB/s of %.0f (%.0f%%)", memory, gbps < 10 ? 2 : 0, gbps, peak_gbps,
        100 * gbps / peak_gbps);
}

static void print_bandwidth(const Result *result, const Verdict *verdict) {
    const MemoryTotals *memory = &result->outcome.totals.memory;
    const Chip *chip = &result->setup.chip;
    Line cores = {0}, hbm = {0};
    add_rate(&cores, "L2", verdict->gm_gbps, chip->l2_gbps);
    add(&cores, "; the cores read %s and wrote %s", text_bytes(memory->read_bytes).text,
        text_bytes(memory->write_bytes).text);
    print_row("Bandwidth", cores.text);
    add_rate(&hbm, "HBM", verdict->hbm_gbps, chip_hbm_gbps(chip));
    if (verdict->dirty_bytes > 0)
        add(&hbm, "; %s of the writes stayed in L2", text_bytes(verdict->dirty_bytes).text);
    print_row("", hbm.text);
}

/* A full bar means that the pipe was busy on every working core for all of that time. */
static const char *timeline_bar(const Totals *totals, int64_t cores, AivPipe pipe, int column) {
    static const char *const bars[] = {"·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    int64_t slot_cycles = totals->timeline.slot_cycles;
    double middle = (column + 0.5) / TIMELINE_COLUMNS * (double)totals->cycles;
    int64_t slot = aiv_min((int64_t)middle / slot_cycles, TIMELINE_SLOTS - 1);
    int64_t full = aiv_min(slot_cycles, totals->cycles - slot * slot_cycles) * cores;
    return bars[aiv_min(aiv_ceil_div(8 * totals->timeline.busy_cycles[pipe][slot], full), 8)];
}

static void print_timeline(const Result *result, const Verdict *verdict) {
    int64_t cores = aiv_max(verdict->working_cores, 1);
    printf("\n  %sPipe  Busy  0%*.2f us%s\n", style(DIM), TIMELINE_COLUMNS - 4,
           result_microseconds(result), style(PLAIN));
    for (AivPipe pipe = AIV_S; pipe < AIV_ALL; pipe++) {
        printf("  %-4s  %3.0f%%  %s", pipe_name(pipe), 100 * verdict->pipe_shares[pipe],
               style(CYAN));
        for (int column = 0; column < TIMELINE_COLUMNS; column++)
            fputs(timeline_bar(&result->outcome.totals, cores, pipe, column), stdout);
        printf("%s\n", style(PLAIN));
    }
}

static void print_next_step(const char *command, const char *database, int64_t run_id) {
    printf("%*saivsim %s --run %" PRId64, LABEL_COLUMNS, "", command, run_id);
    if (strcmp(database, DEFAULT_DATABASE) != 0) {
        fputs(" --db ", stdout);
        print_shell_word(stdout, database);
    }
    putchar('\n');
}

static void print_next_steps(const Result *result, const char *database, int64_t run_id) {
    print_label("Stored");
    printf("as run %" PRId64 " in %s. To look closer:\n", run_id, database);
    if (result->outcome.faults.count > 0)
        print_next_step("query faults", database, run_id);
    if (result->outcome.totals.finished && result_trace_level(result) == TRACE_INSTRUCTIONS)
        print_next_step("query stalls", database, run_id);
    print_next_step("report --output report.html", database, run_id);
}

void print_summary(const Result *result, const char *database, int64_t run_id) {
    const Outcome *outcome = &result->outcome;
    Verdict verdict = verdict_of(result);
    print_title(result);
    print_time(result);
    print_output(result);
    print_fault_counts(outcome);
    if (verdict.bottleneck != BOTTLENECK_NONE) {
        print_row("Bottleneck", verdict.sentence);
        print_row("", verdict.advice);
    }
    putchar('\n');
    print_tiling(result);
    print_ub(&outcome->totals);
    if (verdict.bottleneck != BOTTLENECK_NONE) {
        print_cores(result, &verdict);
        print_bandwidth(result, &verdict);
        print_timeline(result, &verdict);
    }
    putchar('\n');
    for (size_t i = 0; i < outcome->notes.count; i++)
        print_row("Note", outcome->notes.items[i]);
    print_next_steps(result, database, run_id);
}
