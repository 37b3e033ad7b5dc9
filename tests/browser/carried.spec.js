import { PNG } from "pngjs";
import { drag, expect, fitted, open, reload, saved, stats, test, toClient } from "./support.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const svg = (page) => page.evaluate(async () => (await figure.export("svg")).text());
const RED = [220, 20, 30];

/** A pale picture with a red block at its top left. */
function flag() {
  const png = new PNG({ width: 80, height: 80 });
  for (let at = 0; at < 6400; at += 1) {
    const isRed = [at % 80, at / 80].every((place) => place > 8 && place < 40);
    png.data.set([...(isRed ? RED : [240, 240, 200]), 255], 4 * at);
  }
  return { name: "flag.png", mimeType: "image/png", buffer: PNG.sync.write(png) };
}

async function colourAt(page, point) {
  const [x, y] = await toClient(page, point);
  return [...PNG.sync.read(await page.screenshot({ clip: { x, y, width: 1, height: 1 } })).data.subarray(0, 3)];
}

test("a region that is lassoed in mid-training keeps its probability through the layers, and survives a reload", async ({
  page,
}) => {
  await open(page, "#");
  await button(page, "Follow a region").click();
  await drag(page, [1, -0.5], [2, -0.5], [2, 0.5], [1, 0.5]);
  await fitted(page);
  const numbers = async (time) => {
    await page.evaluate((time) => (figure.time = time), time);
    return /probability ([\d.]+).*area ([\d.]+)/s
      .exec(await svg(page))
      .slice(1)
      .map(Number);
  };
  const [[probability, area], [atBase, baseArea]] = [await numbers(99), await numbers(0)];
  // The ball holds three eighths of the mass, and the square reaches 1.25 sd each way from its centre.
  expect(probability).toBeCloseTo((3 / 8) * 0.7887 ** 2, 1);
  expect([atBase, area]).toEqual([probability, expect.closeTo(1, 1)]);
  expect(baseArea).toBeGreaterThan(2);

  const { carried } = await saved(page);
  await reload(page);
  expect((await saved(page)).carried).toEqual(carried);
});

test("a dropped picture is offered for the base, where it keeps its colours", async ({ page }) => {
  await open(page);
  const before = await saved(page);
  await page.locator("[data-part=picker]").setInputFiles(flag());
  await button(page, "Print it on the base instead").click();
  expect(await saved(page)).toMatchObject({ target: before.target, weights: before.weights });
  const end = await page.evaluate(() => [...figure.forward([-0.8, 0.8])]);
  await expect.poll(() => colourAt(page, end)).toEqual(RED);

  await button(page, "View").click();
  await button(page, "Tiles").click();
  expect((await saved(page)).carried).toBeUndefined();
  await page.locator("[data-part=picture-picker]").setInputFiles(flag());
  await expect.poll(() => colourAt(page, end)).toEqual(RED);
});

test("a drag along the chart rewinds training, Play replays it, and nothing that is saved changes", async ({
  page,
}) => {
  await open(page, "#moons");
  await fitted(page);
  const [before, { kl }] = [await saved(page), await stats(page)];
  const { x, y, width, height } = await page.getByRole("slider", { name: "Rewind training" }).boundingBox();
  await page.mouse.move(x + 0.9 * width, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 0.2 * width, y + height / 2, { steps: 6 });
  await page.mouse.up();
  const words = page.locator("[data-text=explanation]");
  await expect(words).toHaveText(/rewound to step \d{3}$/);
  expect((await stats(page)).kl).toBeGreaterThan(20 * kl);
  const step = await words.textContent();
  await page.keyboard.press("ArrowRight");
  await expect(words).not.toHaveText(step);
  expect(await saved(page)).toEqual(before);

  await button(page, "Play the training run").click();
  await expect(words).toHaveText(/rewound to step \d,\d{3}$/);
  await expect(words).toHaveText("the base, trained to fit the target");
  expect([await saved(page), (await stats(page)).kl]).toEqual([before, kl]);
});

for (const ratio of [1, 1.5, 2]) {
  test.describe(`at a pixel ratio of ${ratio}`, () => {
    test.use({ deviceScaleFactor: ratio });
    test("the chart has the screen's own pixels, and its slider lies over its plot", async ({ page }) => {
      await open(page, "#moons");
      await fitted(page);
      const slider = page.getByRole("slider", { name: "Rewind training" });
      await expect(slider).toBeVisible();
      const [over, under] = [await slider.boundingBox(), await page.locator("[data-part=progress]").boundingBox()];
      const measure = () =>
        page.locator("[data-part=progress]").evaluate((canvas) => {
          const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
          const inked = (x) => [...Array(height).keys()].filter((y) => data[4 * (y * width + x) + 3] > 0).length;
          return { width, upright: [...Array(width).keys()].filter((x) => inked(x) > 0.7 * height) };
        });
      await expect.poll(async () => (await measure()).upright.length).toBeGreaterThan(2);
      const { width, upright } = await measure();
      expect(Math.abs(width - under.width * ratio)).toBeLessThan(ratio + 0.5);
      expect(Math.abs(upright[0] / ratio - (over.x - under.x))).toBeLessThan(3);
      // The last line of the mesh covers whole pixels, and does not smear over one more.
      expect(upright.filter((x) => x > upright.at(-1) - 4)).toHaveLength(Math.floor(ratio));
    });
  });
}

test("a table that is pasted after Enter in the word's field becomes the target", async ({ page }) => {
  await open(page);
  await button(page, "Target").click();
  await page.getByPlaceholder("Type a word").fill("hi");
  await page.keyboard.press("Enter");
  await page.getByPlaceholder("Type a word").evaluate((field) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "a,b\n1,2\n2,5\n3,3\n4,9\n");
    field.dispatchEvent(
      new ClipboardEvent("paste", { clipboardData, bubbles: true, composed: true, cancelable: true }),
    );
  });
  const view = page.getByRole("dialog", { name: "What was read" });
  await expect(view).toContainText("Read 4 rows");
  const [{ x, y }, score, tab] = await Promise.all(
    [view, page.locator(".score[data-if=has-kl]"), button(page, "Model")].map((part) => part.boundingBox()),
  );
  expect([score.x + score.width <= x, tab.y + tab.height <= y + 1]).toEqual([true, true]);
});

test("after a drag, the arrows go through the layers or move the slider in hand, and leave the shape", async ({
  page,
}) => {
  await open(page, "#moons");
  await drag(page, [0.75, -1.125], [0.6, -1.2]);
  const { target } = await saved(page);
  await page.keyboard.press("ArrowLeft");
  await expect.poll(() => page.evaluate(() => figure.duration - figure.time)).toBeGreaterThan(0.5);
  await button(page, "Model").click();
  await page.getByRole("slider", { name: "Couplings" }).click();
  const { couplings } = (await saved(page)).model;
  await page.keyboard.press("ArrowRight");
  expect(await saved(page)).toMatchObject({ target, model: { couplings: couplings + 1 } });
});
