// How smoothly the page draws, how soon it opens, and how its costs grow.
import { setTimeout as sleep } from "node:timers/promises";
import { displayRate, frameRate, load, median, train } from "../figure.js";
import { atLeast, atMost, detail, worstOf } from "../report.js";
import { circleOfBlobs, scribble } from "../scenes.js";

export async function* frames(page) {
  await load(page, "moons");
  const [display, drawn] = [await displayRate(page), await frameRate(page, 3)];
  yield ["Frames a second, training and playing", drawn, atLeast(30)];
  yield detail("Frames drawn, % of the display's frames", (100 * drawn) / display, atLeast(90));
  await load(page, "moons");
  const longest = Math.max(...(await mainThreadTasks(page, () => frameRate(page, 3))));
  yield ["Longest main-thread task meanwhile, ms", longest, atMost(50)];
}

export async function* opening(idle, open, otherBuild) {
  await idle.close();
  const prelude = () => {
    window.opened = customElements
      .whenDefined("warp-weft")
      .then(() => document.querySelector("warp-weft").ready)
      .then(() => new Promise(requestAnimationFrame))
      .then(() => performance.now());
  };
  const timeOf = async (path) => {
    const page = await open({ prelude, path });
    const time = await page.evaluate(() => window.opened);
    await page.close();
    return time;
  };
  // The builds take turns, so that a change in the machine's speed falls on both.
  const [ours, others] = [[], []];
  for (let run = 0; run < 5; run++) {
    ours.push(await timeOf());
    if (otherBuild) others.push(await timeOf(otherBuild));
  }
  yield ["From disk to the first picture, ms", median(ours), atMost(300)];
  if (otherBuild) yield ["The same, as a multiple of the other build's", median(ours) / median(others), atMost(0.75)];
}

/** These cases are only there to compare the large ones with. */
const SMALL_CASES = ["25 shapes", "6 couplings", "16 couplings"];

export async function* growth(page, open) {
  async function* costs(label, page, start, fields) {
    await load(page, start, fields);
    const { steps, seconds } = await train(page, { seconds: 1 });
    yield detail(`${label}: steps a second`, steps / seconds);
    const row = [`${label}: frames a second`, await frameRate(page, 1.5)];
    yield SMALL_CASES.includes(label) ? detail(...row) : row;
  }
  for (const count of [25, 250]) yield* costs(`${count} shapes`, page, circleOfBlobs(count));
  for (const couplings of [6, 16, 64]) yield* costs(`${couplings} couplings`, page, "moons", { model: { couplings } });
  await page.close();
  yield* costs("Ten times the pixels", await open({ deviceScaleFactor: Math.sqrt(10) }), "moons");
}

const COSTLY_TO_MEASURE = {
  "side by side": { exhibit: { name: "side-by-side" } },
  additive: { model: { family: "additive" } },
  depth: { exhibit: { name: "depth" } },
  "the triangular map": { exhibit: { name: "triangular" } },
  "the difference field": { view: { density: true, field: "difference" } },
};

const FAMILIES = ["affine", "additive", "sigmoidal", "polynomial", "spline"];
const deepest = (family) => [family, { version: 1, model: { family, couplings: 64 } }];

export async function* stalls(page) {
  const cases = {};
  for (const [name, fields] of Object.entries(COSTLY_TO_MEASURE)) {
    for (const blur of [0, 0.3, 1]) {
      cases[`${name}, blur ${blur}`] = { version: 1, target: { shapes: [scribble(20_000)], blur }, ...fields };
    }
  }
  yield* longestTasks("A scribble of 20,000 points", page, cases);
  yield* longestTasks("64 couplings", page, Object.fromEntries(FAMILIES.map(deepest)));
}

/** The rows for the longest task that loading each of these named scenes causes. */
function longestTasks(label, page, scenes) {
  const longest = async (name) => {
    // The text goes to the page beforehand, so that the driver's work on it is not counted.
    await page.evaluate((json) => (window.json = json), JSON.stringify(scenes[name]));
    const tasks = [];
    for (const show of [() => figure.load(json), () => figure.setAttribute("scene", json)]) {
      await page.evaluate(() => figure.load("empty"));
      tasks.push(...(await mainThreadTasks(page, () => page.evaluate(show).then(() => sleep(900)))));
    }
    return Math.max(...tasks);
  };
  return worstOf(`${label}: longest main-thread task, ms`, Object.keys(scenes), longest, atMost(200));
}

/** The length in ms of each task that the main thread runs meanwhile, from the browser's own trace. */
async function mainThreadTasks(page, meanwhile) {
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await meanwhile();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const thread = ({ pid, tid }) => `${pid} ${tid}`;
  const mains = new Set(traceEvents.filter(({ args }) => args?.name === "CrRendererMain").map(thread));
  const tasks = traceEvents.filter((event) => event.name === "RunTask" && event.dur && mains.has(thread(event)));
  if (tasks.length === 0) throw new Error("The trace holds no tasks.");
  return tasks.map(({ dur }) => dur / 1000);
}
