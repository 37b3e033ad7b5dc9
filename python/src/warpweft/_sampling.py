"""Samples each layer of a flow on a lattice that covers the mass coming into it."""

import base64
import math
from typing import Any

import numpy as np

from ._flow import Flow, Frame, standard_log_density
from ._points import Array, to_array

# The limits of a scene.
MAX_LAYERS = 128
MAX_SIDE = 129
MAX_NODES = 300_000
MAX_NAME = 60

# So many points show where the mass goes, and so many others are kept to measure the error.
GUIDES = 8192
HELD_OUT = 512
# The mass may reach this far from the stage's middle before the units change. The data need more room around them.
REACH = 4.5
LAST_REACH = 3.4
# A box reaches at most this many widths beyond the middle 80% of its points.
FENCE = 2
NOT_FINITE = "returns NaN or an infinite value"


def packed(values: Array) -> str:
    return base64.b64encode(values.astype("<f4").tobytes()).decode()


def extent(points: Array, tail: float) -> Array:
    """The lower and upper corner of a box that leaves out this share of the points on each side."""
    box, (low, high) = np.quantile(points, [[tail, 1 - tail], [0.1, 0.9]], axis=0)
    # A heavy tail is cut short, or all the rest would fall within one cell.
    return np.asarray(box.clip(low - FENCE * (high - low), high + FENCE * (high - low)))


def frame_for(box: Array, previous: Frame, reach: float) -> Frame:
    """The previous units if they show this box at a fair size, and otherwise new ones that do."""
    shown = previous.to_stage(box)
    widths = shown[1] - shown[0]
    if abs(shown).max() <= reach and widths.max() >= 1.5 and widths.min() >= 0.3:
        return previous
    scale = (box[1] - box[0]) / 5.6
    return Frame(box.mean(axis=0), np.full(2, scale.max()) if scale.max() < 4 * scale.min() else scale)


def cell_areas(images: Array) -> tuple[Array, Array]:
    """Twice the signed area of each cell's image, and how much of that could be rounding to single precision."""
    a, b, c, d = images[:-1, :-1], images[:-1, 1:], images[1:, 1:], images[1:, :-1]
    rising, falling = c - a, d - b
    size = abs(a) + abs(b) + abs(c) + abs(d)
    rounding = np.finfo(np.float32).eps * (size * (abs(rising) + abs(falling))[..., ::-1]).sum(axis=-1)
    return rising[..., 0] * falling[..., 1] - rising[..., 1] * falling[..., 0], rounding


def fault_of(images: Array) -> str | None:
    """Why the page would refuse these samples. It is checked here too, so that the refusal needs no browser."""
    images = images.astype(np.float32).astype(np.float64)
    if not np.isfinite(images).all():
        return NOT_FINITE
    areas, rounding = cell_areas(images)
    if (areas > rounding).any() and (areas < -rounding).any():
        return "folds the plane, so it has no inverse"
    return "flattens the plane, so it has no inverse" if (abs(areas) > rounding).mean() <= 0.5 else None


def is_affine(points: Array, images: Array) -> bool:
    inputs = (points - points.mean(axis=0)) / points.std(axis=0)
    outputs = images - images.mean(axis=0)
    misses = outputs - inputs @ np.linalg.lstsq(inputs, outputs, rcond=None)[0]
    return bool((abs(misses) <= 1e-6 * outputs.std(axis=0)).all())


