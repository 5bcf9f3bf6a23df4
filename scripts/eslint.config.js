// ESLint's recommended rules, for every script but those that the first release already had.
"use strict";

const { readdirSync, readFileSync } = require("node:fs");
const { recommended } = require("@eslint/js").configs;
const { browser } = require("globals");

const PAGE = "analysis/report/page",
  TESTS = "tests/browser";

const OLDER_SCRIPTS = [
  `${PAGE}/{curves,data,dom,format,grid,heat-map,run,sweep,table}.js`,
  `${PAGE}/{tile-map,timeline,timeline-painter,trace,ub-map,why}.js`,
  `${TESTS}/actions.js`,
];

// The scripts of a page share one scope: what any declares at the left margin, and the constants
// that follow another.
function declaredIn(folder) {
  const names = readdirSync(folder)
    .filter((name) => name.endsWith(".js"))
    .map((name) => readFileSync(`${folder}/${name}`, "utf8"))
    .flatMap((text) => [
      ...text.matchAll(/^(?:class|const|function|let) (\w+)|^ {2}([A-Z_]+) =/gm),
    ]);
  return Object.fromEntries(names.map((match) => [match[1] ?? match[2], "readonly"]));
}

const scriptsOf = (folder, ...others) => ({
  files: [`${folder}/*.js`],
  languageOptions: {
    sourceType: "script",
    globals: Object.assign({}, browser, ...[folder, ...others].map(declaredIn)),
  },
  rules: {
    "no-redeclare": ["error", { builtinGlobals: false }],
    "no-unused-vars": ["error", { vars: "local" }],
  },
});

module.exports = [
  { ignores: OLDER_SCRIPTS },
  recommended,
  { files: ["scripts/*.js"], languageOptions: { sourceType: "commonjs" } },
  scriptsOf(PAGE),
  scriptsOf(TESTS, PAGE),
  // These are pasted into a page, where "<\/script>" needs its backslash.
  { files: [`${TESTS}/*.js`], rules: { "no-useless-escape": "off" } },
];
