// The points of one problem of a sweep. An axis is {name, values}, and a point's `settings` has a
// value on each. A point is clean if it has a rank.
"use strict";

const BEST_COLOR = "#e0218a",
  DEFAULT_COLOR = "#f08c00",
  FAILED_COLOR = "#e6e9ee";

const AUTO = "auto"; // the value that leaves a setting to the operator

class Grid {
  // The points come best first. `own` is the run of the operator's own tiling, if there is one.
  constructor(problem, axes, points, own) {
    Object.assign(this, { problem, axes, points, own });
    this.clean = points.filter(({ rank }) => rank != null);
    this.best = this.clean[0];
    this.worstRatio = this.best ? Math.max(this.clean.at(-1).time_us / this.best.time_us, 1.1) : 1;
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

function formatSlowdown({ rank, slowdown_pct: pct }) {
  if (rank == null) return "fails";
  if (rank === 1) return "best";
  return pct < 100 ? `+${pct.toFixed(pct < 10 ? 1 : 0)}%` : `${formatShort(1 + pct / 100)}×`;
}

function describePoint(point) {
  if (point.rank == null) return `${point.options}\n${point.reason}`;
  return (
    `${point.options}\n${formatUs(point.time_us)}, rank ${point.rank}, ${formatSlowdown(point)}` +
    `\n${formatBytes(point.ub_bytes)} of UB on ${formatCount(point.cores, "core")}, run ${point.run_id}`
  );
}

// The attributes that put an element in a point's colour.
function heatStyle(grid, point) {
  const heat = point.rank == null ? null : grid.heat(point);
  return heat == null
    ? { fill: FAILED_COLOR, ink: COLORS.error }
    : { fill: heatColor(heat), ink: heatInk(heat) };
}
