// What the page takes: bytes, and memory.
import { pageSize } from "../../scripts/tools.js";
import { checkMoved, fit, save, settle, toClient } from "../figure.js";
import { residentMemory, wasmMemory, watchWasmMemory } from "../memory.js";
import { atMost, detail } from "../report.js";
import { STANDARD } from "../scenes.js";

export async function* size(page) {
  const lengths = [];
  for (const name of STANDARD) {
    await fit(page, name);
    lengths.push((await page.evaluate(() => figure.link())).length);
  }
  yield ["Longest link of the six fitted presets, characters", Math.max(...lengths), atMost(7999)];
  yield ["dist/index.html on disk, kB", pageSize() / 1000, atMost(1500)];
}

export async function* memory(unwatched, open) {
  await unwatched.close();
  const page = await open({ prelude: watchWasmMemory });
  await settle(page);
  await page.waitForFunction(() => figure.time === figure.duration, null, { timeout: 120_000 });
  yield ["Wasm memory of the default scene, page and worker, MB", await wasmMemory(page), atMost(100)];
}

export async function* endurance(unwatched, open) {
  await unwatched.close();
  const minutes = Number(process.env.MINUTES ?? 30);
  if (!(minutes > 0)) throw new Error(`MINUTES must be a positive number, not “${process.env.MINUTES}”.`);
  const page = await open({ prelude: watchWasmMemory });
  await settle(page);
  const [began, megabytes] = [performance.now(), []];
  let start = [0.75, -1.125];
  for (const share of [0.1, 0.5, 1]) {
    while (performance.now() - began < share * minutes * 60_000) start = await dragRound(page, start);
    const when = `After ${(share * minutes).toLocaleString("en")} min of dragging`;
    megabytes.push(await wasmMemory(page));
    const row = [`${when}: wasm memory, MB`, megabytes.at(-1), atMost(100)];
    yield share === 1 ? row : detail(...row);
    yield detail(`${when}: resident memory, MB`, await residentMemory(page));
  }
  yield ["Wasm memory added in the second half, MB", megabytes[2] - megabytes[1], atMost(1)];
}

/** Takes the shape at `start` once round a circle, and lets go a little to one side. Gives where. */
async function dragRound(page, start) {
  const end = [1.6 - start[0], start[1]];
  const [[x, y], before] = [await toClient(page, start), await save(page)];
  await page.mouse.move(x, y);
  await page.mouse.down();
  for (let angle = 0; angle < 2 * Math.PI; angle += 0.04) {
    await page.mouse.move(x + 50 * Math.sin(angle), y + 50 * (Math.cos(angle) - 1));
  }
  await page.mouse.move(...(await toClient(page, end)));
  await page.mouse.up();
  checkMoved(before, await save(page));
  return end;
}
