"""Trains one native peer on one core: `native.py jax COUPLINGS RATE` or `native.py zuko LAYERS RATE`.

Each line of input asks for a run, and each line of output answers one, in JSON.
"""

import json
import math
import os
import sys
import time

# Before the libraries load, since they size their thread pools then.
os.environ.update(OMP_NUM_THREADS="1", JAX_PLATFORMS="cpu", XLA_FLAGS="--xla_cpu_multi_thread_eigen=false")
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

import numpy as np

BATCH = 256


class RealNvp:
    """Affine couplings with swaps in JAX. Each has a 1-32-32-2 ReLU network and a log-scale bounded by tanh."""

    steps_a_call = 20

    def __init__(self, couplings):
        import jax
        import optax

        self.jax, self.couplings = jax, couplings
        self.adam = optax.chain(optax.clip_by_global_norm(1.0), optax.scale_by_adam())

        def coupling(state, network):
            x, y, log_det = state
            units = jax.nn.relu(network[0][0] * x + network[0][1])
            units = jax.nn.relu(network[1][0] @ units + network[1][1])
            shift, unbounded = network[2][0] @ units + network[2][1]
            log_scale = jax.numpy.tanh(unbounded)
            return ((y - shift) * jax.numpy.exp(-log_scale), x, log_det - log_scale), None

        def loss(networks, points):
            start = (*points.T, jax.numpy.zeros(len(points)))
            x, y, log_det = jax.lax.scan(coupling, start, networks, unroll=True)[0]
            return ((x * x + y * y) / 2 - log_det).mean() + math.log(math.tau)

        def descend(state, batches, rate):
            def step(state, points):
                direction, moments = self.adam.update(jax.grad(loss)(state[0], points), state[1])
                return (jax.tree.map(lambda weight, by: weight - rate * by, state[0], direction), moments), None

            return jax.lax.scan(step, state, batches)[0]

        self.compiled_loss, self.descend = jax.jit(loss), jax.jit(descend)

    def reset(self, seed):
        random = np.random.default_rng(seed)

        def dense(inputs, outputs, bound):
            shapes = [(self.couplings, outputs, inputs), (self.couplings, outputs, 1)]
            return [random.uniform(-bound, bound, shape).astype(np.float32) for shape in shapes]

        networks = [dense(1, 32, 1), dense(32, 32, 32**-0.5), dense(32, 2, 0)]
        self.state = self.jax.device_put((networks, self.adam.init(networks)))

    def train(self, batches, rate):
        self.state = self.jax.block_until_ready(self.descend(self.state, batches, np.float32(rate)))

    def loss(self, points):
        return float(self.compiled_loss(self.state[0], points))


class SplineFlow:
    """zuko's neural spline flow, with 16 bins and hidden layers of 64 and 64, in eager PyTorch."""

    steps_a_call = 1

    def __init__(self, layers):
        import torch
        import zuko

        torch.set_num_threads(1)
        torch.distributions.Distribution.set_default_validate_args(False)
        self.torch = torch
        self.build = lambda: zuko.flows.NSF(2, transforms=layers, bins=16, hidden_features=(64, 64))

    def reset(self, seed):
        self.torch.manual_seed(seed)
        self.flow = self.build()
        self.weights = list(self.flow.parameters())
        self.adam = self.torch.optim.Adam(self.weights, fused=True)

    def objective(self, points):
        return -self.flow().log_prob(self.torch.from_numpy(points)).mean()

    def train(self, batches, rate):
        self.adam.param_groups[0]["lr"] = rate
        self.adam.zero_grad()
        self.objective(batches[0]).backward()
        self.torch.nn.utils.clip_grad_norm_(self.weights, 1.0, foreach=True)
        self.adam.step()

    def loss(self, points):
        with self.torch.no_grad():
            return float(self.objective(points))


def run(peer, peak_rate, training, held_out, seconds, seed):
    """One whole schedule of this many seconds: 3% of warm-up, then a cosine."""
    calls = np.fromfile(training, np.float32).reshape(-1, peer.steps_a_call, BATCH, 2)
    calls = np.random.default_rng(seed).permutation(calls)
    peer.reset(seed)
    began, done = time.perf_counter(), 0
    while (progress := (time.perf_counter() - began) / seconds) < 1:
        share = min(1, 0.1 + progress / 0.03) * math.cos(math.pi * progress / 2) ** 2
        peer.train(calls[done % len(calls)], peak_rate * share)
        done += 1
    parts = np.fromfile(held_out, np.float32).reshape(10, -1, 2)
    loss = sum(map(peer.loss, parts)) / len(parts)
    samples = done * peer.steps_a_call * BATCH
    return {"samples": samples, "seconds": progress * seconds, "loss": loss if math.isfinite(loss) else 1e9}


if __name__ == "__main__":
    library, depth, rate = sys.argv[1:]
    peer = {"jax": RealNvp, "zuko": SplineFlow}[library](int(depth))
    for line in sys.stdin:
        print(json.dumps(run(peer, float(rate), **json.loads(line))), flush=True)
