// A sweep's verdicts. The headlines are those of analysis/queries/verdict.sql.
"use strict";

const VERDICT_TONES = {
  robust_gain: "ok",
  gain: "ok",
  tie: "ok",
  default_wins: "ok",
  no_point: "error",
  no_rule: "error",
};

// What sweep_problems.verdict means.
function gainText(problem) {
  const faster = () => `It is ${problem.speedup.toFixed(2)}× as fast as the operator's own tiling`;
  const pair = (start, first, between, second) =>
    first != null &&
    second != null &&
    `${start} it is ${first.toFixed(2)}×, and ${between} ${second.toFixed(2)}×`;
  const changed = [
    pair("With L2 warm", problem.warm_speedup, "cold", problem.cold_speedup),
    pair(
      "With the chip's assumed parameters halved",
      problem.halved_speedup,
      "doubled",
      problem.doubled_speedup,
    ),
  ]
    .filter(Boolean)
    .join(". ");
  switch (problem.verdict) {
    case "robust_gain":
      return `${faster()}. ${changed}. So the gain holds.`;
    case "uncertain_gain":
      return `${faster()}. ${changed || "That was not confirmed under other conditions"}. So the gain is uncertain.`;
    case "tie":
    case "default_wins":
      return problem.best_options && `The best point is ${problem.best_options}.`;
    case "default_fails":
      return `The operator's own tiling fails: ${problem.default_reason}`;
    default:
      return null;
  }
}

function showRowOfVerdict(prefix, row, sentence, figures) {
  const { verdict, headline, detail, command, changes } = row;
  showVerdict(prefix, {
    tone: VERDICT_TONES[verdict] ?? "warning",
    verdict: headline,
    explanation: [sentence || null, detail, ...(changes?.split("\n") ?? [])],
    command,
    figures,
  });
}

function showWholeVerdict(sweep, verdict, problems) {
  const count = (...verdicts) =>
    formatNumber(problems.filter((problem) => verdicts.includes(problem.verdict)).length);
  showRowOfVerdict("", verdict, null, {
    Problems: formatNumber(sweep.problem_count),
    "with a robust gain": count("robust_gain"),
    "with an uncertain gain": count("uncertain_gain"),
    "where the default holds": count("tie", "default_wins"),
    "where it fails": formatNumber(problems.filter((problem) => problem.default_reason).length),
  });
}

function showProblemVerdict(prefix, sweep, verdict, { problem, points, best }) {
  const sentence = best ? gainText(problem) : `The first: ${points[0].reason}`;
  const timed = problem.default_reason == null && problem.default_us != null;
  showRowOfVerdict(prefix, verdict, sentence, {
    "Best point":
      best && `${formatUs(best.time_us)}, ${problem.best_verified ? "verified" : "not verified"}`,
    Default: timed ? formatUs(problem.default_us) : problem.default_reason && "fails",
    "Memory floor":
      problem.floor_ratio == null
        ? null
        : `${formatUs(problem.floor_us)}, best is ${problem.floor_ratio.toFixed(2)}×`,
    Points: `${formatNumber(problem.clean_points)} clean of ${formatNumber(problem.points)}`,
    [`Within ${sweep.tie_pct}% of the best`]: best && formatNumber(problem.tied_points),
  });
}
