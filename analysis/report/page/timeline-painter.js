// Draws one frame of the timeline. Only the cores in view are drawn, and a lane with more slices
// than pixels is drawn as a density, so a frame costs one pass over the rows in view at most.
"use strict";

const GUTTER = 104; // pixels for the names of cores and pipes
const WAIT_COLORS = {
  flag: "#f6c6d0",
  lock: "#f6c6d0",
  barrier: "#f5e3a3",
  queue_full: "#d9cdf5",
  sync_all: "#b5e4ea",
  drain: "#e6e9ee",
};
const TILE_COLOR = "#6a7fc8",
  MARK_COLOR = "#e0218a";

function paintFaultMark(context, fault, x, y, radius) {
  const diamond = new Path2D(
    `M${x - radius} ${y} L${x} ${y - radius} ${x + radius} ${y} ${x} ${y + radius} z`,
  );
  context.fillStyle = COLORS[fault.severity];
  context.strokeStyle = COLORS.ink;
  context.lineWidth = 1;
  context.fill(diamond);
  context.stroke(diamond);
}

class TimelinePainter {
  constructor(timeline, context) {
    this.timeline = timeline;
    this.trace = timeline.trace;
    this.context = context;
  }

  paintAxis() {
    const { context, timeline } = this,
      mhz = this.trace.run.clock_mhz;
    context.fillStyle = COLORS.muted;
    context.fillText("µs", 0, 9);
    for (const us of roundTicks(timeline.from / mhz, timeline.to / mhz, timeline.plotWidth / 80)) {
      const x = Math.round(timeline.xOf(us * mhz));
      context.fillRect(x, 4, 1, 16);
      if (x + 4 + context.measureText(us).width <= GUTTER + timeline.plotWidth + PLOT_MARGIN)
        context.fillText(us, x + 4, 9);
    }
  }

  paint(top, bottom) {
    const { context, timeline } = this;
    const rows = timeline.rows.filter((row) => row.top < bottom && row.top + row.height > top);
    context.translate(0, -top);
    rows.forEach((row) => this.paintNames(row));
    context.beginPath();
    context.rect(GUTTER, top, timeline.plotWidth + PLOT_MARGIN, bottom - top);
    context.clip();
    for (const row of rows) for (const track of row.tracks) this.paintTrack(row, track);
    if (timeline.selected) this.paintSelection(timeline.selected);
    timeline.faults.forEach((fault) => this.paintFault(fault));
    if (timeline.partner) this.paintSides(timeline.selectedFault, timeline.partner);
  }

  paintNames({ core, top, height, open, tracks }) {
    const { context } = this;
    context.fillStyle = open ? COLORS.line : COLORS.shade;
    context.fillRect(0, top + height - 1, GUTTER + this.timeline.plotWidth, 1);
    context.fillStyle = open ? COLORS.ink : COLORS.muted;
    context.fillText(
      `${open ? "▾" : "▸"} core ${core}`,
      0,
      tracks[0].top + (open ? tracks[0].height / 2 : 5),
    );
    context.fillStyle = COLORS.muted;
    context.textAlign = "right";
    for (const track of open ? tracks : [])
      context.fillText(track.pipe ?? "tiles", GUTTER - 6, track.top + track.height / 2);
    context.textAlign = "left";
  }

  paintTrack({ core, open }, track) {
    const { trace } = this,
      { pipe } = track;
    const waitColor = (index) => WAIT_COLORS[trace.causes[trace.waits.cause[index]]];
    if (!pipe) return this.paintLane(trace.lane("tiles", core), track, () => TILE_COLOR, "white");
    // The scalar pipe is issuing whenever its block runs and it does not wait.
    if (pipe === "S")
      this.paintLane(trace.lane("blocks", core), track, () =>
        open ? COLORS.issuing : COLORS.line,
      );
    if (open) this.paintLane(trace.lane("waits", core, pipe), track, waitColor, INK_ON_PALE);
    this.paintLane(trace.lane("work", core, pipe), track, () => PIPE_COLORS[pipe], "white");
  }

