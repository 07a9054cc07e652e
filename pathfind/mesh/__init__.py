"""Navigation meshes: convex polygons and portals, for the shortest paths at any angle."""

from ._navmesh import NavMesh
from .edits.handles import Area, MeshLink, MeshObstacle
from .primitives import Portals, build_portal_graph, decompose_rects, funnel

__all__ = [
    "Area",
    "MeshLink",
    "MeshObstacle",
    "NavMesh",
    "Portals",
    "build_portal_graph",
    "decompose_rects",
    "funnel",
]
