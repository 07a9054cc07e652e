from ...core import Path
from ...core.types import Pair, Point
from ...geometry.rings import Floats

def path_through(start: Pair, goal: Pair, ends: Floats) -> Path[Point]:
    """The funnel's Path. `ends` has two rows for each portal, in either order."""
