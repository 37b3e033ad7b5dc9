"""Watch any 2D normalizing flow bend the plane, layer by layer, in a notebook."""

from ._figure import Figure

__all__ = ["Figure"]
