/* aivsim-fit, the maintainers' program that fits the built-in chips. `./dev fit` runs it. */
#include <getopt.h>
#include <stdlib.h>

#include "analysis/validate/fit/save.h"
#include "analysis/validate/score.h"
#include "sim/base/error.h"
#include "sim/base/text.h"

static const char usage[] =
    "usage: aivsim-fit [OPTION...] [FILE.ini...]\n"
    "Fits the parameters marked `fitted` to board runs, and saves them in the files named.\n"
    "  --table FILE.csv   the runs; default the built-in ones\n"
    "  --leave-out NAMES  fit without these ids and families, give their error, and save nothing\n"
    "  --afresh           start in the middle of the bounds, and not at the built-in values\n"
    "  --rounds N         times that the slopes are found; default 2\n"
    "  --jobs N           worker processes; default one for each processor";

typedef struct Choices {
    const char *table, *left_out;
    bool afresh;
    int64_t rounds, jobs;
} Choices;

static bool read_choices(int count, char **words, Choices *choices, AivError *error) {
    static const struct option options[] = {
        {"table", required_argument, NULL, 't'}, {"leave-out", required_argument, NULL, 'l'},
        {"afresh", no_argument, NULL, 'a'},      {"rounds", required_argument, NULL, 'r'},
        {"jobs", required_argument, NULL, 'j'},  {0}};
    bool ok = true;
    for (int option; ok && (option = getopt_long(count, words, "", options, NULL)) != -1;)
        switch (option) {
        case 't': choices->table = optarg; break;
        case 'l': choices->left_out = optarg; break;
        case 'a': choices->afresh = true; break;
        case 'r':
            ok = text_integer_within("--rounds", optarg, 1, 99, &choices->rounds, error);
            break;
        case 'j':
            ok = text_integer_within("--jobs", optarg, 1, MAX_JOBS, &choices->jobs, error);
            break;
        default: ok = aiv_refuse(error, "%s", usage);
        }
    return ok;
}

static void print_score(const char *title, const BoardRuns *runs) {
    Score task = score_of(runs, NULL, TIME_TASK);
    printf("%-22s mean %5.2f%%, worst %5.1f%% (%s), vector pipe %5.2f%%\n", title, task.mean_pct,
           task.worst_pct, task.worst ? task.worst->id : "no task time",
           score_of(runs, NULL, TIME_VEC).mean_pct);
    fflush(stdout);
}

static void print_values(const Fit *fit) {
    for (size_t i = 0; i < fit->model.unknown_count; i++) {
        const Fitted *fitted = &fit->fitted[i];
        const Unknown *unknown = &fit->unknowns[i];
        printf("  %d %-28s %8g -> %-8g in %g..%g%s\n", fitted->arch,
               chip_parameter(fitted->index)->name, fitted->built_in, unknown->value, unknown->low,
               unknown->high,
               unknown->value == unknown->low || unknown->value == unknown->high ? ", at a bound"
                                                                                 : "");
    }
}

static bool cross_validate(const Fit *fit, AivError *error) {
    BoardRuns copy = {.items = malloc(fit->runs->count * sizeof(BoardRun)), fit->runs->count};
    if (!copy.items)
        return error_memory(error);
    bool ok = true;
    for (int by_family = 0; ok && by_family < 2; by_family++) {
        ok = fit_cross_validate(fit, by_family, copy.items, error);
        if (ok)
            print_score(by_family ? "each family left out" : "each row left out", &copy);
        for (size_t i = 0; ok && by_family && i < copy.count; i++) {
            Score score = score_of(&copy, copy.items[i].family, TIME_TASK);
            if (score.rows > 0 && score_starts_family(&copy, i))
                printf("  %-20s mean %5.1f%% when left out\n", copy.items[i].family,
                       score.mean_pct);
        }
    }
    free(copy.items);
    return ok;
}

static bool run_fit(Fit *fit, const Choices *choices, char **files, AivError *error) {
    print_score("at the start", fit->runs);
    for (int round = 1; round <= choices->rounds; round++) {
        if (!fit_improve(fit, error))
            return false;
        print_score(text_short("round %d, cost %.4f", round, linear_cost(&fit->model)).text,
                    fit->runs);
    }
    print_values(fit);
    if (*choices->left_out) {
        if (!board_runs_select(fit->runs, choices->left_out, error))
            return false;
        print_score("the rows left out", fit->runs);
        return true;
    }
    for (; *files; files++)
        if (!fit_save(fit, *files, error))
            return false;
    return cross_validate(fit, error);
}

int main(int count, char **words) {
    Choices choices = {.left_out = "", .rounds = 2};
    AivError error;
    BoardRuns runs = {0};
    Fit fit = {0};
    bool ok = read_choices(count, words, &choices, &error) &&
              board_runs_read(&runs, choices.table, &error) &&
              fit_open(&fit, &runs, choices.left_out, choices.afresh, (int)choices.jobs, &error) &&
              run_fit(&fit, &choices, words + optind, &error);
    fit_close(&fit);
    board_runs_free(&runs);
    if (!ok)
        fprintf(stderr, "aivsim-fit: %s\n", error.message);
    return ok ? EXIT_SUCCESS : (int)error.status;
}
