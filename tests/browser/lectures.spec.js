// A lecturer's path, with the built file alone: write, pass on, have solved, mark, and publish a figure.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/tools.js";
import { button, downloaded, drop, exported, HOSTILE, needs, part, savedAs, shareAs, tab } from "./files.js";
import { adopt, dice, expect, open, reload, SHIFT_EXERCISE, saved, settled, test } from "./support.js";

const small = { version: 1, model: { couplings: 2 } };
const WEEK_7 = {
  version: 2,
  lecture: {
    title: "Week 7",
    steps: [
      { title: HOSTILE.slice(0, 60), text: `Here $p_\\theta(x)$ has KL {{kl}}. [On](#2) ${HOSTILE}`, scene: small },
      SHIFT_EXERCISE,
    ],
  },
};

const load = (page, lecture) => page.evaluate((lecture) => figure.load(lecture), lecture);
const heading = (page) => page.locator("[data-text=heading]");

async function type(page, label, text) {
  await page.getByLabel(label).click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type(text);
}

async function freshBrowser(browser, path) {
  const page = await (await browser.newContext({ viewport: { width: 1280, height: 720 } })).newPage();
  await page.goto(pathToFileURL(path).href);
  await adopt(page);
  return page;
}

async function exportByMenu(page, name) {
  const path = await savedAs(page, name);
  await page.keyboard.press("Escape");
  return path;
}

test("a lecture is written, opened elsewhere, solved, handed in, marked, and put into LaTeX @slow", async ({
  page,
  browser,
}) => {
  test.setTimeout(240_000);
  const [pdflatex, pdftotext] = [needs("PDFLATEX", ["pdflatex"]), needs("PDFTOTEXT", ["pdftotext"])];
  await open(page);
  await button(page, "Share").click();
  await part(page, "share").getByRole("button", { name: "Add this scene as a step" }).click();
  await type(page, "Title of the lecture", "Week 7");
  for (const [index, preset] of ["moons", "eight", "rings", "pinwheel", "moons"].entries()) {
    if (index > 0) await button(page, "Add step").click();
    await tab(page, "target");
    await button(page, preset).click();
    await tab(page, "flow");
    await type(page, "Title of the step", index < 4 ? `On ${preset}` : "Your turn");
    await type(page, "Text of the step", `Step $n = ${index + 1}$ has KL {{kl}}.`);
    await expect(page.locator(".words math mn")).toHaveText(String(index + 1));
    await settled(page);
  }
  await tab(page, "model");
  await page.getByRole("slider", { name: "Couplings" }).click({ position: { x: 1, y: 8 } });
  await tab(page, "flow");
  for (const name of ["Goal", "Lock target", "Depth"]) await button(page, name).click();
  await type(page, "Most layers", "8");
  await settled(page);
  await button(page, "On moons").click();
  await button(page, "Edit").click();
  const file = await exportByMenu(page, "HTML page");

  const student = await freshBrowser(browser, file);
  await expect(heading(student)).toHaveText("On moons");
  await expect(student.locator(".words .live")).toHaveText(/^0\.0\d+$/);
  for (let turn = 0; turn < 4; turn++) await student.keyboard.press("PageDown");
  await expect(student.locator("[data-text=verdict]")).toContainText("so far");
  for (let more = 0; more < 6; more++) await student.getByRole("slider", { name: "Couplings" }).press("ArrowRight");
  await settled(student);
  await expect(student.locator("[data-text=verdict]")).toContainText("Goal met");
  const kl = await student.evaluate(() => figure.stats().kl);
  await button(student, "Hand in").click();
  await type(student, "Your name", "=Ada");
  const handIn = await downloaded(student, "Save as a file");
  await student.context().close();

  await button(page, "Mark").click();
  await drop(page, "ada.json", readFileSync(handIn, "utf8"));
  await button(page, "=Ada").click();
  await expect(page.locator(".guest p")).toHaveText("Handed in by =Ada");
  expect(readFileSync(await downloaded(page, "Save as CSV"), "utf8")).toContain(`'=Ada,${kl.toFixed(4)},7,yes,`);

  const folder = test.info().outputPath();
  copyFileSync(await exportByMenu(page, "PDF"), `${folder}/figure.pdf`);
  const body = "\\begin{document}\\includegraphics[width=\\linewidth]{figure.pdf}\\end{document}";
  writeFileSync(`${folder}/paper.tex`, `\\documentclass{article}\\usepackage{graphicx}\\pagestyle{empty}${body}`);
  execFileSync(pdflatex, ["-interaction=nonstopmode", "-halt-on-error", "paper.tex"], { cwd: folder });
  expect(execFileSync(pdftotext, ["paper.pdf", "-"], { cwd: folder, encoding: "utf8" })).toContain(
    "After coupling 7 of 7",
  );
});

