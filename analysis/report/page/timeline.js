// The timeline's state and its controls. A core is a row of tracks, one for each pipe: thin lines
// while it is closed, and labelled slices with their waits once it is open.
"use strict";

const PLOT_MARGIN = 10; // pixels after the end, for the mark of a fault there
const SHORTEST_VIEW_CYCLES = 20,
  TALLEST_VIEW = 418,
  DRAG_PIXELS = 4,
  SCROLL_PAUSE_MS = 400;

class Timeline {
  // `onSource` is told the line of each slice that is selected, and returns a link to it.
  constructor(trace, faults, { onFault, onSource }) {
    const { run, cores } = trace;
    Object.assign(this, {
      trace,
      onFault,
      onSource,
      canvas: byId("timeline-canvas"),
      scroller: byId("timeline-scroller"),
    });
    this.first = run.from_cycle;
    this.last = Math.max(run.to_cycle, this.first + 1);
    this.faults = faults.filter(
      ({ core, cycle }) =>
        cycle != null && cycle >= this.first && cycle <= this.last && cores.includes(core),
    );
    this.open = new Set(cores.slice(0, cores.length <= 4 ? 4 : 2));
    this.layOut();
    this.listenToButtons();
    this.listenToPointer();
    this.listenToWheel();
    listenToViewKeys(this);
    listenToSelectionKeys(this);
    this.show(this.first, this.last);
  }

  // ---- Geometry ----

  layOut() {
    const pipes = this.trace.work ? Object.keys(PIPE_COLORS) : [undefined];
    let top = 0;
    this.rows = this.trace.cores.map((core) => {
      const open = this.open.has(core),
        step = open ? 19 : 8 / pipes.length,
        margin = open ? 4 : 1;
      const tracks = pipes.map((pipe, i) => ({
        pipe,
        top: top + margin + i * step,
        height: open ? step - 2 : step,
      }));
      const row = {
        core,
        open,
        tracks,
        top,
        height: pipes.length * step + 2 * margin + (open ? 0 : 2),
      };
      top += row.height;
      return row;
    });
    this.rowsByCore = new Map(this.rows.map((row) => [row.core, row]));
    this.height = top;
    byId("timeline-content").style.height = `${top}px`;
    setContent("expand", this.open.size < this.rows.length ? "Expand all" : "Collapse all");
  }

  rowOf(core) {
    return this.rowsByCore.get(core);
  }

  // The whole row, if it has no track for that pipe.
  trackOf(core, pipe) {
    return this.rowOf(core).tracks.find((track) => track.pipe === pipe) ?? this.rowOf(core);
  }

  xOf(cycle) {
    return GUTTER + ((cycle - this.from) / (this.to - this.from)) * this.plotWidth;
  }

  cycleAt(x) {
    return this.from + ((x - GUTTER) / this.plotWidth) * (this.to - this.from);
  }

  // Cut off a little outside the view, since a canvas is not exact far from its origin.
  spanOf({ table, index }) {
    const xOf = (cycle) => clamp(this.xOf(cycle), 0, GUTTER + this.plotWidth + 50);
    const x = xOf(table.start_cycle[index]);
    return { x, width: Math.max(xOf(table.start_cycle[index] + table.cycles[index]) - x, 1) };
  }

  markOf(fault) {
    const { top, height } = this.trackOf(fault.core, fault.pipe);
    return { x: this.xOf(fault.cycle), y: top + height / 2 };
  }

  // What is under the pointer: {row, fault, slice}, any of which may be missing.
  find(event) {
    const { x, y } = pointIn(byId("timeline-content"), event);
    const row = this.rows.find(({ top, height }) => y >= top && y < top + height);
    if (!row || x < GUTTER) return { row, inGutter: true };
    const fault = this.faults.find(
      (one) => Math.hypot(this.markOf(one).x - x, this.markOf(one).y - y) < 7,
    );
    const { pipe } = row.tracks.findLast(({ top }) => y >= top) ?? row.tracks[0];
    const lanes = [
      this.trace.lane(pipe ? "work" : "tiles", row.core, pipe),
      this.trace.lane("waits", row.core, pipe),
    ];
    if (pipe === "S") lanes.push(this.trace.lane("blocks", row.core));
    const slice = lanes
      .map((lane) => lane?.sliceAt(this.cycleAt(x - 1), this.cycleAt(x + 1)))
      .find(Boolean);
    return { row, fault, slice };
  }

