// What a person has chosen or made is still there after a reload, and the controls say what the scene holds.
import { button, part, tab } from "./files.js";
import { drag, expect, fitted, open, reload, saved, stats, test } from "./support.js";

test("the tab that was edited last is the one that comes back", async ({ context }) => {
  const [first, second] = [await context.newPage(), await context.newPage()];
  for (const page of [first, second]) await open(page, "?autotrain=false#eight");
  await drag(second, [2, 0], [2.4, 0.4]);
  await reload(first);
  await drag(first, [-2, 0], [-2.4, -0.4]);
  const { target } = await saved(first);
  for (const page of [first, second]) await page.goto("about:blank");
  await open(second, "?autotrain=false#eight");
  expect((await saved(second)).target).toEqual(target);
});

test("a chosen theme outlasts a reload, and goes with a link", async ({ page, context }) => {
  await open(page, "?autotrain=false");
  await tab(page, "inspect");
  await part(page, "theme").selectOption("Projector");
  await reload(page);
  await expect(page.locator("warp-weft")).toHaveAttribute("theme", "projector");
  const other = await context.newPage();
  await open(other, await page.evaluate(() => figure.link()));
  await expect(other.locator("warp-weft")).toHaveAttribute("theme", "projector");
});

test("a link made during training gives a finished fit", async ({ page }) => {
  await open(page);
  const link = await page.evaluate(() => figure.load("spirals").then(() => figure.link()));
  await page.goto("about:blank");
  await open(page, link);
  await fitted(page);
  expect((await stats(page)).kl).toBeLessThan(0.05);
});

test("menus show numbers that they do not list", async ({ page }) => {
  await open(page, "?autotrain=false");
  await page.evaluate(() =>
    figure.load({ version: 1, rate: 0.02, model: { conditioner: "mlp", width: 12 }, view: { speed: 3 } }),
  );
  for (const [name, value] of Object.entries({ rate: "0.02", width: "12", speed: "3" })) {
    await expect(page.locator(`select[data-do=${name}]`)).toHaveValue(value);
  }
});

test("after a click on the Couplings slider, Space, the arrows and Home work the layers", async ({ page }) => {
  await open(page, "?autotrain=false");
  await page.getByRole("slider", { name: "Couplings" }).click();
  const { model } = await saved(page);
  await page.keyboard.press("ArrowLeft");
  await page.waitForFunction(() => figure.time < figure.duration);
  await page.keyboard.press("Home");
  await page.waitForFunction(() => figure.time === 0);
  await page.keyboard.press(" ");
  await expect(button(page, "Play the layers")).toHaveCount(0);
  expect((await saved(page)).model).toEqual(model);
});

test("the keys of Undo change nothing behind a dialog", async ({ page }) => {
  await open(page, "?autotrain=false#eight");
  await drag(page, [2, 0], [2.4, 0.4]);
  const { target } = await saved(page);
  await button(page, "Share").click();
  await page.keyboard.press("Control+z");
  expect((await saved(page)).target).toEqual(target);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+z");
  expect((await saved(page)).target).not.toEqual(target);
});
