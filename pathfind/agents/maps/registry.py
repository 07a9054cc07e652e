"""Maps: one Map for each grid or mesh that a world's agents use."""

from collections.abc import Iterable
from reprlib import repr as brief
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from ...core.errors import InvalidTypeError, StateError
from ...grid import Grid
from ...mesh import NavMesh
from ._grid_field import GridField
from ._grid_map import GridMap
from ._map import FlowField, Map
from ._mesh_map import MeshMap

Nav: TypeAlias = Grid | NavMesh


class Maps:
    def __init__(self, nav: Nav | None) -> None:
        self._in_use: WeakValueDictionary[int, Map] = WeakValueDictionary()
        self.usual = Map() if nav is None else self.of(nav)

    def of(self, nav: Nav | None) -> Map:
        """`None` is the world's own."""
        if nav is None:
            return self.usual
        found = self._in_use.get(id(nav))
        if found is None:
            if not isinstance(nav, Grid | NavMesh):
                raise InvalidTypeError(
                    f"Agents move on a Grid or a NavMesh, and walkers on a HexGrid too, not on {brief(nav)}."
                )
            found = self._in_use[id(nav)] = GridMap(nav) if isinstance(nav, Grid) else MeshMap(nav)
            found.default_radius = nav.radius if isinstance(nav, NavMesh) else 0
        return found


def new_field(map: Map, size_class: int) -> FlowField:
    """For a map that has size classes."""
    return GridField(map, size_class)


def blank_among(navs: Iterable[Any]) -> object:
    """A grid or mesh that is still being restored, or `None`."""
    for nav in navs:
        try:
            _ = nav is None or nav.version
        except StateError:
            return nav
    return None
