// Builds, measures dist/index.html in Chromium, and prints a table, of which docs/performance.md has a part.
// Arguments choose groups of rows, as in `npm run bench -- speed drag`. `--details` also prints the rows behind them,
// and `--write` brings that table's rows up to date. `--against PATH` adds ratios to another build of the page.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { rounded, TABLE_HEAD, tableRow, withResults } from "../bench/report.js";
import { groups, ON_REQUEST } from "../bench/rows.js";
import { PAGE_PATH, root } from "./tools.js";

const options = { against: { type: "string" }, details: { type: "boolean" }, write: { type: "boolean" } };
const { values: flags, positionals } = parseArgs({ options, allowPositionals: true });
const chosen = positionals.length > 0 ? positionals : Object.keys(groups).filter((name) => !ON_REQUEST.includes(name));
const unknown = chosen.find((name) => !Object.hasOwn(groups, name));
if (unknown !== undefined) {
  console.error(`There is no group “${unknown}”. Choose from: ${Object.keys(groups).join(", ")}.`);
  process.exit(2);
}
if (flags.against !== undefined && !existsSync(flags.against)) {
  console.error(`There is no page at “${flags.against}”. Give --against the dist/index.html of another build.`);
  process.exit(2);
}
// The build changes the working folder.
const otherBuild = flags.against && resolve(flags.against);

await import("./build.js");
const { launchOptions, setUpChromium } = await import("./browser.js");
setUpChromium();
const browser = await (await import("@playwright/test")).chromium.launch(await launchOptions());

/** `prelude` runs in the page before its own script. */
async function openPage({
  prelude,
  deviceScaleFactor,
  viewport = { width: 1280, height: 720 },
  path = PAGE_PATH,
} = {}) {
  const page = await browser.newPage({ viewport, deviceScaleFactor });
  if (prelude) await page.addInitScript(prelude);
  await page.goto(`${pathToFileURL(path)}#moons`);
  await page.evaluate(() => {
    window.figure = document.querySelector("warp-weft");
    return figure.ready;
  });
  return page;
}

const machine = `Chromium ${browser.version().split(".")[0]}, ${cpus().length} cores of ${cpus()[0].model.trim()}`;
console.log(`\n${machine}\n\n${TABLE_HEAD}`);
const notes = [];
const lines = [];
for (const name of chosen) {
  try {
    for await (const row of groups[name](await openPage(), openPage, otherBuild)) {
      if (typeof row === "string") {
        notes.push(row);
        continue;
      }
      const [metric, value, goal, isDetail] = row;
      const result = goal ? (goal.isMet(value) ? "pass" : "miss") : "";
      const line = tableRow([`\`${name}\``, metric, rounded(value), goal?.words ?? "", result]);
      if (!isDetail || flags.details || result === "miss") console.log(line);
      lines.push(line);
    }
  } catch (error) {
    console.error(`The group “${name}” failed: ${error.message}`);
    process.exitCode = 1;
  }
  for (const context of browser.contexts()) await context.close();
}
for (const note of notes) console.log(`\n${note}`);
await browser.close();

if (flags.write) {
  const path = join(root, "docs/performance.md");
  writeFileSync(path, withResults(readFileSync(path, "utf8"), machine, lines));
}
