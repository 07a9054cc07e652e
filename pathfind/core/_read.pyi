from .types import Point

def read_number(value: object, name: str) -> float:
    """Any number but NaN."""

def read_amount(value: object, name: str) -> float:
    """A number from 0 to 1e15, such as a radius, speed or time."""

def read_whole(value: object, name: str, least: int, most: int) -> int:
    """A whole number in a closed range."""

def as_point(pair: object, name: str) -> Point:
    """Any indexable pair as a tuple of two floats."""

def as_bounds(rect: object, name: str) -> tuple[float, float, float, float]:
    """A rectangle with edges (pygame, arcade), or `(x, y, w, h)`, as `(min x, min y, max x, max y)`."""
