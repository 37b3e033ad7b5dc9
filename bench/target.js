// A scene's shapes as a sampler and a density, written apart from the product's so that it can check them.

/** Mulberry32, so that a run's samples can be drawn again. */
export function seeded(seed) {
  const uniform = () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let bits = Math.imul(seed ^ (seed >>> 15), seed | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return (((bits ^ (bits >>> 14)) >>> 0) + 0.5) / 2 ** 32;
  };
  return { uniform, normal: () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()) };
}

const sum = (values) => values.reduce((total, value) => total + value, 0);
const bell = (z) => Math.exp(-0.5 * z * z) / Math.sqrt(2 * Math.PI);

/** The standard normal's mass above z, to 1e-7: Abramowitz and Stegun, 26.2.17. */
function tail(z) {
  if (z < 0) return 1 - tail(-z);
  const t = 1 / (1 + 0.2316419 * z);
  return bell(z) * t * (0.31938153 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))));
}

/** The density at u of a centred uniform interval plus Gaussian noise. */
function blurredInterval(u, length, blur) {
  if (length === 0) return bell(u / blur) / blur;
  return (tail((Math.abs(u) - length / 2) / blur) - tail((Math.abs(u) + length / 2) / blur)) / length;
}

/** A function from a uniform number to an index, in proportion to these weights. */
function chooser(weights) {
  let total = 0;
  const running = weights.map((weight) => (total += weight));
  return (uniform) => running.findIndex((bound) => bound >= uniform * total);
}

/** A turned rectangle of blurred cells. Every shape is one or more of these, and only ink has many cells. */
function patch({ weight, centre, size, angle, blur, counts = [1, 1], masses = [1] }) {
  const [cos, sin, choose] = [Math.cos(angle), Math.sin(angle), chooser(masses)];
  const place = (axis, cells) => (cells / counts[axis] - 0.5) * size[axis];
  const kernels = (axis, at) =>
    Array.from({ length: counts[axis] }, (_, cell) =>
      blurredInterval(at - place(axis, cell + 0.5), size[axis] / counts[axis], blur[axis]),
    );
  const reach = Math.hypot(...size) / 2 + 8 * Math.max(...blur);
  return {
    weight,
    sample({ uniform, normal }) {
      const index = choose(uniform());
      const cell = [index % counts[0], Math.floor(index / counts[0])];
      const [u, v] = [0, 1].map((axis) => place(axis, cell[axis] + uniform()) + blur[axis] * normal());
      return [centre[0] + cos * u - sin * v, centre[1] + sin * u + cos * v];
    },
    density([x, y]) {
      const [dx, dy] = [x - centre[0], y - centre[1]];
      if (dx * dx + dy * dy > reach * reach) return 0;
      let [total, index] = [0, 0];
      const across = kernels(0, cos * dx + sin * dy);
      for (const row of kernels(1, cos * dy - sin * dx)) {
        for (const column of across) total += masses[index++] * row * column;
      }
      return total;
    },
  };
}

function patchesOf(shape) {
  const blur = [shape.blur, shape.blur];
  if (shape.kind === "blob") return [patch({ ...shape, centre: shape.mean, size: [0, 0], blur: shape.sd })];
  if (shape.kind === "box") return [patch({ ...shape, blur })];
  if (shape.kind === "ink") {
    const { columns, rows, levels } = shape.cells;
    const cubes = Array.from(Buffer.from(levels, "base64"), (level) => level ** 3);
    const total = sum(cubes);
    return [patch({ ...shape, blur, counts: [columns, rows], masses: cubes.map((cube) => cube / total) })];
  }
  const segments = shape.points.slice(1).map(([x, y], index) => {
    const [dx, dy] = [x - shape.points[index][0], y - shape.points[index][1]];
    return { centre: [x - dx / 2, y - dy / 2], size: [Math.hypot(dx, dy), 0], angle: Math.atan2(dy, dx), blur };
  });
  const length = sum(segments.map(({ size }) => size[0]));
  return segments.map((segment) => patch({ ...segment, weight: (shape.weight * segment.size[0]) / length }));
}

function mixture(shapes) {
  const patches = shapes.flatMap(patchesOf);
  const weights = patches.map(({ weight }) => weight);
  const [choose, total] = [chooser(weights), sum(weights)];
  return {
    sample: (random) => patches[choose(random.uniform())].sample(random),
    logDensity: (point) => Math.log(sum(patches.map((one) => one.weight * one.density(point))) / total),
  };
}

/** Fresh points of a saved scene's target, as one flat list, and their mean log-density. */
export function heldOut(shapes, count) {
  const [{ sample, logDensity }, random] = [mixture(shapes), seeded(2024)];
  const points = Array.from({ length: count }, () => sample(random));
  return { points: points.flat(), meanLogDensity: sum(points.map(logDensity)) / count };
}

/** Other points of it, for a peer to train on. */
export function trainingPoints(shapes, count) {
  const [{ sample }, random, points] = [mixture(shapes), seeded(1), new Float32Array(2 * count)];
  for (let index = 0; index < count; index++) points.set(sample(random), 2 * index);
  return points;
}
