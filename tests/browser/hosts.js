// Pages that hold figures: two sites on loopback, each with the build and reveal.js.

import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PNG } from "pngjs";
import { serve } from "../../scripts/serve.js";
import { root } from "../../scripts/tools.js";
import { test as base, blob, expect, sceneOf } from "./support.js";

export const SCRIPT = '<script src="dist/warpweft.js"></script>';
/** Two couplings train and draw quickly. */
export const SMALL = { ...sceneOf(blob(1.5, 1)), model: { couplings: 2 } };
export const small = (attributes = "") => `<warp-weft scene='${JSON.stringify(SMALL)}' ${attributes}></warp-weft>`;

/** Checks that a PNG shows `SMALL` trained, and at the end of its layers. */
export function expectFitOfSmall(png) {
  const { data, width, height } = PNG.sync.read(png);
  const [reds, blues] = [[], []];
  for (let pixel = 0; pixel < width * height; pixel++) {
    const [red, green, blue] = data.subarray(4 * pixel);
    if (blue - red > 50) blues.push(pixel / width);
    else if (red - blue > 50 && blue > green) reds.push(pixel / width);
  }
  const mean = (rows) => rows.reduce((sum, row) => sum + row, 0) / rows.length;
  // The base has its red tiles at the bottom, and the swap takes them up. Untrained, the tiles would fill the stage.
  expect(mean(reds)).toBeLessThan(mean(blues));
  expect((reds.length + blues.length) / (width * height)).toBeLessThan(0.08);
}

export const test = base.extend({
  sites: async ({ page }, use) => {
    const folder = mkdtempSync(join(tmpdir(), "warpweft-"));
    // On Windows a junction needs no special rights, unlike other links.
    symlinkSync(`${root}dist`, join(folder, "dist"), "junction");
    symlinkSync(`${root}node_modules/reveal.js/dist`, join(folder, "reveal"), "junction");
    const servers = [await serve(folder, 0), await serve(folder, 0)];
    const write = (name, text) => writeFileSync(join(folder, name), text);
    await use({
      home: servers[0].address,
      // Another host name makes it another site, which the browser gives a process of its own.
      abroad: servers[1].address.replace("127.0.0.1", "localhost"),
      folder,
      write,
      async visit(html, suffix = "") {
        write("host.html", `<!doctype html><meta charset="utf-8">${html}`);
        await page.goto(`${servers[0].address}host.html${suffix}`);
      },
    });
    for (const server of servers) server.close();
    rmSync(folder, { recursive: true });
  },
});

/** Lets the host draw some frames: time enough for a figure that was going to do something to do it. */
export function letFramesPass(page) {
  return page.evaluate(async () => {
    for (let count = 0; count < 20; count++) await new Promise(requestAnimationFrame);
  });
}

/** Waits until a figure stands still. One that went on training or drawing would never do so. */
export async function atRest(page, read) {
  let last;
  await expect(async () => {
    const before = await read();
    await letFramesPass(page);
    last = await read();
    expect(last).toEqual(before);
  }).toPass({ timeout: 60_000 });
  return last;
}

/** Where a point of the plane is in the top window, whatever scale a frame is shown at. */
export async function onScreen(view, point) {
  const [x, y, width] = await view.evaluate((point) => [...figure.toClient(point), innerWidth], point);
  if (!view.parentFrame()) return [x, y];
  const box = await (await view.frameElement()).evaluate((frame) => frame.getBoundingClientRect().toJSON());
  return [box.x + (x * box.width) / width, box.y + (y * box.width) / width];
}

/**
 * Moves the mouse to a point of the top window, and waits until the figure feels it there. The browser sends the
 * mouse to an iframe only once it has drawn the iframe's slide, and reveal.js's black screen fades out slowly.
 */
export async function hover(view, [x, y]) {
  const { mouse } = view.page();
  await view.evaluate(() => {
    window.hovered = false;
    figure.addEventListener("pointermove", () => (window.hovered = true), { capture: true, once: true });
  });
  const arrived = async () => {
    await mouse.move(x + 1, y);
    await mouse.move(x, y);
    return view.evaluate(() => window.hovered);
  };
  await expect.poll(arrived).toBe(true);
}

/** Drags the first shape by so many pixels of the top window, and gives how far from the pointer it ends. */
export async function dragBlob(view, [right, down]) {
  const centre = async () => onScreen(view, await view.evaluate(() => figure.save().target.shapes[0].mean));
  const [[x, y], { mouse }] = [await centre(), view.page()];
  await hover(view, [x, y]);
  await expect(view.locator("[data-cursor=grab]")).toBeAttached();
  await mouse.down();
  await mouse.move(x + right, y + down, { steps: 3 });
  await mouse.up();
  await expect(view.locator("[data-cursor=grabbing]")).toHaveCount(0);
  const [endX, endY] = await centre();
  return Math.hypot(endX - x - right, endY - y - down);
}
