// The checks of each report of a sweep that scripts/test-browser.sh makes.
const CELLS = "#heat-map rect:not(.mark)",
  RUN = "aivsim run diag_flat --first-launch";

function cellUnder(mark) {
  const place = (rect) => `${rect.getAttribute("x")} ${rect.getAttribute("y")}`;
  return all(CELLS).find((cell) => place(cell) === place(one(mark)));
}

function checkDefaultCell({ default_us }) {
  const shown = cellUnder("#heat-map .default").nextSibling.textContent;
  expect(Math.abs(shown / default_us - 1) < 0.005, `${default_us} under the mark, not ${shown}`);
}

// Any point gives its command, by keyboard too.
function checkCommands() {
  tabTo("#heat-map [tabindex='0']");
  press("Enter");
  expectText("#selection code", `${RUN} --shape 256 --tile 1024 --cores 1 --variant simt`);
  press("ArrowRight", "ArrowDown");
  expectText("#selection code", `${RUN} --shape 256 --tile 4096 --cores 32 --variant simt`);
  tabTo("#points tr.failed");
  press("Enter");
  expectText("#selection code", "--tile 60000");
  one("#selection .command button").click();
  expect(`${getSelection()}`.trim() === textOf("#selection code"), "the command to be selected");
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

Object.assign(suites, {
  sweep() {
    const problems = readRows("problems");
    expectText("#subject", "--first-launch");
    expectText("#verdict", "rule for these 2 problems");
    expectText("#explanation", readRows("rules")[0].options);
    choose("#problem", problems[1].options);
    expectText("#problem-verdict", `Best: ${problems[1].best_options}`);
    expectText("#problem-section code", `${RUN} --shape 256 ${problems[1].best_options}`);
    expectText("#why", "Bound by");
    expect(all(CELLS).length === 3 * 2 * 2 + 1, "a cell for each point and the default");
    for (const mark of [
      "#heat-map .best",
      "#heat-map .default",
      "#curves .best",
      "#curves .default",
    ])
      expect(isShown(mark), mark);
    cellUnder("#heat-map .best").dispatchEvent(new PointerEvent("pointermove"));
    expectText("#tooltip", "rank 1,");
    checkCommands();
    choose("#across", "cores");
    choose("#rows", "variant");
    expect(all(CELLS).length === 2 * 2 + 1, "a cell for each pair of values");
    checkDefaultCell(problems[1]);
    expect(columnOf("#points", 1).includes("60000"), "settings as they are typed");
    checkSorting();
  },

  sweepWithNoWinner() {
    expectText("#verdict", "No point ran clean");
    expect(!isShown("#why-section") && isShown("#points tr.failed"), "only the failed point");
  },

  comeBack() {
    if (!sessionStorage.left) {
      sessionStorage.left = true;
      choose("#problem", "--shape 256");
      choose("#across", "cores");
      location.href = "elsewhere.html";
      return LEFT_THE_PAGE;
    }
    const chosen = (menu) => one(menu).selectedOptions[0].text;
    expect(chosen("#problem") === "--shape 256", "the problem that was chosen");
    expectText("#problem-section code", "--shape 256");
    expect(one("#heat-map text").textContent === chosen("#across"), "the map of the menu");
  },

  defaultIsTheBestRule() {
    expectText("#verdict", "Keep the default: it is the best rule for these 2 problems");
    expectText("#rules tr.best", "the default");
    expectText("#failed-rules tr.failed", "--tile 32768");
    expectText("#failed-rules tr.failed", "ub_out_of_range");
    expect(!textOf("#failed-rules tr.failed").includes("."), "no slowdown for a rule that fails");
    expect(textOf("header code") === "aivsim run diag_flat --shape 512", "the default's command");
  },

  fixedVariant() {
    expectText("#why", "The change that matters most is variant: fill in place of simt.");
    expect(/variant\s+fill\s+simt/.test(textOf("#contenders")), "the two to differ in variant");
  },

  autoWins() {
    expectText("#verdict", "Keep the default: no other point is faster");
    expect(textOf("header code") === "aivsim run abs --shape 1000000", "its command");
  },

  shard() {
    expectText("#verdict", "Unfinished: 3 of 6 points");
    expectText("#problem-verdict", "so far");
    expectText("#rules", "not yet run on every problem");
    expect(!one("#failed-rules tr.failed"), "no rule to have failed");
  },
});
