// A table that sorts by a click on a heading, and grows by a page at a time.
"use strict";

const HEADING_WORDS = { pct: "%", us: "µs", gbps: "GB/s", ub: "UB" };

// Numbers that are typed again, as options or ids, are not set in groups of three.
const TYPED_COLUMNS = /^setting:|_id$|^(core|block|tile)$/;

class Table {
  // `columns` are keys of the rows, by default all; "x:name" is headed "name" as it stands.
  // `bar` is one to draw as a percentage. `linkTo` may make a link of a "file:line".
  constructor(id, rows, { columns, bar, pageRows = 10, classOf, onClick, linkTo } = {}) {
    Object.assign(this, { id, rows: [...rows], bar, shown: pageRows, classOf, onClick, linkTo });
    this.columns = columns ?? Object.keys(rows[0] ?? {});
    this.numeric = new Set(
      this.columns.filter((key) => rows.some((row) => typeof row[key] === "number")),
    );
    this.draw();
  }

  // Empty cells stay last in either direction.
  sortBy(key) {
    this.direction = key === this.sortKey ? -this.direction : 1;
    this.sortKey = key;
    const collator = new Intl.Collator("en", { numeric: true });
    const compare = (a, b) =>
      typeof a === "number" && typeof b === "number" ? a - b : collator.compare(a, b);
    this.rows.sort(({ [key]: a }, { [key]: b }) =>
      a == null || b == null ? (a == null) - (b == null) : this.direction * compare(a, b),
    );
    this.draw();
    byId(this.id).querySelector("[aria-sort] button").focus({ preventScroll: true });
  }

  heading(key) {
    const label =
      key.split(":")[1] ??
      key
        .split("_")
        .map((word) => HEADING_WORDS[word] ?? word)
        .join(" ");
    const order = this.direction > 0 ? "ascending" : "descending";
    return html(
      "th",
      {
        class: this.numeric.has(key) ? "number" : null,
        "aria-sort": key === this.sortKey ? order : null,
        click: () => this.sortBy(key),
      },
      html("button", {}, label),
    );
  }

  cell(key, value) {
    if (typeof value !== "number")
      return html(
        "td",
        { class: this.numeric.has(key) ? "number" : key.endsWith("source") ? "path" : null },
        (key.endsWith("source") && this.linkTo?.(value)) || value,
      );
    const text = key.endsWith("_pct")
      ? value.toFixed(1)
      : key.endsWith("_us")
        ? value.toFixed(3)
        : TYPED_COLUMNS.test(key)
          ? String(value)
          : formatNumber(value);
    const look =
      key === this.bar ? { class: "number bar", style: `--share:${value}%` } : { class: "number" };
    return html("td", look, text);
  }

  line(row) {
    const look = this.onClick ? pressable(() => this.onClick(row)) : {};
    look.class = [look.class, this.classOf?.(row)].filter(Boolean).join(" ") || null;
    return html(
      "tr",
      look,
      this.columns.map((key) => this.cell(key, row[key])),
    );
  }

  draw() {
    const hidden = this.rows.length - this.shown;
    const showMore = () => {
      this.shown = Math.max(4 * this.shown, 100);
      this.draw();
    };
    setContent(
      this.id,
      html(
        "div",
        { class: "table" },
        html(
          "table",
          {},
          html(
            "thead",
            {},
            html(
              "tr",
              {},
              this.columns.map((key) => this.heading(key)),
            ),
          ),
          html(
            "tbody",
            {},
            this.rows.slice(0, this.shown).map((row) => this.line(row)),
          ),
        ),
        hidden > 0 &&
          html("button", { click: showMore }, `Show more (${formatNumber(hidden)} left)`),
      ),
    );
  }
}
