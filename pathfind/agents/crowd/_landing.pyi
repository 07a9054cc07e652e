from collections.abc import Iterable

from ...core.types import Point
from ..body._body import Body

def free_place_near(bodies: Iterable[Body], body: Body, end: Point) -> Point:
    """Where to land for one who cannot wait for room: at the end itself, if that is free or nothing near it is."""
