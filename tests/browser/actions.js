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

function runSuite(name) {
  const remark = suites[name]();
  const [nonsense] = document.body.innerText.match(/.*\b(NaN|undefined|null|Infinity)\b.*/) ?? [];
  expect(!nonsense, `no '${nonsense}'`);
  console.log(`passed ${checks} checks${remark ? `; ${remark}` : ""}`);
}
