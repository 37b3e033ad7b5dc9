// The first screen, and phones either way up.
import { button, tab } from "./files.js";
import { adopt, drag, expect, fitted, open, PAGE, saved, test, toClient } from "./support.js";

const box = (page, selector) => page.locator(selector).boundingBox();

async function phone(browser, [width, height], suffix) {
  const page = await browser.newPage({ viewport: { width, height }, hasTouch: true, isMobile: true });
  await open(page, suffix);
  return page;
}

/** Moves one finger as a person would, so that the browser scrolls if it may. */
async function swipe(page, [x, y], [across, down]) {
  const session = await page.context().newCDPSession(page);
  for (let step = 0; step <= 10; step++) {
    const touchPoints = [{ x: x + (across * step) / 10, y: y + (down * step) / 10 }];
    await session.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints });
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

test("the first screen has at most 25 controls, and the target takes 28% of the window", async ({ page }) => {
  await open(page, "#");
  await fitted(page);
  const controls = page.locator("button, select, input, textarea, [tabindex]").filter({ visible: true });
  expect(await controls.count()).toBeLessThanOrEqual(25);
  // An outline lies two sds from a blob's centre or a stroke's line.
  const outline = ({ points, mean, sd, blur = sd[0] }) =>
    (points ?? [mean]).flatMap((point) => [-2, 2].map((side) => point.map((at) => at + side * blur)));
  const points = (await saved(page)).target.shapes.flatMap(outline);
  const corner = (pick) => toClient(page, [pick(...points.map(([x]) => x)), pick(...points.map(([, y]) => y))]);
  const [[left, foot], [right, top]] = [await corner(Math.min), await corner(Math.max)];
  expect(((right - left) * (foot - top)) / (1280 * 720)).toBeGreaterThan(0.28);
});

test("after an edit the buttons stand beside the legend, and Undo stays put as they change", async ({ page }) => {
  await open(page);
  await page.evaluate(() => {
    figure.pause();
    figure.time = figure.duration;
  });
  await drag(page, [0.75, -1.125], [0.6, -1.2]);
  await expect(button(page, "Delete shape")).toBeVisible();
  const [legend, undo] = [await box(page, ".tile-legend"), await box(page, "[data-part=undo]")];
  expect(undo.y + undo.height).toBeCloseTo(legend.y + legend.height, 0);
  await button(page, "Delete shape").click();
  await expect(button(page, "Delete shape")).toBeHidden();
  expect(await box(page, "[data-part=undo]")).toEqual(undo);
});

test("at any size, with or without a hint, the buttons of an edit cover none of the axis", async ({ page }) => {
  await open(page);
  await drag(page, [0.75, -1.125], [0.7, -1.1]);
  await expect(button(page, "Delete shape")).toBeVisible();
  const darkestUnderButtons = async () => {
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    const canvas = figure.shadowRoot.querySelector("[data-part=stage]");
    const [stage, corner] = [canvas, figure.shadowRoot.querySelector(".corner")].map((part) =>
      part.getBoundingClientRect(),
    );
    const area = [corner.x - stage.x, corner.y - stage.y, corner.width, corner.height];
    const pixels = canvas.getContext("2d").getImageData(...area.map((length) => (length * canvas.width) / stage.width));
    return pixels.data.reduce((least, value) => Math.min(least, value));
  };
  const checkEverySize = async () => {
    for (const size of "360x640 430x930 667x375 830x390 800x600 860x500 900x600 1024x768 1280x720".split(" ")) {
      const [width, height] = size.split("x").map(Number);
      await page.setViewportSize({ width, height });
      await expect.poll(() => page.evaluate(darkestUnderButtons), size).toBeGreaterThan(200);
    }
  };
  await checkEverySize();
  await tab(page, "target");
  await page.locator("[data-do=tool][value=stroke]").click();
  await expect(page.locator(".hint")).toContainText("Draw freehand");
  await checkEverySize();
});

test("the legend gives way only to a hint that shows, so it stays in print and beside the desk", async ({ page }) => {
  const [legend, hint] = [page.locator(".tile-legend"), page.locator(".hint")];
  const editAndTakePen = async () => {
    await drag(page, [0.75, -1.125], [0.7, -1.1]);
    await tab(page, "target");
    await page.locator("[data-do=tool][value=stroke]").click();
    await expect(hint).toContainText("Draw freehand");
  };
  await open(page, "?autotrain=false");
  await editAndTakePen();
  await expect(legend).toBeHidden();
  await page.emulateMedia({ media: "print" });
  await expect(hint).toBeHidden();
  await expect(legend, "in print").toBeVisible();
  await page.emulateMedia({ media: "screen" });

  await button(page, "Share").click();
  await page.locator("[data-part=share]").getByRole("button", { name: "Add this scene as a step" }).click();
  await tab(page, "target");
  await page.locator("[data-do=tool][value=select]").click();
  await editAndTakePen();
  await expect(hint).toBeHidden();
  await expect(legend, "beside the desk").toBeVisible();
});

