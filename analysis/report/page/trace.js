// A run's trace: finds what lies at a time, and puts it in words. A slice is {table, index}, a row
// of one of the packed tables, each of which has `core`, `start_cycle` and `cycles`.
"use strict";

const startOf = ({ table, index }) => table.start_cycle[index];
const endOf = ({ table, index }) => table.start_cycle[index] + table.cycles[index];
const coreOf = ({ table, index }) => table.core[index];

// The rows of one table for one core or pipe. They start in order, and may overlap.
class Lane {
  constructor(table, first, last) {
    Object.assign(this, { table, first, last });
    this.reach = new Float64Array(last - first); // the latest end so far
    for (let i = first, reach = 0; i < last; i++)
      this.reach[i - first] = reach = Math.max(reach, table.start_cycle[i] + table.cycles[i]);
  }

  // The indexes [first, last) outside which no row touches the time.
  between(from, to) {
    const first = firstIndex(this.first, this.last, (i) => this.reach[i - this.first] >= from);
    return [first, firstIndex(first, this.last, (i) => this.table.start_cycle[i] > to)];
  }

  // Of the slices that touch the time, the one drawn on top.
  sliceAt(from, to) {
    const { table } = this,
      [first, last] = this.between(from, to);
    for (let index = last - 1; index >= first; index--)
      if (table.start_cycle[index] + table.cycles[index] >= from) return { table, index };
    return null;
  }
}

class Trace {
  constructor(run) {
    this.run = run;
    this.cores = JSON.parse(run.shown_cores);
    this.pipes = JSON.parse(run.pipes);
    this.causes = JSON.parse(run.causes);
    this.sites = new Map(readRows("sites").map((site) => [site.id, site]));
    this.lanes = new Map();
    for (const kind of ["blocks", "tiles", "work", "waits"]) {
      this[kind] = readPacked(kind);
      if (this[kind]) this.addLanes(Object.assign(this[kind], { kind }));
    }
  }

  addLanes(table) {
    const { kind, core, pipe, count } = table;
    for (let first = 0, last; first < count; first = last) {
      last = firstIndex(
        first,
        count,
        (i) => core[i] !== core[first] || pipe?.[i] !== pipe?.[first],
      );
      this.lanes.set(
        `${kind} ${core[first]} ${this.pipeOf({ table, index: first })}`,
        new Lane(table, first, last),
      );
    }
  }

  // Blocks and tiles have no pipe. Undefined if there are no such rows.
  lane(kind, core, pipe) {
    return this.lanes.get(`${kind} ${core} ${pipe}`);
  }

  pipeOf({ table, index }) {
    return this.pipes[table.pipe?.[index]];
  }

  // The work whose end ended a wait; null for other slices, or if the page does not hold it.
  awaitedBy({ table, index }) {
    if (table !== this.waits) return null;
    const lane = this.lane(
      "work",
      table.awaited_core[index],
      this.pipes[table.awaited_pipe[index]],
    );
    const number = table.awaited_number[index];
    const found = lane && firstIndex(lane.first, lane.last, (i) => this.work.number[i] >= number);
    return lane && found < lane.last && this.work.number[found] === number
      ? { table: this.work, index: found }
      : null;
  }

  sourceOf({ table, index }) {
    return this.sites.get(table.site?.[index])?.source;
  }

  // The longest slice of some sites: of their work if they have any, or else of their waits.
  longestAt(sites) {
    for (const table of [this.work, this.waits]) {
      let index = -1;
      for (let i = 0; i < table.count; i++)
        if ((index < 0 || table.cycles[i] > table.cycles[index]) && sites.has(table.site[i]))
          index = i;
      if (index >= 0) return { table, index };
    }
    return null;
  }

  // The other side of a fault: the latest slice of that line to start by then, or else the next.
  // Only the message says if it is on another core.
  partnerOf({ related_source, core, block, cycle, message }) {
    if (!related_source || !this.work) return null;
    const other = message.match(/ in block (\d+) \(core (\d+),/);
    if (other) [block, core] = other.slice(1).map(Number);
    const slices = [];
    for (const kind of ["work", "waits"])
      for (const pipe of this.pipes) {
        const { table, first, last } = this.lane(kind, core, pipe) ?? {};
        for (let index = first; index < last; index++)
          if (table.block[index] === block && this.sourceOf({ table, index }) === related_source)
            slices.push({ table, index });
      }
    const work = slices.filter(({ table }) => table === this.work),
      candidates = work.length > 0 ? work : slices;
    return candidates.findLast((slice) => startOf(slice) <= cycle) ?? candidates[0];
  }

  label({ table, index }) {
    switch (table.kind) {
      case "blocks":
        return `block ${table.block[index]}`;
      case "tiles":
        return `tile ${table.tile[index]}`;
      case "work":
        return this.sites.get(table.site[index]).name;
      default: {
        const awaited = table.awaited_number[index] >= 0 && this.pipes[table.awaited_pipe[index]];
        return `${this.causes[table.cause[index]]}${awaited ? ` ← ${awaited}` : ""}`;
      }
    }
  }

  // A few lines of text.
  describe(slice) {
    const value = (column) => slice.table[column]?.[slice.index];
    const us = (cycles) => `${(cycles / this.run.clock_mhz).toFixed(3)} µs`;
    const isWait = slice.table === this.waits,
      awaited = this.awaitedBy(slice);
    return [
      `${isWait ? "wait: " : ""}${this.label(slice)}, ${formatCount(value("cycles"), "cycle")} (${us(value("cycles"))})`,
      describePlace({
        core: value("core"),
        block: value("block"),
        tile: value("tile"),
        pipe: this.pipeOf(slice),
        cycle: value("start_cycle"),
      }),
      this.sourceOf(slice),
      value("bytes") > 0 && formatBytes(value("bytes")),
      value("conflict_cycles") > 0 &&
        `${formatCount(value("conflict_cycles"), "cycle")} lost to bank conflicts`,
      awaited &&
        `waited for ${this.label(awaited)} on core ${value("awaited_core")}, at ${this.sourceOf(awaited)}`,
      slice.table === this.tiles &&
        `busy cycles: ${Object.entries(TILE_PIPE_COLUMNS)
          .map(([pipe, column]) => `${pipe} ${formatNumber(value(column))}`)
          .join(", ")}`,
      slice.table === this.tiles &&
        `${formatBytes(value("bytes_in"))} in, ${formatBytes(value("bytes_out"))} out`,
    ]
      .filter(Boolean)
      .join("\n");
  }
}

const TILE_PIPE_COLUMNS = {
  S: "scalar_cycles",
  MTE2: "mte2_cycles",
  V: "vector_cycles",
  MTE3: "mte3_cycles",
};

// "core 0, block 0, tile 3, pipe V, cycle 1742", without the parts that are null or -1.
function describePlace(place) {
  return ["core", "block", "tile", "pipe", "cycle"]
    .filter((part) => place[part] != null && place[part] !== -1)
    .map((part) => `${part} ${place[part]}`)
    .join(", ");
}

const faultTitle = (fault) =>
  `${fault.label}: ${fault.kind}${fault.code ? ` (${fault.code})` : ""}`;
const faultSources = (fault) => [...new Set([fault.source, fault.related_source])].filter(Boolean);
const describeFault = (fault) =>
  [
    faultTitle(fault),
    describePlace(fault),
    faultSources(fault).join(" and "),
    fault.message.split("\n")[0],
  ]
    .filter(Boolean)
    .join("\n");
