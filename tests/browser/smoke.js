// What every browser must do as Chromium does.
import { exported, loadSmall, PLAYABLE_MP4, probe } from "./files.js";
import { adopt, expect, PAGE } from "./support.js";

const SCENES = [
  { version: 1, seed: 5 },
  {
    version: 1,
    seed: 6,
    base: "square",
    model: { family: "spline", couplings: 2, mixing: "linear", conditioner: "mlp" },
  },
];

async function trained(page) {
  await page.goto(`${PAGE}?autotrain=false&autoplay=false`);
  await adopt(page);
  return page.evaluate(async (scenes) => {
    const results = [];
    for (const scene of scenes) {
      await figure.load(scene);
      const before = figure.stats().kl;
      await figure.train({ steps: 500 });
      results.push({ weights: figure.save().weights, learned: figure.stats().kl < before / 2 });
    }
    return JSON.stringify(results);
  }, SCENES);
}

/** `other` is another browser's page, with `goto`, `evaluate`, `mouse` and `touchDrag`. */
export async function expectToWorkLike(chromium, other) {
  const expected = JSON.parse(await trained(chromium));
  expect(expected.map(({ learned }) => learned)).toEqual([true, true]);
  expect(JSON.parse(await trained(other))).toEqual(expected);

  const [from, to] = await other.evaluate(async () => {
    await figure.load({ version: 1, target: { shapes: [{ kind: "blob", mean: [0, 0], sd: [0.4, 0.4] }] } });
    return [figure.toClient([0, 0]), figure.toClient([1, 1])];
  });
  await other.mouse.move(...from);
  await other.mouse.down();
  await other.mouse.move(...to, { steps: 4 });
  await other.mouse.up();
  const { mean, frames, types } = await other.evaluate(async () => ({
    mean: figure.save().target.shapes[0].mean,
    frames: figure.stats().frames,
    types: await Promise.all(["png", "svg", "pdf", "html"].map(async (kind) => (await figure.export(kind)).type)),
  }));
  expect(mean).toEqual([expect.closeTo(1, 1), expect.closeTo(1, 1)]);
  expect(frames).toBeGreaterThan(0);
  expect(types).toEqual(["image/png", "image/svg+xml", "application/pdf", "text/html"]);

  const [start, end] = await other.evaluate(() => [figure.toClient([1, 1]), figure.toClient([0, 0.5])]);
  await other.touchDrag(start, end);
  const touched = await other.evaluate(() => figure.save().target.shapes[0].mean);
  expect(touched).toEqual([expect.closeTo(0, 0), expect.closeTo(0.5, 0)]);

  await loadSmall(other);
  expect(probe(await exported(other, "mp4", { width: 320 }))).toMatchObject({ ...PLAYABLE_MP4, width: 320 });
}
