// Builds, measures dist/index.html in Chromium, and prints the table of docs/performance.md.
// Arguments choose groups of rows: `npm run bench -- speed drag`.
import { cpus } from "node:os";
import { pathToFileURL } from "node:url";
import { rounded, tableRow } from "../bench/report.js";
import { groups, ON_REQUEST } from "../bench/rows.js";
import { chromium, PAGE_PATH } from "./tools.js";

const usual = Object.keys(groups).filter((name) => !ON_REQUEST.includes(name));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : usual;
const unknown = chosen.find((name) => !Object.hasOwn(groups, name));
if (unknown !== undefined) {
  console.error(`There is no group “${unknown}”. Choose from: ${Object.keys(groups).join(", ")}.`);
  process.exit(2);
}

await import("./build.js");
const browser = await (await import("@playwright/test")).chromium.launch(chromium());

/** `prelude` runs in the page before its own script. */
async function openPage({ prelude, deviceScaleFactor } = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, deviceScaleFactor });
  if (prelude) await page.addInitScript(prelude);
  await page.goto(pathToFileURL(PAGE_PATH).href);
  await page.evaluate(() => {
    window.figure = document.querySelector("warp-weft");
    return figure.ready;
  });
  return page;
}

console.log(`\nChromium ${browser.version()}, ${cpus().length} cores of ${cpus()[0].model.trim()}\n`);
console.log("| Measure | Figure | Goal | Result |\n|---|--:|--:|---|");
const notes = [];
for (const name of chosen) {
  try {
    for await (const row of groups[name](await openPage(), openPage)) {
      if (typeof row === "string") {
        notes.push(row);
        continue;
      }
      const [measure, figure, goal] = row;
      const result = goal ? (goal.isMet(figure) ? "pass" : "miss") : "";
      console.log(tableRow([measure, rounded(figure), goal?.words ?? "", result]));
    }
  } catch (error) {
    console.error(`The group “${name}” failed: ${error.message}`);
    process.exitCode = 1;
  }
  for (const context of browser.contexts()) await context.close();
}
for (const note of notes) console.log(`\n${note}`);
await browser.close();
