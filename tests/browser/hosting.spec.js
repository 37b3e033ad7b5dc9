// Hosts that are not plain pages: notebooks, frames with no address, strict browsers, and programs in a hurry.
import { readFileSync } from "node:fs";
import { PNG } from "pngjs";
import { root } from "../../scripts/tools.js";
import { button, exported, hostAt, part, shareAs } from "./files.js";
import { dragBlob, SCRIPT, SMALL, small, test } from "./hosts.js";
import { adopt, expect, fitted, open, saved, stats } from "./support.js";

const TABLE = Array.from({ length: 24 }, (_, row) => `${Math.cos(row)},${Math.sin(row)}`).join("\n");
const corner = async (page) =>
  [...PNG.sync.read(readFileSync(await exported(page, "png", { width: 64 }))).data].slice(0, 4);

test("a notebook hears none of the figure's keys, from an element or from a frame", async ({ page, sites }) => {
  // JupyterLab may listen in the capturing phase, and then only this attribute keeps its shortcuts away.
  const notebook = `<script>
    heard = [];
    const hear = ({ key }) => key !== "Control" && heard.push(key);
    addEventListener("keydown", hear);
    addEventListener("keydown", (event) => event.target.closest("[data-lm-suppress-shortcuts]") || hear(event), true);
    </script>`;
  const frame = '<iframe src="dist/index.html?autotrain=false" width="1200" height="680"></iframe>';
  for (const cell of [SCRIPT + small('autotrain="false"'), frame]) {
    await sites.visit(notebook + cell);
    const view = page.frames().at(-1);
    await adopt(view);
    await view.locator("[data-do=next]").click();
    for (const key of ["d", "d", "m", "Control+z"]) await page.keyboard.press(key);
    expect(await page.evaluate(() => heard)).toEqual([]);
  }
});

test("figures that are left before their fits end give up their workers, and finish on return", async ({
  page,
  sites,
}) => {
  await sites.visit(SCRIPT + small('style="margin-bottom: 100vh"').repeat(4));
  for (const each of await page.locator("warp-weft").all()) {
    await each.evaluate(async (each) => {
      await each.ready;
      window.figure = each;
      each.shadowRoot.querySelector("[data-do=slow]").click();
      each.scrollIntoView();
    });
    await page.waitForFunction(() => figure.stats().steps > 0);
  }
  await expect.poll(() => page.workers().length).toBe(1);

  await adopt(page);
  await page.evaluate(() => figure.train({ steps: 20 }));
  await expect.poll(() => page.workers().length).toBe(1);

  await page.evaluate(() => {
    window.figure = document.querySelectorAll("warp-weft")[1];
    figure.shadowRoot.querySelector("[data-do=slow]").click();
    figure.scrollIntoView();
  });
  await page.waitForFunction(() => figure.stats().steps > 16_000 && !figure.stats().training);
  expect((await stats(page)).kl).toBeLessThan(0.05);
});

for (const when of ["before", "after"]) {
  test(`calls made ${when} the figure is ready act in order`, async ({ page, sites }) => {
    await sites.visit(SCRIPT);
    const results = await page.evaluate(
      async ([when, table]) => {
        const using = async (calls) => {
          const figure = document.createElement("warp-weft");
          figure.setAttribute("autotrain", "false");
          document.body.replaceChildren(figure);
          if (when === "after") await figure.ready;
          await calls(figure);
          return [figure.save().target.shapes.length, figure.stats().steps];
        };
        return [
          await using((figure) => Promise.all([figure.load("eight"), figure.train({ steps: 50 })])),
          await using((figure) => Promise.all([figure.load("moons"), figure.setAttribute("scene", "eight")])),
          await using((figure) => Promise.all([figure.setAttribute("scene", "moons"), figure.load("eight")])),
          await using((figure) => Promise.all([figure.importData(new Blob([table])), figure.train({ steps: 50 })])),
          await using((figure) => Promise.all([figure.load("eight"), figure.importData(new Blob([table]))])),
        ];
      },
      [when, TABLE],
    );
    expect(results).toEqual([
      [8, 50],
      [8, 0],
      [8, 0],
      [1, 50],
      [1, 0],
    ]);
  });
}

test("a file that is refused leaves an earlier import to finish", async ({ page }) => {
  await open(page, "?autotrain=false");
  const outcomes = await page.evaluate(async (table) => {
    const files = [new Blob([`${table}\n`.repeat(2000)]), new Blob(["words"]), new File(["junk"], "broken.png")];
    const outcomes = await Promise.allSettled(files.map((file) => figure.importData(file)));
    return outcomes.map(({ status, value }) => value?.rows ?? status);
  }, TABLE);
  expect(outcomes).toEqual([48_000, "rejected", "rejected"]);
  expect((await saved(page)).target.shapes).toHaveLength(1);
});

