// The checks of each report of a run that scripts/test-browser.sh makes.
const TIMELINE = "#timeline-canvas";

function checkNamesAreText() {
  expectText("#subject", "<script>.aiv");
  expectText("#faults", "<script>.aiv:19");
  expectText("#ub-map", "<\/script><img src=x>");
  expectText("#source", "# <\/script><img src=x> &amp;");
  expect(document.title.includes("<script>.aiv") && !one("img"), "names to stay text");
}

function checkZoom() {
  const whole = view(),
    middle = { x: 600, y: 30 };
  act(TIMELINE, "wheel", middle, { deltaY: -500 });
  const zoomed = view();
  expect(Math.abs(zoomed.length / whole.length - 1 / 4) < 0.01, "the wheel to zoom in");
  act(TIMELINE, "pointerdown", middle);
  act(TIMELINE, "pointermove", { ...middle, x: 500 });
  act(TIMELINE, "pointerup", { ...middle, x: 500 });
  expect(view().from > zoomed.from, "a drag to move on");
  one("#zoom-out").click();
  expect(view().length > 1.9 * zoomed.length, "the button to zoom out");
  one("#zoom-fit").click();
  expect(view().length === whole.length, "the whole run again");
}

function checkSlices() {
  act(TIMELINE, "pointermove", findColor(TIMELINE, PIPE_COLORS.MTE2));
  expectText("#tooltip", "copy_in");
  expectText("#tooltip", "core 0, block 0, tile 0, pipe MTE2");
  expectText("#tooltip", "4 KiB");
  clickAt(TIMELINE, findColor(TIMELINE, WAIT_COLORS.flag));
  expectText("#timeline-selection", "waited for copy_in on core 0, at <script>.aiv:10");
  clickAt("#tiles-canvas", { x: GUTTER + 5, y: 25 });
  expectText("#timeline-selection", "core 1, block 1, tile 0");
}

function checkFaults() {
  expect(!findColor(TIMELINE, COLORS.error), "no fault in the first tile");
  all("#faults button:not(.link)")[4].click();
  expectText("#timeline-selection", "error: ub_misaligned (80) · core 4");
  const us = readRows("faults")[4].cycle / readRows("run")[0].clock_mhz;
  expect(
    view().from > 0 && view().from < us && us <= view().to + 0.001,
    "to be taken to the fault",
  );
  clickAt(TIMELINE, findColor(TIMELINE, COLORS.error));
  expectText("#timeline-selection", "error: ub_misaligned (80) · core 0");

  const mark = all(".ub-fault").at(-1),
    buffer = all(".ub-buffer").at(-1).getBoundingClientRect();
  expect(mark.getAttribute("aria-pressed") === "true", "the fault to be selected in UB too");
  expect(Math.abs(mark.getBoundingClientRect().left + 6 - buffer.left) < 3, "it at result + 4");
  expect(findColor("#tiles-canvas", COLORS.error), "the tile to be marked");
}

const SELECTED_LINE = "#source [aria-selected=true]";
const lineOf = (part) => withText("#source .code", part).parentElement;
const cyclesOf = (row, column = 0) => Number(row.cells[column].textContent.replaceAll(",", ""));

// The tooltip is that of the slice under a pointer that has not moved.
function checkTooltipFollows() {
  one("#zoom-fit").click();
  const point = findColor(TIMELINE, PIPE_COLORS.MTE2);
  act(TIMELINE, "pointermove", point);
  const before = textOf("#tooltip");
  act(TIMELINE, "wheel", point, { deltaY: -500, ctrlKey: true });
  act(TIMELINE, "wheel", point, { deltaX: 100000, ctrlKey: true });
  const after = isShown("#tooltip") && textOf("#tooltip");
  act(TIMELINE, "pointermove", point);
  expect(after !== before, "the tooltip to change with the view");
  expect(after === (isShown("#tooltip") && textOf("#tooltip")), "it to be the new slice's");
  act(TIMELINE, "pointerleave", point);
  one("#zoom-fit").click();
}

