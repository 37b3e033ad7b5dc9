"""A flow as plain functions on (n, 2) arrays, whatever made it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._points import Array, to_array

Function = Callable[[Array], Any]


@dataclass(frozen=True)
class Layer:
    name: str
    function: Function


@dataclass(frozen=True)
class Frame:
    """The point p of the stage is `centre + scale * p` in the flow's own units."""

    centre: Array = field(default_factory=lambda: np.zeros(2))
    scale: Array = field(default_factory=lambda: np.ones(2))

    def to_stage(self, points: Array) -> Array:
        return (points - self.centre) / self.scale

    def to_own(self, points: Array) -> Array:
        return self.centre + self.scale * points

    def swapped(self) -> "Frame":
        return Frame(self.centre[::-1], self.scale[::-1])

    def saved(self) -> dict[str, list[float]]:
        return {"centre": self.centre.tolist(), "scale": self.scale.tolist()}


@dataclass(frozen=True)
class Flow:
    layers: list[Layer]
    # The mean and the standard deviations of the Gaussian that the layers start from.
    base: Frame = field(default_factory=Frame)
    # The maker's own log-density, if it has one.
    log_prob: Function | None = None

    def apply(self, index: int, points: Array) -> Array:
        """One layer's images of these points. It gets a copy, which it may change."""
        try:
            with np.errstate(all="ignore"):
                images = to_array(self.layers[index].function(points.copy()))
        except Exception as error:
            raise self.refusal(index, f"failed on 2D points. Does it need a context? ({error})") from error
        if images.shape != points.shape:
            raise self.refusal(index, f"is not a map of the plane: it takes shape {points.shape} to {images.shape}")
        return images

    def refusal(self, index: int, cause: str) -> ValueError:
        name = self.layers[index].name
        return ValueError(f"Layer {index + 1}{f' ({name})' if name else ''} {cause}.")


def standard_log_density(points: Array) -> Array:
    return np.asarray(-0.5 * (points**2).sum(axis=1) - math.log(math.tau))


def of_functions(functions: Any) -> Flow:
    if not isinstance(functions, (list, tuple)):
        kind = type(functions).__name__
        raise TypeError(f"A flow is a normflows, zuko or nflows model, or a list of functions, not a {kind}.")
    names = [getattr(function, "__name__", type(function).__name__) for function in functions]
    return Flow([Layer("" if name == "<lambda>" else name, function) for name, function in zip(names, functions)])
