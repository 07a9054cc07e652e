from ...mesh import NavMesh
from ._map import Map

class MeshMap(Map):
    """Places and moves are tested against the walls themselves, so they cost the same for any mix of bodies."""
    def __init__(self, mesh: NavMesh) -> None: ...