function checkKeyboard() {
  tabTo("#timeline-scroller");
  press("ArrowRight", "ArrowDown");
  expectText("#timeline-selection", "core 0, block 0, tile 0, pipe MTE2");
  for (let i = 0; i < 3 && !textOf("#timeline-selection").includes("copy_in, "); i++)
    press("ArrowRight");
  press("ArrowRight", "ArrowLeft", "ArrowDown");
  expectText("#timeline-selection", "wait: flag");
  press("Enter");
  expectText("#timeline-selection", "copy_in, ");
  expectText(SELECTED_LINE, "copy_in ub=source");
  tabTo("#tiles-canvas");
  press("ArrowRight", "ArrowRight", "ArrowDown", "Enter");
  expectText("#timeline-selection", "core 1, block 1, tile 1");
}

function checkSource() {
  const [hottest] = readRows("hot-lines"),
    row = all("#source .line")[splitSource(hottest.source).number - 1].parentElement;
  expect(cyclesOf(row) === hottest.cycles, "the cycles of `hot-lines` beside the line");
  expect(cyclesOf(lineOf("wait_flag mte2 v"), 1) > 0, "waiting beside a wait");
  expect(lineOf("ub=result+4").nextSibling.innerText.includes("ub_misaligned"), "the fault too");
  lineOf("abs dtype").focus();
  press("Enter");
  expectText("#source .details", "abs ×48");
  withText("#source button", "Show in the timeline").click();
  expectText("#timeline-selection", "<script>.aiv:13");
  withText("#faults .link", ".aiv:19").click();
  expectText(SELECTED_LINE, "ub=result+4");
}

// The texts that a canvas is given while something is done.
function paintedBy(action) {
  const { prototype } = CanvasRenderingContext2D,
    { fillText } = prototype,
    texts = [];
  action();
  prototype.fillText = (text) => texts.push(text);
  dispatchEvent(new Event("resize"));
  prototype.fillText = fillText;
  return texts;
}

