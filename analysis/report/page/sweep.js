// Puts a sweep's page together.
"use strict";

const MOST_COMBINED_ROWS = 40,
  FIRST_RULES = 6;

const parsed = (name, ...columns) =>
  readRows(name).map((row) =>
    Object.assign(row, ...columns.map((column) => ({ [column]: JSON.parse(row[column]) }))),
  );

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
  if (grid.ownPoint) {
    const slower = rows.findIndex(
      ({ rank, time_us }) =>
        rank == null || (problem.default_reason == null && time_us > problem.default_us),
    );
    rows.splice(slower < 0 ? rows.length : slower, 0, {
      ...grid.ownPoint,
      cores_used: grid.ownPoint.cores,
      ...settings((axis) => grid.ownValue(axis)),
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
    classOf: ({ rank, reason, choice }) =>
      reason ? "failed" : choice === OWN_CHOICE ? "default" : rank === 1 ? "best" : null,
    onClick: selectPoint,
  });
}

function ruleNote({ place, choice, failed_problems: failures }, sweep, failedPoints) {
  if (failures === 0) return place == null ? "not yet run on every problem" : null;
  const [kind] = failedPoints.get(choice)[0].reason.split(/[:;]/);
  return `fails on ${failures} of ${sweep.problem_count}: ${kind}`;
}

function showRules(sweep, problems, points, { onProblem, onRule }) {
  const failedPoints = groupBy(
    points.filter(({ reason }) => reason),
    ({ choice }) => choice,
  );
  const rules = readRows("rules").map((rule) => ({
    ...rule,
    rank: rule.place,
    options: rule.options || "the default",
    note: ruleNote(rule, sweep, failedPoints),
  }));
  const clean = rules.filter(({ failed_problems }) => failed_problems === 0),
    failed = rules.filter(({ failed_problems }) => failed_problems > 0),
    own = clean.findIndex(({ choice }) => choice === OWN_CHOICE);
  if (own >= FIRST_RULES) clean.splice(FIRST_RULES - 1, 0, ...clean.splice(own, 1));
  byId("rules-section").hidden = false;
  byId("rules").hidden = clean.length === 0;
  byId("failed-rules").parentElement.hidden = failed.length === 0;
  new Table("rules", clean, {
    columns: ["rank", "options", "mean_slowdown_pct", "worst_slowdown_pct", "note"],
    pageRows: FIRST_RULES,
    classOf: ({ place, choice }) => (place === 1 ? "best" : choice === OWN_CHOICE && "default"),
    onClick: onRule,
  });
  new Table("failed-rules", failed, {
    columns: ["options", "note"],
    pageRows: FIRST_RULES / 2,
    classOf: () => "failed",
    onClick: onRule,
  });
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
  const [sweep] = readRows("sweep"),
    several = sweep.problem_count > 1;
  const verdicts = groupBy(readRows("verdict"), ({ problem }) => problem),
    credits = groupBy(readRows("credit"), ({ problem }) => problem);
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
    byId("selection").hidden = true;
    history.replaceState({ problem: problem.problem }, ""); // to come back to
    showProblemVerdict(several ? "problem-" : "", sweep, verdicts.get(problem.problem)[0], grid);
    if (best)
      showWhy(grid, best, problem.default_reason == null ? own : undefined, {
        allAxes,
        credit: credits.get(problem.problem)?.[0].sentence,
      });
    drawCharts();
    showPoints(grid);
  };

  // Where it fails, or else on the problem that is shown.
  const selectRule = ({ choice }) => {
    const own = allPoints.filter((point) => point.choice === choice),
      point =
        own.find(({ reason }) => reason) ??
        own.find(({ problem }) => problem === grid.problem.problem);
    if (point) selectPoint(point);
  };

  showSubject(`Sweep ${sweep.id} · ${sweep.command?.replace(/^aivsim sweep /, "") ?? sweep.op}`);
  setContent("command", commandBox(sweep.command));
  setContent(
    "problem",
    problems.map(({ options }, value) => html("option", { value }, options)),
  );
  byId("problem").onchange = (event) => showProblem(problems[event.target.value]);
  byId("problem-section").hidden = !several;
  byId("charts-section").hidden = axes.length === 0;
  addEventListener("resize", drawCharts);
  if (several) {
    showWholeVerdict(sweep, verdicts.get(0)[0], problems);
    showRules(sweep, problems, allPoints, { onProblem: showProblem, onRule: selectRule });
  }
  showProblem(problems.find(({ problem }) => problem === history.state?.problem) ?? problems[0]);
}

showSweep();
