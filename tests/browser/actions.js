// What a reader can do to a report, and see of it. scripts/test-browser.sh adds this to the page.
"use strict";

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const textOf = (selector) => one(selector).innerText;
const isShown = (selector) => one(selector).getClientRects().length > 0;
const columnOf = (selector, column) =>
  all(`${selector} tbody tr`).map((row) => row.cells[column].textContent);

let checks = 0;

function expect(holds, what) {
  checks++;
  if (!holds) throw new Error(`expected ${what}`);
}

function expectText(selector, part) {
  expect(
    textOf(selector).includes(part),
    `'${part}' in ${selector}, not '${textOf(selector).replaceAll("\n", " ")}'`,
  );
}

// Sends an event at a point of an element.
function act(selector, type, { x, y }, details = {}) {
  const box = one(selector).getBoundingClientRect(),
    Event = type === "wheel" ? WheelEvent : PointerEvent;
  one(selector).dispatchEvent(
    new Event(type, {
      bubbles: true,
      cancelable: true,
      clientX: box.left + x,
      clientY: box.top + y,
      ...details,
    }),
  );
}

function clickAt(selector, point) {
  for (const type of ["pointerdown", "pointerup", "click"]) act(selector, type, point);
}

function choose(selector, label) {
  one(selector).value = all(`${selector} option`).find((option) => option.text === label).value;
  one(selector).dispatchEvent(new Event("change"));
}

// The first point of a canvas, row by row, that is inside an area of the colour; or null.
function findColor(selector, color) {
  const { width, height } = one(selector),
    copy = new OffscreenCanvas(width, height).getContext("2d");
  copy.drawImage(one(selector), 0, 0);
  const pixels = new Uint32Array(copy.getImageData(0, 0, width, height).data.buffer);
  const [wanted] = new Uint32Array(
    Uint8Array.from([1, 3, 5].map((at) => parseInt(color.substr(at, 2), 16)).concat(255)).buffer,
  );
  const found = pixels.findIndex((_, i) =>
    [0, -2, 2, -2 * width, 2 * width].every((step) => pixels[i + step] === wanted),
  );
  return found < 0 ? null : { x: found % width, y: Math.floor(found / width) };
}

// The time that the timeline shows, in microseconds.
function view() {
  const [from, to] = textOf("#timeline-range")
    .match(/[\d.]+/g)
    .map(Number);
  return { from, to, length: to - from };
}

function press(...keys) {
  for (const key of keys)
    document.activeElement.dispatchEvent(
      new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }),
    );
}

// Focuses an element, if the Tab key could.
function tabTo(selector) {
  expect(one(selector)?.tabIndex >= 0, `a tab stop at ${selector}`);
  one(selector).focus();
}

const withText = (selector, part) => all(selector).find((one) => one.textContent.includes(part));

// Each returns nothing, a remark, or LEFT_THE_PAGE if it is to be called again on coming back.
const suites = {};
const LEFT_THE_PAGE = Symbol();

function checkPage(name, theme) {
  checkNothingIsCutOff();
  const remark = suites[name]();
  if (remark === LEFT_THE_PAGE) return remark;
  checkNothingIsCutOff();
  checkTheme(theme);
  one("#source")?.remove(); // a program may have any word
  const [nonsense] = document.body.innerText.match(/.*\b(NaN|undefined|null|Infinity)\b.*/) ?? [];
  expect(!nonsense, `no '${nonsense}'`);
  console.log(`${name} passed ${checks} checks${remark ? `; ${remark}` : ""}`);
}

// The address lists the pages that are to follow. A browser restores menus once a page has loaded.
function runSuite(name) {
  const address = new URLSearchParams(location.search),
    [next, ...others] = address.get("next").split(",");
  const run = () => {
    try {
      if (checkPage(name, address.get("theme")) === LEFT_THE_PAGE) return;
    } catch (error) {
      console.log(`${name} failed: ${error.message}`);
    }
    if (next) location.href = `${next}.html?theme=${address.get("theme")}&next=${others}`;
    else console.log("finished");
  };
  addEventListener("pageshow", () => setTimeout(run, 50));
}
