// Takes the pictures in docs/pictures from the built page: all, or those named as arguments. Run `npm run build` first.
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { launchOptions, setUpChromium } from "./browser.js";
import { PAGE_PATH, root } from "./tools.js";

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {[number, number]} Point */

/** A still picture is refined, and the camera has come to rest, within so many milliseconds. */
const SETTLING = 3000;
const FOLDER = `${root}docs/pictures`;
const chosen = process.argv.slice(2);

setUpChromium();
const browser = await chromium.launch(await launchOptions());

/**
 * Runs a statement in the page, where the element is called `figure`.
 * @param {Page} page
 * @param {string} code
 * @returns {Promise<any>}
 */
const run = (page, code) =>
  page.evaluate(`(async () => { const figure = document.querySelector("warp-weft"); await figure.ready; ${code} })()`);

/**
 * @param {Page} page
 * @param {string} name
 */
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** @param {Page} page */
async function trained(page) {
  do await page.waitForTimeout(200);
  while (await run(page, "return figure.stats().training"));
}

/**
 * @param {Page} page
 * @param {object | string} scene
 */
async function show(page, scene) {
  await run(page, `await figure.load(${JSON.stringify(scene)}); figure.pause();`);
  await trained(page);
}

/**
 * Works a fresh page, if the picture of this name is wanted.
 * @param {string} name
 * @param {(page: Page) => Promise<unknown>} work
 */
async function withPage(name, work) {
  if (chosen.length > 0 && !chosen.includes(name)) return;
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.goto(pathToFileURL(PAGE_PATH).href);
  await show(page, "cup");
  await work(page);
  await page.close();
}

/**
 * Saves a picture of the page, once `arrange` has worked it.
 * @param {string} name
 * @param {(page: Page) => Promise<unknown>} arrange
 */
const picture = (name, arrange) =>
  withPage(name, async (page) => {
    await arrange(page);
    await page.mouse.move(1279, 0);
    await page.waitForTimeout(SETTLING);
    await page.screenshot({ path: `${FOLDER}/${name}.webp`, type: "webp", quality: 80 });
  });

/**
 * Saves what the page exports.
 * @param {string} name
 * @param {string} kind
 * @param {object} options
 */
const exported = (name, kind, options) =>
  withPage(name, async (page) => {
    const bytes = `await (await figure.export("${kind}", ${JSON.stringify(options)})).bytes()`;
    const base64 = await run(page, `return btoa(Array.from(${bytes}, (byte) => String.fromCharCode(byte)).join(""))`);
    writeFileSync(`${FOLDER}/${name}.${kind}`, base64, "base64");
  });

/** The list of functions in docs/guides/your-own-flow.md, sampled here so that the pictures need no Python. */
function sampledFlow() {
  /** @type {(point: Point) => Point} */
  const wave = ([x, y]) => [x, 0.5 * y + Math.sin(1.5 * x)];
  /** @type {(point: Point) => Point} */
  const lean = ([x, y]) => [x + 0.4 * y * y, y];
  /** @param {number[][]} rows */
  const packed = (rows) => Buffer.from(Float32Array.from(rows.flat()).buffer).toString("base64");
  /** @type {(side: number, reach: number) => Point[]} */
  const lattice = (side, reach) => {
    const places = Array.from({ length: side }, (_, node) => reach * ((2 * node) / (side - 1) - 1));
    return places.flatMap((y) => places.map((x) => /** @type {Point} */ ([x, y])));
  };
  const corners = [-4, 4].map((end) => [end, end]);
  const layers = [wave, lean].map((map) => ({ name: map.name, corners, images: packed(lattice(65, 4).map(map)) }));
  const heldOut = lattice(16, 1.9).map(([x, y]) => {
    // The two maps together halve every area, and so double the Gaussian's density.
    const logDensity = -(x * x + y * y) / 2 - Math.log(Math.PI);
    return [x, y, ...lean(wave([x, y])), logDensity];
  });
  return { layers, held_out: packed(heldOut) };
}

