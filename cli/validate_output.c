#include "cli/validate_output.h"

#include <math.h>

#include "cli/table.h"
#include "cli/terminal.h"
#include "sim/base/text.h"

/* The pipe times that a table has room for. */
static const TimeKind shown[] = {TIME_VEC, TIME_SCALAR, TIME_MTE2, TIME_MTE3};

/* ---- JSON ---- */

static void json_row(Json *json, const BoardRun *run) {
    json_begin_object(json, NULL);
    json_text(json, "id", run->id);
    json_text(json, "family", run->family);
    json_text(json, "chip", run->chip);
    for (TimeKind kind = 0; kind < TIME_COUNT; kind++) {
        json_real(json, text_short("measured_%s_us", time_name(kind)).text, run->measured.us[kind]);
        json_real(json, text_short("predicted_%s_us", time_name(kind)).text,
                  run->predicted.us[kind]);
    }
    json_real(json, "error_pct", times_error_pct(&run->measured, &run->predicted, TIME_TASK));
    json_text(json, "problem", *run->problem ? run->problem : NULL);
    json_end(json);
}

static void json_scores(Json *json, const BoardRuns *runs, const char *family) {
    Score task = score_of(runs, family, TIME_TASK);
    json_integer(json, "scored_rows", task.rows);
    json_real(json, "mean_error_pct", task.mean_pct);
    json_real(json, "worst_error_pct", task.worst_pct);
    for (TimeKind kind = TIME_AIV; kind < TIME_COUNT; kind++)
        json_real(json, text_short("mean_%s_error_pct", time_name(kind)).text,
                  score_of(runs, family, kind).mean_pct);
}

static void json_members(Json *json, const BoardRuns *runs) {
    json_begin_array(json, "rows");
    for (size_t i = 0; i < runs->count; i++)
        json_row(json, &runs->items[i]);
    json_end(json);
    json_begin_array(json, "families");
    for (size_t i = 0; i < runs->count; i++)
        if (score_starts_family(runs, i)) {
            json_begin_object(json, NULL);
            json_text(json, "family", runs->items[i].family);
            json_scores(json, runs, runs->items[i].family);
            json_end(json);
        }
    json_end(json);
    json_scores(json, runs, NULL);
    Ranking ranking = score_ranking(runs);
    json_integer(json, "ranked_pairs", ranking.pairs);
    json_integer(json, "misranked_pairs", ranking.misranked);
}

/* ---- Text ---- */

/* About four digits, and never an exponent. */
static ShortText time_text(double us) {
    if (isnan(us))
        return text_short("-");
    return text_short("%.*f", us < 10 ? 3 : us < 100 ? 2 : us < 1000 ? 1 : 0, us);
}

static void percent_cell(Table *table, double pct, bool with_sign) {
    if (isnan(pct))
        table_cell(table, "-");
    else
        table_cell(table, with_sign ? "%+.1f%%" : "%.1f%%", pct);
}

static void comparison_columns(Table *table, const char *first) {
    table_column(table, first, ALIGN_LEFT);
    table_column(table, "measured us", ALIGN_RIGHT);
    table_column(table, "predicted us", ALIGN_RIGHT);
    table_column(table, "error", ALIGN_RIGHT);
}

static void comparison_cells(Table *table, const BoardRun *run, TimeKind kind) {
    table_cell(table, "%s", time_text(run->measured.us[kind]).text);
    table_cell(table, "%s", time_text(run->predicted.us[kind]).text);
    percent_cell(table, times_error_pct(&run->measured, &run->predicted, kind), true);
}

static bool print_rows(const BoardRuns *runs, AivError *error) {
    Table table = {0};
    comparison_columns(&table, "row");
    for (int i = 0; i < COUNT_OF(shown); i++)
        table_column(&table, time_name(shown[i]), ALIGN_RIGHT);
    for (const BoardRun *run = runs->items; run < runs->items + runs->count; run++) {
        table_cell(&table, "%s", run->id);
        comparison_cells(&table, run, TIME_TASK);
        for (int i = 0; i < COUNT_OF(shown); i++) {
            double measured = run->measured.us[shown[i]];
            if (isnan(measured))
                table_cell(&table, "%s", "");
            else
                table_cell(&table, "%s/%s", time_text(measured).text,
                           time_text(run->predicted.us[shown[i]]).text);
        }
    }
    puts("Task times, then each published pipe time as measured/predicted, in microseconds.\n");
    return table_print(&table, error);
}

