// Looking inside the flow, and editing it by hand.
import { expect, open, saved, stats, test, toClient } from "./support.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const numbersIn = (text) =>
  text
    .replaceAll("−", "-")
    .match(/-?[\d.]+/g)
    ?.map(Number);
const numbers = async (page, name) => numbersIn(await page.locator(`[data-text=${name}]`).first().textContent());
const svg = (page) => page.evaluate(async () => (await figure.export("svg", { width: 400 })).text());

test.beforeEach(async ({ page }) => {
  await open(page);
});

test("the probe's numbers add up to the model's log-density", async ({ page }) => {
  for (const name of ["View", "Probe a point"]) await button(page, name).click();
  await page.mouse.click(...(await toClient(page, [0.75, -1.1])));
  await expect(page.locator(".sums")).toBeVisible();
  await page.mouse.move(10, 10);
  const { view } = await saved(page);
  const [point, logDensity] = await page.evaluate(
    (start) => [[...figure.forward(start)], figure.logDensity(figure.forward(start))[0]],
    view.probe,
  );
  expect(point).toEqual([expect.closeTo(0.75, 1), expect.closeTo(-1.1, 1)]);
  const [[base], each, [sum], [model]] = await Promise.all(
    ["log-base", "log-dets", "log-det", "log-model"].map((name) => numbers(page, name)),
  );
  expect(each).toHaveLength(16);
  expect(each.reduce((a, b) => a + b)).toBeCloseTo(sum, 0);
  expect([base - sum, model]).toEqual([expect.closeTo(logDensity, 1), expect.closeTo(logDensity, 1)]);
});

test("each way of looking has its legend, and survives a link", async ({ page }) => {
  await button(page, "View").click();
  for (const [field, legend] of [
    ["target", "Target density"],
    ["difference", "Model − target"],
    ["determinant", "log |det|"],
    ["stretch", "Stretch"],
  ]) {
    await page.getByLabel("Colour by").selectOption(field);
    expect(await svg(page)).toContain(legend);
  }
  for (const name of ["Checkerboard", "Marginals", "Base side by side"]) await button(page, name).click();
  const stage = await page.locator("[data-part=stage]").boundingBox();
  await page.mouse.move(stage.x + stage.width / 4, stage.y + stage.height / 2);
  const { view, carried } = await saved(page);
  expect(carried).toEqual({ picture: "checkerboard" });
  expect(view).toMatchObject({
    marginals: true,
    pair: true,
    probe: [expect.closeTo(0, 1), expect.closeTo(0, 1)],
  });
  await page.evaluate(async () => figure.load(await figure.link()));
  expect(await saved(page)).toMatchObject({ view, carried });
});

test("the three distances obey their inequalities, and grow when a layer is bypassed", async ({ page }) => {
  await button(page, "View").click();
  const distances = async () => {
    // One call reads all three, since the figure may measure them again between two calls.
    const reading = await page.waitForFunction(() => {
      const text = (name) => figure.shadowRoot.querySelector(`[data-text=${name}]`).textContent;
      return text("beta").includes("to") && { tv: text("tv"), beta: text("beta"), kl: figure.stats().kl };
    });
    const { tv, beta, kl } = await reading.jsonValue();
    const [[variation], [lower, upper]] = [numbersIn(tv), numbersIn(beta)];
    expect(lower).toBeLessThanOrEqual(Math.min(upper, 2 * variation));
    expect(variation).toBeLessThan(Math.sqrt((kl + 0.01) / 2));
    return variation;
  };
  const close = await distances();
  await page.keyboard.press("b");
  await expect.poll(distances).toBeGreaterThan(3 * close);
});

test("played backwards, the target's samples fill the base's rings as they should", async ({ page }) => {
  await button(page, "View").click();
  await page.getByLabel("Speed").selectOption("4");
  await button(page, "Play backwards").click();
  await page.waitForFunction(() => figure.time === 0);
  const rings = [...(await svg(page)).matchAll(/(\d+)% inside · base (\d+)%/g)].map((match) =>
    match.slice(1).map(Number),
  );
  expect(rings.map(([, base]) => base)).toEqual([39, 86]);
  for (const [inside, base] of rings) expect(Math.abs(inside - base)).toBeLessThan(6);
});

test("dragging a curve changes the flow at once, pauses training and can be undone", async ({ page }) => {
  await button(page, "This layer alone").click();
  await page.evaluate(() => (figure.time = figure.duration));
  const before = await saved(page);
  const [stage, [x]] = [await page.locator("[data-part=stage]").boundingBox(), await toClient(page, [0, 0])];
  await page.mouse.move(x, stage.y + stage.height - 85);
  await page.mouse.down();
  await page.mouse.move(x, stage.y + stage.height - 150, { steps: 4 });
  expect((await stats(page)).kl).toBeGreaterThan(0.05);
  await page.mouse.up();
  await expect(page.getByText("Training is paused.")).toBeVisible();
  expect((await saved(page)).weights.slice(0, -1)).toEqual(before.weights.slice(0, -1));
  await button(page, "Undo").click();
  expect(await saved(page)).toEqual(before);
});

test("the square base and every family can be chosen and fitted @slow", async ({ page }) => {
  await button(page, "Model").click();
  for (const [menu, choice] of [
    ["Base", "square"],
    ["Family", "sigmoidal"],
    ["Family", "polynomial"],
    ["Family", "spline"],
    ["Between couplings", "linear"],
  ]) {
    await page.getByRole("combobox", { name: menu }).selectOption(choice);
    await page.evaluate(() => figure.train({ steps: 2500 }));
    expect((await stats(page)).kl, choice).toBeLessThan(0.1);
  }
  const { kl } = await stats(page);
  await page.evaluate(async () => figure.load(await figure.link()));
  expect(await saved(page)).toMatchObject({ base: "square", model: { family: "spline", mixing: "linear" } });
  expect((await stats(page)).kl).toBeCloseTo(kl, 2);
});
