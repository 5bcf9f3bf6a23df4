// The points of one problem of a sweep. An axis is {name, values}, and a point's `settings` has a
// value on each. A point is clean if it has no `reason`.
"use strict";

const BEST_COLOR = "#e0218a",
  DEFAULT_COLOR = "#f08c00",
  FAILED_COLOR = "var(--line)";

const AUTO = "auto"; // the value that leaves a setting to the operator

const OWN_CHOICE = 0; // the operator's own tiling

class Grid {
  // The points come best first. `own` is the run of the operator's own tiling, if there is one.
  constructor(problem, axes, points, own) {
    Object.assign(this, { problem, axes, own });
    this.points = points.filter(({ choice }) => choice !== OWN_CHOICE);
    this.ownPoint = points.find(({ choice }) => choice === OWN_CHOICE);
    if (problem.speedup != null) this.ownPoint.slowdown_pct = 100 * (problem.speedup - 1);
    this.clean = this.points.filter(({ rank }) => rank != null);
    this.best = this.clean[0];
    this.worstRatio = this.best
      ? Math.max(this.clean.at(-1).time_us / this.best.time_us, problem.speedup ?? 1, 1.1)
      : 1;
  }

  static keyOf(settings, axes) {
    return JSON.stringify(axes.map(({ name }) => String(settings[name])));
  }

  // A function from settings to the best of `points` that agrees with them on `axes`.
  bestBy(axes, points = this.points) {
    const groups = groupBy(points, ({ settings }) => Grid.keyOf(settings, axes));
    return (settings) => groups.get(Grid.keyOf(settings, axes))?.[0];
  }

  // From 0 for the best to 1 for the slowest. The root keeps small slowdowns apart.
  heat(point) {
    if (!this.best) return 0;
    return Math.sqrt(Math.log(point.time_us / this.best.time_us) / Math.log(this.worstRatio)) || 0;
  }

  ownValue({ name }) {
    return this.own?.settings[name] ?? this.own?.[name];
  }

  // The value of an axis that is nearest to the operator's own; undefined if none compares.
  nearestToOwn(axis) {
    if (axis.values.includes(AUTO)) return AUTO;
    const own = this.ownValue(axis),
      distance = (value) => Math.abs(value - own);
    return (
      axis.values.find((value) => String(value) === String(own)) ??
      axis.values
        .filter((value) => distance(value) >= 0)
        .sort((a, b) => distance(a) - distance(b))[0]
    );
  }
}

function formatSlowdown({ rank, reason, slowdown_pct: pct }) {
  if (reason) return "fails";
  if (rank === 1) return "best";
  return pct < 100
    ? `${pct < 0 ? "" : "+"}${pct.toFixed(pct < 10 ? 1 : 0)}%`
    : `${formatShort(1 + pct / 100)}×`;
}

function describePoint(point) {
  const name = point.options || "the default";
  if (point.reason) return `${name}\n${point.reason}`;
  const result = [
    formatUs(point.time_us),
    point.rank && `rank ${point.rank}`,
    point.slowdown_pct != null && formatSlowdown(point),
  ];
  return (
    `${name}\n${result.filter(Boolean).join(", ")}` +
    `\n${formatBytes(point.ub_bytes)} of UB on ${formatCount(point.cores, "core")}, run ${point.run_id}`
  );
}

// Shows a point and its command at the foot of the window.
function selectPoint(point) {
  const close = () => (byId("selection").hidden = true);
  byId("selection").hidden = false;
  setContent(
    "selection",
    html("button", { class: "close", click: close }, "Close"),
    html("p", {}, describePoint(point).replaceAll("\n", " · ")),
    commandBox(point.command),
  );
}

// The attributes of an element that stands for a point.
const pointControl = (point) => ({
  ...pressable(() => selectPoint(point)),
  ...tooltipOf(() => describePoint(point)),
  "aria-label": describePoint(point),
});

// The attributes that put an element in a point's colour.
function heatStyle(grid, point) {
  const heat = point.reason ? null : grid.heat(point);
  return heat == null
    ? { fill: FAILED_COLOR, ink: "var(--error)" }
    : { fill: heatColor(heat), ink: heatInk(heat) };
}
