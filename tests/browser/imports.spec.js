// Files at and past the limits, and files that are not what they first seem.
import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { PNG } from "pngjs";
import { drop, exported, HOSTILE, loadSmall } from "./files.js";
import { expect, open, saved, test } from "./support.js";

test("an exported page opens as its scene when dropped, and any other page is refused", async ({ page }) => {
  await open(page, "?autotrain=false");
  await loadSmall(page, { title: HOSTILE });
  const [scene, html] = [await saved(page), readFileSync(await exported(page, "html"), "utf8")];
  await page.evaluate(() => figure.load("eight"));
  await drop(page, "flow.html", html);
  await expect.poll(() => saved(page)).toEqual(scene);

  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await drop(page, "other.htm", '<img src="missing.png" onerror="window.hit = 1"><script>window.hit = 1</script>');
  await expect(page.getByRole("alert")).toContainText("holds no Warpweft scene");
  expect([await page.evaluate(() => window.hit), requests]).toEqual([undefined, []]);
});

test("a doubt about a table is shown with its result", async ({ page }) => {
  await open(page, "?autotrain=false");
  await drop(page, "t.csv", "1,5\n2,25\n3,1\n");
  await expect(page.getByRole("alert")).toContainText("could be one number or two");
});

/** A PNG whose header claims this many pixels a side. */
function claiming(side) {
  const bytes = PNG.sync.write(new PNG({ width: 1, height: 1 }));
  for (const at of [16, 20]) bytes.writeUInt32BE(side, at);
  bytes.writeUInt32BE(crc32(bytes.subarray(12, 29)), 29);
  return [...bytes];
}

test("a file past a limit is refused before it is read, decoded or kept", async ({ page }) => {
  await page.addInitScript(() => {
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (...parts) => {
      const made = await instantiate(...parts);
      window.memory = made.exports.memory;
      return made;
    };
  });
  await open(page, "?autotrain=false");
  const { refusals, growth } = await page.evaluate(async (png) => {
    const before = memory.buffer.byteLength;
    const refusals = [];
    for (const file of [
      new Blob(Array(101).fill(new Blob([new Uint8Array(1e6)]))),
      new File([new Uint8Array(png)], "huge.png"),
      new Blob(["1.5,2,3,4\n".repeat(1_000_001)]),
    ]) {
      refusals.push(await figure.importData(file).catch((error) => error.message));
    }
    refusals.push(await figure.load(" ".repeat(40e6)).catch((error) => error.message));
    return { refusals, growth: memory.buffer.byteLength - before };
  }, claiming(8000));
  expect(refusals).toEqual(
    ["100 MB", "50 megapixels", "1,000,000 rows", "16 MB"].map((limit) => expect.stringContaining(limit)),
  );
  expect(growth).toBeLessThan(8e6);

  await page.evaluate(() => {
    const [picker, transfer] = [figure.shadowRoot.querySelector("[data-part=picker]"), new DataTransfer()];
    Blob.prototype.text = () => Promise.reject(new Error("It was read."));
    transfer.items.add(new File([new Uint8Array(16e6 + 1)], "scene.json"));
    picker.files = transfer.files;
    picker.dispatchEvent(new Event("change"));
  });
  await expect(page.getByRole("alert")).toContainText("16 MB");
});