test("load, step, save and link work on a whole lecture, whose words stay text", async ({ page, browser }) => {
  await open(page);
  expect(await page.evaluate(() => figure.step)).toBeNull();
  await load(page, WEEK_7);
  await expect(heading(page)).toHaveText(HOSTILE.slice(0, 60));
  await expect(page.locator(".words math").first()).toBeVisible();
  await button(page, "On").click();
  expect(await page.evaluate(() => [figure.step, window.hit])).toEqual([1, undefined]);
  await expect(page.evaluate(() => (figure.step = 2))).rejects.toThrow("from 0 to 1");
  await page.locator('[data-do="term:1"]').fill("1");
  await expect(page.locator("[data-text=verdict]")).toContainText("Goal met");

  await page.evaluate(() => (figure.step = 0));
  expect((await saved(page)).lecture.steps).toMatchObject(
    WEEK_7.lecture.steps.map(({ title, text }) => ({ title, text })),
  );
  for (const [options, verdict] of [
    [undefined, "so far"],
    [{ work: true }, "Goal met"],
  ]) {
    const other = await browser.newPage();
    await open(other, await page.evaluate((options) => figure.link(options), options));
    await other.keyboard.press("PageDown");
    await expect(other.locator("[data-text=verdict]")).toContainText(verdict);
    await other.close();
  }
});

test("Share leaves the lecturer's solution out unless it is asked for, each time", async ({ page }) => {
  await open(page);
  await load(page, { ...WEEK_7, step: 1 });
  await page.locator('[data-do="term:1"]').fill("1 + 0x");
  for (const isAsked of [false, true, false]) {
    await shareAs(page, "JSON");
    if (isAsked) await button(page, "Include my work").click();
    for (const kind of ["JSON", "HTML page", "Whole deck"]) {
      expect(readFileSync(await savedAs(page, kind), "utf8").includes("1 + 0x"), kind).toBe(isAsked);
    }
    await page.keyboard.press("Escape");
  }
});

test("Page Down stays in a step's text while it is typed, and Ctrl+Z on the stage leaves it", async ({ page }) => {
  await open(page, "?autotrain=false#the-swap");
  await button(page, "Copy track").click();
  const step = await page.evaluate(() => figure.step);
  await type(page, "Text of the step", "Before");
  await page.keyboard.press("PageDown");
  await page.keyboard.type(" and after");
  await part(page, "stage").focus();
  await page.keyboard.press("ControlOrMeta+z");
  expect((await saved(page)).lecture.steps[step].text).toBe("Before and after");
  expect(await page.evaluate(() => figure.step)).toBe(step);
});

test("a lecture that is being written comes back after a reload", async ({ page }) => {
  await open(page, "?autotrain=false#the-swap");
  await button(page, "Copy step").click();
  await type(page, "Text of the step", "Mine: $\\frob$");
  await expect(page.locator("[data-part=words]")).toContainText("Unknown command");
  await page.reload();
  await adopt(page);
  await expect(page.getByLabel("Text of the step")).toHaveValue("Mine: $\\frob$");
});

test("Hand in finishes an exercise that was left while it trained, and its file restores it", async ({
  page,
  browser,
}) => {
  await open(page, "#two-modes-in-one-layer");
  await part(page, "families").selectOption("spline");
  await page.keyboard.press("PageDown");
  await button(page, "Hand in").click();
  await type(page, "Your name", "Ada");
  const file = await downloaded(page, "Save as a file");
  await expect(part(page, "hand-in-list").locator("[data-is-met=true]")).toHaveCount(1);
  expect(await page.evaluate(() => figure.step)).toBe(7);

  const other = await browser.newPage();
  await open(other, "#shift-a-gaussian");
  await button(other, "Hand in").click();
  await part(other, "hand-in-picker").setInputFiles(file);
  await expect(other.getByLabel("Your name")).toHaveValue("Ada");
  await expect(part(other, "steps")).toContainText("✓ Two modes");
  await other.close();
});

test("a platform's zip and its folders are marked, and the table outlasts a reload", async ({ page }) => {
  const folder = test.info().outputPath("class");
  mkdirSync(`${folder}/Di Other_104`, { recursive: true });
  writeFileSync(`${folder}/Di Other_104/essay.pdf`, "%PDF-1.7 \u0001\u0002");
  writeFileSync(`${folder}/.DS_Store`, "\u0000");
  copyFileSync(`${root}tests/scenes/version-2-hand-in.json`, `${folder}/ann.json`);
  await open(page, "?autotrain=false");
  await part(page, "picker").setInputFiles(`${root}tests/scenes/version-2-homework.json`);
  await button(page, "Mark").click();
  await part(page, "picker").setInputFiles(`${root}tests/scenes/version-2-hand-ins.zip`);
  await expect(page.locator("[data-text=marked]")).toContainText("3 hand-ins");
  await part(page, "folder-picker").setInputFiles(folder);
  const names = ["Ann Example", "Bo Sample", "Cy Test", "class/Di Other_104/essay.pdf"];
  for (const isReloaded of [false, true]) {
    if (isReloaded) await reload(page).then(() => button(page, "Mark").click());
    await expect(page.locator(".marks th[scope=row]")).toHaveText(names);
    await expect(page.locator(".marks .note")).toHaveText(/^Not read\. This is not a hand-in\./);
  }
  await page.getByText("Clear…").click();
  await button(page, "Remove these hand-ins for good").click();
  await expect(page.locator(".marks th")).toHaveCount(0);
});

