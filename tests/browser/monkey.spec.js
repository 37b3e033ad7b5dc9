// A seeded monkey. MONKEY_ACTIONS=5000 MONKEY_SEED=2 makes it a long run.
import { PNG } from "pngjs";
import { dice, expect, open, saved, settled, test } from "./support.js";

const ACTIONS = Number(process.env.MONKEY_ACTIONS ?? 250);
const SIZES = [
  [1280, 720],
  [390, 844],
  [900, 500],
  [1100, 800],
  [700, 450],
];
const EDITING_KEYS = ["n", "N", "a", "d", "Delete", "ArrowLeft", "ArrowUp", "+", "-", "[", "w", "b", "c", "E", "R"];
const VIEWING_KEYS = [
  " ",
  "j",
  "l",
  "Home",
  "End",
  "r",
  "L",
  ">",
  "t",
  "T",
  "s",
  "1",
  "2",
  "3",
  "z",
  "Z",
  "x",
  "0",
  "p",
  "v",
];

function monkey(page, { next, pick }) {
  const onStage = async () => {
    const box = await page.locator(".stage").boundingBox();
    return [box.x + box.width * (0.15 + 0.7 * next()), box.y + box.height * (0.15 + 0.7 * next())];
  };
  const key = async (keys) => {
    await page.evaluate(() => figure.shadowRoot.activeElement?.blur());
    await page.keyboard.press(pick(keys));
  };
  /** Works one of the controls that can be seen, with a leaning to its ends. All at once, as the panels may change. */
  const control = (selector) =>
    page.evaluate(
      ([selector, which, share]) => {
        const parts = [...figure.shadowRoot.querySelectorAll(selector)].filter((part) => part.checkVisibility());
        const part = parts[Math.floor(which * parts.length)];
        if (part?.tagName === "BUTTON") return part.click();
        if (part?.tagName === "SELECT") part.selectedIndex = Math.round(share * (part.length - 1));
        else if (part?.type === "range") part.value = Number(part.min) + (part.max - part.min) * share;
        else return;
        for (const name of ["input", "change"]) part.dispatchEvent(new Event(name, { bubbles: true }));
      },
      [selector, next(), pick([0, 1, next(), next(), next(), next() ** 2])],
    );
  const bring = (bytes, type) =>
    page.evaluate(
      ([bytes, type]) => figure.importData(new Blob([new Uint8Array(bytes)], { type })).catch(String),
      [[...bytes], type],
    );

  const edits = {
    async drag() {
      await page.mouse.move(...(await onStage()));
      await page.mouse.down();
      await page.mouse.move(...(await onStage()), { steps: 3 });
      // Keys do not wait for a drag to end.
      if (next() < 0.2) await page.keyboard.press(pick(["Escape", "Control+z", "PageDown", "Delete", " "]));
      await page.mouse.move(...(await onStage()), { steps: 2 });
      await page.mouse.up();
    },
    click: async () => page.mouse.click(...(await onStage())),
    key: () => key(EDITING_KEYS),
    undo: () => key(["Control+z", "Control+z", "Control+y"]),
    panel: () => control("aside section [data-do]"),
    dial: () => control(".card [data-do], .argument button, .tools [data-do]"),
    async model() {
      await page.locator("[data-do=tab][value=model]").dispatchEvent("click");
      await control("[data-do=family], [data-do=mixing], [data-do=base], [data-do=rate], [data-do=conditioner]");
    },
    lesson: () => control("[data-do=why-universal], header nav [data-do]"),
    write: () => control(".desk [data-do], [data-do=add-step]"),
    table: () =>
      bring(
        Buffer.from(Array.from({ length: pick([0, 1, 40]) }, () => `${next()},${next() ** 3}`).join("\n")),
        "text/csv",
      ),
    picture() {
      const picture = new PNG({ width: 12, height: 9 });
      picture.data.set(picture.data.map(() => 255 * next()));
      return bring(PNG.sync.write(picture), "image/png");
    },
  };
  const looks = {
    async exhibit() {
      await page.locator("[data-part=open-gallery]").dispatchEvent("click");
      await control("[data-do=experiment]");
    },
    tab: () => control("[data-do=tab]"),
    transport: () => control(".transport [data-do], .film input"),
    view: () => key(VIEWING_KEYS),
    async resize() {
      const [width, height] = pick(SIZES);
      await page.setViewportSize({ width, height });
    },
    async export() {
      const size = await page.evaluate(
        async (kind) => (await figure.export(kind, { width: 320 })).size,
        pick(["json", "svg", "png", "html"]),
      );
      expect(size).toBeGreaterThan(100);
    },
  };
  return { edits, looks };
}

