// How fast the default model trains, and how well it fits.
import { readFileSync } from "node:fs";
import { bySeed, kl, klAfter, load, median, save, train } from "../figure.js";
import { atLeast, atMost, worstOf } from "../report.js";
import { HELD_OUT, STANDARD } from "../scenes.js";
import { importTable, twoClusters } from "../tables.js";

/** The median ratio of this build's steps a second to the other's. The builds take turns. */
async function speedRatio(pages, model) {
  const ratios = await bySeed(async (seed) => {
    const rates = [];
    for (const page of pages) {
      await load(page, "moons", { seed, model });
      const { steps, seconds } = await train(page, { seconds: 2 });
      rates.push(steps / seconds);
    }
    return rates[0] / rates[1];
  });
  return median(ratios);
}

export async function* speed(page, open, otherBuild) {
  const runs = await bySeed(async (seed) => {
    await load(page, "moons", { seed });
    return train(page, { seconds: 2 });
  });
  const rate = median(runs.map(({ steps, seconds }) => steps / seconds));
  yield [`Steps a second at batch ${runs[0].batch}`, rate, atLeast(10_000)];
  if (!otherBuild) return;
  const [pages, mlp] = [[page, await open({ path: otherBuild })], { conditioner: "mlp", width: 32 }];
  yield ["The same, as a multiple of the other build's", await speedRatio(pages, {}), atLeast(0.9)];
  yield ["With MLPs of width 32, as a multiple of the other build's", await speedRatio(pages, mlp), atLeast(2.5)];
  for (const each of pages) await each.evaluate(() => figure.style.setProperty("display", "none"));
  yield ["With tables and nothing drawn, as a multiple of the other build's", await speedRatio(pages, {})];
}

export async function* targets(page) {
  yield* worstOf("KL after 1 s, presets", STANDARD, (name) => klAfter(page, name, 1), atMost(0.05));
}

export async function* steps(page) {
  const after = (length, model) => async (name) => {
    const run = async (seed) => {
      await load(page, name, { seed, model });
      await train(page, length);
      return kl(page);
    };
    return median(await bySeed(run));
  };
  yield* worstOf("KL after 2,400 steps, presets", STANDARD, after({ steps: 2400 }), atMost(0.05));
  yield* worstOf("KL after 400 steps, presets", STANDARD, after({ steps: 400 }), atMost(0.05));
  for (const couplings of [16, 48]) {
    const fit = await after(undefined, { couplings })("stars");
    yield [`KL after a full training run: stars, ${couplings} couplings`, fit, atMost(0.08)];
  }
}

export async function* unseen(page) {
  const measure = (name) => klAfter(page, HELD_OUT[name], 1);
  yield* worstOf("KL after 1 s, held-out targets", Object.keys(HELD_OUT), measure, atMost(0.05));
}

export async function* ink(page) {
  await load(page, "empty");
  await page.getByRole("button", { name: "Target", exact: true }).click();
  await page.getByPlaceholder("Type a word").click();
  await page.keyboard.type("flow\n");
  await train(page, { seconds: 2 });
  yield ["KL after 2 s: a typed word", await kl(page), atMost(0.1)];
  await load(page, "moons");
  await importTable(page, process.env.TABLE ? readFileSync(process.env.TABLE, "utf8") : twoClusters(272));
  await load(page, await save(page));
  await train(page, { seconds: 2 });
  yield ["KL after 2 s: a table of two clusters", await kl(page), atMost(0.1)];
}
