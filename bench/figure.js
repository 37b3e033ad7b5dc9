// What the benchmark does to the page, all through the element's public members and the mouse.
import { setTimeout as sleep } from "node:timers/promises";
import { heldOut } from "./target.js";

const SAMPLES = 20_000;
const heldOutCache = new Map();

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The results of a run from each of three seeds, one after another. */
export async function bySeed(run) {
  return [await run(1), await run(2), await run(3)];
}

export const save = (page) => page.evaluate(() => figure.save());

/** Loads a preset's name or a scene, with some of its fields replaced, and leaves it untrained. */
export function load(page, start, fields = {}) {
  return page.evaluate(
    async ([start, fields]) => {
      figure.setAttribute("autotrain", "false");
      await figure.load(start);
      await figure.load({ ...figure.save(), weights: undefined, ...fields });
      figure.pause();
    },
    [start, fields],
  );
}

export const train = (page, length) => page.evaluate((length) => figure.train(length), length);

/** Lets the page train of its own accord, and waits until it stops. */
export async function settle(page) {
  await page.evaluate(() => figure.setAttribute("autotrain", "true"));
  await page.waitForFunction(() => !figure.stats().training, null, { polling: 50, timeout: 120_000 });
}

export async function fit(page, start, fields) {
  await load(page, start, fields);
  await settle(page);
}

/** The held-out points of these shapes, and their mean log-density. */
export function heldOutSamples(shapes) {
  const key = JSON.stringify(shapes);
  if (!heldOutCache.has(key)) heldOutCache.set(key, heldOut(shapes, SAMPLES));
  return heldOutCache.get(key);
}

/** KL(target ‖ model) of the scene on the page, or of a saved one. */
export async function kl(page, scene) {
  // A scene that was saved during training would go on training while it is scored.
  const finished = scene && { ...scene, training: { ...scene.training, unfinished: false } };
  if (finished) await page.evaluate((scene) => figure.load(scene), finished);
  const { points, meanLogDensity } = heldOutSamples((await save(page)).target.shapes);
  // As one string, the points reach the page in a fraction of the time.
  const total = (points) => figure.logDensity(JSON.parse(points)).reduce((sum, log) => sum + log);
  return meanLogDensity - (await page.evaluate(total, JSON.stringify(points))) / SAMPLES;
}

/** The median KL that training for so many seconds reaches from fresh weights. */
export async function klAfter(page, start, seconds) {
  const run = async (seed) => {
    await load(page, start, { seed });
    await train(page, { seconds });
    return kl(page);
  };
  return median(await bySeed(run));
}

export const toClient = (page, point) => page.evaluate((point) => figure.toClient(point), point);

/** Throws if two saved scenes have the same target, since a drag that missed its shape measures nothing. */
export function checkMoved(before, after) {
  if (JSON.stringify(before.target) === JSON.stringify(after.target)) throw new Error("The drag moved nothing.");
}

/** Drags between points of the plane in one second. Gives the scene just before release and 1.5 s after. */
export async function dragAcross(page, from, to) {
  const [start, end, before] = [await toClient(page, from), await toClient(page, to), await save(page)];
  await page.evaluate(() => {
    window.released = new Promise((resolve) => {
      const record = () => {
        const held = figure.save();
        setTimeout(() => resolve({ held, after: figure.save() }), 1500);
      };
      addEventListener("pointerup", record, { capture: true, once: true });
    });
  });
  await page.mouse.move(...start);
  await page.mouse.down();
  const began = performance.now();
  for (let share = 0; share < 1; ) {
    await sleep(8);
    share = Math.min((performance.now() - began) / 1000, 1);
    await page.mouse.move(...start.map((at, axis) => at + share * (end[axis] - at)));
  }
  await page.mouse.up();
  const scenes = await page.evaluate(() => window.released);
  checkMoved(before, scenes.held);
  return scenes;
}

/** Pictures drawn a second while the flow trains and its layers play. */
export function frameRate(page, seconds) {
  return page.evaluate(async (seconds) => {
    figure.time = 0;
    figure.play();
    const [frames, began] = [figure.stats().frames, performance.now()];
    await figure.train({ seconds });
    const elapsed = (performance.now() - began) / 1000;
    figure.pause();
    return (figure.stats().frames - frames) / elapsed;
  }, seconds);
}

/** Animation frames a second, by their median spacing. */
export async function displayRate(page) {
  const gaps = await page.evaluate(async () => {
    const times = [];
    while (times.length < 60) times.push(await new Promise(requestAnimationFrame));
    return times.slice(1).map((time, index) => time - times[index]);
  });
  return 1000 / median(gaps);
}