/** What must hold after any action. Gives the target, and whether it is a lesson's. */
async function inspect(page) {
  // An exhibit of several flows has no density to give.
  const density = await page
    .evaluate(() => figure.logDensity([0.1, 0.2])[0])
    .catch((error) => expect(error.message).toContain("does not show one flow"));
  const { json, words, time, failed } = await page.evaluate(() => ({
    json: JSON.stringify(figure.save()),
    words: figure.shadowRoot.querySelector(".app").textContent,
    time: figure.time,
    failed: !figure.shadowRoot.querySelector(".failure").hidden,
  }));
  expect({ failed, density: Number.isNaN(density), time: Number.isNaN(time) }).toEqual({
    failed: false,
    density: false,
    time: false,
  });
  // JSON writes a NaN as null.
  expect(`${json} ${words}`).not.toMatch(/null|NaN/);
  const { lecture, step = 0, ...scene } = JSON.parse(json);
  const { target, lesson } = lecture?.steps[step].scene ?? scene;
  return { target, inLesson: Boolean(lesson ?? lecture) };
}

test("a monkey breaks nothing, loses nothing, and leaves a scene that saves and loads @slow", async ({ page }) => {
  test.setTimeout(120_000 + 2000 * ACTIONS);
  const random = dice(Number(process.env.MONKEY_SEED ?? 1));
  const { edits, looks } = monkey(page, random);
  const names = [...Object.keys({ ...edits, ...looks }), "drag", "drag", "dial", "exhibit", "panel"];
  await open(page, "#moons");

  let before = await inspect(page);
  let own = before.target;
  for (let action = 1; action <= ACTIONS; action += 1) {
    const name = random.pick(names);
    await test.step(`${action}: ${name}`, async () => {
      await (edits[name] ?? looks[name])();
      const after = await inspect(page);
      if (name in looks && !after.inLesson) expect(after.target, "looking changes no target").toEqual(before.target);
      if (before.inLesson && !after.inLesson) expect(after.target, "a lesson loses no scene").toEqual(own);
      if (!after.inLesson) own = after.target;
      before = after;
      if (action % 50 === 0 && !after.inLesson && after.target.shapes.length > 0) {
        expect((await page.evaluate(() => figure.train({ steps: 3 }))).steps, "the worker answers").toBe(3);
      }
    });
  }

  // Slow motion would take minutes to end.
  const slow = page.locator("[data-do=slow][aria-pressed=true]");
  if (await slow.count()) await slow.dispatchEvent("click");
  await page.locator("[data-do=leave]").dispatchEvent("click");
  await page.evaluate(() => figure.pause());
  await settled(page);
  await page.locator("header [data-do=exhibit]").dispatchEvent("click");
  await page.locator("[data-do=end-rewind]").dispatchEvent("click");
  await settled(page);
  const [scene, densities] = [await saved(page), () => page.evaluate(() => [...figure.logDensity([0.1, 0.2, -1, 1])])];
  const expected = await densities();
  await page.evaluate((scene) => {
    figure.setAttribute("autotrain", "false");
    return figure.load(scene);
  }, scene);
  expect(await saved(page)).toEqual(scene);
  if (scene.weights) expect(await densities()).toEqual(expected);
});
