// The recipes for Quarto, Slidev and Marp, built with the real tools. `npm run test:slow` installs the last two.
import { execFile } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { findChromium } from "../../scripts/browser.js";
import { root } from "../../scripts/tools.js";
import { hostAt, needs, part, shareAs } from "./files.js";
import { dragBlob, expectFitOfSmall, SMALL, test } from "./hosts.js";
import { adopt, expect, fitted, open, stats } from "./support.js";

const MODULES = join(root, "tests/slide-tools/node_modules");
const MARP = [join(MODULES, "@marp-team/marp-cli/marp-cli.js"), "--html", "--no-stdin", "deck.md"];
const SLIDEV = join(MODULES, "@slidev/cli/bin/slidev.mjs");
/** Slidev would otherwise fetch its fonts and its icon. */
const SLIDEV_HEAD = "---\nfonts:\n  provider: none\nfavicon: 'data:,'\nrouterMode: hash\n---\n";

test.describe.configure({ timeout: 300_000 });
test.use({ reducedMotion: "reduce", actionTimeout: 60_000, navigationTimeout: 60_000 });

/** Runs a program in the sites' folder. It must not block, since this process also serves the sites. */
const run = (sites, program, ...args) => promisify(execFile)(program, args, { cwd: sites.folder });
const slides = (...texts) => texts.join("\n\n---\n\n");
const expectTime = (view, time) => expect.poll(() => view.evaluate(() => figure.time)).toBe(time);

/** Copies the Share dialog's snippet for a fitted blob, with the app hosted at this address. */
async function snippet(page, tool, address) {
  await open(page, "?autotrain=false");
  await page.evaluate((scene) => figure.load(scene).then(() => figure.train({ steps: 2000 })), SMALL);
  await shareAs(page, tool);
  await hostAt(page, `${address}dist/`);
  return part(page, "share-text").inputValue();
}

/** Waits for the figure in the frame that this selector finds. */
async function viewIn(page, selector) {
  const view = await (await page.waitForSelector(selector, { state: "attached" })).contentFrame();
  await view.waitForURL(/./);
  await adopt(view);
  return view;
}

/** Steps through a figure of two couplings by clicker, and checks that each of its copies keeps pace. */
async function stepThrough(page, ...views) {
  const duration = await views[0].evaluate(() => figure.duration);
  for (const view of views) await expectTime(view, 0);
  for (const time of [duration - 2, duration - 1, duration]) {
    await page.keyboard.press("PageDown");
    for (const view of views) await expectTime(view, time);
  }
}

test("Quarto: the example is one file that works offline, and the snippet works as pasted @slow", async ({
  page,
  sites,
  context,
}) => {
  const quarto = needs("QUARTO", ["quarto"]);
  mkdirSync(join(sites.folder, "examples"));
  copyFileSync(`${root}examples/quarto.qmd`, join(sites.folder, "examples/quarto.qmd"));
  await run(sites, quarto, "render", "examples/quarto.qmd");
  const head = "---\nformat:\n  revealjs:\n    embed-resources: true\n---\n";
  sites.write("deck.qmd", `${head}\n## One\n\n${await snippet(page, "Quarto", sites.abroad)}\n\n## Two\n`);
  await run(sites, quarto, "render", "deck.qmd");
  const expectSlide = (index) => page.waitForFunction((index) => Reveal.getIndices().h === index, index);

  await page.goto(`${sites.home}deck.html`);
  const view = await viewIn(page, "iframe");
  expect((await stats(view)).kl).toBeLessThan(0.05);
  await dragBlob(view, [20, 20]);
  await page.keyboard.press("PageDown");
  await expectSlide(1);

  await page.goto(`${sites.home}examples/quarto.html#/1`);
  await context.setOffline(true);
  await adopt(page);
  await fitted(page);
  await page.keyboard.press("PageDown");
  await page.waitForFunction(() => figure.time > 0);
  await expectSlide(1);
  await page.evaluate(() => Reveal.slide(3));
  await fitted(await viewIn(page, "iframe"));
});

