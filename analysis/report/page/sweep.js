// Puts a sweep's page together.
"use strict";

const MOST_COMBINED_ROWS = 40;

const parsed = (name, ...columns) =>
  readRows(name).map((row) =>
    Object.assign(row, ...columns.map((column) => ({ [column]: JSON.parse(row[column]) }))),
  );

// What sweep_problems.verdict means.
function gainText(problem) {
  const faster = () => `It is ${problem.speedup.toFixed(2)}× as fast as the operator's own tiling`;
  const changed =
    problem.halved_speedup != null &&
    problem.doubled_speedup != null &&
    `With the chip's assumed parameters halved it is ${problem.halved_speedup.toFixed(2)}×, and doubled ${problem.doubled_speedup.toFixed(2)}×`;
  switch (problem.verdict) {
    case "robust_gain":
      return `${faster()}. ${changed}, so the gain holds.`;
    case "uncertain_gain":
      return `${faster()}. ${changed || "That was not confirmed with other chip parameters"}, so the gain is uncertain.`;
    case "tie":
      return "It ties with the operator's own tiling, so there is nothing to gain here.";
    case "default_wins":
      return "The operator's own tiling is faster than every point of the sweep: keep it.";
    case "default_fails":
      return `The operator's own tiling fails: ${problem.default_reason}`;
    default:
      return null;
  }
}

function showProblemVerdict(sweep, { problem, points, best }) {
  showVerdict({
    subject: [`Sweep ${sweep.id}`, sweep.op, problem.options].filter(Boolean).join(" · "),
    tone: !best ? "error" : ["robust_gain", "tie"].includes(problem.verdict) ? "ok" : "warning",
    verdict: best ? `Best: ${best.options || "the only point"}` : "No point ran clean",
    explanation: [
      best ? gainText(problem) : `The first: ${points[0].reason}`,
      sweep.stored < sweep.point_count &&
        `Only ${formatNumber(sweep.stored)} of the sweep's ${formatNumber(sweep.point_count)} points are stored. Run it again to finish it, or merge its other shards.`,
    ],
    figures: {
      Best:
        best && `${formatUs(best.time_us)}, ${problem.best_verified ? "verified" : "not verified"}`,
      Default: problem.default_us == null ? null : formatUs(problem.default_us),
      "Memory floor":
        problem.floor_ratio == null
          ? null
          : `${formatUs(problem.floor_us)}, best is ${problem.floor_ratio.toFixed(2)}×`,
      Points: `${formatNumber(problem.clean_points)} clean of ${formatNumber(problem.points)}`,
      [`Within ${sweep.tie_pct}% of the best`]: best && formatNumber(problem.tied_points),
    },
  });
}

function showPoints(grid) {
  const { problem, axes } = grid;
  // A setting can have any name, so its column's is kept apart from the others.
  const keyOf = ({ name }) => `setting:${name}`;
  const settings = (valueOf) =>
    Object.fromEntries(axes.map((axis) => [keyOf(axis), valueOf(axis)]));
  const rows = grid.points.map((point) => ({
    ...point,
    cores_used: point.cores,
    ...settings(({ name }) => point.settings[name]),
    note: point.reason ?? (point.tied && point.rank > 1 ? "ties with the best" : null),
  }));
  if (grid.own) {
    const slower = rows.findIndex(
      ({ rank, time_us }) => rank == null || time_us > problem.default_us,
    );
    rows.splice(slower < 0 ? rows.length : slower, 0, {
      ...settings((axis) => grid.ownValue(axis)),
      isDefault: true,
      time_us: problem.default_us,
      ub_bytes: grid.own.ub_allocated_bytes,
      run_id: problem.default_run_id,
      slowdown_pct: problem.speedup == null ? null : 100 * (problem.speedup - 1),
      note: ["the operator's own tiling", problem.default_reason].filter(Boolean).join(": "),
    });
  }
  new Table("points", rows, {
    columns: [
      "rank",
      ...axes.map(keyOf),
      "time_us",
      "slowdown_pct",
      "ub_bytes",
      "cores_used",
      "run_id",
      "note",
    ],
    pageRows: 20,
    classOf: ({ rank, isDefault }) =>
      isDefault ? "default" : rank === 1 ? "best" : rank == null ? "failed" : null,
  });
}