  // ---- Changes ----

  draw() {
    const height = Math.min(this.height, TALLEST_VIEW),
      { scrollTop } = this.scroller;
    const us = (cycle) => (cycle / this.trace.run.clock_mhz).toFixed(3);
    this.plotWidth = Math.max(this.canvas.clientWidth - GUTTER - PLOT_MARGIN, 1);
    new TimelinePainter(this, clearCanvas(byId("timeline-axis"), 20)).paintAxis();
    new TimelinePainter(this, clearCanvas(this.canvas, height)).paint(
      scrollTop,
      scrollTop + height,
    );
    setContent("timeline-range", `${us(this.from)} to ${us(this.to)} µs`);
    this.refreshTooltip();
  }

  // What is under a pointer that rests also changes when the view does.
  refreshTooltip() {
    if (!this.pointer) return;
    const { fault, slice } = this.drag?.moved ? {} : this.find(this.pointer);
    showTooltip(this.pointer, fault ? describeFault(fault) : slice && this.trace.describe(slice));
  }

  show(from, to) {
    const length = Math.min(Math.max(to - from, SHORTEST_VIEW_CYCLES), this.last - this.first);
    this.from = clamp(from, this.first, this.last - length);
    this.to = this.from + length;
    this.draw();
  }

  zoom(factor, fixed = (this.from + this.to) / 2) {
    const shrink = Math.max(1 / factor, SHORTEST_VIEW_CYCLES / (this.to - this.from));
    this.show(fixed - (fixed - this.from) * shrink, fixed + (this.to - fixed) * shrink);
  }

  pan(share) {
    const cycles = share * (this.to - this.from);
    this.show(this.from + cycles, this.to + cycles);
  }

  setOpen(cores, open) {
    for (const core of cores) open ? this.open.add(core) : this.open.delete(core);
    this.layOut();
    this.draw();
  }

  select(slice, fault) {
    this.selected = slice;
    this.selectedFault = fault;
    this.partner = this.faults.includes(fault) ? this.trace.partnerOf(fault) : null;
    this.markedSites = null;
    const text = fault ? describeFault(fault) : slice ? this.trace.describe(slice) : "";
    const link = this.onSource(fault ? fault.source : slice && this.trace.sourceOf(slice));
    setContent("timeline-selection", text.replaceAll("\n", " · "), link && [" · ", link]);
    this.draw();
  }

  // Opens some cores, and scrolls as little as shows them. The last wins if they are far apart.
  scrollTo(...cores) {
    this.setOpen(cores, true);
    for (const { top, height } of cores.map((core) => this.rowOf(core)))
      this.scroller.scrollTop = clamp(this.scroller.scrollTop, top + height - TALLEST_VIEW, top);
    this.draw();
  }

  // Widens the view, if it must, to hold a slice.
  include(slice) {
    const from = Math.min(this.from, startOf(slice)),
      to = Math.max(this.to, endOf(slice)),
      margin = (to - from) / 20;
    this.show(from < this.from ? from - margin : from, to > this.to ? to + margin : to);
  }

  // Selects a slice, and brings the work that it waited for into view.
  follow(slice) {
    const awaited = slice && this.trace.awaitedBy(slice);
    this.select(slice);
    if (!awaited) return;
    this.include(awaited);
    this.scrollTo(coreOf(slice), coreOf(awaited));
  }

  // Selects a slice that may be out of view, and keeps the scale.
  step(slice) {
    const half = (this.to - this.from) / 2;
    if (startOf(slice) > this.to || endOf(slice) < this.from)
      this.show(startOf(slice) - half, startOf(slice) + half);
    this.scrollTo(coreOf(slice));
    this.select(slice);
  }

