// One way to ask any trainer for a run: `run(target, seconds, seed)` gives { samples, seconds, kl }.
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { heldOutSamples, kl, load, save, train } from "../figure.js";
import { trainingPoints } from "../target.js";
import { FOLDER, PYTHON } from "./install.js";

/** Whole calls of 20 batches. A run that gets through them starts again. */
const POOL = 200 * 20 * 256;

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

/** A preset with its samples, which are also written where the native peers can read them. */
export async function prepare(page, name) {
  await load(page, name);
  const { shapes } = (await save(page)).target;
  const { points, meanLogDensity } = heldOutSamples(shapes);
  const [training, heldOut] = [trainingPoints(shapes, POOL), Float32Array.from(points)];
  const files = { training: join(FOLDER, `${name}.training`), held_out: join(FOLDER, `${name}.held-out`) };
  writeFileSync(files.training, training);
  writeFileSync(files.held_out, heldOut);
  return { name, training, heldOut, files, scored: (run) => ({ ...run, kl: meanLogDensity + run.loss }) };
}

export function warpweft(name, page, model) {
  const run = async (target, length, seed) => {
    await load(page, target.name, { model, seed });
    const { steps, batch, seconds } = await train(page, { seconds: length });
    return { samples: steps * batch, seconds, kl: await kl(page) };
  };
  return { name, run };
}

export function native(name, ...settings) {
  const python = spawn(PYTHON, [beside("native.py"), ...settings], { stdio: ["pipe", "pipe", "inherit"] });
  const answers = createInterface(python.stdout)[Symbol.asyncIterator]();
  const run = async (target, seconds, seed) => {
    python.stdin.write(`${JSON.stringify({ ...target.files, seconds, seed })}\n`);
    const { value, done } = await answers.next();
    if (done) throw new Error(`${name} has stopped.`);
    return target.scored(JSON.parse(value));
  };
  return { name, run, stop: () => python.stdin.end() };
}

export async function tensorflow(name, browser) {
  const { outputFiles } = await (await import("esbuild")).build({
    entryPoints: [beside("tensorflow.js")],
    nodePaths: [join(FOLDER, "node_modules")],
    loader: { ".wasm": "binary" },
    bundle: true,
    write: false,
  });
  const page = await browser.newPage();
  await page.addScriptTag({ content: outputFiles[0].text });
  const base64 = (floats) => Buffer.from(floats.buffer).toString("base64");
  const run = async (target, seconds, seed) => {
    // It is too slow to need the whole pool, so each seed is sent a quarter.
    const training = base64(target.training.slice((seed * POOL) / 2, ((seed + 1) * POOL) / 2));
    const request = { training, heldOut: base64(target.heldOut), seconds, seed };
    return target.scored(await page.evaluate((request) => window.run(request), request));
  };
  return { name, run };
}
