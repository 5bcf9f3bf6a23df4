// Numbers as text and as colours.
"use strict";

const numberFormat = new Intl.NumberFormat("en-US", { maximumFractionDigits: 3 });
const shortFormat = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

const formatNumber = (value) => numberFormat.format(value);
const formatShort = (value) => shortFormat.format(value);
const formatUs = (us) => `${us < 100 ? us.toFixed(2) : formatNumber(+us.toFixed(1))} µs`;
const formatAddress = (address) => `${address < 0 ? "-" : ""}0x${Math.abs(address).toString(16)}`;
const formatCount = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
const formatSentence = (text) => text.replace(/^./, (c) => c.toUpperCase()).replace(/\.?$/, ".");

function formatBytes(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  let unit = 0;
  for (; bytes >= 1024 && unit < units.length - 1; unit++) bytes /= 1024;
  return `${+bytes.toFixed(1)} ${units[unit]}`;
}

// Round numbers from `low` to `high`, at most about `count` of them.
function roundTicks(low, high, count) {
  const rough = (high - low) / count,
    power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((factor) => factor * power >= rough) * power;
  const ticks = [];
  for (let i = Math.ceil(low / step); i * step <= high; i++)
    ticks.push(+(i * step).toPrecision(12));
  return ticks;
}

const PIPE_COLORS = { S: "#8b93a3", MTE2: "#3b7ddd", V: "#1f9d6b", MTE3: "#e8862a" };

// The style sheet's colours, for a canvas. They follow the system's theme.
const COLORS = {};

function readColors() {
  const style = getComputedStyle(document.documentElement);
  for (const name of ["paper", "ink", "muted", "line", "shade", "issuing", "error"])
    COLORS[name] = style.getPropertyValue(`--${name}`).trim();
  COLORS.warning = "#f2b705";
  COLORS.waived = "#aab3c0";
}

readColors();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  readColors();
  dispatchEvent(new Event("resize")); // on which all is drawn again
});

const INK_ON_PALE = "#1c2430"; // in either theme

// From pale for 0 to dark for 1, so that the order survives grey print and colour blindness.
const HEAT_STOPS = [
  [250, 248, 200],
  [168, 221, 181],
  [65, 174, 196],
  [36, 104, 174],
  [28, 40, 102],
];

function heatColor(share) {
  const place = clamp(share, 0, 1) * (HEAT_STOPS.length - 1);
  const low = Math.min(Math.floor(place), HEAT_STOPS.length - 2);
  const mixed = HEAT_STOPS[low].map(
    (part, i) => part + (HEAT_STOPS[low + 1][i] - part) * (place - low),
  );
  return `rgb(${mixed.map(Math.round)})`;
}

const heatInk = (share) => (share > 0.55 ? "white" : INK_ON_PALE);