Object.assign(suites, {
  faultyRun() {
    expectText("#verdict", "Failed: ub_misaligned (device code 80)");
    expectText("#tiles-spread", "48 tiles");
    checkNamesAreText();
    checkKeyboard();
    one("#zoom-fit").click();
    checkZoom();
    checkSlices();
    checkFaults();
    checkTooltipFollows();
    checkSource();
  },

  tilesOnly() {
    expectText("#verdict", "output verified, no faults");
    expectText("#timeline-note", "kept no instructions");
    clickAt(TIMELINE, findColor(TIMELINE, TILE_COLOR));
    expectText("#timeline-selection", "busy cycles");
  },

  noTrace() {
    expect(!isShown("#timeline") && isShown(".ub-beyond"), "only the UB map, with its overflow");
    expectText("#timeline-note", "kept no tiles");
    one(".ub-fault").click();
    expectText("#source .error", "ub_out_of_range");
    expect(one("#faults [aria-pressed=true]"), "the fault to be selected in the list");
  },

  neverStarted() {
    expectText("#verdict", "Failed: launch_refused");
    expect(!isShown("#timeline") && isShown("#timeline-note"), "a note in place of the timeline");
    one("#faults button:not(.link)").click();
  },

  // However many instructions there are, a frame draws fewer shapes than a few for each pixel across.
  longRun() {
    expect(readRows("summary")[0].instructions > 1e6, "a million instructions");
    const loadedMs = performance.now(),
      { prototype } = CanvasRenderingContext2D,
      { fillRect } = prototype;
    let shapes = 0,
      mostShapes = 0,
      slowestMs = 0;
    prototype.fillRect = function (...box) {
      shapes++;
      fillRect.apply(this, box);
    };
    for (const button of ["#zoom-fit", "#expand", ...Array(10).fill("#zoom-in")]) {
      const start = performance.now();
      shapes = 0;
      one(button).click();
      slowestMs = Math.max(slowestMs, performance.now() - start);
      mostShapes = Math.max(mostShapes, shapes);
    }
    expect(mostShapes < 50 * innerWidth, `a bounded frame, not ${mostShapes} shapes`);
    expect(findColor(TIMELINE, PIPE_COLORS.MTE2), "single copies once zoomed in");
    return `loaded in ${Math.round(loadedMs)} ms, slowest frame ${Math.round(slowestMs)} ms`;
  },

  oneCore() {
    expectText("#figures", "1 of 64");
    expectText("#source-file", "ops/");
    expect(withText("#source .code", "aiv_data_copy"), "the source of a built-in operator");
  },

  races() {
    for (const [core, line, other] of [
      [0, 12, 8],
      [1, 12, 10],
    ]) {
      const card = withText("#faults .fault", `races.aiv:${line} and races.aiv:${other}`),
        button = card.querySelector("button:not(.link)");
      expect(button.textContent === `core ${core}` && !button.nextSibling, "a card for the pair");
      const painted = paintedBy(() => button.click());
      expectText("#timeline-selection", `races.aiv:${line} and races.aiv:${other}`);
      expect(painted.includes(`line ${line}`) && painted.includes(`line ${other}`), "both marked");
    }
    const between = withText("#faults .fault", "races.aiv:15"),
      painted = paintedBy(() => between.querySelector("button:not(.link)").click());
    expect(painted.includes("line 15") && painted.includes("line 17"), "both cores marked");
    expect(lineOf("gm=x+512").nextSibling.innerText.includes("the other side"), "it in the source");
  },

  farWait() {
    const wait = findColor(TIMELINE, WAIT_COLORS.sync_all);
    act(TIMELINE, "wheel", { x: 1000, y: wait.y }, { deltaY: -300, ctrlKey: true });
    expect(!findColor(TIMELINE, PIPE_COLORS.MTE2), "the copy to be out of view");
    const before = view();
    clickAt(TIMELINE, { x: 600, y: wait.y });
    expectText("#timeline-selection", "waited for copy_in on core 63");
    expect(view().from < before.from, "the view to reach back to its start");
    expect(findColor(TIMELINE, PIPE_COLORS.MTE2), "the copy to be in view");
  },

  longFile() {
    const numbers = () => `${all("#source .line").map((cell) => cell.textContent)}`;
    expect(numbers() === "997,998,999,1000", "only the lines around the one with work");
    withText("#source button", "Show lines 1 to 200").click();
    expect(numbers().startsWith("1,2,") && numbers().includes(",200,997,"), "200 lines more");
  },

  noText() {
    expectText("#source-note", "it was not stored with the run");
    expect(cyclesOf(one(SELECTED_LINE)) > 0, "the line's time all the same");
  },

  functions() {
    const column = (name) => all("#source th").findIndex((th) => th.innerText === name),
      cell = (text, name) => lineOf(text).cells[column(name)].innerText,
      lines = readRows("functions");
    expect(cell("tid * tid", "divergence") === "75%", "three lanes of four to be idle");
    expect(cell("= tid;", "divergence") === "", "no divergence before the branch");
    expect(cyclesOf(lineOf("= tid;"), column("conflicts")) > 0, "conflicts beside the store");
    expect(
      cyclesOf(lineOf("call scatter")) === lines.reduce((sum, { cycles }) => sum + cycles, 0),
      "the lines to add up to the call",
    );
    lineOf("tid * tid").click();
    expectText("#source .details", "in scatter");
    withText("#source button", "Show in the timeline").click();
    expectText("#timeline-selection", "call scatter");
    expectText("#functions", "scatter");

    expectText("#verdict", "Failed: buffer_overrun");
    expect(all("#faults > .fault").length === 1, "the race to be folded");
    expectText("#faults summary", "Leads to race");
    withText("#source button", "race").click();
    expect(one("#faults details").open, "a chosen fault to be unfolded");
  },

  waived() {
    expectText("#verdict", "2 waived faults");
    expectText("#faults", "waived error: buffer_overrun");
    expect(!one(".error"), "nothing in red");
  },

  // The kernel's entry is charged with all that it calls.
  folder() {
    const hottest = (name) => readRows("hot-lines").find((line) => line.name === name).cycles,
      work = hottest("add") + hottest("copy_out") + cyclesOf(one(SELECTED_LINE));
    expectText(SELECTED_LINE, "DataCopy");
    for (let link; (link = withText("#source .details div", "Called from")?.children[0]);)
      link.click();
    expectText(SELECTED_LINE, "Process");
    expect(cyclesOf(one(SELECTED_LINE)) >= work, "all three steps under Process()");
    expectText("#source .details", "Calls");
    withText("#source button", "Show in the timeline").click();
    expectText("#timeline-selection", "add/op_kernel/");
    expect(isShown(SELECTED_LINE), "the line to stay selected");
  },
});
