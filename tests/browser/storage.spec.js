// The browser's own storage: what fits, what is taken over from older pages, and what happens when it fails.
import { copyFileSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/tools.js";
import { button, downloaded, drop, part } from "./files.js";
import { adopt, drag, expect, fitted, open, PAGE, reload, saved, test } from "./support.js";

const fixture = (name) => readFileSync(`${root}tests/scenes/${name}`, "utf8");
const listed = (page) => part(page, "yours-list").locator("th");

async function write(page, title) {
  await button(page, "Copy step").click();
  await page.getByLabel("Title of the lecture").fill(title);
}

async function expectInYours(page, titles) {
  await button(page, "Yours").click();
  await expect(listed(page)).toHaveText(titles);
}

test("a semester of 14 lectures of 30 trained steps is kept, and so is its backup @slow", async ({ page, browser }) => {
  test.setTimeout(300_000);
  await open(page, "#moons");
  await fitted(page);
  const [trained, sampled] = [await saved(page), JSON.parse(fixture("version-2-sampled.json"))];
  const titles = Array.from({ length: 14 }, (_, week) => `Week ${14 - week}`);
  for (const title of titles.toReversed()) {
    const steps = Array.from({ length: 30 }, (_, index) => ({
      title: `${index}`,
      scene: index === 9 ? sampled : trained,
    }));
    steps.unshift({ scene: { model: { couplings: 1 } }, goal: { kl: 9 }, controls: ["layers"], locks: ["training"] });
    await drop(page, "lecture.json", JSON.stringify({ version: 3, lecture: { title, steps } }));
    await expect(page.locator("[data-text=lecture-name]")).toHaveText(title);
    await page.locator('[data-do="term:1"]').fill("0.25");
    await button(page, "Hand in").click();
    await page.getByLabel("Your name").fill("Ada");
    await part(page, "picker").setInputFiles(await downloaded(page, "Save as a file"));
    await expect(page.locator("[data-text=marked]")).toContainText("1 hand-in");
    await button(page, "Leave").click();
  }
  await reload(page);
  await expectInYours(page, titles);
  const other = await browser.newPage();
  await open(other);
  await part(other, "picker").setInputFiles(await downloaded(page, "Save a backup"));
  for (const copy of [page, other]) {
    await expect(listed(copy)).toHaveText(titles);
    await button(copy, "Week 1").click();
    await expect(copy.locator('[data-do="term:1"]')).toHaveValue("0.25");
    await button(copy, "Mark").click();
    await expect(copy.locator("[data-text=marked]")).toHaveText("1 hand-in, of which 1 met every goal.");
    const { steps } = (await saved(copy)).lecture;
    expect([steps[30].scene.weights, steps[10].scene.sampled]).toMatchObject([trained.weights, sampled.sampled]);
  }
  await other.close();
});

test("a query and a renamed copy show the same work, and Delete can be undone", async ({ page }) => {
  await open(page, "?autotrain=false#the-swap");
  await write(page, "Mine <b>");
  const copy = test.info().outputPath("flows (1).html");
  copyFileSync(`${root}dist/index.html`, copy);
  for (const address of [`${PAGE}?fbclid=abc&theme=dark`, pathToFileURL(copy).href]) {
    await page.goto(address);
    await adopt(page);
    await expectInYours(page, ["Mine <b>"]);
  }
  await button(page, "Delete Mine <b>").click();
  await reload(page);
  await expectInYours(page, []);
  await button(page, "Restore Mine <b>").click();
  await button(page, "Mine <b>").click();
  await expect(page.locator("[data-text=heading]")).toHaveText("The permutation");
});

test("what versions 1 and 2 stored is taken over, once", async ({ page }) => {
  await page.addInitScript(
    (entries) => {
      if (localStorage.length > 0) return;
      for (const [key, value] of entries) localStorage.setItem(key, value);
    },
    JSON.parse(fixture("version-1-and-2-storage.json")),
  );
  await open(page, "#eight");
  expect((await saved(page)).seed).toBe(11);
  await open(page, "#rings");
  await expect.poll(async () => (await saved(page)).seed).toBe(22);
  await open(page, "#shift-a-gaussian");
  await expect(page.locator("[data-text=verdict]")).toContainText("Goal met");
  await button(page, "Yours").click();
  await button(page, "Delete Old lecture").click();
  await reload(page);
  await button(page, "Yours").click();
  await expect(listed(page)).toHaveCount(3);
  await button(page, "Restore Old lecture").click();
  await button(page, "Old lecture").click();
  expect((await saved(page)).lecture.steps.map(({ text }) => text)).toEqual(["First words", "Second words"]);
});

test("a tab takes up a newer tab's drawing before it changes it", async ({ context }) => {
  const [older, newer] = [await context.newPage(), await context.newPage()];
  for (const page of [older, newer]) await open(page, "?autotrain=false#eight");
  await drag(newer, [2, 0], [2.4, 0.4]);
  await reload(newer);
  const [first] = (await saved(newer)).target.shapes;
  await drag(older, [-2, 0], [-2.4, -0.4]);
  await older.close({ runBeforeUnload: true });
  await expect
    .poll(async () => {
      await reload(newer);
      return (await saved(newer)).target.shapes.filter(({ mean }) => Math.abs(mean[0]) > 2.2);
    })
    .toEqual([first, expect.anything()]);
});

const FAULTS = {
  "store nothing": (page) =>
    page.addInitScript(() => {
      IDBFactory.prototype.open = () => {
        throw new DOMException("Denied.", "SecurityError");
      };
    }),
  "is full": (page) =>
    page.addInitScript(() => {
      IDBObjectStore.prototype.put = () => {
        throw new DOMException("Full.", "QuotaExceededError");
      };
    }),
};

for (const [cause, arrange] of Object.entries(FAULTS)) {
  test(`where storage says "${cause}", the page warns, asks before it is left, and gives the file`, async ({
    page,
    browser,
  }) => {
    await arrange(page);
    await open(page, "?autotrain=false#the-swap");
    await expect(page.locator(".warning")).toBeHidden();
    await write(page, "At risk");
    await expect(page.locator(".warning")).toContainText(cause);
    const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss().then(() => dialog.type()));
    await page.close({ runBeforeUnload: true });
    expect(await asked).toBe("beforeunload");
    const file = await downloaded(page, "Save my work as a file");
    await expect(page.locator(".warning")).toBeHidden();

    const other = await browser.newPage();
    await open(other);
    await part(other, "picker").setInputFiles(file);
    await expect(listed(other)).toHaveText(["At risk"]);
    await other.close();
  });
}

