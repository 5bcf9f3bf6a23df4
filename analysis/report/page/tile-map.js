// Every tile as a cell: a row for each core, its tiles from left to right. Where tiles outnumber
// pixels, a cell stands for the slowest of those that it covers.
"use strict";

class TileMap {
  constructor(trace, faults, onTile) {
    Object.assign(this, {
      trace,
      faults,
      canvas: byId("tiles-canvas"),
      measure: byId("tiles-measure"),
    });
    this.lanes = trace.cores.map((core) => trace.lane("tiles", core)).filter(Boolean);
    this.mostTiles = largest(this.lanes.map(({ first, last }) => last - first));
    this.rowHeight = clamp(Math.floor(256 / this.lanes.length), 3, 20);
    setContent(
      "tiles-measure",
      html("option", { value: "cycles" }, "whole length"),
      Object.entries(TILE_PIPE_COLUMNS).map(([pipe, value]) =>
        html("option", { value }, `${pipe} busy`),
      ),
    );
    fill(
      this.canvas,
      {
        ...tooltipOf((event) => this.find(event) && trace.describe(this.find(event))),
        click: (event) => this.find(event) && onTile(this.find(event)),
      },
      [],
    );
    this.listenToKeys(onTile);
    this.measure.onchange = () => this.draw();
    addEventListener("resize", () => this.draw());
    this.draw();
  }

  // The arrows move a cursor, and Enter takes its tile.
  listenToKeys(onTile) {
    const slice = () => this.slowestIn(this.lanes[this.cursor.row], this.cursor.cell);
    onArrows(this.canvas, (across, down) => {
      const row = this.cursor ? clamp(this.cursor.row + down, 0, this.lanes.length - 1) : 0,
        { first, last } = this.lanes[row],
        cells = Math.ceil((last - first) / this.tilesPerCell);
      this.cursor = { row, cell: this.cursor ? clamp(this.cursor.cell + across, 0, cells - 1) : 0 };
      this.draw();
      setContent("tiles-selection", this.trace.describe(slice()).replaceAll("\n", " · "));
    });
    this.canvas.addEventListener("keydown", ({ key }) => {
      if (key === "Enter" && this.cursor && slice()) onTile(slice());
    });
  }

  // The slice of the tile that a fault or a row of a query names; or null.
  sliceOf({ core, block, tile }) {
    const { table, first, last } = this.trace.lane("tiles", core) ?? {};
    for (let index = first; index < last; index++)
      if (table.tile[index] === tile && table.block[index] === block) return { table, index };
    return null;
  }

  slowestIn({ table, first, last }, cell) {
    const start = first + cell * this.tilesPerCell,
      end = Math.min(start + this.tilesPerCell, last);
    let index = start;
    for (let i = start; i < end; i++) if (this.values[i] > this.values[index]) index = i;
    return start < last ? { table, index } : null;
  }

  find(event) {
    const { x, y } = pointIn(this.canvas, event),
      lane = this.lanes[Math.floor(y / this.rowHeight)];
    return lane && x >= GUTTER
      ? this.slowestIn(lane, Math.floor((x - GUTTER) / this.cellWidth))
      : null;
  }

  draw() {
    const width = Math.max(this.canvas.clientWidth - GUTTER, 1);
    this.values = this.trace.tiles[this.measure.value];
    this.tilesPerCell = Math.ceil(this.mostTiles / (width / 3));
    this.cellWidth = Math.min(width / Math.ceil(this.mostTiles / this.tilesPerCell), 120);
    const sorted = this.values.toSorted(),
      low = sorted[0],
      high = sorted.at(-1);
    const context = clearCanvas(this.canvas, this.lanes.length * this.rowHeight);
    this.lanes.forEach((lane, row) =>
      this.drawRow(context, lane, row, low, Math.max(high - low, 1)),
    );
    this.faults.forEach((fault) => this.drawFault(context, fault));
    if (this.cursor) this.drawCursor(context, this.cursor);
    setContent("tiles-legend", heatLegend(formatNumber(low), `${formatNumber(high)} cycles`));
    setContent(
      "tiles-spread",
      `${formatCount(sorted.length, "tile")}, each core's from left to right. ` +
        `The median is ${formatCount(sorted[sorted.length >> 1], "cycle")}. Click a tile, or use the arrows and Enter, to see it in the timeline.`,
    );
  }

  drawRow(context, lane, row, low, range) {
    const { rowHeight, cellWidth } = this,
      top = row * rowHeight;
    context.fillStyle = COLORS.muted;
    if (row % (rowHeight >= 12 ? 1 : 8) === 0 && top + 12 <= this.lanes.length * rowHeight)
      context.fillText(`core ${lane.table.core[lane.first]}`, 0, top + Math.max(rowHeight / 2, 6));
    for (let cell = 0, slice; (slice = this.slowestIn(lane, cell)); cell++) {
      const left = Math.round(cell * cellWidth),
        right = Math.round((cell + 1) * cellWidth);
      const value = this.values[slice.index],
        heat = 0.1 + (0.9 * (value - low)) / range;
      context.fillStyle = heatColor(heat);
      context.fillRect(
        GUTTER + left,
        top,
        right - left - (cellWidth > 8),
        rowHeight - (rowHeight > 6),
      );
      context.fillStyle = heatInk(heat);
      if (cellWidth >= 70 && rowHeight >= 14)
        context.fillText(formatNumber(value), GUTTER + left + 6, top + rowHeight / 2);
    }
  }

  drawCursor(context, { row, cell }) {
    const { cellWidth, rowHeight } = this;
    context.strokeStyle = MARK_COLOR;
    context.lineWidth = 2;
    context.strokeRect(GUTTER + cell * cellWidth, row * rowHeight, cellWidth, rowHeight);
  }

  drawFault(context, fault) {
    const slice = fault.tile != null && this.sliceOf(fault),
      lane = this.trace.lane("tiles", fault.core);
    if (!slice) return;
    const cell = Math.floor((slice.index - lane.first) / this.tilesPerCell),
      { cellWidth, rowHeight } = this;
    const x = GUTTER + (cell + 1) * cellWidth - Math.min(cellWidth / 2, 12);
    paintFaultMark(context, fault, x, (this.lanes.indexOf(lane) + 0.5) * rowHeight, 6);
  }
}
