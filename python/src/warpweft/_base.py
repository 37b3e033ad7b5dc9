"""Joins a library's base distribution to the standard Gaussian that the page starts from."""

import math

import numpy as np

from ._flow import Flow, Frame, Function, Layer, standard_log_density
from ._points import Array

# A base that is not Gaussian is tabulated on this many cells each way.
CELLS = 512


def with_base(layers: list[Layer], samples: Array, base_log_prob: Function, log_prob: Function) -> Flow:
    """A Gaussian base with independent coordinates only sets the units. Any other gets a layer of its own."""
    if samples.shape[1:] != (2,):
        raise ValueError(f"Layer 1 is not a map of the plane: the flow's base has the shape {samples.shape[1:]}.")
    frame = gaussian_frame(samples, base_log_prob)
    if frame is not None:
        return Flow(layers, frame, log_prob)
    return Flow([Layer("Gaussian to the base", triangular_map(samples, base_log_prob)), *layers], Frame(), log_prob)


def gaussian_frame(samples: Array, log_prob: Function) -> Frame | None:
    """The mean and deviations of a base whose log-density is a parabola along each axis."""
    rough = Frame(samples.mean(axis=0), samples.std(axis=0))
    steps = np.array([[1.0, 0], [0, 1], [-1, 0], [0, -1], [0, 0], [0, 0]])
    above, below, middle = log_prob(rough.to_own(steps)).reshape(3, 2)
    with np.errstate(all="ignore"):
        variance = 1 / (2 * middle - above - below)
        # Rounding makes a standard base exactly that, on the axes too.
        centre = rough.to_own(variance * (above - below) / 2)
        scale = np.array([float(f"{value:.10g}") for value in rough.scale * np.sqrt(variance)])
        frame = Frame(np.where(abs(centre) < 1e-9 * scale, 0.0, centre), scale)
        expected = standard_log_density(frame.to_stage(samples)) - np.log(scale).sum()
    return frame if np.allclose(expected, log_prob(samples), atol=1e-4) else None


def triangular_map(samples: Array, log_prob: Function) -> Function:
    """The map that takes x to its quantile of the base's marginal, and y to its quantile given that x."""
    low, high = samples.min(axis=0), samples.max(axis=0)
    edges = np.linspace(low - 0.3 * (high - low), high + 0.3 * (high - low), CELLS + 1).T
    centres = (edges[:, 1:] + edges[:, :-1]) / 2
    logs = log_prob(np.stack(np.meshgrid(*centres, indexing="ij"), axis=-1).reshape(-1, 2)).reshape(CELLS, CELLS)
    masses = np.exp(logs - logs.max())
    columns = np.flatnonzero(masses.any(axis=1))
    normal_cdf = np.vectorize(lambda z: math.erfc(-z / math.sqrt(2)) / 2)

    def quantiles(levels: Array, masses: Array, axis: int) -> Array:
        return np.asarray(np.interp(levels, np.append(0, masses.cumsum()) / masses.sum(), edges[axis]))

    def to_base(points: Array) -> Array:
        across, up = normal_cdf(points).T
        x = quantiles(across, masses.sum(axis=1), 0)
        position = np.interp(x, centres[0, columns], np.arange(len(columns)))
        y = np.zeros_like(x)
        for place, column in enumerate(columns):
            near = abs(position - place) < 1
            y[near] += (1 - abs(position[near] - place)) * quantiles(up[near], masses[column], 1)
        return np.stack([x, y], axis=1)

    return to_base