static void score_cells(Table *table, const BoardRuns *runs, const char *family) {
    Score task = score_of(runs, family, TIME_TASK);
    table_cell(table, "%s", family ? family : "all");
    table_cell(table, "%d", task.rows);
    percent_cell(table, task.mean_pct, false);
    percent_cell(table, task.worst_pct, false);
    for (int i = 0; i < COUNT_OF(shown); i++)
        percent_cell(table, score_of(runs, family, shown[i]).mean_pct, false);
}

static bool print_families(const BoardRuns *runs, AivError *error) {
    Table table = {0};
    table_column(&table, "family", ALIGN_LEFT);
    table_column(&table, "rows", ALIGN_RIGHT);
    table_column(&table, "task", ALIGN_RIGHT);
    table_column(&table, "worst", ALIGN_RIGHT);
    for (int i = 0; i < COUNT_OF(shown); i++)
        table_column(&table, time_name(shown[i]), ALIGN_RIGHT);
    for (size_t i = 0; i < runs->count; i++)
        if (score_starts_family(runs, i))
            score_cells(&table, runs, runs->items[i].family);
    score_cells(&table, runs, NULL);
    puts("\nMean absolute error of each time, and the worst of the task's.\n");
    return table_print(&table, error);
}

static void print_ranking(const BoardRuns *runs) {
    Ranking ranking = score_ranking(runs);
    if (ranking.pairs > 0)
        printf(
            "\nOf %d pair%s of comparable rows that differ by over 10%%, %d %s ranked wrongly.\n",
            ranking.pairs, ranking.pairs == 1 ? "" : "s", ranking.misranked,
            ranking.misranked == 1 ? "is" : "are");
    if (ranking.misranked > 0)
        printf("The first: %s was measured faster than %s.\n", plain(ranking.faster->id).text,
               plain(ranking.slower->id).text);
}

bool show_board_runs(Json *json, const BoardRuns *runs, AivError *error) {
    if (json) {
        json_begin_object(json, NULL);
        json_members(json, runs);
        json_end(json);
        return true;
    }
    if (!print_rows(runs, error) || !print_families(runs, error))
        return false;
    print_ranking(runs);
    return true;
}

bool show_profile(Json *json, const Profile *profile, const Result *result, AivError *error) {
    const Chip *chip = &result->setup.chip;
    const char *target = result->request.target->name;
    BoardRun run = {.id = *profile->name ? profile->name : target,
                    .family = target,
                    .chip = chip->name,
                    .measured = profile->times,
                    .predicted = times_of(result, profile->per_block)};
    if (json) {
        json_begin_object(json, NULL);
        json_members(json, &(BoardRuns){.items = &run, .count = 1});
        json_integer(json, "launches", profile->launches);
        json_integer(json, "clock_mhz", chip->clock_mhz);
        json_real(json, "measured_blocks", profile->blocks ? (double)profile->blocks : NAN);
        json_integer(json, "predicted_blocks", result->setup.blocks);
        json_end(json);
        return true;
    }
    Table table = {0};
    comparison_columns(&table, "time");
    for (TimeKind kind = 0; kind < TIME_COUNT; kind++) {
        table_cell(&table, "%s", time_name(kind));
        comparison_cells(&table, &run, kind);
    }
    printf("%s on %s at %lld MHz, against ", plain(target).text, plain(chip->name).text,
           (long long)chip->clock_mhz);
    if (profile->launches > 1)
        printf("the median of %d launches of ", profile->launches);
    printf("%s\n\n", *profile->name ? plain(profile->name).text : "the profile");
    return table_print(&table, error);
}
