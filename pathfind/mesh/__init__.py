"""Navigation meshes: convex polygons and portals, for the shortest paths at any angle."""

from ._navmesh import NavMesh
from .primitives import Portals, build_portal_graph, decompose_rects, funnel

__all__ = ["NavMesh", "Portals", "build_portal_graph", "decompose_rects", "funnel"]
