// Trains the moons once, before all tests, so that a test of the interface can open a scene that has its weights.
import { chromium } from "@playwright/test";
import { launchOptions } from "../../scripts/browser.js";
import { fitted, open } from "./support.js";

export default async function fitMoons() {
  const browser = await chromium.launch(await launchOptions());
  const page = await browser.newPage();
  await open(page, "#moons");
  await fitted(page);
  process.env.FITTED_MOONS = await page.evaluate(() => figure.link());
  await browser.close();
}
