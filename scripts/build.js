// Builds dist/: the page, the classic script and the module, each whole in itself, and the module's types.
// With `--quick`, it compiles incrementally and leaves out the slow optimisations.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { declarations, moduleOf } from "./package.js";
import { pageSize, root, run, setUp, WASM } from "./tools.js";

const quick = process.argv.includes("--quick");
const profile = quick ? "quick" : "release";

setUp();
process.chdir(root);
run(`cargo build --profile ${profile} --target ${WASM} --target-dir target`);
run(`cargo run --quiet --package xtask -- target/${WASM}/${profile}/warpweft.wasm build`);
if (!quick) run("wasm-opt -O2 --strip-debug --strip-producers build/warpweft_bg.wasm -o build/warpweft_bg.wasm");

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
const wasm = gzipSync(readFileSync("build/warpweft_bg.wasm"), { level: 9 }).toString("base64");
const body = await bundle("www/main.ts", {
  WASM_GZIP_BASE64: wasm,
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

console.log(`dist/index.html: ${Math.round(pageSize() / 1000)} kB${quick ? " (quick build)" : ""}`);