  reveal(core, from, to) {
    this.scrollTo(core);
    this.show(from, to);
    byId("timeline").scrollIntoView({ block: "nearest" });
  }

  revealSlice(slice) {
    const half = (endOf(slice) - startOf(slice)) / 2;
    this.reveal(coreOf(slice), startOf(slice) - half, endOf(slice) + half);
    this.follow(slice);
  }

  // Shows the longest slice of a source line, and underlines all of them.
  revealSites(sites) {
    const slice = this.trace.longestAt(sites);
    if (!slice) return;
    const margin = 4 * (endOf(slice) - startOf(slice));
    this.reveal(coreOf(slice), startOf(slice) - margin, endOf(slice) + margin);
    this.select(slice);
    this.markedSites = sites;
    this.draw();
  }

  revealFault(fault) {
    const cycles = Math.min((this.last - this.first) / 4, 4000);
    this.select(null, fault);
    if (this.partner) this.scrollTo(coreOf(this.partner));
    if (this.faults.includes(fault))
      this.reveal(fault.core, fault.cycle - cycles, fault.cycle + cycles);
    if (this.partner) this.include(this.partner);
  }

  // ---- Controls ----

  listenToButtons() {
    byId("zoom-in").onclick = () => this.zoom(2);
    byId("zoom-out").onclick = () => this.zoom(1 / 2);
    byId("zoom-fit").onclick = () => this.show(this.first, this.last);
    byId("expand").onclick = () =>
      this.setOpen(this.trace.cores, this.open.size < this.rows.length);
    addEventListener("resize", () => this.draw());
    this.scroller.onscroll = () => this.draw();
  }

  listenToPointer() {
    this.canvas.onpointermove = (event) => {
      this.pointer = event;
      this.refreshTooltip();
    };
    this.canvas.onpointerleave = (event) => showTooltip(event, (this.pointer = null));
    this.canvas.onpointerdown = ({ button, clientX, clientY }) => {
      if (button === 0) this.drag = { x: clientX, y: clientY, moved: false };
    };
    addEventListener("pointermove", ({ clientX: x, clientY: y }) => {
      const { drag } = this;
      if (!drag || (!drag.moved && Math.hypot(x - drag.x, y - drag.y) < DRAG_PIXELS)) return;
      this.drag = { x, y, moved: true };
      this.scroller.scrollTop += drag.y - y;
      this.pan((drag.x - x) / this.plotWidth);
    });
    addEventListener("pointerup", (event) => {
      if (this.drag && !this.drag.moved) this.click(this.find(event));
      this.drag = null;
    });
    addEventListener("pointercancel", () => (this.drag = null));
  }

  click({ row, inGutter, fault, slice }) {
    if (fault) this.onFault(fault);
    else if (row && (inGutter || !row.open)) this.setOpen([row.core], !row.open);
    else this.follow(slice);
  }

  // The wheel goes on scrolling where that is what the user is doing, or there is nothing to zoom.
  listenToWheel() {
    let scrolledAt = -Infinity;
    addEventListener("scroll", (event) => (scrolledAt = event.timeStamp), true);
    this.canvas.addEventListener(
      "wheel",
      (event) => {
        const { x } = pointIn(this.canvas, event),
          pixels = event.deltaMode ? 30 : 1;
        const sideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
        const atLimit =
          !sideways && event.deltaY > 0 && this.to - this.from >= this.last - this.first;
        if (
          !event.ctrlKey &&
          (x < GUTTER || atLimit || event.timeStamp - scrolledAt < SCROLL_PAUSE_MS)
        )
          return;
        event.preventDefault();
        this.pointer = event;
        if (sideways) this.pan((event.deltaX * pixels) / this.plotWidth);
        else
          this.zoom(2 ** ((-event.deltaY * pixels) / (event.ctrlKey ? 100 : 250)), this.cycleAt(x));
      },
      { passive: false },
    );
  }
}
