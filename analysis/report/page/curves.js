// Time against one axis of a sweep, with a line for each value of another.
"use strict";

const LINE_COLORS = [
  "#3b7ddd",
  "#1f9d6b",
  "#8a5cd6",
  "#17a2b8",
  "#a07d50",
  "#7d8898",
  "#9aad1f",
  "#c2563b",
];
const PLOT = { left: 56, right: 24, top: 24, bottom: 40, height: 320 };

// Logarithmic where the times differ by so much that the fast ones would run together.
function timeScale(times) {
  const low = smallest(times),
    high = Math.max(largest(times), 1.05 * low),
    isLog = low > 0 && high > 5 * low;
  const warp = isLog ? Math.log : (us) => us,
    margin = 0.1 * (warp(high) - warp(low));
  const share = (us) => (warp(us) - warp(low) + margin) / (warp(high) - warp(low) + 2 * margin);
  const decades = Array.from({ length: 12 }, (_, i) => 10 ** (i - 2));
  const ticks = isLog
    ? decades.flatMap((decade) => [decade, 2 * decade, 5 * decade])
    : roundTicks(low - margin, high + margin, 7);
  return {
    ticks: ticks.filter((us) => share(us) >= 0 && share(us) <= 1),
    yOf: (us) => PLOT.top + (1 - share(us)) * (PLOT.height - PLOT.top - PLOT.bottom),
  };
}

// `lines` may be undefined, for a single line.
function drawCurves(grid, across, lines) {
  if (!grid.best) return ["curves", "curves-legend"].forEach((id) => setContent(id));
  const lineAxes = lines ? [lines] : [],
    bestAt = grid.bestBy([across, ...lineAxes], grid.clean);
  const series = combinations(lineAxes).map((settings, i) => ({
    label: lines && `${lines.name} ${settings[lines.name]}`,
    color: LINE_COLORS[i % LINE_COLORS.length],
    points: across.values
      .map((value) => bestAt({ ...settings, [across.name]: value }))
      .filter(Boolean),
  }));
  const ownUs = grid.problem.default_reason == null ? grid.problem.default_us : null;
  const { ticks, yOf } = timeScale([
    ownUs ?? grid.best.time_us,
    ...series.flatMap(({ points }) => points.map((point) => point.time_us)),
  ]);
  const width = Math.max(byId("curves").clientWidth, 400),
    right = width - PLOT.right,
    bottom = PLOT.height - PLOT.bottom;
  const step = (right - PLOT.left) / across.values.length,
    columns = new Map(across.values.map((value, i) => [String(value), i]));
  const xOf = (value) => PLOT.left + (columns.get(String(value)) + 0.5) * step;
  const centerOf = (point) => ({ cx: xOf(point.settings[across.name]), cy: yOf(point.time_us) });
  const level = (us, look) =>
    svg("line", { x1: PLOT.left, x2: right, y1: yOf(us), y2: yOf(us), ...look });
  const labelEvery = Math.ceil(
      (CHARACTER_WIDTH * largest(across.values.map((value) => `${value}  `.length))) / step,
    ),
    best = centerOf(grid.best);

  setContent(
    "curves",
    svg(
      "svg",
      { width, height: PLOT.height },
      svg("text", { x: PLOT.left - 8, y: 12, "text-anchor": "end" }, "µs"),
      svg(
        "text",
        {
          x: (PLOT.left + right) / 2,
          y: PLOT.height - 4,
          "text-anchor": "middle",
          "font-weight": 600,
        },
        across.name,
      ),
      ticks.map((us) => [
        level(us, { style: "stroke:var(--line)" }),
        svg("text", { x: PLOT.left - 8, y: yOf(us) + 4, "text-anchor": "end" }, formatNumber(us)),
      ]),
      across.values.map(
        (value, i) =>
          i % labelEvery === 0 &&
          svg("text", { x: xOf(value), y: bottom + 18, "text-anchor": "middle" }, String(value)),
      ),
      ownUs != null && [
        level(ownUs, {
          class: "mark default",
          stroke: DEFAULT_COLOR,
          "stroke-dasharray": "6 3",
          style: "stroke-width:1.5",
        }),
        svg(
          "text",
          { x: right, y: yOf(ownUs) - 6, "text-anchor": "end", style: `fill:${DEFAULT_COLOR}` },
          `default, ${formatUs(ownUs)}`,
        ),
      ],
      series.map(({ color, points }) => [
        svg("polyline", {
          points: points
            .filter((point) => point.settings[across.name] !== AUTO)
            .map(centerOf)
            .map(({ cx, cy }) => `${cx},${cy}`)
            .join(" "),
          fill: "none",
          stroke: color,
          "stroke-width": 1.75,
        }),
        points.map((point) =>
          svg("circle", {
            ...centerOf(point),
            r: 3,
            fill: color,
            stroke: "transparent",
            "stroke-width": 8,
            ...pointControl(point),
            tabindex: null, // the heat map and the table have them all
          }),
        ),
      ]),
      svg("circle", { ...best, r: 7, class: "mark best", stroke: BEST_COLOR }),
      svg(
        "text",
        {
          x: clamp(best.cx, PLOT.left + 50, right - 50),
          y: best.cy + 19,
          "text-anchor": "middle",
          style: `fill:${BEST_COLOR}`,
        },
        `best, ${formatUs(grid.best.time_us)}`,
      ),
    ),
  );
  setContent("curves-legend", lines && series.map(({ color, label }) => swatch(color, label)));
}
