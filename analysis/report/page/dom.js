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

// The attributes that let a pointer or the keyboard press an element that is no button.
const pressable = (press) => ({
  class: "clickable",
  tabindex: 0,
  click: press,
  keydown: (event) => {
    if (event.target !== event.currentTarget || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    press(event);
  },
});

// Calls move(across, down) for each arrow key, with steps of -1, 0 or 1.
function onArrows(element, move) {
  const steps = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  element.addEventListener("keydown", (event) => {
    if (!steps[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    move(...steps[event.key]);
  });
}

// A command line, with a button that copies it; null if there is none.
function commandBox(command) {
  const text = html("code", {}, command);
  const click = ({ target }) => {
    getSelection().selectAllChildren(text);
    // Unlike navigator.clipboard, this also works on a page that is served without TLS.
    if (document.execCommand("copy")) target.textContent = "Copied";
  };
  return command
    ? html("div", { class: "command" }, text, html("button", { click }, "Copy"))
    : null;
}

const swatch = (color, label) =>
  html("span", {}, html("i", { class: "swatch", style: `background:${color}` }), label);

function heatLegend(lowLabel, highLabel) {
  const stops = HEAT_STOPS.map((stop) => `rgb(${stop})`);
  const ramp = html("i", { class: "ramp", style: `background:linear-gradient(90deg,${stops})` });
  return html("span", {}, lowLabel, ramp, highLabel);
}

function showSubject(subject) {
  document.title = `${subject} · aivsim`;
  setContent("subject", subject);
}

// Fills in the elements whose ids start with `prefix`. `tone` is "ok", "warning" or "error", and
// `figures` maps labels to values, which may be null.
function showVerdict(prefix, { tone, verdict, explanation, command, figures }) {
  byId(`${prefix}verdict`).closest("header, section").className = `verdict ${tone}`;
  setContent(`${prefix}verdict`, verdict);
  setContent(
    `${prefix}explanation`,
    explanation.filter(Boolean).map((text) => html("p", {}, text)),
    commandBox(command),
  );
  setContent(
    `${prefix}figures`,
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
