"""Reads the models of normflows, zuko and nflows. It is imported only for a PyTorch object."""

import copy
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch

from ._base import with_base
from ._flow import Flow, Function, Layer
from ._points import Array, to_array

BASE_SAMPLES = 4096

# A model's layers from the base to the data, samples of its base, the base's log-density and its own.
Parts = tuple[list[Layer], Any, Function, Function]
# Gives the context once for each of so many rows, or None.
Context = Callable[[int], Any]


def on_arrays(function: Callable[[Any], Any]) -> Function:
    def call(points: Array) -> Array:
        with torch.no_grad():
            return to_array(function(torch.from_numpy(points)))

    return call


def leaves(transform: Any, attribute: str) -> Iterator[Any]:
    """The transforms within a composition, however deep. `attribute` names a composition's list of them."""
    if hasattr(transform, attribute) and type(transform).__name__ in ("ComposedTransform", "CompositeTransform"):
        for part in getattr(transform, attribute):
            yield from leaves(part, attribute)
    else:
        yield transform


def of_normflows(model: Any, context: Context) -> Parts:
    def given(count: int) -> dict[str, Any]:
        return {} if context(count) is None else {"context": context(count)}

    def layer(flow: Any) -> Layer:
        return Layer(type(flow).__name__, on_arrays(lambda z: flow(z, **given(len(z)))[0]))

    return (
        [layer(flow) for flow in model.flows],
        model.q0(BASE_SAMPLES, **given(BASE_SAMPLES))[0],
        on_arrays(lambda z: model.q0.log_prob(z, **given(len(z)))),
        on_arrays(lambda x: model.log_prob(x, **given(len(x)))),
    )


def of_zuko(model: Any, context: Context) -> Parts:
    flow = model(None if context(1) is None else context(1)[0])
    transforms = reversed(list(leaves(flow.transform, "transforms")))
    return (
        [Layer(type(transform).__name__, on_arrays(transform.inv)) for transform in transforms],
        flow.base.sample((BASE_SAMPLES,)),
        on_arrays(flow.base.log_prob),
        on_arrays(flow.log_prob),
    )


def of_nflows(model: Any, context: Context) -> Parts:
    def embedded(count: int) -> Any:
        return model._embedding_net(context(count))

    def layer(transform: Any) -> Layer:
        return Layer(type(transform).__name__, on_arrays(lambda z: transform.inverse(z, embedded(len(z)))[0]))

    samples = model._distribution.sample(BASE_SAMPLES, embedded(1))
    return (
        [layer(transform) for transform in reversed(list(leaves(model._transform, "_transforms")))],
        samples if embedded(1) is None else samples[0],
        on_arrays(lambda z: model._distribution.log_prob(z, embedded(len(z)))),
        on_arrays(lambda x: model.log_prob(x, context(len(x)))),
    )


READERS = {
    ("normflows", "NormalizingFlow"): of_normflows,
    ("zuko", "Flow"): of_zuko,
    ("nflows", "Flow"): of_nflows,
}


def double_copy(model: Any) -> Any:
    """A copy in double precision on the CPU, in evaluation mode. The user's model stays as it is."""
    # `deepcopy` refuses a tensor that was computed from weights, and some layers keep one.
    kept = [value for module in model.modules() for value in vars(module).values() if torch.is_tensor(value)]
    return copy.deepcopy(model, {id(tensor): tensor.detach().cpu().clone() for tensor in kept}).cpu().double().eval()


def of_model(model: Any, context: Any) -> Flow:
    classes = [(kind.__module__.partition(".")[0], kind.__name__) for kind in type(model).__mro__]
    read = next((READERS[kind] for kind in classes if kind in READERS), None)
    if read is None:
        raise TypeError(
            f"A {type(model).__name__} is not a flow of normflows, zuko or nflows. Pass a list of functions."
        )
    row = None
    if context is not None:
        row = torch.tensor(np.atleast_2d(to_array(context)))
        if len(row) != 1:
            raise ValueError(f"A figure shows one context, not {len(row)}. Pass one row.")
    # The user's own random numbers go on as if nothing had been drawn.
    with torch.no_grad(), torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        try:
            layers, samples, base_log_prob, log_prob = read(
                double_copy(model), lambda count: None if row is None else row.expand(count, *row.shape[1:])
            )
        except (RuntimeError, TypeError, ValueError) as error:
            raise ValueError(f"The model could not be read. A conditional one needs its context. ({error})") from error
        return with_base(layers, to_array(samples), base_log_prob, log_prob)
