"""A user's points, as a scene holds them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

# A scene takes no more.
MAX_POINTS = 100_000


def to_array(values: Any) -> Array:
    """Takes a PyTorch tensor too, on any device, without importing PyTorch."""
    if hasattr(values, "detach"):
        values = values.detach().cpu().double().numpy()
    return np.asarray(values, dtype=np.float64)


def read_points(data: Any) -> tuple[Array, list[str]]:
    """The rows of an (n, 2) array or DataFrame that have two numbers, and the names of its columns."""
    columns = [str(name) for name in getattr(data, "columns", "xy")]
    try:
        points = to_array(data.astype(float) if hasattr(data, "iloc") else data)
    except (TypeError, ValueError) as error:
        raise ValueError(f"The points must be numbers, in two columns: {error}") from error
    if points.ndim != 2 or points.shape[1] != 2:
        raise ValueError(f"The points must have the shape (n, 2), not {points.shape}. Choose two columns.")
    points = points[np.isfinite(points).all(axis=1)]
    if len(points) < 2:
        raise ValueError("Fewer than two rows have a number in both columns.")
    for name, column in zip(columns, points.T):
        if column.min() == column.max():
            raise ValueError(f"“{name}” is {column[0]} in every row. Choose a column that varies.")
    if len(points) > MAX_POINTS:
        points = np.random.default_rng(0).choice(points, MAX_POINTS, replace=False)
    return points, columns


def saved_points(points: Array, columns: list[str]) -> dict[str, Any]:
    return {"x": points[:, 0].tolist(), "y": points[:, 1].tolist(), "columns": columns}
