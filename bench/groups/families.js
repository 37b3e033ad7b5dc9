// Each family of layers: its speed, and what it can fit.
import { frameRate, kl, load, train } from "../figure.js";
import { atLeast, atMost } from "../report.js";
import { STANDARD } from "../scenes.js";

/** Each family at its usual depth. */
const MODELS = {
  affine: { couplings: 16 },
  additive: { family: "additive", couplings: 16 },
  sigmoidal: { family: "sigmoidal", couplings: 6 },
  polynomial: { family: "polynomial", couplings: 8 },
  spline: { family: "spline", couplings: 8 },
  "affine MLP": { conditioner: "mlp", couplings: 16 },
};

export async function* families(page) {
  for (const [name, model] of Object.entries(MODELS)) {
    await load(page, "moons", { model });
    const { steps, seconds } = await train(page);
    const label = `${model.couplings} ${name}`;
    yield [`${label}: steps a second`, steps / seconds];
    yield [`${label}: usual fit, s`, seconds, atMost(3)];
    yield [`${label}: KL on moons`, await kl(page)];
    yield [`${label}: frames a second`, await frameRate(page, 1.5), atLeast(30)];
  }
}

export async function* shallow(page) {
  for (const family of ["sigmoidal", "polynomial", "spline"]) {
    await load(page, "moons", { model: { family, couplings: 4 } });
    await train(page, { seconds: 3 });
    yield [`4 ${family}: KL on moons after 3 s`, await kl(page), atMost(0.1)];
  }
}

export async function* closest(page) {
  for (const name of STANDARD) {
    await load(page, name, { model: { ...MODELS.spline, knots: 129 } });
    await train(page, { seconds: 10 });
    yield [`${MODELS.spline.couplings} spline, 129 knots: KL after 10 s: ${name}`, await kl(page), atMost(0.015)];
  }
}
