"""Names for the plain data that goes in and comes out."""

from typing import Any, Protocol, TypeAlias

Cell: TypeAlias = tuple[int, int]
Point: TypeAlias = tuple[float, float]


class Pair(Protocol):
    """Anything that holds x at index 0 and y at index 1."""

    def __getitem__(self, index: int, /) -> Any: ...


class Rng(Protocol):
    """A `random.Random` or a NumPy generator."""

    def random(self) -> float: ...
