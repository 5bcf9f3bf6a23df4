// Builds elements. Strings become text nodes and never markup, whatever a user named.
"use strict";

const byId = (id) => document.getElementById(id);

// An attribute whose value is a function is a listener for the event of that name.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value != null) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity))
    if (child != null && child !== false) node.append(child);
  return node;
}

const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function setContent(id, ...children) {
  byId(id).replaceChildren();
  fill(byId(id), {}, children);
}

// Hides it if there is no text.
function showTooltip(event, text) {
  const tooltip = byId("tooltip"),
    gap = 14;
  tooltip.hidden = !text;
  if (!text) return;
  tooltip.textContent = text;
  tooltip.style.left = 0;
  const { offsetWidth, offsetHeight } = tooltip,
    { clientX, clientY } = event;
  const below = clientY + gap + offsetHeight < innerHeight;
  tooltip.style.left = `${clamp(clientX + gap, 0, innerWidth - offsetWidth - 2 * gap)}px`;
  tooltip.style.top = `${below ? clientY + gap : clientY - gap - offsetHeight}px`;
}

// The attributes that give an element a tooltip.
const tooltipOf = (describe) => ({
  pointermove: (event) => showTooltip(event, describe(event)),
  pointerleave: (event) => showTooltip(event, null),
});

const swatch = (color, label) =>
  html("span", {}, html("i", { class: "swatch", style: `background:${color}` }), label);

function heatLegend(lowLabel, highLabel) {
  const stops = HEAT_STOPS.map((stop) => `rgb(${stop})`);
  const ramp = html("i", { class: "ramp", style: `background:linear-gradient(90deg,${stops})` });
  return html("span", {}, lowLabel, ramp, highLabel);
}

// `tone` is "ok", "warning" or "error", and `figures` maps labels to values, which may be null.
function showVerdict({ subject, tone, verdict, explanation, figures }) {
  document.title = `${subject} · aivsim`;
  document.querySelector("header").className = tone;
  setContent("subject", subject);
  setContent("verdict", verdict);
  setContent(
    "explanation",
    explanation.filter(Boolean).map((text) => html("p", {}, text)),
  );
  setContent(
    "figures",
    Object.entries(figures)
      .filter(([, value]) => value != null)
      .map(([label, value]) => html("div", {}, html("dt", {}, label), html("dd", {}, value))),
  );
}

// Sizes and clears a canvas. Its context counts in CSS pixels.
function clearCanvas(canvas, height) {
  canvas.style.height = `${height}px`;
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = '11px system-ui, "Liberation Sans", sans-serif';
  context.textBaseline = "middle";
  return context;
}

function pointIn(element, event) {
  const box = element.getBoundingClientRect();
  return { x: event.clientX - box.left, y: event.clientY - box.top };
}