const BRIDGES = {
  title: "Bridges",
  text: "A flow cannot tear the plane, so two modes stay joined.\n\n$$p_\\theta(x) > 0 \\text{ everywhere}$$",
  marks: [
    { kind: "spotlight", at: [0.1, -0.6], offset: [0.85, 0] },
    { kind: "arrow", at: [0.2, -0.8], offset: [0.9, -0.6], text: "a thread of mass" },
  ],
  scene: "cup",
};
const LECTURE = { version: 3, lecture: { title: "Week 7", steps: [BRIDGES] } };

const EXERCISE = {
  title: "Squeeze and shift",
  text: "Find $s$ and $t$ in $y' = y\\,e^{s(x)} + t(x)$.",
  scene: { target: { shapes: [{ kind: "blob", mean: [0, 1], sd: [1, 0.5] }] }, model: { couplings: 1 } },
  controls: ["layers"],
  locks: ["target", "model", "training"],
  goal: { kl: 0.05 },
};
const HOMEWORK = { version: 3, lecture: { title: "Homework 3", steps: [EXERCISE] } };

/**
 * Types formulas for s and t.
 * @param {Page} page
 * @param {string[]} formulas
 */
async function answer(page, formulas) {
  for (const [index, formula] of formulas.entries()) await page.locator(`[data-do="term:${index}"]`).fill(formula);
}

await exported("flow", "gif", {});
await exported("filmstrip", "png", { filmstrip: true, aspect: 6, crop: true, width: 1000 });

await picture("screen", (page) => run(page, "figure.time = figure.duration - 0.3"));

await picture("region", (page) => {
  const loop = [...Array(40).keys()].map((at) => (at * Math.PI) / 20);
  const outline = loop.map((angle) => [-1.9 + 0.5 * Math.cos(angle), 0.6 + 0.5 * Math.sin(angle)]);
  return show(page, { version: 3, extends: "cup", carried: { regions: [{ outlines: [outline] }] }, view: { time: 3 } });
});

await picture("staircase", async (page) => {
  await show(page, "the-staircase");
  await run(page, "figure.time = 3");
});

await picture("gallery", (page) => press(page, "Gallery"));

await picture("slide", async (page) => {
  const element = '<warp-weft scene="cup" controls="minimal" theme="light" style="height: 560px"></warp-weft>';
  await page.goto(pathToFileURL(`${root}examples/reveal.html`).href);
  await page.locator("section.present").evaluate((slide, figure) => {
    slide.setAttribute("style", "display: block; top: 0; padding: 30px 120px");
    slide.innerHTML = `<h3>Five couplings reach two modes</h3>${figure}`;
  }, element);
  await trained(page);
});

await picture("editor", async (page) => {
  await show(page, { ...LECTURE, lecture: { ...LECTURE.lecture, steps: [{ ...BRIDGES, builds: [{ mark: 1 }] }] } });
  await press(page, "Edit");
});

await picture("present", async (page) => {
  await show(page, LECTURE);
  await press(page, "Present");
});

await picture("exercise", async (page) => {
  await show(page, HOMEWORK);
  await answer(page, ["-0.3", "0.7"]);
});

await picture("marking", async (page) => {
  await show(page, HOMEWORK);
  const answers = [
    ["ln(0.5)", "1"],
    ["0", "1"],
    ["-0.6", "0.95"],
  ];
  const links = [];
  for (const [index, formulas] of answers.entries()) {
    await answer(page, formulas);
    await press(page, "Hand in");
    await page.getByLabel("Your name").fill(`Student ${index + 1}`);
    links.push(await page.getByLabel("Link to hand in").inputValue());
    await page.keyboard.press("Escape");
  }
  await press(page, "Mark");
  const file = { name: "links.txt", mimeType: "text/plain", buffer: Buffer.from(links.join("\n")) };
  await page.locator("[data-part=picker]").setInputFiles(file);
});

await picture("sampled", (page) =>
  show(page, { version: 3, target: { shapes: [] }, sampled: sampledFlow(), view: { probe: [0.8, 0.5] } }),
);

await picture("share", async (page) => {
  await press(page, "Share");
  await press(page, "PDF");
});

await picture("code", async (page) => {
  await press(page, "Model");
  await press(page, "Code…");
  await run(page, "figure.time = 4.7");
});

await browser.close();
