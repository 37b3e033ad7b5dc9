// Each family of layers: its speed, and what it can fit.
import { frameRate, kl, load, train } from "../figure.js";
import { atLeast, atMost, detail, worstOf } from "../report.js";
import { STANDARD } from "../scenes.js";

/** Each family at its default depth. */
const MODELS = {
  affine: { couplings: 16 },
  additive: { family: "additive", couplings: 16 },
  sigmoidal: { family: "sigmoidal", couplings: 6 },
  polynomial: { family: "polynomial", couplings: 8 },
  spline: { family: "spline", couplings: 8 },
  "affine MLP": { conditioner: "mlp", couplings: 16 },
  "affine MLP of width 32": { conditioner: "mlp", width: 32, couplings: 16 },
  NICE: { family: "additive", conditioner: "mlp", elementwise: "scale", couplings: 16 },
};

export async function* families(page) {
  const durations = [];
  for (const [name, model] of Object.entries(MODELS)) {
    await load(page, "moons", { model });
    const { steps, seconds } = await train(page);
    durations.push(seconds);
    const label = `${model.couplings} ${name}`;
    yield [`${label}: KL on moons after a full training run`, await kl(page)];
    yield detail(`${label}: steps a second`, steps / seconds);
    yield detail(`${label}: a full training run, s`, seconds);
    yield detail(`${label}: frames a second`, await frameRate(page, 1.5), atLeast(30));
  }
  yield ["The longest of those runs, s", Math.max(...durations), atMost(3)];
}

/** Measures the KL of one training run of this model and length. */
async function klOfRun(page, preset, model, seconds) {
  await load(page, preset, { model });
  await train(page, { seconds });
  return kl(page);
}

export async function* shallow(page) {
  const measure = (family) => klOfRun(page, "moons", { family, couplings: 4 }, 3);
  const richer = ["sigmoidal", "polynomial", "spline"];
  yield* worstOf("4 couplings, KL on moons after 3 s, richer families", richer, measure, atMost(0.1));
}

export async function* closest(page) {
  const measure = (name) => klOfRun(page, name, { ...MODELS.spline, knots: 129 }, 10);
  yield* worstOf("8 spline with 129 knots, KL after 10 s, presets", STANDARD, measure, atMost(0.015));
}
