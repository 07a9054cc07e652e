"""Maps: one Map for each grid, mesh or graph that a world's agents use."""

from collections.abc import Iterable
from reprlib import repr as brief
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from ...core.errors import InvalidTypeError, InvalidValueError, StateError
from ...graph import Atlas, Graph
from ...grid import Grid
from ...mesh import NavMesh
from ...platformer import Platformer
from ._graph_map import GraphMap
from ._grid_field import GridField
from ._grid_map import GridMap
from ._map import FlowField, Map
from ._mesh_map import MeshMap
from ._platform_map import PlatformField, PlatformMap

Nav: TypeAlias = Grid | NavMesh | Graph | Platformer
KINDS: dict[type, Any] = {Grid: GridMap, NavMesh: MeshMap, Graph: GraphMap}


class Maps:
    def __init__(self, nav: Nav | None) -> None:
        self._in_use: WeakValueDictionary[int, Map] = WeakValueDictionary()
        self.usual = PlatformMap(nav) if isinstance(nav, Platformer) else Map()
        self.usual = self.of(nav)

    def of(self, nav: Nav | None) -> Map:
        """`None` is the world's own."""
        if nav is None or nav is self.usual.nav:
            return self.usual
        if isinstance(nav, Platformer) or isinstance(self.usual, PlatformMap):
            raise InvalidValueError("nav cannot lead to or from a Platformer. Give each a World of its own.")
        found = self._in_use.get(id(nav))
        if found is None:
            kind = next((each for kind, each in KINDS.items() if isinstance(nav, kind)), None)
            if kind is None:
                raise InvalidTypeError(
                    f"Agents need a Grid, NavMesh, Graph or Platformer (walkers, a grid), not {brief(nav)}."
                )
            if isinstance(nav, Grid) and nav.wrap:
                raise InvalidValueError("Agents do not work on a grid with wrap. Use walkers.")
            found = self._in_use[id(nav)] = kind(nav)
            found.default_radius = nav.radius if isinstance(nav, NavMesh) else 0
            if isinstance(grid := getattr(nav, "grid", nav), Grid):
                found.lie_on_cells(grid.origin)
        return found


def new_field(map: Map, size_class: int) -> FlowField:
    """For a map that has size classes."""
    if isinstance(map, PlatformMap):
        return PlatformField(map)
    return GridField(map, size_class)


def blank_among(navs: Iterable[Any]) -> object:
    """A map that is still being restored, or `None`."""
    for nav in navs:
        try:
            if isinstance(nav, Atlas):
                if (blank := blank_among(nav.maps.values())) is not None:
                    return blank
            else:
                _ = nav is None or nav.version
        except StateError:
            return nav
    return None
