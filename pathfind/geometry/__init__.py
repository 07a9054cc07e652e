"""Shapes and polygons in world units, the cells that they cover, and the shapes of a game's objects."""

from .shapes import Circle

__all__ = ["Circle"]
