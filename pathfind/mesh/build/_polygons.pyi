from ...geometry.rings import Floats, Indices
from ..storage._surface import SurfaceOwner

ROUNDING: float

def surface_of(points: Floats, starts: Indices, twins: Indices, merge: bool) -> tuple[SurfaceOwner, Indices]:
    """A SurfaceOwner, and for each of its polygons the index of its first point.

    Ring i is points[starts[i]:starts[i + 1]], convex and anticlockwise. `twins` pairs up the edges, each
    known by its first point, with -1 for walls. With `merge` the rings are triangles, to be merged.
    """

def walls_near(owner: SurfaceOwner, firsts: Indices, points: Floats, reach: float) -> Indices:
    """Rows of (point, edge) for the walls within reach of each point, edges being numbered as they came."""

def find_overlap(owner: SurfaceOwner, depth: float) -> tuple[int, int] | None:
    """Two polygons that overlap by more than `depth`, or None."""
