// The experiments, and the flow that needs no training.
import { median } from "../figure.js";
import { atLeast, atMost, detail } from "../report.js";

/** Loads an exhibit on moons. Gives the seconds until its first metric is down to `bar`, or else until training ends. */
function run(page, exhibit, bar) {
  return page.evaluate(
    async ([exhibit, bar]) => {
      const read = () => [...figure.shadowRoot.querySelectorAll(".metrics data")].map(({ value }) => Number(value));
      const began = performance.now();
      await figure.load({ version: 1, exhibit });
      // A figure starts training once it knows that it is in view.
      while (!figure.stats().training) await new Promise(requestAnimationFrame);
      do await new Promise(requestAnimationFrame);
      while (figure.stats().training && !(read()[0] <= bar));
      const seconds = (performance.now() - began) / 1000;
      // The last report is shown in the frame after it.
      await new Promise((resolve) => setTimeout(resolve, figure.stats().training ? 0 : 200));
      return { seconds, metrics: read() };
    },
    [exhibit, bar],
  );
}

export async function* experiments(page) {
  yield ["The depth sweep, s", (await run(page, { name: "depth" })).seconds, atMost(10)];
  for (const against of ["no-swaps", "additive"]) {
    const [kl, , floor] = (await run(page, { name: "side-by-side", dials: { against } })).metrics;
    yield detail(`Side by side, ${against}: KL above its floor of ${floor.toFixed(3)}`, kl - floor, atMost(0.1));
    yield detail(`Side by side, ${against}: KL is never below its floor`, kl - floor, atLeast(0));
  }
  const twist = await run(page, { name: "fit-a-map" }, 0.02);
  yield detail("Fitting the twist: L¹ error", twist.metrics[0], atMost(0.02));
  yield ["Fitting the twist to an L¹ error of 0.02, s", twist.seconds, atMost(5)];
}

export async function* proof(page) {
  const rebuilds = [];
  for (const preset of ["moons", "eight", "rings", "spirals", "checkerboard", "pinwheel"]) {
    const times = await page.evaluate(async (preset) => {
      await figure.load(preset);
      await figure.load({ version: 1, target: figure.save().target, model: { method: "construct" } });
      const slider = figure.shadowRoot.querySelector("[data-parameter=strips] input");
      return [8, 7.75, 7.5].map((position) => {
        const began = performance.now();
        slider.value = position;
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        figure.forward([0, 0]);
        return performance.now() - began;
      });
    }, preset);
    rebuilds.push(median(times));
  }
  yield ["Rebuilding the proof's flow, slowest preset, ms", Math.max(...rebuilds), atMost(100)];
}
