// Builds dist/: the page, the classic script and the module, each whole in itself, and the module's types.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { declarations, moduleOf } from "./package.js";
import { GZIP_BUDGET, gzippedSize, root, run, setUp, WASM } from "./tools.js";

setUp();
process.chdir(root);
run(`cargo build --release --target ${WASM} --target-dir target`);
const xtask = "cargo run --quiet --package xtask --";
run(`${xtask} bind target/${WASM}/release/warpweft.wasm build`);
if (readFileSync("build/warpweft_bg.wasm").includes("dec2flt")) {
  console.warn("Something reads a float with str::parse, which costs 9 kB. Use scene::parse_finite.");
}
// Copies of a generic function compress well only if they stay whole.
const whole = "--one-caller-inline-max-function-size 10 --skip-pass=merge-similar-functions";
const memory = "--zero-filled-memory --low-memory-unused";
const strip = "--strip-debug --strip-producers --strip-target-features";
run(`wasm-opt -Oz ${whole} ${memory} ${strip} build/warpweft_bg.wasm -o build/small.wasm`);
run(`${xtask} pack build/small.wasm build/small.wasm.xz`);

const esbuild = await import("esbuild");

/**
 * @param {string} entry
 * @param {Record<string, string>} constants
 * @returns {Promise<string>}
 */
async function bundle(entry, constants) {
  const define = Object.fromEntries(Object.entries(constants).map(([name, text]) => [name, JSON.stringify(text)]));
  const options = { bundle: true, minify: true, format: "iife", target: "es2022", charset: "ascii", write: false };
  return (await esbuild.build({ ...options, entryPoints: [entry], define })).outputFiles[0].text;
}

/** @param {string} path */
const read = (path) => readFileSync(path, "utf8");
const styles = ["theme", "controls", "layout", "exhibits"].map((name) => read(`www/${name}.css`)).join("");
const wasm = readFileSync("build/small.wasm.xz", "base64");
const body = await bundle("www/main.ts", {
  WASM_XZ_BASE64: wasm,
  PAGE_TEMPLATE: read("index.html"),
  MARKUP: read("www/figure.html").replace(/\n\s*/g, ""),
  STYLES: (await esbuild.transform(styles, { loader: "css", minify: true })).code,
});
// Inside a named function, the bundle can quote itself for its workers and the HTML export.
const source = `function warpweftBundle(){${body}}`;
const script = `(${source})();`;
const page = read("index.html").replace('<script id="bundle">', (tag) => tag + script);

mkdirSync("dist", { recursive: true });
writeFileSync("dist/warpweft.js", script);
writeFileSync("dist/warpweft.mjs", moduleOf(body, source, wasm));
writeFileSync("dist/warpweft.d.mts", declarations());
writeFileSync("dist/index.html", page);

const size = gzippedSize();
console.log(`dist/index.html: ${Math.round(size / 1000)} kB gzipped`);
if (size > GZIP_BUDGET) {
  console.error(`That is ${size - GZIP_BUDGET} bytes over the budget of ${GZIP_BUDGET / 1000} kB.`);
  process.exit(1);
}
