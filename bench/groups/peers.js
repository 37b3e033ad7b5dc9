// Side by side with JAX, zuko and TensorFlow.js.
import { bySeed, median } from "../figure.js";
import { install, VERSIONS } from "../peers/install.js";
import { native, prepare, tensorflow, warpweft } from "../peers/runners.js";
import { GOAL, lowestRung, rungOf, secondsAt } from "../peers/search.js";
import { atLeast, detail, rounded, tableRow } from "../report.js";
import { STANDARD } from "../scenes.js";

export async function* peers(page) {
  install();
  const targets = [];
  for (const name of process.env.TARGETS?.split(",") ?? STANDARD) targets.push(await prepare(page, name));
  const runners = {
    tables: warpweft("Warpweft, 16 couplings, tables", page, {}),
    mlp: warpweft("Warpweft, 16 couplings, MLP 32-32", page, { conditioner: "mlp", width: 32 }),
    tfjs: await tensorflow("TensorFlow.js wasm, 8 couplings, MLP 32-32", page.context().browser()),
    zuko: native("zuko, 3 spline layers, MLP 64-64", "zuko", 3, 0.01),
    jax8: native("JAX, 8 couplings, MLP 32-32", "jax", 8, 0.006),
    jax16: native("JAX, 16 couplings, MLP 32-32", "jax", 16, 0.002),
  };
  try {
    yield* compare(runners, targets);
  } finally {
    for (const runner of Object.values(runners)) runner.stop?.();
  }
}

async function* compare(runners, targets) {
  const { tables, mlp, tfjs, zuko, jax8, jax16 } = runners;
  const all = Object.values(runners);
  // Compiling and warming up are not timed.
  for (const runner of all) await runner.run(targets[0], 1, 0);
  const rates = new Map();
  for (const runner of all) {
    const runs = await bySeed((seed) => runner.run(targets[0], 0.7, seed));
    rates.set(runner, median(runs.map(({ samples, seconds }) => samples / seconds)));
  }
  yield ["Samples a second, as a multiple of JAX's at 16 couplings", rates.get(tables) / rates.get(jax16), atLeast(15)];
  yield ["The same, with the peers' MLP as our conditioner", rates.get(mlp) / rates.get(jax16), atLeast(2)];

  const leads = [];
  const cells = new Map(all.map((runner) => [runner, [runner.name, rounded(rates.get(runner))]]));
  for (const target of targets) {
    /** The seconds needed, tried from `start` up to `most`. Infinite if those were too few. */
    const time = async (runner, start, most) => {
      const rung = await lowestRung(runner, target, rungOf(start), rungOf(most));
      const reached = rung <= rungOf(most);
      cells.get(runner).push(reached ? secondsAt(rung).toPrecision(2) : `> ${most.toPrecision(2)}`);
      return reached ? secondsAt(rung) : Infinity;
    };
    const ours = await time(tables, 1 / 32, 4);
    await time(mlp, 1 / 2, 2);
    // Each further peer is tried only for as long as the best so far needed.
    let best = 16;
    for (const runner of [zuko, jax8, jax16]) best = Math.min(best, await time(runner, best < 16 ? best : 1 / 2, best));
    leads.push(best / ours);
    yield detail(`KL ≤ ${GOAL} on ${target.name}: times sooner than the best native peer`, best / ours, atLeast(5));
    if (target.name === "moons") {
      const theirs = Math.min(await time(tfjs, 4, 16), 16);
      yield [`KL ≤ ${GOAL} on moons: times sooner than TensorFlow.js`, theirs / ours, atLeast(100)];
    } else await time(tfjs, best, best);
  }
  yield [`KL ≤ ${GOAL}: times sooner than the best native peer, at least`, Math.min(...leads), atLeast(5)];

  const heads = ["Trainer", "Samples a second", ...targets.map(({ name }) => name)];
  yield `Seconds to KL ≤ ${GOAL}, with ${VERSIONS}:`;
  yield [heads, heads.map((_, index) => (index ? "--:" : "---")), ...cells.values()].map(tableRow).join("\n");
}