test("an element that is moved into a frame of the same origin looks and works the same", async ({ page, sites }) => {
  const frame = '<iframe srcdoc="<body style=margin:0>" width="800" height="450" frameborder="0"></iframe>';
  await sites.visit(`${SCRIPT}${frame}${small('style="width: 800px"')}`);
  await adopt(page);
  await fitted(page);
  await page.evaluate(() => {
    frames[0].figure = figure;
    frames[0].document.body.append(figure);
  });
  const view = page.frames()[1];
  expect(await view.locator("warp-weft").boundingBox()).toMatchObject({ width: 800, height: 450 });
  const { steps } = await stats(view);
  expect(await dragBlob(view, [-30, 0])).toBeLessThan(2);
  await view.waitForFunction((steps) => figure.stats().steps > steps, steps);

  await page.evaluate(() => document.body.append(figure));
  expect(await page.locator("warp-weft").boundingBox()).toMatchObject({ width: 800, height: 450 });
});

test("an element that was never attached exports in its theme's colours", async ({ page, sites }) => {
  await sites.visit(SCRIPT);
  await page.evaluate(() => {
    window.figure = document.createElement("warp-weft");
  });
  expect(await corner(page)).toEqual([255, 255, 255, 255]);
  await page.evaluate(() => figure.style.setProperty("--warpweft-paper", "color(srgb-linear 1 0 0)"));
  expect(await corner(page)).toEqual([255, 0, 0, 255]);
  await page.evaluate(() => Object.assign(figure, { style: "" }).setAttribute("theme", "dark"));
  const [red, , blue, alpha] = await corner(page);
  expect([red < 60, blue > 0, alpha]).toEqual([true, true, 255]);
});

test("where a canvas reads back as noise, the colours are right and what needs its pixels is refused", async ({
  page,
}) => {
  // Firefox does this when it resists fingerprinting.
  await page.addInitScript(() => {
    const { prototype } = CanvasRenderingContext2D;
    window.truePixels = prototype.getImageData;
    prototype.getImageData = function (...box) {
      const image = truePixels.apply(this, box);
      image.data.set(image.data.map((_, index) => 37 * index + 11));
      return image;
    };
  });
  await open(page);
  const paper = await part(page, "stage").evaluate((stage) => [
    ...truePixels.call(stage.getContext("2d"), 1, 1, 1, 1).data,
  ]);
  expect(paper).toEqual([255, 255, 255, 255]);
  for (const kind of ["png", "gif", "mp4"]) await expect(exported(page, kind, { width: 64 })).rejects.toThrow(/canvas/);
  const picture = [...PNG.sync.write(new PNG({ width: 4, height: 4 }))];
  const importing = page.evaluate((bytes) => figure.importData(new File([new Uint8Array(bytes)], "a.png")), picture);
  await expect(importing).rejects.toThrow(/canvas/);
});

test("the frame snippet keeps its height where aspect-ratio is stripped", async ({ page, sites }) => {
  await open(page, "?autotrain=false");
  await shareAs(page, "Frame");
  await hostAt(page, `${sites.abroad}dist/`);
  await sites.visit((await part(page, "share-text").inputValue()).replace(/aspect-ratio:[^;"]*/, ""));
  expect(await page.locator("iframe").boundingBox()).toMatchObject({ width: 1264, height: 540 });
});

/** Each opens the app where nobody else could follow a link to it. */
const UNHOSTED = {
  "a data frame": (html) => ({ src: `data:text/html,${encodeURIComponent(html)}` }),
  "a srcdoc frame": (html) => ({ srcdoc: html }),
  "a blob frame": (html) => ({ src: URL.createObjectURL(new Blob([html], { type: "text/html" })) }),
  "an element": undefined,
  disk: undefined,
};
for (const [place, source] of Object.entries(UNHOSTED)) {
  // Only the shipping build is small enough for a data URL.
  const tag = place === "a data frame" ? "@slow" : [];
  test(`from ${place}, Share offers the file first, and no link or code that leads nowhere`, { tag }, async ({
    page,
    sites,
  }) => {
    if (place === "disk") await open(page, "?autotrain=false");
    else
      await sites.visit(
        source ? '<iframe name="autotrain=false" width="1200" height="680"></iframe>' : SCRIPT + small(),
      );
    if (source) {
      const html = readFileSync(`${root}dist/slide.html`, "utf8");
      const attributes = await page.evaluate(
        source,
        html.replace("<warp-weft ", `$&scene='${JSON.stringify(SMALL)}' `),
      );
      await page.locator("iframe").evaluate((frame, attributes) => void Object.assign(frame, attributes), attributes);
    }
    const view = source ? page.frameLocator("iframe") : page;
    await expect(view.locator(".where")).not.toBeEmpty();
    await button(view, "Share").click();
    await expect(button(view, "HTML page")).toHaveAttribute("aria-pressed", "true");
    await button(view, "Short link and QR").click();
    await expect(part(view, "qr-large")).toBeHidden();
    await expect(part(view, "share-text")).toHaveValue(place === "disk" ? /^file:/ : "");
    await expect(view.locator("[data-text=share-warning]")).toContainText("hosted copy");
    await hostAt(view, "example.org/flows");
    await expect(part(view, "qr-large")).toBeVisible();
  });
}
