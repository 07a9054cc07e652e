from ..storage._surface import SurfaceOwner
from .convex import Floats, Indices

ROUNDING: float

def surface_of(
    points: Floats, starts: Indices, twins: Indices, merge: bool
) -> tuple[SurfaceOwner, Indices]: ...
def walls_near(owner: SurfaceOwner, firsts: Indices, points: Floats, reach: float) -> Indices: ...
def find_overlap(owner: SurfaceOwner, depth: float) -> tuple[int, int] | None: ...
