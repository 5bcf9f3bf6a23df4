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
                ...tooltipOf(() => describePoint(point)),
              },
              `${point.settings[name]}\n`,
              html("b", {}, formatSlowdown(point)),
            );
          }),
      );
    }),
  );
}

function showContenders(grid, runs) {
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
      grid.axes.map(({ name }) =>
        text(name, ({ role }) =>
          String((role === "best" ? grid.best.settings[name] : grid.ownValue({ name })) ?? ""),
        ),
      ),
      time("task time", COLORS.muted, (run) => run.time_us),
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

// The pipe whose busy time falls most, if the winner is faster by more than a tie.
function gainSentence(best, own, tiePct) {
  if (!own || own.time_us <= best.time_us * (1 + tiePct / 100)) return null;
  const saved = (pipe) => own.busy_us[pipe] - best.busy_us[pipe],
    gain = own.time_us - best.time_us;
  const [pipe] = Object.keys(own.busy_us).sort((a, b) => saved(b) - saved(a));
  return saved(pipe) >= gain / 2
    ? `It saves ${formatUs(gain)}: ${pipe} is busy for ${formatUs(best.busy_us[pipe])} instead of ${formatUs(own.busy_us[pipe])}.`
    : `It saves ${formatUs(gain)}, more by overlap and less waiting than by less work on any one pipe.`;
}

// Of the settings in which the winner differs from the default, the one that it can least do without.
function changeSentence(grid) {
  const pointAt = grid.bestBy(grid.axes, grid.clean);
  const [most] = grid.axes
    .map((axis) => ({
      name: axis.name,
      point: pointAt({ ...grid.best.settings, [axis.name]: grid.nearestToOwn(axis) }),
    }))
    .filter(({ point }) => point && !point.tied)
    .sort((a, b) => b.point.time_us - a.point.time_us);
  return (
    most &&
    `The change that matters most is ${most.name}: with ${most.point.settings[most.name]} ` +
      `in place of ${grid.best.settings[most.name]}, the winner would take ${formatUs(most.point.time_us)}.`
  );
}

// `own` is undefined unless the operator's own tiling ran clean.
function showWhy(grid, best, own, tiePct) {
  const limit = (label, run) =>
    run?.bottleneck && html("p", {}, html("b", {}, label), formatSentence(run.bottleneck));
  setContent(
    "why",
    html(
      "p",
      {},
      [gainSentence(best, own, tiePct), own && changeSentence(grid)].filter(Boolean).join(" "),
    ),
    limit("Best: ", best),
    limit("Default: ", own),
  );
  showContenders(grid, own ? [best, own] : [best]);
  showNeighbours(grid);
}
