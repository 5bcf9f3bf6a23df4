#include "analysis/validate/plot.h"

#include <math.h>
#include <string.h>

#include "analysis/validate/score.h"
#include "sim/base/text.h"

enum { WIDTH = 920, HEIGHT = 470, TOP = 56, SIZE = 360, TIMES_LEFT = 70, ERRORS_LEFT = 530 };

/* Maps the range from `low` to `high` onto SIZE pixels. */
typedef struct Scale {
    double low, high;
} Scale;

typedef struct Panel {
    int left;
    Scale x, y; /* x counts powers of ten */
} Panel;

static double x_of(const Panel *panel, double value) {
    return panel->left + SIZE * (value - panel->x.low) / (panel->x.high - panel->x.low);
}

static double y_of(const Panel *panel, double value) {
    return TOP + SIZE * (panel->y.high - value) / (panel->y.high - panel->y.low);
}

static void line(FILE *out, const Panel *panel, const char *class, Scale x, Scale y) {
    fprintf(out, "<path class='%s' d='M%.1f %.1fL%.1f %.1f'/>\n", class, x_of(panel, x.low),
            y_of(panel, y.low), x_of(panel, x.high), y_of(panel, y.high));
}

static void label(FILE *out, double x, double y, const char *anchor, const char *text) {
    fprintf(out, "<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>\n", x, y, anchor, text);
}

static ShortText power_of_ten(int exponent) {
    return exponent < 3 ? text_short("%g µs", pow(10, exponent))
                        : text_short("%g ms", pow(10, exponent - 3));
}

static void draw_axes(FILE *out, const Panel *panel, const char *y_title) {
    for (int x = (int)panel->x.low; x <= (int)panel->x.high; x++) {
        line(out, panel, "grid", (Scale){x, x}, panel->y);
        label(out, x_of(panel, x), TOP + SIZE + 17, "middle", power_of_ten(x).text);
    }
    label(out, panel->left + SIZE / 2.0, TOP + SIZE + 40, "middle", "Measured task time");
    label(out, panel->left, TOP - 10, "start", y_title);
}

static void draw_level(FILE *out, const Panel *panel, double y, const char *text) {
    line(out, panel, "grid", panel->x, (Scale){y, y});
    label(out, panel->left - 6, y_of(panel, y) + 4, "end", text);
}

/* A table's text must not become markup, and only ASCII is sure to be valid here. */
static void print_escaped(FILE *out, const char *text) {
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if (*c == '<' || *c == '>' || *c == '&')
            fprintf(out, "&#%d;", *c);
        else
            fputc(*c >= ' ' && *c <= '~' ? *c : '?', out);
}

static void draw_point(FILE *out, const Panel *panel, const BoardRun *run, double y) {
    fprintf(out, "<circle class='%s' cx='%.1f' cy='%.1f' r='3.5'><title>",
            strstr(run->chip, "910") ? "old" : "new",
            x_of(panel, log10(run->measured.us[TIME_TASK])), y_of(panel, y));
    print_escaped(out, run->id);
    fputs("</title></circle>\n", out);
}

static bool is_drawn(const BoardRun *run) {
    return run->measured.us[TIME_TASK] > 0 && run->predicted.us[TIME_TASK] > 0;
}

static Scale decades_of(const BoardRuns *runs) {
    Scale scale = {INFINITY, -INFINITY};
    for (const BoardRun *run = runs->items; run < runs->items + runs->count; run++)
        if (is_drawn(run)) {
            double a = log10(run->measured.us[TIME_TASK]), b = log10(run->predicted.us[TIME_TASK]);
            scale.low = fmin(scale.low, floor(fmin(a, b)));
            scale.high = fmax(scale.high, floor(fmax(a, b)) + 1);
        }
    return scale.low < scale.high ? scale : (Scale){0, 1};
}

static void draw_heading(FILE *out, const Score *score) {
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' width='%d' height='%d'>\n"
            "<style>text{font:13px sans-serif;fill:#222}.grid{stroke:#ddd}.exact{stroke:#555}"
            "circle{fill-opacity:.65}.new{fill:#0b62b8}.old{fill:#e06c00}</style>\n"
            "<rect width='%d' height='%d' fill='#fff'/>\n",
            WIDTH, HEIGHT, WIDTH, HEIGHT, WIDTH, HEIGHT);
    label(out, TIMES_LEFT, 20, "start",
          text_short("%d board runs: mean error %.1f%%, worst %.1f%%", score->rows, score->mean_pct,
                     score->worst_pct)
              .text);
    fputs("<circle class='new' cx='670' cy='16' r='5'/><circle class='old' cx='790' cy='16' "
          "r='5'/>\n",
          out);
    label(out, 680, 20, "start", "Ascend 950");
    label(out, 800, 20, "start", "Ascend 910B");
}

void plot_write(const BoardRuns *runs, FILE *out) {
    enum { ERROR_LEVELS = 3 };
    Score score = score_of(runs, NULL, TIME_TASK);
    Scale decades = decades_of(runs);
    double step_pct = 10 * fmax(1, ceil(score.worst_pct / (10 * ERROR_LEVELS)));
    Panel times = {TIMES_LEFT, decades, decades};
    Panel errors = {ERRORS_LEFT, decades, {-ERROR_LEVELS * step_pct, ERROR_LEVELS * step_pct}};

    draw_heading(out, &score);
    draw_axes(out, &times, "Predicted task time");
    draw_axes(out, &errors, "Error of the prediction");
    for (int y = (int)decades.low; y <= (int)decades.high; y++)
        draw_level(out, &times, y, power_of_ten(y).text);
    for (int level = -ERROR_LEVELS; level <= ERROR_LEVELS; level++)
        draw_level(out, &errors, level * step_pct,
                   text_short(level ? "%+g%%" : "%g%%", level * step_pct).text);
    line(out, &times, "exact", decades, decades);
    line(out, &errors, "exact", decades, (Scale){0, 0});
    for (const BoardRun *run = runs->items; run < runs->items + runs->count; run++)
        if (is_drawn(run)) {
            draw_point(out, &times, run, log10(run->predicted.us[TIME_TASK]));
            draw_point(out, &errors, run,
                       times_error_pct(&run->measured, &run->predicted, TIME_TASK));
        }
    fputs("</svg>\n", out);
}
