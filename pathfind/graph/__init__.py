"""Graphs of nodes and edges, and atlases of several maps."""

from ._graph import Graph
from ._node_field import NodeField
from ._node_path import NodePath
from ._node_search import NodeSearch
from .atlas.atlas import Atlas
from .atlas.route import AtlasLink, Route

__all__ = ["Atlas", "AtlasLink", "Graph", "NodeField", "NodePath", "NodeSearch", "Route"]
