// A sweep as a heat map: one axis across, and a row for each combination of some others.
"use strict";

const CELL_HEIGHT = 22,
  NARROWEST_CELL = 6,
  LABELLED_CELL = 38,
  CHARACTER_WIDTH = 7,
  OWN_LABEL = "the default";

// Every combination of the axes' values, as settings.
const combinations = (axes) =>
  axes.reduce(
    (all, { name, values }) =>
      all.flatMap((settings) => values.map((value) => ({ ...settings, [name]: value }))),
    [{}],
  );

// Only the first is a tab stop: see listenToHeatKeys().
function heatCell(grid, point, box, place) {
  const { fill: color, ink } = heatStyle(grid, point);
  const label = point.reason ? "×" : box.width >= LABELLED_CELL && formatShort(point.time_us);
  const look = { ...box, style: `fill:${color}`, tabindex: -1, "data-place": place };
  return [
    svg("rect", { ...pointControl(point), ...look }),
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

// The arrows move to the nearest cell that way, and select it.
function listenToHeatKeys(map) {
  const cells = [...map.querySelectorAll("[data-place]")],
    placeOf = (cell) => cell.dataset.place.split(",").map(Number);
  cells[0]?.setAttribute("tabindex", 0);
  onArrows(map, (across, down) => {
    const [column, row] = placeOf(document.activeElement);
    const offsets = cells.map((cell) => {
      const [x, y] = placeOf(cell);
      const ahead = (x - column) * across + (y - row) * down;
      return { cell, ahead, aside: Math.abs(across ? y - row : x - column) };
    });
    const [next] = offsets
      .filter(({ ahead, aside }) => ahead > 0 && (down || aside === 0))
      .sort((a, b) => a.ahead - b.ahead || a.aside - b.aside);
    if (!next) return;
    document.activeElement.setAttribute("tabindex", -1);
    next.cell.setAttribute("tabindex", 0);
    next.cell.focus();
    next.cell.dispatchEvent(new Event("click"));
  });
}

function heatNote(grid, axes) {
  const own = axes
    .filter((axis) => grid.ownValue(axis) != null)
    .map((axis) => `${axis.name} ${grid.ownValue(axis)}`);
  return [
    axes.length < grid.axes.length
      ? "Each cell is the best point with those values, in µs."
      : "Each cell is a point, in µs.",
    own.length > 0 && `The default has ${own.join(", ")}, and stands in the nearest column.`,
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
    12 +
    CHARACTER_WIDTH * largest([across.name, OWN_LABEL, ...labels].map((label) => label.length));
  const longest = CHARACTER_WIDTH * largest(across.values.map((value) => `${value} `.length)),
    right = longest / 2; // for the last label, if it is wider than its cell
  const step = clamp(
    (byId("heat-map").clientWidth - left - right) / across.values.length,
    NARROWEST_CELL,
    110,
  );
  const labelEvery = Math.ceil(longest / step);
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
  // The default has a row of its own, since a cell with its values may show another point.
  const ownColumn = Math.max(across.values.indexOf(grid.nearestToOwn(across)), 0),
    ownBox = { ...boxAt(ownColumn, rows.length), y: boxAt(0, rows.length).y + 6 };
  const ownRow = grid.ownPoint && [
    svg("text", { x: left - 8, y: ownBox.y + 14.5, "text-anchor": "end" }, OWN_LABEL),
    heatCell(grid, grid.ownPoint, ownBox, [ownColumn, rows.length]),
    svg("rect", {
      ...ownBox,
      rx: 2,
      class: "mark default",
      stroke: DEFAULT_COLOR,
      "stroke-dasharray": "6 3",
    }),
  ];

  setContent(
    "heat-map",
    svg(
      "svg",
      {
        width: left + step * across.values.length + right,
        height: ownBox.y + (ownRow ? CELL_HEIGHT + 2 : 0),
      },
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
          return point && heatCell(grid, point, boxAt(column, row), [column, row]);
        }),
      ]),
      grid.best && mark(grid.best.settings, { class: "mark best", stroke: BEST_COLOR }),
      ownRow,
    ),
  );
  listenToHeatKeys(byId("heat-map").firstChild);
  setContent(
    "heat-legend",
    grid.best && [
      heatLegend("fastest", `${formatShort(grid.worstRatio)}× as long`),
      swatch(BEST_COLOR, "best"),
    ],
    ownRow && swatch(DEFAULT_COLOR, "default"),
    grid.clean.length < grid.points.length && swatch(FAILED_COLOR, "× fails"),
  );
  setContent("heat-note", heatNote(grid, axes));
}