test("Marp: the snippet works as pasted, and a hidden frame leaves the clicker alone @slow", async ({
  page,
  sites,
}) => {
  const element = await snippet(page, "Marp", sites.abroad);
  const link = await page.evaluate(() => figure.link());
  const frame = `<iframe src="dist/index.html?controls=minimal&fragments${link}" width="1100" height="500"></iframe>`;
  sites.write("deck.md", slides("# One", element, frame, "# Four"));
  await run(sites, process.execPath, ...MARP);
  await page.goto(`${sites.home}deck.html`);
  const view = await viewIn(page, "iframe");
  await adopt(page);
  await page.keyboard.press("PageDown");
  await page.waitForURL(/#2$/);
  expect(await dragBlob(page.mainFrame(), [20, 20])).toBeLessThan(2);
  await page.keyboard.press("PageDown");
  await page.waitForURL(/#3$/);

  const [presenter] = await Promise.all([
    page.waitForEvent("popup"),
    page.getByTitle(/presenter/i).dispatchEvent("click"),
  ]);
  await stepThrough(presenter, view, await viewIn(presenter, "iframe[src*=fragments]"));
  await presenter.keyboard.press("PageDown");
  await page.waitForURL(/#4$/);
});

test("Marp: its pictures show the fit @slow", async ({ page, sites }) => {
  const element = await snippet(page, "Marp", sites.abroad);
  const untrained = `<warp-weft scene='${JSON.stringify(SMALL)}' controls="none" fragments></warp-weft>`;
  sites.write("deck.md", slides("# One", element, untrained));
  // Without the first option, Marp's page may not reach a server on this computer.
  const options = ["--allow-local-files", "--images", "png", "--browser-path", findChromium()];
  await run(sites, process.execPath, ...MARP, ...options);
  for (const name of ["deck.002.png", "deck.003.png"]) expectFitOfSmall(readFileSync(join(sites.folder, name)));
});

test("Slidev: the snippet works as pasted, and the presenter steps the audience's figure @slow", async ({
  page,
  sites,
}) => {
  symlinkSync(MODULES, join(sites.folder, "node_modules"), "junction");
  const pasted = await snippet(page, "Slidev", sites.abroad);
  const stepped = pasted.replace(sites.abroad, sites.home).replace("controls=minimal", "$&&fragments");
  sites.write("deck.md", SLIDEV_HEAD + slides(pasted, "# Two", stepped, "# Four"));
  await run(sites, process.execPath, SLIDEV, "build", "deck.md", "--out", "slides", "--base", "/slides/");
  await page.goto(`${sites.home}slides/`);
  expect(await dragBlob(await viewIn(page, "[data-slidev-no='1'] iframe"), [20, 20])).toBeLessThan(2);
  await page.waitForFunction(() => document.activeElement === document.body);
  await page.keyboard.press("PageDown");
  await page.waitForURL(/#\/2$/);

  const presenter = await page.context().newPage();
  await presenter.goto(`${sites.home}slides/#/presenter/2`);
  // The figure in the next slide's preview must leave this press alone.
  await viewIn(presenter, ".next iframe");
  await presenter.keyboard.press("PageDown");
  await page.waitForURL(/#\/3\b/);
  const views = [page, presenter].map((each) => viewIn(each, "#slideshow [data-slidev-no='3'] iframe"));
  await stepThrough(presenter, ...(await Promise.all(views)));
  await presenter.keyboard.press("PageDown");
  await page.waitForURL(/#\/4\b/);
});

test("Slidev: its pictures show the fit @slow", async ({ page, sites }) => {
  symlinkSync(MODULES, join(sites.folder, "node_modules"), "junction");
  const pasted = await snippet(page, "Slidev", sites.abroad);
  sites.write("deck.md", SLIDEV_HEAD + slides(pasted, pasted.replace("controls=minimal", "$&&fragments")));
  const options = ["--format", "png", "--output", "pictures", "--executable-path", findChromium()];
  await run(sites, process.execPath, SLIDEV, "export", "deck.md", ...options, "--timeout", "120000");
  for (const name of ["1.png", "2.png"]) expectFitOfSmall(readFileSync(join(sites.folder, "pictures", name)));
});
