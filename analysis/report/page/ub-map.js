// The local memory as a bar, with its buffers and the faults at addresses in it. A second bar
// magnifies the part in use, if that is small.
"use strict";

const BUFFER_COLORS = ["#bcd4f6", "#b9e4cf", "#f9d9b4", "#d9cdf5", "#f5e3a3", "#b5e4ea"];
const BUFFER_HEIGHT = 28,
  MOST_BUFFER_LAYERS = 8;

class UbMap {
  constructor(run, faults, onFault) {
    const ranges = readRows("ub-map");
    Object.assign(this, { onFault, available: run.ub_available_bytes, marks: [] });
    this.faults = faults.filter((fault) => fault.address_space === "UB");
    this.buffers = this.stack(ranges.filter(({ name }) => name !== "(free)"));
    // A wild address is pinned to the end of the bar.
    const reach = largest(
      this.faults.map(({ address }) => Math.min(address, 1.25 * this.available) * 1.02),
    );
    const used = Math.max(run.ub_allocated_bytes, run.ub_touched_bytes, reach);
    const bars = [this.bar(Math.max(used, this.available, 1))];
    if (used > 0 && used < this.available / 3)
      bars.push(html("p", { class: "hint" }, "The part in use:"), this.bar(used));
    setContent("ub-bars", bars);
    new Table("ub-map", ranges, { bar: "share_pct" });
  }

  // Buffers that overlap, as those of different blocks can, go in different layers.
  stack(buffers) {
    const ends = [];
    return buffers.map((buffer) => {
      const free = ends.findIndex((end) => end <= buffer.start);
      const layer = free >= 0 ? free : Math.min(ends.length, MOST_BUFFER_LAYERS - 1);
      ends[layer] = buffer.end;
      return { ...buffer, layer };
    });
  }

  bar(bytes) {
    const percent = (count) => `${clamp((100 * count) / bytes, 0, 100)}%`;
    const layers = 1 + Math.max(largest(this.buffers.map(({ layer }) => layer)), 0);
    const step = 2 ** Math.max(Math.ceil(Math.log2(bytes / 10)), 0);
    const ticks = Array.from({ length: Math.ceil((0.96 * bytes) / step) }, (_, i) => i * step);
    return html(
      "div",
      { class: "ub-bar", style: `height:${layers * BUFFER_HEIGHT}px` },
      this.buffers.map(({ name, start, end, source, layer }, i) =>
        html(
          "div",
          {
            class: "ub-buffer",
            style:
              `left:${percent(start)};width:${percent(end - start)};top:${layer * BUFFER_HEIGHT}px;` +
              `background:${BUFFER_COLORS[i % BUFFER_COLORS.length]}`,
            ...tooltipOf(
              () =>
                `${name}, ${formatBytes(end - start)}\n${formatAddress(start)} to ${formatAddress(end)}\n${source ?? ""}`,
            ),
          },
          name,
        ),
      ),
      bytes > this.available &&
        html("div", { class: "ub-beyond", style: `left:${percent(this.available)};right:0` }),
      ticks.map((at) =>
        html("span", { class: "ub-tick", style: `left:${percent(at)}` }, formatBytes(at)),
      ),
      this.faults.toReversed().map((fault) => this.mark(fault, percent(fault.address))),
    );
  }

  mark(fault, left) {
    const text = `${describeFault(fault)}\nUB ${formatAddress(fault.address)}`;
    const button = html("button", {
      class: `ub-fault ${fault.severity}`,
      style: `left:${left}`,
      "aria-label": text,
      click: () => this.onFault(fault),
      ...tooltipOf(() => text),
    });
    this.marks.push({ fault, button });
    return button;
  }

  select({ address, address_space }) {
    for (const { fault, button } of this.marks)
      button.setAttribute("aria-pressed", address_space === "UB" && fault.address === address);
  }
}
