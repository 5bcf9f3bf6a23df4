// One source file at a time, with time and faults beside its lines. A long file is folded down to
// the lines that matter.
"use strict";

const LONGEST_UNFOLDED = 300,
  MOST_MARKED_LINES = 400,
  CONTEXT_LINES = 3,
  UNFOLD_LINES = 200;

// The columns after `busy`. A file has only those that say something.
const MEASURES = [
  {
    name: "waiting",
    always: true,
    text: (line) => line.waitCycles > 0 && formatNumber(line.waitCycles),
  },
  {
    name: "conflicts",
    text: (line) => line.conflictCycles > 0 && formatNumber(line.conflictCycles),
  },
  {
    name: "divergence",
    text: (line) => line.divergencePct >= 0.5 && `${Math.round(line.divergencePct)}%`,
  },
];

class SourceView {
  // `onLine` shows a line's work in the timeline, and `onFault` selects a fault.
  constructor(source, first, { onLine, onFault }) {
    Object.assign(this, { source, onLine, onFault, scroller: byId("source") });
    byId("source-section").hidden = false;
    setContent(
      "source-file",
      source.files.map(({ name }, value) => html("option", { value }, name)),
    );
    byId("source-file").onchange = (event) => this.showFile(source.files[event.target.value]);
    this.select(first.source);
  }

  showFile(file) {
    const weight = (line) => (line.faults.length ? Infinity : line.busyCycles + line.waitCycles);
    const marked = file.lines.toSorted((a, b) => weight(b) - weight(a)).slice(0, MOST_MARKED_LINES);
    this.file = file;
    this.unfolded = new Set();
    if (file.texts?.length <= LONGEST_UNFOLDED) this.unfold(1, file.texts.length);
    for (const { number } of marked) this.unfoldAround(number);
    byId("source-file").value = this.source.files.indexOf(file);
    byId("source-note").hidden = !file.missing;
    setContent("source-note", file.missing && `The text of this file is missing: ${file.missing}.`);
    this.draw();
    this.scrollTo(marked[0].number);
  }

  unfold(first, last) {
    for (
      let number = Math.max(first, 1);
      number <= Math.min(last, this.file.texts.length);
      number++
    )
      this.unfolded.add(number);
  }

  unfoldAround(number) {
    this.unfolded.add(number);
    if (this.file.texts) this.unfold(number - CONTEXT_LINES, number + CONTEXT_LINES);
  }

  // Marks a line, and brings it into view within the listing. The page stays where it is.
  select(source) {
    this.selected = this.source.lines.get(source);
    if (!this.selected) return;
    const { file, number } = this.selected;
    if (file !== this.file?.name)
      this.showFile(this.source.files.find(({ name }) => name === file));
    this.unfoldAround(number);
    this.draw();
    this.scrollTo(number);
  }

  // Takes the reader to a line.
  reveal(source) {
    this.select(source);
    byId("source-section").scrollIntoView({ block: "nearest" });
    this.rows.get(this.selected.number).focus({ preventScroll: true });
  }

  scrollTo(number) {
    const { scroller } = this,
      top = this.rows.get(number).offsetTop;
    if (top < scroller.scrollTop + 30 || top > scroller.scrollTop + scroller.clientHeight - 70)
      scroller.scrollTop = top - scroller.clientHeight / 3;
  }

  link(source, label = source) {
    return html("button", { class: "link", click: () => this.reveal(source) }, label);
  }

  draw() {
    const numbers = [...this.unfolded].sort((a, b) => a - b),
      heading = (text) => html("th", { class: "number" }, text);
    this.rows = new Map();
    this.measures = MEASURES.filter(
      ({ always, text }) => always || this.file.lines.some((line) => text(line)),
    );
    const headings = ["busy", ...this.measures.map(({ name }) => name), "line"];
    setContent(
      "source",
      html(
        "table",
        {},
        html("thead", {}, html("tr", {}, headings.map(heading), html("th", {}))),
        html(
          "tbody",
          {},
          numbers.map((number, i) => [
            this.fold((numbers[i - 1] ?? 0) + 1, number - 1),
            this.rowsOf(number),
          ]),
          this.fold(numbers.at(-1) + 1, this.file.texts?.length),
        ),
      ),
    );
  }

  remark(look, ...children) {
    return html(
      "tr",
      { class: `remark ${look}` },
      html("td", { colspan: this.measures.length + 2 }),
      html("td", {}, children),
    );
  }

  fold(first, last) {
    const click = () => {
      this.unfold(first, Math.min(last, first + UNFOLD_LINES - 1));
      this.draw();
    };
    const label = `Show lines ${first} to ${Math.min(last, first + UNFOLD_LINES - 1)}`;
    return (
      Boolean(this.file.texts) &&
      first <= last &&
      this.remark("fold", html("button", { class: "link", click }, label))
    );
  }

  busyCell(line) {
    let share = 0;
    const stops = [...(line?.busy ?? [])].map(([pipe, cycles]) => {
      share += (100 * cycles) / this.source.busyCycles || 0;
      return `${PIPE_COLORS[pipe]}70 0 ${share}%,`;
    });
    const style = `background:linear-gradient(90deg,${stops.join("")}transparent 0 100%)`;
    return line?.busyCycles > 0
      ? html("td", { class: "number busy", style }, formatNumber(line.busyCycles))
      : html("td", {});
  }

  rowsOf(number) {
    const line = this.source.lines.get(`${this.file.name}:${number}`);
    const row = html(
      "tr",
      line
        ? {
            ...pressable(() => this.reveal(line.source)),
            class: `clickable${line.executions.size === 0 && line.callees.size > 0 ? " caller" : ""}`,
            "aria-selected": line === this.selected,
          }
        : {},
      this.busyCell(line),
      this.measures.map(({ text }) => html("td", { class: "number" }, line && text(line))),
      html("td", { class: "number line" }, String(number)),
      html("td", { class: "code" }, this.file.texts?.[number - 1]),
    );
    this.rows.set(number, row);
    return [
      row,
      line && this.faultRows(line),
      line && line === this.selected && this.details(line),
    ];
  }

  // One for each kind, however many cores have it.
  faultRows({ faults }) {
    const groups = groupBy(faults, ({ fault, role }) => `${faultTitle(fault)} ${role}`);
    return [...groups.values()].map(([{ fault, role }]) =>
      this.remark(
        fault.severity,
        html(
          "button",
          { class: "link", click: () => this.onFault(fault) },
          `◆ ${faultTitle(fault)}`,
        ),
        role ?? fault.message.split("\n")[0],
      ),
    );
  }

  details(line) {
    const links = (label, lines) =>
      lines.size > 0 &&
      html(
        "div",
        {},
        label,
        [...lines].map(({ source }) => this.link(source)),
      );
    const facts = [
      line.functions.size > 0 && `in ${[...line.functions].join(", ")}`,
      ...[...line.executions].map(([name, count]) => `${name} ×${formatNumber(count)}`),
      ...[...line.busy]
        .filter(([, cycles]) => cycles > 0)
        .map(([pipe, cycles]) => `${pipe} busy for ${formatCount(cycles, "cycle")}`),
      line.conflictCycles > 0 && `${formatNumber(line.conflictCycles)} lost to bank conflicts`,
    ];
    return this.remark(
      "details",
      this.onLine &&
        line.sites.size > 0 &&
        html("button", { class: "link", click: () => this.onLine(line) }, "Show in the timeline"),
      facts.filter(Boolean).join(" · "),
      links("Called from ", line.callers),
      links("Calls ", line.callees),
    );
  }
}
