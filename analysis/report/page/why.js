// Why a problem's best point wins: where its time goes, and what each of its settings is worth.
"use strict";

const MOST_NEIGHBOURS = 24;

// For each axis, the points that differ from the best on that axis alone.
function neighboursOfBest(grid) {
  const pointAt = grid.bestBy(grid.axes);
  return grid.axes.map(({ name, values }) => ({
    name,
    points: values
      .map((value) => pointAt({ ...grid.best.settings, [name]: value }))
      .filter(Boolean),
  }));
}

function showNeighbours(grid) {
  setContent(
    "neighbours",
    neighboursOfBest(grid).map(({ name, points }) => {
      const every = Math.ceil(points.length / MOST_NEIGHBOURS);
      return html(
        "div",
        { class: "neighbours" },
        html("b", {}, name),
        points
          .filter((point, i) => i % every === 0 || point === grid.best)
          .map((point) => {
            const { fill: color, ink } = heatStyle(grid, point);
            const outline =
              point === grid.best ? `outline:2px solid ${BEST_COLOR};outline-offset:-2px` : "";
            return html(
              "span",
              {
                style: `background:${color};color:${ink};${outline}`,
                ...pointControl(point),
              },
              `${point.settings[name]}\n`,
              html("b", {}, formatSlowdown(point)),
            );
          }),
      );
    }),
  );
}

function showContenders(grid, axes, runs) {
  const longest = largest(runs.map(({ time_us }) => time_us));
  const line = (label, cellOf) => html("tr", {}, html("td", {}, label), runs.map(cellOf));
  const text = (label, textOf) =>
    line(label, (run) => html("td", { class: "number" }, textOf(run)));
  const time = (label, color, usOf) =>
    line(label, (run) =>
      html(
        "td",
        { class: "number bar", style: `--fill:${color}55;--share:${(100 * usOf(run)) / longest}%` },
        formatUs(usOf(run)),
      ),
    );
  setContent(
    "contenders",
    html(
      "table",
      {},
      line("", ({ role }) => html("th", { class: "number" }, role)),
      axes.map(({ name }) =>
        text(name, ({ role }) =>
          String((role === "best" ? grid.best.settings[name] : grid.ownValue({ name })) ?? ""),
        ),
      ),
      time("task time", PIPE_COLORS.S, (run) => run.time_us),
      Object.entries(PIPE_COLORS).map(([pipe, color]) =>
        time(`${pipe} busy`, color, (run) => run.busy_us[pipe] ?? 0),
      ),
      text("cores working", (run) => formatNumber(run.working_cores)),
      text("tiles", (run) => formatNumber(run.tile_count)),
      text("GM traffic", (run) => formatBytes(run.gm_bytes)),
      text("UB", (run) => formatBytes(run.ub_allocated_bytes)),
    ),
  );
}

// The pipe whose busy time falls most.
function gainSentence(best, own) {
  const saved = (pipe) => own.busy_us[pipe] - best.busy_us[pipe],
    gain = own.time_us - best.time_us;
  const [pipe] = Object.keys(own.busy_us).sort((a, b) => saved(b) - saved(a));
  return saved(pipe) >= gain / 2
    ? `It saves ${formatUs(gain)}: ${pipe} is busy for ${formatUs(best.busy_us[pipe])} instead of ${formatUs(own.busy_us[pipe])}.`
    : `It saves ${formatUs(gain)}, more by overlap and less waiting than by less work on any one pipe.`;
}

// `own` is undefined unless the operator's own tiling ran clean. `allAxes` has those with one value
// too, which set the best point apart from the default as much as any.
function showWhy(grid, best, own, { allAxes, credit }) {
  const gains = own && grid.problem.verdict.endsWith("_gain");
  const limit = (label, run) =>
    run?.bottleneck && html("p", {}, html("b", {}, label), formatSentence(run.bottleneck));
  setContent(
    "why",
    gains && html("p", {}, [credit, gainSentence(best, own)].filter(Boolean).join(" ")),
    limit("Best: ", best),
    limit("Default: ", own),
  );
  setContent("why-heading", gains ? "Why the winner wins" : "The best point");
  showContenders(grid, allAxes, own ? [best, own] : [best]);
  showNeighbours(grid);
}
