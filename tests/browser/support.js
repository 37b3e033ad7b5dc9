import { pathToFileURL } from "node:url";
import { test as base, expect } from "@playwright/test";
import { root } from "../../scripts/tools.js";

export { expect };
export const PAGE = pathToFileURL(`${root}dist/index.html`).href;

/** Any error that a page leaves uncaught fails its test. */
export const test = base.extend({
  page: async ({ page }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await use(page);
    expect(errors).toEqual([]);
  },
});

/** Waits for the first figure of a page or frame, and names it `figure` there. */
export async function adopt(page) {
  await page.evaluate(async () => {
    // A host may add the element before or after its script has run. A timer runs even in a hidden frame.
    const find = () => document.querySelector("warp-weft:defined");
    while (!find()) await new Promise((resolve) => setTimeout(resolve, 10));
    window.figure = find();
    await figure.ready;
  });
}

/**
 * Opens the built page from disk, without its opening film. By default it shows the moons, fitted. A `suffix` that
 * names no scene gets them untrained.
 */
export async function open(page, suffix = process.env.FITTED_MOONS) {
  await page.goto(PAGE + (suffix.includes("#") ? suffix : `${suffix}#moons`));
  await adopt(page);
  await page.evaluate(() => figure.pause());
}

export async function reload(page) {
  await page.reload();
  await adopt(page);
}

export const stats = (page) => page.evaluate(() => figure.stats());
export const saved = (page) => page.evaluate(() => figure.save());
export const toClient = (page, point) => page.evaluate((point) => figure.toClient(point), point);

/** Waits until training has run and stopped. */
export async function fitted(page) {
  await page.waitForFunction(() => figure.stats().steps > 0 && !figure.stats().training, null, { timeout: 60_000 });
}

/** Drags with the mouse through points of the plane. */
export async function drag(page, from, ...rest) {
  await page.mouse.move(...(await toClient(page, from)));
  await page.mouse.down();
  for (const point of rest) await page.mouse.move(...(await toClient(page, point)), { steps: 8 });
  await page.mouse.up();
}

export const blob = (x, y, sd = 0.3) => ({ kind: "blob", weight: 1, mean: [x, y], sd: [sd, sd], angle: 0 });
export const sceneOf = (...shapes) => ({ version: 1, target: { shapes } });

/** Waits until nothing is training, and the panels have said so. */
export async function settled(page) {
  await page.waitForFunction(() => !figure.stats().training, null, { timeout: 100_000 });
  await expect(page.locator("[data-text=summary]").first()).not.toHaveText("Training.");
}

/** The exhibit's figures by their labels, as the next frame shows them. */
export function figures(page) {
  return page.evaluate(async () => {
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    const rows = [...figure.shadowRoot.querySelectorAll(".metrics > *")];
    return Object.fromEntries(rows.map((row) => [row.firstChild.textContent, Number(row.lastChild.value)]));
  });
}

/** A lecture's step that is solved by shifting one coupling by hand. */
export const SHIFT_EXERCISE = {
  title: "Your turn",
  text: "Shift it.",
  scene: { ...sceneOf(blob(0, 1, 1)), model: { couplings: 1 } },
  controls: ["layers"],
  locks: ["target", "training"],
  goal: { kl: 0.05 },
};

/** Park and Miller's generator. */
export function dice(seed) {
  let state = seed * 7919;
  const next = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  return { next, pick: (items) => items[Math.floor(next() * items.length)] };
}
