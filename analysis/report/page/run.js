// Puts a run's page together.
"use strict";

// A waived fault is drawn as a severity of its own. One that only follows from another has a cause.
function readFaults() {
  const faults = readRows("faults"),
    byPosition = new Map(faults.map((fault) => [fault.position, fault]));
  for (const fault of faults) {
    fault.label = fault.waived ? `waived ${fault.severity}` : fault.severity;
    fault.cause = byPosition.get(fault.follows);
    if (fault.waived) fault.severity = "waived";
  }
  return faults;
}

function runVerdict(run, faults) {
  if (run.errors > 0) {
    const first = faults.find(({ severity }) => severity === "error"),
      { kind, code, source } = first.cause ?? first;
    return [
      "error",
      `Failed: ${kind}${code ? ` (device code ${code})` : ""}${source ? ` at ${source}` : ""}`,
    ];
  }
  if (run.status !== "ok" || !run.finished)
    return ["error", run.mismatch ? "Failed: the output is wrong" : "Failed"];
  const check = run.verified
    ? "output verified"
    : run.timing_only
      ? "timing only"
      : "output not checked";
  const waived = faults.filter((fault) => fault.waived).length;
  const counts = [
    run.warnings > 0 && formatCount(run.warnings, "warning"),
    waived > 0 && formatCount(waived, "waived fault"),
  ];
  return [
    run.warnings > 0 ? "warning" : "ok",
    `${formatUs(run.time_us)}, ${check}, ${counts.filter(Boolean).join(", ") || "no faults"}`,
  ];
}

function showRunVerdict(run, faults, notes) {
  const [tone, verdict] = runVerdict(run, faults);
  const name = `${run.op}${run.variant ? ` (${run.variant})` : ""}`;
  showSubject(
    [`Run ${run.run_id}`, name, [run.dtype, run.shape].join(" ").trim(), run.chip]
      .filter(Boolean)
      .join(" · "),
  );
  showVerdict("", {
    tone,
    verdict,
    explanation: [
      run.mismatch,
      [run.bottleneck, run.advice].filter(Boolean).map(formatSentence).join(" "),
      ...notes.map((note) => `Note: ${note}`),
    ],
    figures: {
      [run.finished ? "Cycles" : "Stopped at cycle"]: formatNumber(run.end_cycle),
      "Cores working": `${run.working_cores} of ${run.chip_cores}`,
      Tiles: formatNumber(run.tiles),
      Instructions: formatNumber(run.instructions),
      "GM traffic": formatBytes(run.read_bytes + run.write_bytes),
      "GM bandwidth": run.gm_gbps == null ? null : `${formatNumber(Math.round(run.gm_gbps))} GB/s`,
      "UB used": `${formatBytes(Math.max(run.ub_allocated_bytes, run.ub_touched_bytes))} of ${formatBytes(run.ub_available_bytes)}`,
    },
  });
}

function faultText({ message, source, stack, related_source, related_stack }) {
  const callers = (line, lines) =>
    lines ? [`\n${line}`, ...lines.split("\n").map((caller) => `  called from ${caller}`)] : [];
  return [message, ...callers(source, stack), ...callers(related_source, related_stack)].join("\n");
}

// One card for a kind at a line or a pair of lines, with a button for each core on which it happened.
// The cards of what only follows from it are folded inside.
class FaultList {
  constructor(faults, onFault, linkTo) {
    this.linkTo = linkTo;
    this.cards = new Map();
    this.buttons = new Map();
    this.onFault = onFault;
    this.byCause = groupBy(faults, ({ cause }) => cause);
    byId("faults-section").hidden = faults.length === 0;
    setContent("faults", this.cardsOf(this.byCause.get(undefined) ?? []));
  }

  cardsOf(faults) {
    const groups = groupBy(faults, (fault) =>
      [faultTitle(fault), ...faultSources(fault)].join("\n"),
    );
    return [...groups.values()].map((group) => this.card(group));
  }

  card(group) {
    const [first] = group,
      followers = group.flatMap((fault) => this.byCause.get(fault) ?? []),
      kinds = [...new Set(followers.map(({ kind }) => kind))],
      message = html("pre", {}, faultText(first));
    for (const fault of group) {
      const label = `${fault.core == null ? "launch" : `core ${fault.core}`}${fault.count > 1 ? ` ×${fault.count}` : ""}`;
      this.buttons.set(fault, html("button", { click: () => this.onFault(fault) }, label));
      this.cards.set(fault, message);
    }
    return html(
      "div",
      { class: `fault ${first.severity}` },
      html("strong", {}, faultTitle(first)),
      faultSources(first).map((source, i) => [i > 0 && " and ", this.linkTo(source)]),
      message,
      group.map((fault) => this.buttons.get(fault)),
      followers.length > 0 &&
        html(
          "details",
          {},
          html("summary", {}, `Leads to ${kinds.join(", ")}`),
          this.cardsOf(followers),
        ),
    );
  }

