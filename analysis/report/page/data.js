// Reads the blocks that analysis/report/data_block.c writes.
"use strict";

// The rows of a JSON block, as objects; none if the page has no such block.
function readRows(name) {
  const block = document.getElementById(`data-${name}`);
  if (!block) return [];
  const [columns, ...rows] = JSON.parse(block.textContent);
  return rows.map((row) => Object.fromEntries(columns.map((column, i) => [column, row[i]])));
}

// A packed block, as {count, COLUMN: Float64Array, ...}; null if the page has no such block.
function readPacked(name) {
  const FIRST_DIGIT = 63,
    MORE_DIGITS = 32;
  const block = document.getElementById(`data-${name}`);
  if (!block) return null;
  const names = block.dataset.columns.split(" "),
    text = block.textContent;
  block.remove();
  let values = 0;
  for (let at = 0; at < text.length; at++)
    if (text.charCodeAt(at) < FIRST_DIGIT + MORE_DIGITS) values++;

  const count = values / names.length,
    columns = names.map(() => new Float64Array(count));
  for (let row = 0, at = 0; row < count; row++) {
    for (let i = 0; i < columns.length; i++) {
      let digit = text.charCodeAt(at++) - FIRST_DIGIT;
      const negative = digit & 1;
      let size = (digit % MORE_DIGITS) >> 1;
      for (let weight = MORE_DIGITS / 2; digit >= MORE_DIGITS; weight *= MORE_DIGITS) {
        digit = text.charCodeAt(at++) - FIRST_DIGIT;
        size += (digit % MORE_DIGITS) * weight;
      }
      columns[i][row] = (row > 0 ? columns[i][row - 1] : 0) + (negative ? -size - 1 : size);
    }
  }
  return { count, ...Object.fromEntries(names.map((column, i) => [column, columns[i]])) };
}

// A Map from each key to its items, in the order in which they come.
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// The first index from `low` to `high` at which `passes` holds, if it holds from there on.
function firstIndex(low, high, passes) {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const largest = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);
const smallest = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
