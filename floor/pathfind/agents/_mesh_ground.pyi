from ..mesh import NavMesh
from ._ground import Ground

class MeshGround(Ground):
    def __init__(self, mesh: NavMesh) -> None: ...
