// The timeline by keyboard: W, S, A and D move the view, and the arrows move the selection.
"use strict";

function listenToViewKeys(timeline) {
  const keys = {
    w: () => timeline.zoom(1.5),
    s: () => timeline.zoom(1 / 1.5),
    a: () => timeline.pan(-0.1),
    d: () => timeline.pan(0.1),
  };
  addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey && event.target.tagName !== "SELECT")
      keys[event.key.toLowerCase()]?.();
  });
}

// Each track that has slices, from the top, as its lanes.
function tracksWithSlices({ trace, rows }) {
  return rows
    .flatMap(({ core, tracks }) =>
      tracks.map(({ pipe }) =>
        [trace.lane("waits", core, pipe), trace.lane(pipe ? "work" : "tiles", core, pipe)].filter(
          Boolean,
        ),
      ),
    )
    .filter((lanes) => lanes.length > 0);
}

// The slices of a track are in order of start, then of lane, then of index.
function neighbour(lanes, slice, step) {
  const own = lanes.findIndex(({ table }) => table === slice.table),
    start = startOf(slice);
  const candidates = lanes.map(({ table, first, last }, i) => {
    const isAfter = (at) => table.start_cycle[at] > start - (i > own ? 1 : 0);
    const index = i === own ? slice.index + step : firstIndex(first, last, isAfter) - (step < 0);
    return index >= first && index < last && { table, index };
  });
  return candidates
    .filter(Boolean)
    .sort((a, b) => startOf(a) - startOf(b))
    .at(step > 0 ? 0 : -1);
}

function sliceNear(lanes, cycle) {
  const candidates = lanes.map(({ table, first, last }) => ({
    table,
    index: Math.max(firstIndex(first, last, (i) => table.start_cycle[i] > cycle) - 1, first),
  }));
  const distance = (slice) => Math.max(startOf(slice) - cycle, cycle - endOf(slice) + 1, 0);
  return candidates.sort((a, b) => distance(a) - distance(b))[0];
}

function listenToSelectionKeys(timeline) {
  const tracks = tracksWithSlices(timeline),
    holds = ({ table, first, last }, slice) =>
      table === slice?.table && slice.index >= first && slice.index < last;
  onArrows(timeline.scroller, (across, down) => {
    const { selected } = timeline,
      at = tracks.findIndex((lanes) => lanes.some((lane) => holds(lane, selected)));
    const next =
      at < 0
        ? tracks[0] && sliceNear(tracks[0], timeline.from)
        : across
          ? neighbour(tracks[at], selected, across)
          : tracks[at + down] && sliceNear(tracks[at + down], startOf(selected));
    if (next) timeline.step(next);
  });
  timeline.scroller.addEventListener("keydown", ({ key }) => {
    const awaited = timeline.selected && timeline.trace.awaitedBy(timeline.selected);
    if (key === "Enter" && awaited) timeline.step(awaited);
  });
}