test("a file of a zip that does not match its checksum is not marked", async ({ page }) => {
  const buffer = readFileSync(`${root}tests/scenes/version-2-hand-ins.zip`);
  // The last entry of the zip's directory is Cy's file, and has its checksum at this offset.
  buffer[buffer.lastIndexOf("PK\u0001\u0002") + 16] ^= 1;
  await open(page, "?autotrain=false");
  await part(page, "picker").setInputFiles(`${root}tests/scenes/version-2-homework.json`);
  await button(page, "Mark").click();
  await part(page, "picker").setInputFiles({ name: "class.zip", mimeType: "application/zip", buffer });
  await expect(page.locator(".marks th[scope=row]")).toHaveText(["Ann Example", "Bo Sample", /Cy Test\.json$/]);
  await expect(page.locator(".marks .note")).toHaveText("Not read. This file of the zip is damaged.");
});

test("zips that are cut short or damaged get rows that say so, and stop no marking @slow", async ({ page }) => {
  const zip = readFileSync(`${root}tests/scenes/version-2-hand-ins.zip`);
  const { next } = dice(1);
  const damaged = Array.from({ length: 300 }, (_, index) => {
    const buffer = Buffer.from(index % 5 === 0 ? zip.subarray(0, next() * zip.length) : zip);
    // Half of the changes fall in the directory at the end, where the sizes and places are.
    const span = index % 2 === 0 ? buffer.length : Math.min(400, buffer.length);
    for (let left = 1 + (index % 4); left > 0; left--) buffer[Math.floor(buffer.length - next() * span)] = next() * 256;
    return { name: `${index}.zip`, mimeType: "application/zip", buffer };
  });
  await open(page, "?autotrain=false");
  await part(page, "picker").setInputFiles(`${root}tests/scenes/version-2-homework.json`);
  await button(page, "Mark").click();
  await part(page, "picker").setInputFiles([...damaged, { name: "last.zip", mimeType: "", buffer: Buffer.from("PK") }]);
  const table = async () => readFileSync(await downloaded(page, "Save as CSV"), "utf8");
  await expect.poll(table).toContain("last.zip");
  const rows = (await table()).split("\n");
  for (const name of ["Ann Example", "Bo Sample", "Cy Test"])
    expect(rows).toContainEqual(expect.stringContaining(name));
  for (const { name } of damaged.filter(({ buffer }) => buffer.length < zip.length)) {
    expect(rows).toContainEqual(expect.stringMatching(`\\b${name}.*damaged`));
  }
});

test("a lecture becomes a deck with a live slide a step", async ({ page }) => {
  await open(page);
  await load(page, WEEK_7);
  const deck = await exported(page, "deck");
  copyFileSync(deck, `${deck}.html`);
  const requests = [];
  page.on("request", (request) => /^http/.test(request.url()) && requests.push(request.url()));

  await page.goto(pathToFileURL(`${deck}.html`).href);
  await expect(page.locator("section.present .live")).toHaveText(/^0\.\d+$/);
  await page.keyboard.press("PageDown");
  await expect(page.locator("section.present [data-text=heading]")).toHaveText("Your turn");
  await expect(page.locator("section.present").getByRole("button", { name: "Hand in" })).toBeVisible();

  await open(page);
  await part(page, "picker").setInputFiles(`${deck}.html`);
  await expect(part(page, "steps").locator("option")).toHaveCount(2);
  expect([requests, await page.evaluate(() => window.hit)]).toEqual([[], undefined]);
});

test("the page prints a lecture as its article @slow", async ({ page }) => {
  await open(page);
  await load(page, WEEK_7);
  const path = test.info().outputPath("handout.pdf");
  await page.pdf({ path });
  const text = execFileSync(needs("PDFTOTEXT", ["pdftotext"]), [path, "-"], { encoding: "utf8" });
  expect(text).toMatch(/Week 7[\s\S]*has KL 0\.\d+[\s\S]*2\. Your turn[\s\S]*Goal/);
  await expect(part(page, "stage")).toBeVisible();
});