def sample_layer(
    flow: Flow, index: int, points: Array, side: int, before: Frame, box: Array, reach: float
) -> tuple[dict[str, Any], Frame]:
    """One layer as a scene holds it, and the units after it. `points` come into it, and end up in `box`."""
    low, high = extent(before.to_stage(points), 0.001).clip(-20, 20)
    # A layer may be defined only where its mass is, so the margin around that is given up before the layer is.
    for margin in (0.15, 0.0):
        corners = np.array([low - margin * (high - low), high + margin * (high - low)])
        nodes = np.stack(np.meshgrid(*np.linspace(corners[0], corners[1], side).T), axis=-1)
        images = flow.apply(index, before.to_own(nodes.reshape(-1, 2))).reshape(nodes.shape)
        with np.errstate(all="ignore"):
            is_mirrored = np.median(cell_areas(images)[0]) < 0
            after = frame_for(box, before.swapped() if is_mirrored else before, reach)
            fault = fault_of(after.to_stage(images))
        if fault is None:
            name = flow.layers[index].name[:MAX_NAME]
            saved = {"name": name, "corners": corners.tolist(), "frame": after.saved()}
            return {**saved, "images": packed(after.to_stage(images))}, after
    raise flow.refusal(index, str(fault))


def follow(flow: Flow, points: Array) -> list[Array]:
    """These points of the base, and where they are after each layer."""
    path = [points]
    for index in range(len(flow.layers)):
        path.append(flow.apply(index, path[-1]))
        if not np.isfinite(path[-1]).all():
            raise flow.refusal(index, NOT_FINITE)
        if (np.diff(extent(path[-1], 0.005), axis=0) == 0).any():
            raise flow.refusal(index, "flattens the plane, so it has no inverse")
    return path


def log_density_at_end(flow: Flow, path: list[Array], frames: list[Frame]) -> Array:
    """The maker's own figure if there is one, and otherwise the change of variables by central differences."""
    if flow.log_prob is not None:
        try:
            return to_array(flow.log_prob(path[-1]))
        except NotImplementedError:
            # Planar and radial layers have no inverse in closed form.
            pass
    total = standard_log_density(flow.base.to_stage(path[0])) - np.log(flow.base.scale).sum()
    for index, (points, frame) in enumerate(zip(path[:-1], frames)):
        steps = np.diag(1e-3 * frame.scale)
        rises = [flow.apply(index, points + step) - flow.apply(index, points - step) for step in steps]
        total -= np.linalg.slogdet(np.stack(rises, axis=-1) / (2 * steps.diagonal()))[1]
    return to_array(total)


def sample_flow(flow: Flow, data: Array | None) -> dict[str, Any]:
    """The scene's `sampled` field."""
    count = len(flow.layers)
    if not 1 <= count <= MAX_LAYERS:
        raise ValueError(f"The flow has {count} layers. It needs 1 to {MAX_LAYERS}.")
    random = np.random.default_rng(0)
    path = follow(flow, flow.base.to_own(random.standard_normal((GUIDES, 2))))
    affine = [is_affine(path[index], path[index + 1]) for index in range(count)]
    side = min(MAX_SIDE, math.isqrt((MAX_NODES - 4 * sum(affine)) // max(1, count - sum(affine))))
    # The last units must hold the data too, and must be in use before any permutations that end the flow.
    last = count - 1
    while last > 0 and np.array_equal(path[last + 1], path[last][:, ::-1]):
        last -= 1

    layers, frames = [], [flow.base]
    for index in range(count):
        box = extent(path[index + 1], 0.005)
        if data is not None and index >= last:
            is_swapped = (count - 1 - index) % 2 == 1
            box = extent(np.concatenate([box, extent(data[:, ::-1] if is_swapped else data, 0.005)]), 0)
        reach = LAST_REACH if index >= last else REACH
        layer, frame = sample_layer(flow, index, path[index], 2 if affine[index] else side, frames[-1], box, reach)
        layers.append(layer)
        frames.append(frame)

    path = follow(flow, flow.base.to_own(random.standard_normal((HELD_OUT, 2))))
    with np.errstate(all="ignore"):
        ends = [flow.base.to_stage(path[0]), frames[-1].to_stage(path[-1])]
        held_out = np.column_stack([*ends, log_density_at_end(flow, path, frames)]).astype(np.float32)
    held_out = held_out[np.isfinite(held_out).all(axis=1)]
    if len(held_out) < HELD_OUT / 2:
        raise ValueError("The flow's log-density is not finite at most of its own samples.")
    return {"frame": flow.base.saved(), "layers": layers, "held_out": packed(held_out.astype(np.float64))}
