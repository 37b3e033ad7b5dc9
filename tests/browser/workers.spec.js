// Workers that die, loudly or without a word, and ones that only seem to.
import { expect, fitted, open, stats, test } from "./support.js";

/** Far more ticks of the watchdog's timer than it waits for. */
const LONG = 60_000;

/** Lists the page's workers as `workers`, and counts what each has said. */
function spyOnWorkers() {
  window.workers = [];
  window.Worker = class extends Worker {
    messages = 0;
    constructor(url) {
      super(url);
      workers.push(this);
      this.addEventListener("message", ({ data }) => {
        this.messages++;
        this.isIdle = typeof data === "number";
      });
    }
  };
}

test.beforeEach(({ page }) => page.addInitScript(spyOnWorkers));
const started = (page) => page.evaluate(() => workers.length);
const reporting = (page, count) => page.waitForFunction((count) => workers[count - 1]?.messages > 2, count);

const DEATHS = {
  throws: (worker) => worker.evaluate(() => void setTimeout(() => null.field)),
  traps: (worker) =>
    worker.evaluate(() => {
      performance.now = () => {
        throw new WebAssembly.RuntimeError("unreachable");
      };
    }),
  "closes itself": (worker) => worker.evaluate(() => void setTimeout(() => self.close())),
};

test("each worker that dies is replaced by one that carries on from the last weights", async ({ page }) => {
  await open(page, "?autotrain=false");
  await page.evaluate(async () => {
    await figure.train({ steps: 1500 });
    window.outcome = figure.train({ steps: 1e9 });
  });
  for (const [index, kill] of [...Object.values(DEATHS), DEATHS.throws].entries()) {
    await reporting(page, index + 1);
    await expect.poll(() => page.workers().length).toBe(1);
    const before = await stats(page);
    await kill(page.workers()[0]);
    await reporting(page, index + 2);
    const after = await stats(page);
    expect(after.steps).toBeGreaterThan(before.steps);
    expect(after.training).toBe(true);
  }
  await page.evaluate(() => figure.load("eight").then(() => outcome));
});

test("a pending train() outlives a terminated worker, and takes just the steps it was asked for", async ({ page }) => {
  await open(page, "?autotrain=false");
  const outcome = await page.evaluate(() => {
    const training = figure.train({ steps: 6000 });
    workers[0].addEventListener("message", () => figure.stats().steps > 3000 && workers[0].terminate());
    return training;
  });
  expect(outcome.steps).toBe(6000);
  expect(await started(page)).toBe(2);
  expect((await stats(page)).kl).toBeLessThan(0.05);
});

test("a worker is not blamed for resting or for a stalled page, and is missed once it is needed", async ({ page }) => {
  await page.clock.install();
  await open(page, "?autotrain=false");
  await page.evaluate(() => void figure.train({ steps: 1e9 }));
  await reporting(page, 1);
  // As when a laptop's lid is closed: time jumps, and each timer fires once.
  await page.clock.fastForward(LONG);
  await page.evaluate(() => figure.load("eight"));
  await page.waitForFunction(() => workers[0].isIdle);
  await page.evaluate(() => workers[0].terminate());
  await page.clock.runFor(LONG);
  expect(await started(page)).toBe(1);

  await page.evaluate(() => void figure.train({ steps: 100 }));
  await fitted(page);
  expect(await started(page)).toBe(2);
});

test("where every worker dies at once, the page trains by itself", async ({ page }) => {
  await page.addInitScript(() => {
    window.Worker = class extends Worker {
      constructor() {
        super(URL.createObjectURL(new Blob(["null.field"], { type: "text/javascript" })));
      }
    };
  });
  await open(page, "?autotrain=false");
  expect(await page.evaluate(() => figure.train({ steps: 100 }))).toMatchObject({ steps: 100 });
  expect(await started(page)).toBe(3);
});
