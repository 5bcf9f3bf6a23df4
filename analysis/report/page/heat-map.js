// A sweep as a heat map: one axis across, and a row for each combination of some others.
"use strict";

const CELL_HEIGHT = 22,
  NARROWEST_CELL = 6,
  LABELLED_CELL = 38,
  CHARACTER_WIDTH = 6.2;

// Every combination of the axes' values, as settings.
const combinations = (axes) =>
  axes.reduce(
    (all, { name, values }) =>
      all.flatMap((settings) => values.map((value) => ({ ...settings, [name]: value }))),
    [{}],
  );

function heatCell(grid, point, box) {
  const { fill: color, ink } = heatStyle(grid, point);
  const label = point.rank == null ? "×" : box.width >= LABELLED_CELL && formatShort(point.time_us);
  return [
    svg("rect", { ...box, fill: color, ...tooltipOf(() => describePoint(point)) }),
    label &&
      svg(
        "text",
        {
          x: box.x + box.width / 2,
          y: box.y + 14.5,
          "text-anchor": "middle",
          style: `fill:${ink}`,
        },
        label,
      ),
  ];
}

function heatNote(grid, axes, ownIsMarked) {
  const exact = axes.every((axis) =>
    [AUTO, String(grid.ownValue(axis))].includes(String(grid.nearestToOwn(axis))),
  );
  const own =
    grid.own && axes.map((axis) => `${axis.name} ${grid.ownValue(axis) ?? "unset"}`).join(", ");
  return [
    axes.length < grid.axes.length
      ? "Each cell is the best point with those values, in µs."
      : "Each cell is a point, in µs.",
    own &&
      !exact &&
      `The default (${own}) is off the grid${ownIsMarked ? "; the nearest cell is marked" : ""}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function drawHeatMap(grid, across, rowAxes) {
  const axes = [across, ...rowAxes],
    rows = combinations(rowAxes),
    bestAt = grid.bestBy(axes);
  const labels = rows.map((row) => rowAxes.map(({ name }) => `${name} ${row[name]}`).join(", "));
  const left =
    12 + CHARACTER_WIDTH * largest([across.name, ...labels].map((label) => label.length));
  const step = clamp(
    (byId("heat-map").clientWidth - left - 4) / across.values.length,
    NARROWEST_CELL,
    110,
  );
  const labelEvery = Math.ceil(
    (CHARACTER_WIDTH * largest(across.values.map((value) => `${value} `.length))) / step,
  );
  const boxAt = (column, row) => ({
    x: left + column * step,
    y: 20 + row * CELL_HEIGHT,
    width: step - 1,
    height: CELL_HEIGHT - 1,
  });
  const mark = (settings, look) => {
    const column = across.values.findIndex(
      (value) => String(value) === String(settings[across.name]),
    );
    const row = rows.findIndex((one) => Grid.keyOf(one, rowAxes) === Grid.keyOf(settings, rowAxes));
    return column >= 0 && row >= 0 && svg("rect", { ...boxAt(column, row), rx: 2, ...look });
  };
  const own = Object.fromEntries(axes.map((axis) => [axis.name, grid.nearestToOwn(axis)]));
  const ownMark = mark(own, {
    class: "mark default",
    stroke: DEFAULT_COLOR,
    "stroke-dasharray": "6 3",
  });

  setContent(
    "heat-map",
    svg(
      "svg",
      { width: left + step * across.values.length + 2, height: boxAt(0, rows.length).y + 2 },
      svg("text", { x: left - 8, y: 13, "text-anchor": "end", "font-weight": 600 }, across.name),
      across.values.map(
        (value, column) =>
          column % labelEvery === 0 &&
          svg(
            "text",
            { x: left + (column + 0.5) * step, y: 13, "text-anchor": "middle" },
            String(value),
          ),
      ),
      rows.map((settings, row) => [
        svg("text", { x: left - 8, y: boxAt(0, row).y + 14.5, "text-anchor": "end" }, labels[row]),
        across.values.map((value, column) => {
          const point = bestAt({ ...settings, [across.name]: value });
          return point && heatCell(grid, point, boxAt(column, row));
        }),
      ]),
      grid.best && mark(grid.best.settings, { class: "mark best", stroke: BEST_COLOR }),
      ownMark,
    ),
  );
  setContent(
    "heat-legend",
    grid.best && [
      heatLegend("fastest", `${formatShort(grid.worstRatio)}× as long`),
      swatch(BEST_COLOR, "best"),
    ],
    ownMark && swatch(DEFAULT_COLOR, "default"),
    grid.clean.length < grid.points.length && swatch(FAILED_COLOR, "× fails"),
  );
  setContent("heat-note", heatNote(grid, axes, ownMark));
}
