// Opens a saved page, and prints what it makes of the points that come on standard input.
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { launchOptions } from "../../scripts/browser.js";

const request = await json(process.stdin);
const browser = await chromium.launch(await launchOptions());
const page = await browser.newPage();
await page.goto(`${pathToFileURL(process.argv[2])}?autotrain=false&autoplay=false`);
const seen = await page.evaluate(async ({ base, points }) => {
  const figure = document.querySelector("warp-weft");
  await figure.ready;
  // The panels are written a moment after the first picture.
  while (!figure.shadowRoot.querySelector("[data-text=summary]").textContent) await new Promise(requestAnimationFrame);
  const { sampled, weights, ...scene } = figure.save();
  const metrics = figure.shadowRoot.querySelectorAll("[data-part=metrics] data");
  const [misplacedMass, medianError] = [...metrics].map(({ value }) => Number(value));
  return {
    scene,
    duration: figure.duration,
    notice: figure.shadowRoot.querySelector("[data-text=notice]").textContent,
    misplacedMass,
    medianError,
    forward: [...figure.forward(base)],
    inverse: [...figure.inverse(points)],
    // JSON has no infinity.
    logDensity: [...figure.logDensity(points)].map(String),
    samples: await (await figure.export("csv")).text(),
  };
}, request);
await browser.close();
console.log(JSON.stringify(seen));
