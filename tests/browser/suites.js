// The checks of each report that scripts/test-browser.sh makes.
const TIMELINE = "#timeline-canvas";

function checkNamesAreText() {
  expectText("#subject", "<script>.aiv");
  expectText("#faults", "<script>.aiv:19");
  expectText("#ub-map", "<\/script><img src=x>");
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
  all("#faults button")[4].click();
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

function checkSorting() {
  const column = all("#points th").findIndex((heading) => heading.innerText === "time µs");
  const times = () => columnOf("#points", column).filter(Boolean).map(Number);
  const ascending = times().sort((a, b) => a - b);
  all("#points th")[column].click();
  expect(`${times()}` === `${ascending}`, "the fastest first");
  all("#points th")[column].click();
  expect(`${times()}` === `${ascending.reverse()}`, "the slowest first");
}

const suites = {
  faultyRun() {
    expectText("#verdict", "Failed: ub_misaligned (device code 80)");
    expectText("#tiles-spread", "48 tiles");
    checkNamesAreText();
    checkZoom();
    checkSlices();
    checkFaults();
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
    expect(one("#faults [aria-pressed=true]"), "the fault to be selected in the list");
  },

  neverStarted() {
    expectText("#verdict", "Failed: launch_refused");
    expect(!isShown("#timeline") && isShown("#timeline-note"), "a note in place of the timeline");
    one("#faults button").click();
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

  sweep() {
    const problems = readRows("problems");
    expectText("#verdict", `Best: ${problems[0].best_options}`);
    choose("#problem", problems[1].options);
    expectText("#verdict", `Best: ${problems[1].best_options}`);
    expectText("#rule", readRows("rules")[0].options);
    expectText("#why", "Bound by");
    expect(all("#heat-map rect:not(.mark)").length === 3 * 2 * 2, "a cell for each point");
    for (const mark of [
      "#heat-map .best",
      "#heat-map .default",
      "#curves .best",
      "#curves .default",
    ])
      expect(isShown(mark), mark);
    const place = (rect) => `${rect.getAttribute("x")} ${rect.getAttribute("y")}`;
    all("#heat-map rect")
      .find((cell) => place(cell) === place(one("#heat-map .best")))
      .dispatchEvent(new PointerEvent("pointermove"));
    expectText("#tooltip", "rank 1,");
    choose("#across", "cores");
    choose("#rows", "variant");
    expect(all("#heat-map rect:not(.mark)").length === 2 * 2, "a cell for each pair of values");
    expectText("#points tr.failed", "60,000");
    checkSorting();
  },

  sweepWithNoWinner() {
    expectText("#verdict", "No point ran clean");
    expect(!isShown("#why-section") && isShown("#points tr.failed"), "only the failed point");
  },
};