test("in a frame that drops downloads, saving a file does not end the warning", async ({ page }) => {
  await page.setContent('<iframe sandbox="allow-scripts" width="1200" height="680"></iframe>');
  const html = readFileSync(`${root}dist/index.html`, "utf8").replace("<warp-weft ", '<warp-weft scene="the-swap" ');
  await page.locator("iframe").evaluate((frame, html) => (frame.srcdoc = html), html);
  const frame = page.frameLocator("iframe");
  await write(frame, "At risk");
  await button(frame, "Save my work as a file").click();
  await expect(frame.locator("[data-text=notice]")).toContainText("downloads may be blocked");
  await expect(frame.locator(".warning")).toBeVisible();
});

test("work is kept if the page is left while a database that was closed is opening again", async ({ page }) => {
  await page.addInitScript(() => {
    const { open } = IDBFactory.prototype;
    IDBFactory.prototype.open = function (...parts) {
      // Only the first opening of a page ever answers.
      if (window.opening) return new EventTarget();
      window.opening = open.apply(this, parts);
      return opening;
    };
  });
  await open(page, "?autotrain=false#the-swap");
  await page.evaluate(() => opening.result.dispatchEvent(new Event("close")));
  await write(page, "Written late");
  await reload(page);
  await expectInYours(page, ["Written late"]);
});
