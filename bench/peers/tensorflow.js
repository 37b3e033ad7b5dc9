// The RealNVP of native.py, with 8 couplings, in TensorFlow.js on its wasm backend. This runs in the browser.
import { setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import simd from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm";
import * as tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-core/dist/register_all_gradients";
import { seeded } from "../target.js";

const [COUPLINGS, WIDTH, BATCH, PEAK_RATE] = [8, 32, 256, 0.02];

const url = URL.createObjectURL(new Blob([simd], { type: "application/wasm" }));
setWasmPaths(Object.fromEntries(["", "-simd", "-threaded-simd"].map((kind) => [`tfjs-backend-wasm${kind}.wasm`, url])));
tf.enableProdMode();
const started = tf.setBackend("wasm");

function freshNetworks({ uniform }) {
  const weights = (shape, bound) => tf.tidy(() => tf.variable(tf.rand(shape, () => bound * (2 * uniform() - 1))));
  const dense = (inputs, outputs, bound, activation) => ({
    b: weights([inputs, outputs], bound),
    bias: weights([outputs], bound),
    activation,
  });
  const network = () => [dense(1, WIDTH, 1, "relu"), dense(WIDTH, WIDTH, WIDTH ** -0.5, "relu"), dense(WIDTH, 2, 0)];
  return Array.from({ length: COUPLINGS }, network);
}

/** The mean of −log q, less log 2π. */
function loss(networks, points) {
  let [x, y] = tf.split(tf.tensor2d(points, [points.length / 2, 2]), 2, 1);
  let logScales = tf.scalar(0);
  for (const network of networks) {
    const outputs = network.reduce((a, layer) => tf.fused.matMul({ a, ...layer }), x);
    const [shift, unbounded] = tf.split(outputs, 2, 1);
    const logScale = tf.tanh(unbounded);
    [x, y, logScales] = [tf.mul(tf.sub(y, shift), tf.exp(tf.neg(logScale))), x, tf.add(logScales, logScale)];
  }
  return tf.mean(tf.add(logScales, tf.mul(0.5, tf.add(tf.square(x), tf.square(y)))));
}

function step(networks, adam, points) {
  const gradients = Object.entries(tf.variableGrads(() => loss(networks, points)).grads);
  const [norm] = tf.norm(tf.concat(gradients.map(([, gradient]) => tf.reshape(gradient, [-1])))).dataSync();
  const clipped = (gradient) => (norm > 1 ? tf.mul(gradient, 1 / norm) : gradient);
  adam.applyGradients(gradients.map(([name, gradient]) => ({ name, tensor: clipped(gradient) })));
}

const floats = (base64) => new Float32Array(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)).buffer);

/** One whole schedule, as in native.py. */
window.run = async ({ training, heldOut, seconds, seed }) => {
  if (!(await started)) throw new Error("TensorFlow.js could not start its wasm backend.");
  const [points, networks, adam] = [floats(training), freshNetworks(seeded(seed)), tf.train.adam(0, 0.9, 0.999, 1e-8)];
  const began = performance.now();
  let [samples, progress] = [0, 0];
  for (; progress < 1; samples += BATCH) {
    adam.learningRate = PEAK_RATE * Math.min(1, 0.1 + progress / 0.03) * Math.cos((Math.PI * progress) / 2) ** 2;
    const from = (2 * samples) % points.length;
    tf.tidy(() => step(networks, adam, points.slice(from, from + 2 * BATCH)));
    progress = (performance.now() - began) / 1000 / seconds;
  }
  const last = tf.tidy(() => loss(networks, floats(heldOut)).dataSync()[0]) + Math.log(2 * Math.PI);
  adam.dispose();
  tf.disposeVariables();
  return { samples, seconds: progress * seconds, loss: last };
};
