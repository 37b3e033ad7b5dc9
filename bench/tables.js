// Tables to import, and what importing one costs.
import { setTimeout as sleep } from "node:timers/promises";
import { residentMemory } from "./memory.js";
import { seeded } from "./target.js";

/** Two clusters in unlike units, as a geyser's eruptions and waits are. */
export function twoClusters(rows) {
  const { uniform, normal } = seeded(7);
  const row = () => {
    const [duration, spread, wait] = uniform() < 0.36 ? [2, 0.27, 54] : [4.3, 0.41, 80];
    const deviation = normal();
    return `${(duration + spread * deviation).toFixed(3)},${Math.round(wait + 2 * deviation + 5.5 * normal())}\n`;
  };
  return `duration,waiting\n${Array.from({ length: rows }, row).join("")}`;
}

/** Imports a table. Gives the seconds taken, the main thread's longest stall in ms, and the MB of memory added. */
export async function importTable(page, text) {
  await page.evaluate((text) => (window.table = new File([text], "table.csv", { type: "text/csv" })), text);
  const before = await residentMemory(page);
  let [peak, cost] = [before, undefined];
  const importing = page.evaluate(async () => {
    const began = performance.now();
    let [beat, stall] = [began, 0];
    const pulse = () => {
      stall = Math.max(stall, performance.now() - beat);
      beat = performance.now();
    };
    const timer = setInterval(pulse, 4);
    await figure.importData(window.table);
    clearInterval(timer);
    pulse();
    return { seconds: (beat - began) / 1000, stall };
  });
  while (!cost) {
    cost = await Promise.race([importing, sleep(100)]);
    peak = Math.max(peak, await residentMemory(page));
  }
  return { ...cost, memory: peak - before };
}
