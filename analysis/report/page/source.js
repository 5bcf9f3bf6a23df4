// What a run did at each line of its source. A line is named "file:line". It is charged with the
// instructions that stand on it, and with those of the functions that it calls.
"use strict";

const callersOf = (stack) => (stack ? stack.split("\n") : []);

function splitSource(source) {
  const colon = source.lastIndexOf(":");
  return { file: source.slice(0, colon), number: Number(source.slice(colon + 1)) };
}

class SourceLine {
  constructor(source) {
    Object.assign(this, { source, ...splitSource(source) });
    this.busy = new Map(); // cycles, by pipe
    this.busyCycles = this.waitCycles = this.conflictCycles = 0;
    this.lanes = this.threads = 0; // of a SIMT function's warps, and those that were active
    this.functions = new Set(); // the vector functions that it is in
    this.sites = new Set();
    this.executions = new Map(); // of its own instructions, by name
    this.callers = new Set();
    this.callees = new Set();
    this.faults = []; // {fault, role}
  }

  charge(site, pipe, time) {
    this.sites.add(site.id);
    this.busy.set(pipe, (this.busy.get(pipe) ?? 0) + time.busy_cycles);
    this.busyCycles += time.busy_cycles;
    this.waitCycles += time.wait_cycles;
    this.conflictCycles += time.conflict_cycles;
    if (site.source === this.source && site.name)
      this.executions.set(site.name, (this.executions.get(site.name) ?? 0) + time.executions);
  }

  get divergencePct() {
    return this.lanes > 0 ? 100 - (100 * this.threads) / this.lanes : 0;
  }
}

class Source {
  constructor(trace, faults) {
    this.lines = new Map();
    this.busyCycles = 0;
    for (const time of readRows("site-times")) {
      const site = trace.sites.get(time.site);
      this.busyCycles += time.busy_cycles;
      for (const line of this.chain(site?.source, site?.stack))
        line.charge(site, trace.pipes[time.pipe], time);
    }
    for (const time of readRows("function-times"))
      this.chargeStatement(trace.sites.get(time.call_site), trace.sites.get(time.site), time);
    for (const fault of faults) {
      this.chain(fault.source, fault.stack).forEach((line, depth) =>
        line.faults.push({ fault, role: depth > 0 ? "in a call from here" : null }),
      );
      this.chain(fault.related_source, fault.related_stack).forEach((line, depth) => {
        if (line.faults.at(-1)?.fault !== fault)
          line.faults.push({ fault, role: `the other side${depth > 0 ? ", in a call" : ""}` });
      });
    }
    const stored = new Map(readRows("files").map((row) => [row.file, row]));
    this.files = [...groupBy(this.lines.values(), ({ file }) => file)].map(([name, lines]) => ({
      name,
      lines,
      texts: stored
        .get(name)
        ?.text?.replace(/^\ufeff|\r?\n$/g, "")
        .split(/\r?\n/),
      missing: stored.has(name) ? stored.get(name).missing : "it was not stored with the run",
    }));
  }

  // The call's line and its callers have been charged with the whole call already.
  chargeStatement(call, site, time) {
    const outside = this.chain(call.source, call.stack),
      inside = this.chain(site.source, site.stack).filter((line) => !outside.includes(line));
    for (const line of inside) {
      line.charge({ id: call.id }, "V", time);
      line.functions.add(time.function);
    }
    for (const line of [...inside, ...outside.slice(0, 1)]) {
      line.lanes += time.lanes;
      line.threads += time.threads;
    }
    if (inside.length > 0 && outside.length > 0) {
      outside[0].callees.add(inside.at(-1));
      inside.at(-1).callers.add(outside[0]);
    }
  }

  lineAt(source) {
    if (!this.lines.has(source)) this.lines.set(source, new SourceLine(source));
    return this.lines.get(source);
  }

  // A line and its callers, each once, and made known to each other.
  chain(source, stack) {
    const lines = source ? [source, ...callersOf(stack)].map((one) => this.lineAt(one)) : [];
    lines.slice(1).forEach((caller, i) => {
      caller.callees.add(lines[i]);
      lines[i].callers.add(caller);
    });
    return [...new Set(lines)];
  }

  // Where a reader should start: at the first fault, or else where most work is done.
  firstLine(faults) {
    const own = [...this.lines.values()].filter(({ callees }) => callees.size === 0);
    return (
      this.lines.get(faults.find(({ source }) => source)?.source) ??
      own.sort((a, b) => b.busyCycles - a.busyCycles)[0]
    );
  }
}
