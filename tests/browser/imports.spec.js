// Files at and past the limits, and files that are not what they first seem.
import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { PNG } from "pngjs";
import { button, drop, exported, HOSTILE, loadSmall, part, typeWord } from "./files.js";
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

const sample = (name) => readFileSync(new URL(`../import/files/${name}`, import.meta.url));
const pick = (page, name) => part(page, "picker").setInputFiles({ name, mimeType: "", buffer: sample(name) });
const shapes = async (page) => (await saved(page)).target.shapes;

/** Pastes or drops plain text. */
const offer = (page, type, text) =>
  page.evaluate(
    ([type, text]) => {
      const data = new DataTransfer();
      data.setData("text/plain", text);
      const options = { clipboardData: data, dataTransfer: data, bubbles: true };
      figure.dispatchEvent(type === "drop" ? new DragEvent(type, options) : new ClipboardEvent(type, options));
    },
    [type, text],
  );

test("an import shows what was read, and each choice changes the target at once", async ({ page }) => {
  await open(page, "?autotrain=false");
  await pick(page, "named-sets-long.tsv");
  const view = page.getByRole("dialog", { name: "What was read" });
  await expect(view).toBeFocused();
  await expect(view.getByRole("row").nth(1)).toHaveText("1 headerxydataset");
  await expect(view).toContainText("Read 24 rows. Left out 24 of other sets.");
  await view.getByRole("combobox", { name: "Set" }).selectOption("All rows");
  await view.getByRole("combobox", { name: "Header" }).selectOption("None");
  await expect(view).toContainText("Read 48 rows.");
  expect((await shapes(page))[0].source.table.columns).toEqual(["column 2", "column 3"]);
  await page.keyboard.press("Escape");
  await expect(view).toBeHidden();

  await pick(page, "two-to-one-rectangle.csv");
  await expect.poll(async () => (await shapes(page))[0].size[1]).toBeCloseTo(2.8, 1);
  await button(page, "Done").click();
  await button(page, "See what was read…").click();
  await button(page, "One scale on both axes").click();
  expect((await shapes(page))[0].size).toEqual([5.6, 5.6]);
});

test("where the columns are a guess, a click on a small plot takes its pair", async ({ page }) => {
  await open(page, "?autotrain=false");
  await pick(page, "names-in-a-comment.txt");
  const plots = page.getByRole("group", { name: "The columns are a guess" }).getByRole("button");
  await expect(plots).toHaveCount(3);
  await expect(button(page, "phi across, psi up")).toHaveAttribute("aria-pressed", "true");
  const other = button(page, "psi across, bias up");
  await other.locator("svg").click();
  await expect(other).toHaveAttribute("aria-pressed", "true");
  await expect(other).toBeFocused();
  expect((await shapes(page))[0].source.table.columns).toEqual(["psi", "bias"]);
  await pick(page, "latitude-first.csv");
  await expect(plots).toHaveCount(0);
});

test("an ambiguous table opens the view, and a program is told the doubt", async ({ page }) => {
  await open(page, "?autotrain=false");
  const table = "a\tb\n1,234\t5\n2,345\t6\n";
  const refusal = await page.evaluate((text) => figure.importData(new Blob([text])).catch(String), table);
  expect([refusal, (await shapes(page)).length]).toEqual([expect.stringContaining("decimals or thousands"), 2]);
  await page.getByLabel("Decimal mark").selectOption("point");
  await button(page, "Use this").click();
  expect((await shapes(page))[0].source.table.edges[0]).toEqual([1234, 2345]);
});

test("points in JSON and the letter on a badge become the target", async ({ page }) => {
  await open(page, "?autotrain=false");
  await pick(page, "points.json");
  await expect(page.getByText("Read 24 rows.")).toBeVisible();
  const aspect = async () => (await shapes(page))[0].size.reduce((width, height) => width / height);
  for (const name of ["white-card-clear-margin.png", "letter-on-round-badge.png"]) {
    await page.evaluate(() => figure.load("moons"));
    await pick(page, name);
    await expect(button(page, "Whole badge")).toBeVisible();
  }
  expect(await aspect()).toBeLessThan(0.7);
  await button(page, "Whole badge").click();
  expect(await aspect()).toBeCloseTo(1, 1);
});

test("links and cells do the same whether they are pasted or dropped", async ({ page }) => {
  await open(page, "?autotrain=false#eight");
  const wrapped = `https://example.org/${await page.evaluate(() => figure.link())}`.replace(/.{76}/g, "$&\n");
  for (const type of ["paste", "drop"]) {
    for (const [text, count] of [
      ["#moons", 2],
      [wrapped, 8],
      ["x,y\n1,2\n3,5\n", 1],
    ]) {
      await offer(page, type, text);
      await expect.poll(() => shapes(page)).toHaveLength(count);
    }
  }
  await offer(page, "paste", "https://example.org/index.html#the-swap");
  await expect.poll(async () => (await saved(page)).lesson).toBe("the-swap");
});

test("what is pasted or dropped closes the dialog that would hide it", async ({ page }) => {
  await open(page, "?autotrain=false");
  for (const [type, text, count] of [
    ["paste", "#eight", 8],
    ["drop", "#moons", 2],
  ]) {
    await button(page, "Share").click();
    await expect(page.locator("dialog[open]")).toHaveCount(1);
    await offer(page, type, text);
    await expect.poll(() => shapes(page)).toHaveLength(count);
    await expect(page.locator("dialog[open]")).toHaveCount(0);
  }
});

test("a word replaces an untouched preset unless both are kept, and a long one is blurred less", async ({ page }) => {
  await open(page, "?autotrain=false#moons");
  await typeWord(page, "Diffeomorphisms");
  const [word, ...others] = await shapes(page);
  expect([word.blur < 0.03, others]).toEqual([true, []]);
  await button(page, "Undo").click();
  await button(page, "Keep both").click();
  expect(await shapes(page)).toHaveLength(3);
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
    refusals.push(await figure.load(" ".repeat(70e6)).catch((error) => error.message));
    return { refusals, growth: memory.buffer.byteLength - before };
  }, claiming(8000));
  expect(refusals).toEqual(
    ["100 MB", "50 megapixels", "1,000,000 rows", "16 MB"].map((limit) => expect.stringContaining(limit)),
  );
  expect(growth).toBeLessThan(8e6);

  await page.evaluate(() => {
    const [picker, transfer] = [figure.shadowRoot.querySelector("[data-part=picker]"), new DataTransfer()];
    // Its first bytes may be read, to tell what it is.
    const { text } = Blob.prototype;
    Blob.prototype.text = function () {
      return this.size > 1e5 ? Promise.reject(new Error("It was read.")) : text.call(this);
    };
    transfer.items.add(new File([new Uint8Array(64e6 + 1)], "scene.json"));
    picker.files = transfer.files;
    picker.dispatchEvent(new Event("change"));
  });
  await expect(page.getByRole("alert")).toContainText("64 MB");
});
