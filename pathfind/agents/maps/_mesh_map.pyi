from ...mesh import NavMesh
from ._map import Map

class MeshMap(Map):
    """No polygon hints are kept: on a border they could change an answer, and they are not saved."""
    def __init__(self, mesh: NavMesh) -> None: ...
