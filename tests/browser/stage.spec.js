// The main job: dragging shapes, training and playing the layers.
import { readFileSync } from "node:fs";
import { adopt, blob, drag, expect, fitted, open, PAGE, saved, sceneOf, stats, test, toClient } from "./support.js";

const THREE = sceneOf(blob(-1.5, -1), blob(1.5, -1), blob(0, 1.5));
const button = (page, name) => page.getByRole("button", { name, exact: true });
const time = (page) => page.evaluate(() => figure.time);
const density = (page, point) => page.evaluate((point) => Math.exp(figure.logDensity(point)[0]), point);

async function openThree(page) {
  await open(page);
  await page.evaluate((scene) => figure.load(scene), THREE);
  await fitted(page);
}

/** The stage's colour at a point of the plane. */
function colourAt(page, point) {
  return page.evaluate((point) => {
    const stage = figure.shadowRoot.querySelector("[data-part=stage]");
    const [[x, y], box] = [figure.toClient(point), stage.getBoundingClientRect()];
    const scale = stage.width / box.width;
    return [...stage.getContext("2d").getImageData((x - box.left) * scale, (y - box.top) * scale, 1, 1).data];
  }, point);
}

test("the page opens from disk, fits, plays by itself and asks the network for nothing", async ({ page }) => {
  const requests = [];
  page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || requests.push(request.url()));
  await page.goto(PAGE);
  await adopt(page);
  await expect(page.getByText("Drag a shape, and")).toBeVisible();
  await page.waitForFunction(() => figure.time > 0 && figure.time < figure.duration);
  expect((await stats(page)).kl).toBeLessThan(0.05);
  expect(requests).toEqual([]);
  const stage = await page.locator("[data-part=stage]").boundingBox();
  expect([stage.width / 1280 > 0.6, stage.height / 720 > 0.7]).toEqual([true, true]);
  expect(await page.locator("aside").evaluate((panel) => panel.scrollHeight - panel.clientHeight)).toBeLessThan(2);
});

test("the model's density follows a dragged shape, during the drag and on the stage", async ({ page }) => {
  await openThree(page);
  for (const name of ["View", "Density"]) await button(page, name).click();
  const [from, to] = [
    [0, 1.5],
    [2, 1.5],
  ];
  expect(await density(page, to)).toBeLessThan(0.01);
  await page.mouse.move(...(await toClient(page, from)));
  await page.mouse.down();
  await page.mouse.move(...(await toClient(page, to)), { steps: 30 });
  await expect.poll(() => density(page, to)).toBeGreaterThan(0.4);
  await page.mouse.up();
  await fitted(page);
  expect(await density(page, from)).toBeLessThan(0.02);
  expect((await stats(page)).kl).toBeLessThan(0.05);
  expect((await saved(page)).target.shapes[2].mean[0]).toBeCloseTo(2, 1);
  await expect.poll(async () => (await colourAt(page, to))[0]).toBeLessThan(130);
  expect((await colourAt(page, [0, 2]))[0]).toBeGreaterThan(235);
});

test("corners resize, the knob turns, a tool adds and Delete removes", async ({ page }) => {
  await open(page, "?autotrain=false");
  await page.evaluate((scene) => figure.load(scene), { ...sceneOf(blob(0, 0, 0.5)), view: { zoom: 1.001 } });
  const shapes = async () => (await saved(page)).target.shapes;
  await drag(page, [0, 0]);
  await drag(page, [1.15, 1.15], [2.15, 0.65]);
  expect((await shapes())[0].sd).toEqual([expect.closeTo(1, 1), expect.closeTo(0.25, 1)]);
  await drag(page, [0, 0.97], [-1, 1]);
  expect((await shapes())[0].angle).toBeCloseTo(Math.PI / 4, 1);
  for (const name of ["Target", "Draw a blob"]) await button(page, name).click();
  await drag(page, [2.5, -2]);
  expect((await shapes())[1].mean).toEqual([expect.closeTo(2.5, 1), expect.closeTo(-2, 1)]);
  await page.keyboard.press("Delete");
  expect(await shapes()).toHaveLength(1);
  expect((await stats(page)).steps).toBe(0);
});

test("a finger drags a shape on a phone, and two fingers zoom", async ({ browser }) => {
  const page = await browser.newPage({ viewport: { width: 390, height: 800 }, hasTouch: true, deviceScaleFactor: 2 });
  await open(page, "?autotrain=false#eight");
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...points) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
  await touch("touchStart", await toClient(page, [2, 0]));
  await touch("touchMove", await toClient(page, [0.5, 0.5]));
  await touch("touchEnd");
  const { target } = await saved(page);
  expect(target.shapes[0].mean).toEqual([expect.closeTo(0.5, 1), expect.closeTo(0.5, 1)]);
  const span = async () => (await toClient(page, [1, 0]))[0] - (await toClient(page, [0, 0]))[0];
  const before = await span();
  await touch("touchStart", [170, 250], [230, 250]);
  await touch("touchMove", [140, 250], [260, 250]);
  await touch("touchEnd");
  expect([(await saved(page)).target, (await span()) / before]).toEqual([target, expect.closeTo(2, 1)]);
  expect(await page.locator("[data-part=stage]").evaluate((stage) => stage.width)).toBe(780);
  await page.close();
});

