// How the fit follows changes of the target, and what importing a table costs.
import { dragAcross, fit, kl, load, save, settle, toClient } from "../figure.js";
import { atMost, detail } from "../report.js";
import { blob, sceneOf } from "../scenes.js";
import { importTable, twoClusters } from "../tables.js";

const THREE_BLOBS = sceneOf([blob([-1.5, -1], 0.3), blob([1.5, -1], 0.3), blob([-1, 1.5], 0.3)]);

export async function* drag(page) {
  await fit(page, THREE_BLOBS);
  const { held, after } = await dragAcross(page, [-1, 1.5], [1, 1.5]);
  yield ["One of three blobs dragged 2 units in 1 s: KL before release", await kl(page, held), atMost(0.3)];
  yield ["The same, 1.5 s after release", await kl(page, after), atMost(0.05)];
}

export async function* edits(page) {
  await fit(page, "moons");
  await dragAcross(page, [0.75, -1.125], [-0.75, 1.875]);
  await settle(page);
  yield ["One moon dragged across the other: KL at rest", await kl(page), atMost(0.1)];
  await fit(page, "moons");
  await page.evaluate(() => figure.load({ ...figure.save(), view: { zoom: 0.6 } }));
  await page.getByRole("button", { name: "Target", exact: true }).click();
  await page.getByRole("button", { name: "Draw a blob" }).click();
  await page.mouse.click(...(await toClient(page, [2.9, 2])));
  await settle(page);
  if ((await save(page)).target.shapes.length !== 3) throw new Error("The click added no blob.");
  yield ["A blob added far from the moons: KL at rest", await kl(page), atMost(0.1)];
}

async function* importing(page) {
  await load(page, "moons");
  yield detail("Importing 100,000 rows, s", (await importTable(page, twoClusters(100_000))).seconds, atMost(1));
  const { seconds, memory, stall } = await importTable(page, twoClusters(1_000_000));
  yield ["Importing 1,000,000 rows, s", seconds];
  yield detail("Importing 1,000,000 rows: memory added, MB", memory, atMost(500));
  yield ["Importing 1,000,000 rows: longest stall of the page, ms", stall, atMost(250)];
}

export { importing as import };