test("300 pasted links are marked while the page goes on drawing", async ({ page }) => {
  await open(page);
  await load(page, { ...WEEK_7, step: 1 });
  await button(page, "Hand in").click();
  const links = await part(page, "student").evaluate((field) =>
    Array.from({ length: 300 }, (_, index) => {
      field.value = `Student ${index}`;
      field.dispatchEvent(new Event("input", { bubbles: true }));
      return field.getRootNode().querySelector("[data-part=hand-in-link]").value;
    }),
  );
  await page.keyboard.press("Escape");
  await page.evaluate(() => {
    window.counts = new Set();
    const watch = () => {
      counts.add(figure.shadowRoot.querySelector("[data-text=marked]").textContent);
      requestAnimationFrame(watch);
    };
    watch();
  });
  await drop(page, "links.txt", [...links, links[0].slice(0, -40)].join("\n"));
  await expect(page.locator("[data-text=marked]")).toHaveText("301 hand-ins, of which 0 met every goal.");
  for (let turn = 0; turn < 3; turn++) await button(page, "Later").click();
  await expect(page.locator(".marks .note")).toContainText("cut off");
  expect(await page.evaluate(() => counts.size)).toBeGreaterThan(2);
});

test("the hand-in link follows training that ends while its dialog is open", async ({ page }) => {
  await open(page, "?autotrain=false");
  await load(page, { version: 2, lecture: { steps: [{ title: "Fit", scene: { version: 1 }, goal: { kl: 0.1 } }] } });
  await button(page, "Hand in").click();
  await type(page, "Your name", "Ada");
  await page.evaluate(() => figure.train({ steps: 3000 }));
  await expect(button(page, "Copy the link")).toBeEnabled();
  const [link, kl] = [await part(page, "hand-in-link").inputValue(), await page.evaluate(() => figure.stats().kl)];
  await page.keyboard.press("Escape");
  await drop(page, "ada.txt", link);
  const score = await page.locator(".marks td[data-is-met=true]").textContent();
  expect(Number(score.split(" ")[1])).toBeCloseTo(kl, 2);
});

test("exercises that are solved in two tabs are all kept", async ({ context }) => {
  const [first, second] = [await context.newPage(), await context.newPage()];
  const verdict = first.locator("[data-text=verdict]");
  const write = (page, term, text) => page.locator(`[data-do="term:${term}"]`).fill(text);
  await open(first, "#shift-a-gaussian");
  await first.evaluate(() => {
    window.channel = new BroadcastChannel("warpweft");
    channel.onmessage = ({ data }) => (window.heard += JSON.stringify(data));
  });
  await open(second, "#tilt-a-gaussian");
  await write(second, 1, "0.8x");
  await write(second, 0, "-0.65");
  await first.waitForFunction(() => window.heard?.includes("-0.65"));
  await second.close();
  await write(first, 1, "0.25");
  await first.reload();
  await adopt(first);
  await expect(first.locator('[data-do="term:1"]')).toHaveValue("0.25");
  await first.evaluate(() => (figure.step = 2));
  await expect(verdict).toContainText("Goal met");
});

test("a click in a formula's field stops the layers, so that it stays that layer's", async ({ page }) => {
  await open(page, "#two-modes-in-three-layers");
  await page.evaluate(() => figure.load({ ...figure.save(), view: { looping: true } }).then(() => figure.play()));
  await page.locator('[data-do="term:0"]').click();
  await expect(button(page, "Play the layers")).toBeVisible();
});

test("a wide formula shrinks to fit the panel, and a marking note wraps within the desk", async ({ page }) => {
  await open(page, "?autotrain=false");
  const text = String.raw`$$\log p_\theta(x)=\log p_Z(z)-\sum_{k=1}^K \log\left|\det \frac{\partial g_k}{\partial z_{k-1}}\right|$$`;
  const steps = Array.from({ length: 8 }, () => ({ text, scene: small, goal: { kl: 0.1 } }));
  await load(page, { version: 2, lecture: { steps } });
  await expect(page.locator(".words math")).toBeVisible();
  await expect.poll(() => page.locator(".words math").evaluate((math) => math.scrollWidth - math.clientWidth)).toBe(0);
  await button(page, "Mark").click();
  await drop(page, "scene.json", JSON.stringify(small));
  await expect(page.locator(".marks .note p")).toBeInViewport({ ratio: 1 });
});

test("the scores of all eight exercises show side by side", async ({ page }) => {
  await open(page, "#shift-a-gaussian");
  await page.locator('[data-do="term:1"]').fill("1.5");
  await button(page, "Hand in").click();
  await type(page, "Your name", "Ada");
  const link = await part(page, "hand-in-link").inputValue();
  await page.keyboard.press("Escape");
  await drop(page, "ada.txt", link);
  await expect(page.locator(".marks td")).toHaveCount(8);
  await expect(page.locator(".marks td").last()).toBeInViewport({ ratio: 0.99 });
});
