// Builds dist/warpweft.js and dist/index.html, each whole in itself.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { GZIP_BUDGET, gzippedSize, root, run, setUp, WASM } from "./tools.js";

setUp();
process.chdir(root);
run(`cargo build --release --target ${WASM} --target-dir target`);
const xtask = "cargo run --quiet --package xtask --";
run(`${xtask} bind target/${WASM}/release/warpweft.wasm build`);
// Copies of a generic function compress well only if they stay whole.
const whole = "--one-caller-inline-max-function-size 10";
const strip = "--strip-debug --strip-producers --strip-target-features";
run(`wasm-opt -Os ${whole} --zero-filled-memory ${strip} build/warpweft_bg.wasm -o build/small.wasm`);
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
const styles = ["theme", "controls", "layout"].map((name) => read(`www/${name}.css`)).join("");
const body = await bundle("www/main.ts", {
  WASM_XZ_BASE64: readFileSync("build/small.wasm.xz", "base64"),
  PAGE_TEMPLATE: read("index.html"),
  MARKUP: read("www/figure.html").replace(/\n\s*/g, ""),
  STYLES: (await esbuild.transform(styles, { loader: "css", minify: true })).code,
});
// Inside a named function, the bundle can quote itself for its workers and the HTML export.
const script = `(function warpweftBundle(){${body}})();`;
const page = read("index.html").replace('<script id="bundle">', (tag) => tag + script);

mkdirSync("dist", { recursive: true });
writeFileSync("dist/warpweft.js", script);
writeFileSync("dist/index.html", page);

const size = gzippedSize();
console.log(`dist/index.html: ${Math.round(size / 1000)} kB gzipped`);
if (size > GZIP_BUDGET) {
  console.error(`That is ${size - GZIP_BUDGET} bytes over the budget of ${GZIP_BUDGET / 1000} kB.`);
  process.exit(1);
}
