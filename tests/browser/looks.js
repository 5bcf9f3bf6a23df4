// What must hold of how any report looks: nothing cut off, and the system's theme.
"use strict";

const nameOf = (element) => `${element.closest("[id]").id}: '${element.textContent.slice(0, 40)}'`;

function checkCanvasLabelsFit() {
  const { prototype } = CanvasRenderingContext2D,
    { fillText } = prototype,
    cut = [];
  prototype.fillText = function (text, x, y) {
    const { width } = this.measureText(text),
      left = this.textAlign === "right" ? x - width : x;
    if (left < 0 || left + width > this.canvas.clientWidth) cut.push(text);
    fillText.call(this, text, x, y);
  };
  dispatchEvent(new Event("resize"));
  prototype.fillText = fillText;
  expect(cut.length === 0, `whole labels, not ${cut}`);
}

function checkNothingIsCutOff() {
  expect(innerWidth === 1280, `a window of 1280 pixels, not ${innerWidth}`);
  expect(document.documentElement.scrollWidth <= innerWidth, "a page no wider than the window");
  const wide = all("section, .table, .chart, #source, td").filter(
    (box) => box.scrollWidth > box.clientWidth + 1,
  );
  expect(wide.length === 0, `room for ${wide.map(nameOf)}`);
  const outside = all("svg text").filter((text) => {
    const inner = text.getBoundingClientRect(),
      outer = text.closest("svg").getBoundingClientRect();
    return inner.left < outer.left || inner.right > outer.right || inner.bottom > outer.bottom;
  });
  expect(outside.length === 0, `whole labels, not ${outside.map(nameOf)}`);
  checkCanvasLabelsFit();
}

// From 0 for black to 1 for white; null for a colour that lets others through.
function lightness(color) {
  const [red, green, blue, alpha = 1] = color.match(/[\d.]+/g).map(Number);
  return alpha < 1 ? null : (0.2126 * red + 0.7152 * green + 0.0722 * blue) / 255;
}

function backgroundOf(element) {
  return (
    lightness(getComputedStyle(element).backgroundColor) ?? backgroundOf(element.parentElement)
  );
}

function checkTheme(theme) {
  const surfaces = all("body, header, section").map(backgroundOf);
  expect(
    surfaces.every((light) => (theme === "dark" ? light < 0.2 : light > 0.9)),
    `a ${theme} page`,
  );
  const faint = all("h1, h2, p, td, dd, button, select, code, .ub-buffer").filter(
    (text) =>
      text.textContent &&
      Math.abs(lightness(getComputedStyle(text).color) - backgroundOf(text)) < 0.35,
  );
  expect(faint.length === 0, `legible text, not ${faint.map(nameOf)}`);
}