  // Slices are labelled in `ink`, if that is given and there is room.
  paintLane(lane, track, colorOf, ink) {
    if (!lane) return;
    const { context, timeline } = this,
      { table } = lane;
    const [first, last] = lane.between(timeline.from, timeline.to);
    if (last - first > timeline.plotWidth / 3)
      return this.paintDensity(table, first, last, track, colorOf);
    for (let index = first; index < last; index++) {
      const { x, width } = timeline.spanOf({ table, index });
      context.fillStyle = colorOf(index);
      context.fillRect(x, track.top, width, track.height);
      if (timeline.markedSites?.has(table.site?.[index])) {
        context.fillStyle = MARK_COLOR;
        context.fillRect(x, track.top + track.height - 3, width, 3);
      }
      context.fillStyle = COLORS.paper;
      if (width > 4) context.fillRect(x, track.top, 0.75, track.height);
      if (!ink || track.height < 12) continue;
      const next = index + 1 < last ? timeline.xOf(table.start_cycle[index + 1]) : Infinity;
      const left = Math.max(x, GUTTER) + 4,
        room = Math.min(x + width, next, GUTTER + timeline.plotWidth) - left - 2;
      const label = room > 12 && this.trace.label({ table, index });
      context.fillStyle = ink;
      if (label && context.measureText(label).width <= room)
        context.fillText(label, left, track.top + track.height / 2 + 0.5);
    }
  }

  // In each pixel, a colour is as strong as the share of the time that its slices cover.
  paintDensity({ start_cycle, cycles }, first, last, track, colorOf) {
    const { from, to, plotWidth } = this.timeline,
      scale = plotWidth / (to - from),
      covers = new Map();
    for (let i = first, reach = 0; i < last; i++) {
      const color = colorOf(i),
        end = Math.min((start_cycle[i] + cycles[i] - from) * scale, plotWidth);
      const cover = covers.get(color) ?? covers.set(color, new Float32Array(plotWidth)).get(color);
      for (let x = Math.max((start_cycle[i] - from) * scale, reach); x < end; x = reach) {
        const pixel = Math.floor(x);
        reach = Math.min(pixel + 1, end);
        cover[pixel] += reach - x;
      }
    }
    for (const [color, cover] of covers) this.paintCover(cover, track, color);
  }

  // Neighbouring pixels of about the same strength are one shape.
  paintCover(cover, track, color) {
    const LEVELS = 8,
      level = (x) => Math.ceil(Math.min(cover[x], 1) * LEVELS);
    this.context.fillStyle = color;
    for (let x = 0, end = 1; x < cover.length; x = end++) {
      while (end < cover.length && level(end) === level(x)) end++;
      this.context.globalAlpha = level(x) / LEVELS;
      this.context.fillRect(GUTTER + x, track.top, end - x, track.height);
    }
    this.context.globalAlpha = 1;
  }

  // A tile takes up all the tracks of its core.
  outline(slice) {
    const { x, width } = this.timeline.spanOf(slice);
    const { top, height } = this.timeline.trackOf(
      slice.table.core[slice.index],
      this.trace.pipeOf(slice),
    );
    this.context.strokeRect(x, top, width, height);
    return { x: x + width, y: top + height / 2 };
  }

  paintSelection(slice) {
    const { context } = this,
      awaited = this.trace.awaitedBy(slice);
    context.strokeStyle = context.fillStyle = COLORS.ink;
    context.lineWidth = 1.5;
    const head = this.outline(slice);
    if (!awaited) return;
    const tail = this.outline(awaited);
    context.stroke(
      new Path2D(
        `M${tail.x} ${tail.y} C${tail.x + 30} ${tail.y} ${head.x + 30} ${head.y} ${head.x} ${head.y}`,
      ),
    );
    context.fill(new Path2D(`M${head.x} ${head.y} l8 -4 v8 z`));
  }

  // Names the lines of both sides of a fault.
  paintSides(fault, partner) {
    const { context, timeline } = this;
    context.strokeStyle = COLORS[fault.severity];
    context.lineWidth = 2;
    const { y } = this.outline(partner);
    this.paintTag(fault, fault.related_source, { x: timeline.spanOf(partner).x, y });
    this.paintTag(fault, fault.source ?? "", timeline.markOf(fault));
  }

  // To the left of a place, or to the right if there is no room.
  paintTag(fault, source, { x, y }) {
    const { context } = this,
      text = source && `line ${splitSource(source).number}`,
      width = context.measureText(text).width + 8;
    if (!text || x < GUTTER || x > GUTTER + this.timeline.plotWidth) return;
    const left = x - 12 - width >= GUTTER ? x - 12 - width : x + 12;
    context.fillStyle = COLORS[fault.severity];
    context.fillRect(left, y - 7, width, 14);
    context.fillStyle = fault.severity === "error" ? COLORS.paper : INK_ON_PALE;
    context.fillText(text, left + 4, y + 0.5);
  }

  paintFault(fault) {
    const { context, timeline } = this,
      { x, y } = timeline.markOf(fault);
    const row = timeline.rowOf(fault.core),
      chosen = fault === timeline.selectedFault;
    context.fillStyle = COLORS[fault.severity];
    context.fillRect(x - 0.5, row.top, 1, row.height);
    paintFaultMark(context, fault, x, y, chosen ? 9 : row.open ? 6 : 4.5);
  }
}