test("the filmstrip and the keys move through the layers", async ({ page }) => {
  await open(page, "?autotrain=false");
  const still = async (index) => {
    const { x, y, width } = await page.locator(".stills canvas").nth(index).boundingBox();
    return [x + 0.7 * width, y + 20];
  };
  await page.mouse.click(...(await still(5)));
  expect(await time(page)).toBe(10);
  await expect(page.locator(".where")).toHaveText("After coupling 5 of 16");
  await page.mouse.down();
  await page.mouse.move(...(await still(8)), { steps: 4 });
  await page.mouse.up();
  expect(Math.abs((await time(page)) - 16)).toBeLessThan(1.5);
  await page.keyboard.press("Home");
  for (const [stop, formula] of [
    [2, "x′ = x·exp s(y) + t(y)"],
    [4, "y′ = y·exp s(x) + t(x)"],
    [6, "x′ = x·exp s(y) + t(y)"],
  ]) {
    await page.keyboard.press("ArrowRight");
    await expect.poll(() => time(page)).toBe(stop);
    await expect(page.locator(".formula")).toHaveText(formula);
  }
  await page.keyboard.press("r");
  await expect.poll(() => time(page)).toBe(0);
});

test("training can be paused, stepped and reset, and a fitted page falls idle", async ({ page }) => {
  await open(page, "#moons");
  for (const name of ["Model", "Slow"]) await button(page, name).click();
  await button(page, "Reset").click();
  await button(page, "Pause").click();
  await button(page, "Reset").click();
  await button(page, "Step").click();
  await expect.poll(() => stats(page)).toMatchObject({ steps: 10, training: false });
  await button(page, "Slow").click();
  await button(page, "Resume").click();
  await fitted(page);
  const framesAskedFor = () =>
    page.evaluate(async () => {
      const [request, asked] = [requestAnimationFrame, []];
      window.requestAnimationFrame = (callback) => asked.push(callback) && request(callback);
      await new Promise((resolve) => setTimeout(resolve, 500));
      window.requestAnimationFrame = request;
      return asked.length;
    });
  await expect.poll(framesAskedFor).toBe(0);
});

test("the members agree with each other, and refusals change nothing", async ({ page }) => {
  await open(page, "?autotrain=false");
  const found = await page.evaluate(async (scene) => {
    const trained = async () => {
      await figure.load(scene);
      return [await figure.train({ steps: 300 }), JSON.stringify(figure.save())];
    };
    const [[outcome, first], [, second]] = [await trained(), await trained()];
    const [x, y, ax, ay, bx, by] = figure.forward([0.3, -0.2, 0.3 + 1e-7, -0.2, 0.3, -0.2 + 1e-7]);
    const determinant = ((ax - x) * (by - y) - (ay - y) * (bx - x)) / 1e-14;
    const bad = [{}, { ...scene, model: { couplings: 65 } }, { ...scene, model: { method: "guess" } }];
    const refused = [...bad.map((scene) => figure.load(scene)), figure.train({ steps: -1 })];
    return {
      outcome,
      repeats: first === second,
      back: [...figure.inverse([x, y])],
      gap: figure.logDensity([x, y])[0] + 0.065 + Math.log(2 * Math.PI * determinant),
      refusals: await Promise.all(refused.map((promise) => promise.catch((error) => error.message))),
      unchanged: JSON.stringify(figure.save()) === first,
    };
  }, THREE);
  expect(found).toMatchObject({
    outcome: { steps: 300, batch: 256 },
    repeats: true,
    back: [expect.closeTo(0.3, 9), expect.closeTo(-0.2, 9)],
    gap: expect.closeTo(0, 4),
    refusals: [/version/, /65 couplings.*64/, /method/, /steps/].map((cause) => expect.stringMatching(cause)),
    unchanged: true,
  });
});

test("without WebAssembly the page says so", async ({ page }) => {
  await page.addInitScript(() => delete window.WebAssembly);
  await page.goto(PAGE);
  await expect(page.getByRole("alert")).toContainText("could not start");
});

test("a browser that is too old is told which one it needs", async ({ page }) => {
  await page.addInitScript(() => delete AbortSignal.any);
  await page.goto(PAGE);
  await expect(page.getByRole("alert")).toContainText("Firefox 124");
});

test("a browser that cannot parse the script is told so", async ({ context }) => {
  const page = await context.newPage();
  await page.setContent(readFileSync(new URL(PAGE), "utf8").replace("function warpweftBundle", "not JavaScript"));
  await expect(page.locator("warp-weft")).toContainText("needs a browser from");
});

test("after a panic the page says so", async ({ page }) => {
  // Without memory to grow into, the module's next large allocation fails.
  await page.addInitScript(() => {
    const instantiate = WebAssembly.instantiate;
    WebAssembly.instantiate = async (...parts) => (window.wasm = await instantiate(...parts));
  });
  await open(page, "?autotrain=false");
  await page.evaluate(() => {
    const { memory } = wasm.exports;
    memory.grow(65536 - memory.buffer.byteLength / 65536);
    try {
      figure.forward(new Float64Array(2e7));
    } catch {}
  });
  await expect(page.getByRole("alert")).toContainText("has stopped");
});

test("a chart that changed while hidden is painted on return, and Space plays after a click", async ({ page }) => {
  await open(page, "?autotrain=false");
  const chart = () => page.locator("[data-part=progress]").evaluate((chart) => chart.toDataURL());
  await button(page, "Model").click();
  await page.waitForFunction(() => figure.shadowRoot.querySelector("[data-part=progress]").width !== 300);
  const flat = await chart();
  await button(page, "Target").click();
  await page.evaluate(() => figure.train({ steps: 300 }));
  await expect(page.locator("[data-text=steps]")).toHaveText("KL over 300 steps");
  await button(page, "Model").click();
  await expect.poll(chart).not.toBe(flat);
  await page.keyboard.press("Space");
  await expect(button(page, "Pause the layers")).toBeVisible();
});