  select(chosen) {
    this.cards.get(chosen).textContent = faultText(chosen);
    if (chosen.cause) this.cards.get(chosen).closest("details").open = true;
    for (const [fault, button] of this.buttons)
      button.setAttribute("aria-pressed", fault === chosen);
  }
}

// Says what the timeline leaves out, and how to get it.
function timelineNote(run, trace) {
  const missing = trace.tiles ? "instructions" : "tiles";
  const filtered =
    trace.cores.length < run.cores || run.from_cycle > 0 || run.to_cycle < run.end_cycle;
  if (run.end_cycle === 0) return "No block was started.";
  if (trace.work)
    return (
      filtered &&
      "The timeline and the tile times show only the cores and the time that were asked for."
    );
  if (run.trace === "instructions" || run.trace === missing)
    return `There are too many ${missing} for one page. To see some, give \`aivsim report\` --core, or --from and --to.`;
  return `This run kept no ${missing}. To see them, run it again with --trace instructions.`;
}

function showTimelineLegend(trace, faults) {
  const causes = [...new Set(trace.waits?.cause)].sort().map((cause) => trace.causes[cause]);
  const waits = [...groupBy(causes, (cause) => WAIT_COLORS[cause])];
  setContent(
    "timeline-legend",
    trace.work && Object.entries(PIPE_COLORS).map(([pipe, color]) => swatch(color, pipe)),
    trace.work && swatch("var(--issuing)", "issuing"),
    waits.length > 0 && html("span", {}, "waiting:"),
    waits.map(([color, names]) => swatch(color, names.join(", "))),
    [...new Set(faults.map(({ severity }) => severity))].map((severity) =>
      html("span", {}, html("b", { style: `color:${COLORS[severity]}` }, "◆ "), severity),
    ),
  );
}

function showQueries(details, linkTo) {
  const bars = {
    "critical-path": "share_pct",
    stalls: "share_pct",
    "hot-lines": "share_pct",
    functions: "share_pct",
    pipes: "busy_pct",
    bandwidth: "peak_pct",
  };
  for (const [name, bar] of Object.entries(bars)) {
    const { rows } = new Table(name, readRows(name), { bar, linkTo });
    byId(name).closest("section").hidden = rows.length === 0;
  }
  for (const part of ["setting", "tiling", "chip"]) {
    const columns = part === "tiling" ? ["name", "value"] : ["name", "value", "origin"];
    new Table(part, details.get(part) ?? [], { columns, pageRows: Infinity });
    byId(part).closest("details").hidden = !details.has(part);
  }
}

function showTiles(trace, faults, timeline) {
  byId("tiles-section").hidden = false;
  const map = new TileMap(trace, faults, (slice) => timeline.revealSlice(slice));
  new Table("slowest-tiles", readRows("slowest-tiles"), {
    onClick: (tile) => map.sliceOf(tile) && timeline.revealSlice(map.sliceOf(tile)),
  });
}

function showRun() {
  const run = { ...readRows("summary")[0], ...readRows("run")[0] },
    faults = readFaults();
  const details = groupBy(readRows("details"), ({ part }) => part);
  showRunVerdict(
    run,
    faults,
    (details.get("note") ?? []).map(({ value }) => value),
  );
  setContent("command", commandBox(run.command));
  setContent(
    "footer",
    `Simulated by aivsim ${run.version}. Times are predictions, not measurements.`,
  );

  const trace = new Trace(run),
    note = timelineNote(run, trace),
    drawn = trace.blocks?.count > 0;
  const selectFault = (fault) => {
    list.select(fault);
    ubMap.select(fault);
    listing?.select(fault.source);
    timeline?.revealFault(fault);
  };
  const selectLine = (line) => {
    timeline.revealSites(line.sites);
    listing.select(line.source);
    timeline.scroller.focus({ preventScroll: true });
  };
  const source = new Source(trace, faults),
    first = source.firstLine(faults);
  const listing =
    first &&
    new SourceView(source, first, {
      onFault: selectFault,
      onLine: drawn && trace.work ? selectLine : null,
    });
  const linkTo = (line) => source.lines.has(line) && listing.link(line);
  const onSource = (line) => {
    listing?.select(line);
    return source.lines.has(line) && listing.link(line, "Show the source");
  };
  const list = new FaultList(faults, selectFault, linkTo),
    ubMap = new UbMap(run, faults, selectFault);
  showQueries(details, linkTo);
  byId("timeline").hidden = byId("timeline-controls").hidden = !drawn;
  byId("timeline-note").hidden = !note;
  setContent("timeline-note", note);
  const timeline = drawn ? new Timeline(trace, faults, { onFault: selectFault, onSource }) : null;
  if (drawn) showTimelineLegend(trace, timeline.faults);
  if (drawn && trace.tiles.count > 0) showTiles(trace, faults, timeline);
}

showRun();