test("an autosave of the bare page at 16 couplings, with a heat map, still comes back", async ({ page }) => {
  const old = { version: 1, model: { couplings: 16 }, view: { density: true, grid: true, particles: true }, seed: 7 };
  await page.addInitScript(
    (old) => localStorage.setItem(`warpweft ${location.pathname} warpweft-page `, old),
    JSON.stringify(old),
  );
  await page.goto(PAGE);
  await adopt(page);
  expect(await saved(page)).toMatchObject({ ...old, version: 3, view: { ...old.view, tiles: false } });
});

for (const size of [
  [360, 640],
  [430, 930],
  [640, 360],
  [667, 375],
]) {
  test(`at ${size.join("×")} the stage stays in view, and scrolling the panel edits nothing`, async ({ browser }) => {
    const page = await phone(browser, size, "?autotrain=false");
    await button(page, "Model").tap();
    const [before, stage, panel] = [await saved(page), await box(page, ".stage"), await box(page, "aside")];
    expect(Math.min(stage.width, stage.height)).toBeGreaterThan(240);
    const slider = await box(page, "[data-do=couplings]");
    for (const y of [slider.y + slider.height / 2, panel.y + panel.height - 20]) {
      await swipe(page, [slider.x + 0.8 * slider.width, y], [0, -100]);
    }
    await expect.poll(() => page.locator("aside").evaluate((panel) => panel.scrollTop)).toBeGreaterThan(50);
    expect(await saved(page)).toEqual(before);
    await button(page, "Reset").tap();
    expect(await box(page, ".stage")).toEqual(stage);
    await page.evaluate(() => figure.load("why-swaps"));
    await page.locator("aside").evaluate((panel) => panel.scrollTo(0, 0));
    await expect(page.locator(".words blockquote")).toBeInViewport({ ratio: 1 });
    await page.close();
  });
}

test("on a phone the filmstrip is swiped, a tap picks a still, and nothing covers the probe", async ({ browser }) => {
  const page = await phone(browser, [360, 640], "?autotrain=false");
  const [film, scrolled] = [await box(page, ".film"), () => page.locator(".film").evaluate((film) => film.scrollLeft)];
  await expect.poll(scrolled).toBeGreaterThan(300);
  const before = await scrolled();
  await swipe(page, [film.x + 20, film.y + 20], [150, 0]);
  await expect.poll(scrolled).toBeLessThan(before - 100);
  expect(await page.evaluate(() => figure.time)).toBe(32);
  await page.locator(".stills canvas").nth(3).tap();
  await expect.poll(() => page.evaluate(() => figure.time)).toBe(6);

  for (const name of ["View", "Probe a point"]) await button(page, name).tap();
  await page.evaluate(() => (figure.time = figure.duration));
  const stage = await box(page, ".stage");
  for (const down of [0.2, 0.45, 0.55, 0.75]) {
    const [x, y] = [stage.x + 0.8 * stage.width, stage.y + down * stage.height];
    await page.touchscreen.tap(x, y);
    const covers = (sums) => sums === null || (y > sums.y - 10 && y < sums.y + sums.height + 10);
    await expect.poll(async () => covers(await box(page, ".sums"))).toBe(false);
  }
  await page.close();
});

test("in a long page, a swipe on empty ground scrolls, and one on a shape drags it", async ({ browser }) => {
  const page = await phone(browser, [390, 700], "?autotrain=false#eight");
  await page.evaluate(() => {
    for (const part of [document.documentElement, document.body])
      part.style.cssText = "height: auto; overflow: visible";
    figure.style.cssText = "position: relative; height: 600px; margin-bottom: 2000px";
  });
  const before = await saved(page);
  await swipe(page, await toClient(page, [2, 0]), [0, -40]);
  expect(await page.evaluate(() => scrollY)).toBe(0);
  expect((await saved(page)).target).not.toEqual(before.target);
  await swipe(page, await toClient(page, [0, 0]), [0, -120]);
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(50);
  expect((await saved(page)).view).toEqual(before.view);
  await page.close();
});