function showRules(problems, onProblem) {
  const rules = readRows("rules"),
    [{ rank, options, mean_slowdown_pct: mean, worst_slowdown_pct: worst }] = rules;
  byId("rules-section").hidden = false;
  setContent(
    "rule",
    rank == null
      ? "No combination of settings runs clean on every problem."
      : [
          html("b", {}, options),
          ` is ${mean.toFixed(1)}% slower than each problem's best on average, and ${worst.toFixed(1)}% at worst.`,
        ],
  );
  new Table("rules", rules, { pageRows: 5, classOf: (rule) => (rule.rank === 1 ? "best" : null) });
  new Table("problems", problems, {
    columns: ["options", "best_options", "best_us", "default_us", "speedup", "verdict"],
    onClick: onProblem,
  });
}

// The menus of the charts. Their values are positions in `axes`, or -1 for all the other axes.
class ChartMenus {
  constructor(axes, onChange) {
    this.axes = axes.toSorted((a, b) => b.values.length - a.values.length);
    setContent(
      "across",
      this.axes.map(({ name }, value) => html("option", { value }, name)),
    );
    byId("across").onchange = () => {
      this.offerOthers();
      onChange();
    };
    byId("rows").onchange = byId("lines").onchange = onChange;
    this.offerOthers();
  }

  offerOthers() {
    this.across = this.axes[byId("across").value];
    this.others = this.axes.filter((axis) => axis !== this.across);
    const options = () => this.others.map(({ name }, value) => html("option", { value }, name));
    const rows = this.others.reduce((count, { values }) => count * values.length, 1);
    setContent(
      "rows",
      this.others.length > 1 &&
        rows <= MOST_COMBINED_ROWS &&
        html("option", { value: -1 }, "all the others"),
      options(),
    );
    setContent("lines", options());
    for (const id of ["rows", "lines"]) byId(id).parentElement.hidden = this.others.length === 0;
  }

  draw(grid) {
    const rows = this.others[byId("rows").value];
    drawHeatMap(grid, this.across, rows ? [rows] : this.others.toReversed());
    drawCurves(grid, this.across, this.others[byId("lines").value]);
  }
}

function showSweep() {
  const problems = readRows("problems"),
    allPoints = parsed("points", "settings");
  const sweep = { ...readRows("sweep")[0], stored: allPoints.length };
  const allAxes = parsed("axes", "list").map(({ name, list }) => ({ name, values: list }));
  const varied = allAxes.filter(({ values }) => values.length > 1),
    axes = varied.length > 0 ? varied : allAxes;
  const points = groupBy(allPoints, ({ problem }) => problem);
  const contenders = groupBy(
    parsed("contenders", "settings", "busy_us"),
    ({ problem, role }) => `${problem} ${role}`,
  );
  let grid;
  const drawCharts = () => axes.length > 0 && menus.draw(grid),
    menus = new ChartMenus(axes, drawCharts);

  const showProblem = (problem) => {
    const [best, own] = ["best", "default"].map(
      (role) => contenders.get(`${problem.problem} ${role}`)?.[0],
    );
    grid = new Grid(problem, axes, points.get(problem.problem), own);
    byId("problem").value = problems.indexOf(problem);
    byId("why-section").hidden = !best;
    showProblemVerdict(sweep, grid);
    if (best) showWhy(grid, best, problem.default_reason == null ? own : undefined, sweep.tie_pct);
    drawCharts();
    showPoints(grid);
  };

  setContent("command", sweep.command);
  setContent(
    "problem",
    problems.map(({ options }, value) => html("option", { value }, options)),
  );
  byId("problem").onchange = (event) => showProblem(problems[event.target.value]);
  byId("problem-control").hidden = problems.length < 2;
  byId("charts-section").hidden = axes.length === 0;
  addEventListener("resize", drawCharts);
  if (problems.length > 1) showRules(problems, showProblem);
  showProblem(problems[0]);
}

showSweep();
