"""Atlas: named maps, and the routes over them."""

from collections.abc import Hashable, Iterator, Mapping
from reprlib import repr as brief
from threading import RLock
from types import MappingProxyType
from typing import Any

from ...core import InvalidTypeError, InvalidValueError, StateError, Status, saves
from ...core._read import as_point, read_amount
from ...core.types import Pair, Point
from ...grid import Grid
from ...mesh import NavMesh
from .._graph import Graph
from ._cutting import sum_of_versions
from ._overlay import Overlay, entry_of, read_place
from .clusters import Body, Cluster
from .layout import AtlasMap, Entry, Group, Layout, forerunners
from .mosaic import CELLS_PER_QUERY, Mosaic
from .outlines import Outline, Survey
from .route import AtlasLink, Place, Route, new_link

MOST_OVERLAYS = 8  # kinds of body whose searches are remembered
BY_CELLS = Body(0, None, False, True)


class Atlas:
    """Named grids, meshes and graphs, joined by links. A place in it is `(name, point)`.

    Each map keeps its own coordinates. The maps are not copied, so their edits count at once.
    `atlas[name]` is a map.
    """

    __slots__ = (
        "__dict__",
        "__weakref__",
        "_clusters",
        "_drafting",
        "_edits",
        "_entries",
        "_known_layout",
        "_links",
        "_lock",
        "_mosaics",
        "_overlays",
    )

    def __init__(self, maps: Mapping[Any, AtlasMap] | None = None) -> None:
        if hasattr(self, "_lock"):
            raise StateError("This atlas is already set up. Make a new one.")
        if not isinstance(maps, Mapping | None):
            raise InvalidTypeError(f"maps must be a dict of names and maps, not {brief(maps)}.")
        self._entries: dict[Any, Entry] = {}
        self._links: dict[AtlasLink, None] = {}
        self._clusters: dict[Any, Cluster] = {}  # by name; they are regrouped while `_overlays` is None
        self._mosaics: list[tuple[list[Any], Mosaic | Outline]] = []  # with their maps' names
        self._drafting: list[Mosaic] = []
        self._known_layout: Layout | None = None
        self._overlays: dict[tuple[Any, ...], Overlay] | None = None
        self._edits, self._lock = 0, RLock()
        for name, nav in (maps or {}).items():
            self.add_map(name, nav)

    @property
    def maps(self) -> Mapping[Any, AtlasMap]:
        """A read-only copy of the dict of its maps."""
        if not hasattr(self, "_lock"):
            raise StateError("This atlas is not made yet: its __init__ has not run, or it is being restored.")
        with self._lock:
            return MappingProxyType({name: entry.nav for name, entry in self._entries.items()})

    @property
    def links(self) -> tuple[AtlasLink, ...]:
        """Its links, in the order of adding."""
        with self._lock:
            return tuple(self._links)

    @property
    def version(self) -> int:
        """A number that grows with each edit of the atlas or of one of its maps."""
        with self._lock:
            grids, others = self._layout.grids, self._layout.other_maps
            return self._edits + sum_of_versions(grids) + sum([nav.version for nav in others])

    def __getitem__(self, name: Hashable) -> Any:
        return self._entry(name).nav

    def __contains__(self, name: object) -> bool:
        return _is_hashable(name) and name in self._entries

    def __iter__(self) -> Iterator[Any]:
        return iter(self.maps)

    def position(self, name: Hashable) -> Point | None:
        """The `at` that a map was added with."""
        return self._entry(name).at

    def plane(self, name: Hashable) -> Any:
        """The `plane` that a map was added with."""
        return self._entry(name).plane

    def add_map(self, name: Hashable, nav: AtlasMap, *, at: Pair | None = None, plane: Hashable = 0) -> None:
        """Add a grid, mesh or graph.

        Args:
            at: For a grid, where its own `(0, 0)` lies in a larger world. Grids that touch there are joined
                along all their open ground. They must not overlap, and their cells must line up.
            plane: Only grids of one plane are joined, so give each storey its own.
        """
        if not isinstance(nav, Grid | NavMesh | Graph):
            raise InvalidTypeError(f"An atlas holds a Grid, a NavMesh or a Graph, not {brief(nav)}.")
        if isinstance(nav, Grid) and nav.wrap:
            raise InvalidValueError("An atlas does not work with a grid with wrap.")
        if name is None or not _is_hashable((name, plane)):
            raise InvalidTypeError(
                f"A map's name and plane must be hashable, and its name not None: {brief(name)}."
            )
        if at is not None and not isinstance(nav, Grid):
            raise InvalidValueError("Only grids are joined where they touch. Leave out at, and use add_link.")
        entry = Entry(nav, None if at is None else as_point(at, "at"), plane)
        with self._lock:
            if name in self._entries:
                raise InvalidValueError(f"The atlas already has a map {name!r}. Remove it first.")
            self._layout.add(name, entry)
            self._entries[name] = entry
            self._note_edit()

    def remove_map(self, name: Hashable) -> None:
        """Take out a map, and the links that lead to it or from it."""
        with self._lock:
            self._edits += self._entry(name).nav.version
            for link in [each for each in self._links if name in (each.start[0], each.end[0])]:
                self.remove_link(link)
            self._layout.remove(name)
            del self._entries[name]
            self._note_edit()

    def add_link(
        self,
        start: tuple[Hashable, Pair],
        end: tuple[Hashable, Pair],
        *,
        cost: float = 1.0,
        two_way: bool = True,
        duration: float = 0.0,
        kind: Any = None,
    ) -> AtlasLink:
        """Join two places, as a door or stairs do, for a whole `cost` in world units.

        The link is out of use while either end is blocked. An agent takes `duration` seconds over it, and its
        "link" event carries the `kind`.
        """
        amounts = {"cost": read_amount(cost, "cost"), "duration": read_amount(duration, "duration")}
        with self._lock:
            ends = {"start": self.read_place(start, "start"), "end": self.read_place(end, "end")}
            link = new_link(self, **ends, **amounts, two_way=bool(two_way), kind=kind)
            self._links[link] = None
            self._note_edit()
            return link

    def remove_link(self, link: AtlasLink) -> None:
        """Take out a link. One that is not here is ignored."""
        if not isinstance(link, AtlasLink):
            raise InvalidTypeError(f"Expected what add_link returned, not {brief(link)}.")
        with self._lock:
            if link in self._links:
                del self._links[link]
                link._atlas = None
                self._note_edit()

    def read_place(self, place: Any, name: str = "place") -> Place:
        """Check a `(name, point)` pair, and return it as plain tuples."""
        return read_place(self._entries, place, str(name))

    def path(
        self,
        start: tuple[Hashable, Pair],
        goal: tuple[Hashable, Pair],
        *,
        radius: float = 0.0,
        size: Pair | None = None,
        smooth: bool = True,
    ) -> Route:
        """The cheapest route between two places, over any maps. The options are those of `Grid.path`.

        A graph has no walls, so every body fits it.
        """
        if size is not None:
            width, height = as_point(size, "size")
            size = read_amount(width, "size"), read_amount(height, "size")
        return self._search(start, goal, (read_amount(radius, "radius"), size, bool(smooth), False))

    def _path_by_cells(self, start: Place, goal: Place) -> Route:
        """For walkers."""
        return self._search(start, goal, BY_CELLS)

    def _search(self, start: Any, goal: Any, body: tuple[float, Point | None, bool, bool]) -> Route:
        """`body` has the fields of a `Body`. A plain tuple is quicker to make, and is the same key."""
        with self._lock:
            first, last = read_place(self._entries, start, "start"), read_place(self._entries, goal, "goal")
            overlay = (self._overlays and self._overlays.get(body)) or self._overlay(Body(*body))
            route = overlay.route(first, last)
            if self._drafting:
                self._drafting[-1].draft(CELLS_PER_QUERY)
                if not self._drafting[-1].is_drafting:
                    self._drafting.pop()
            return Route(self._failure(first, last, Body(*body))) if route is None else route

    def _failure(self, start: Place, goal: Place, body: Body) -> Status:
        for place, status in ((start, Status.START_BLOCKED), (goal, Status.GOAL_BLOCKED)):
            cluster = self._clusters[place[0]]
            stay = cluster.walk(cluster.point_of(place), cluster.point_of(place), body, place is start)
            if stay.status == status or (place is goal and not stay):
                return status
        return Status.UNREACHABLE

    def _entry(self, name: Any) -> Entry:
        return entry_of(self._entries, name)

    @property
    def _layout(self) -> Layout:
        """It is made when it is first needed, since the maps of a restored atlas may still be blank."""
        if self._known_layout is None:
            self._known_layout = Layout(self._entries)
        return self._known_layout

    def _groups(self) -> tuple[int, list[Group]]:
        """For a world: the count of edits, and the maps that can be walked between without a link."""
        with self._lock:
            return self._edits, self._layout.groups

    def _note_edit(self) -> None:
        self._edits += 1
        self._overlays = None

    def _overlay(self, body: Body) -> Overlay:
        if self._overlays is None:
            self._regroup()
            self._overlays = {}
        if body not in self._overlays:
            if len(self._overlays) == MOST_OVERLAYS:
                del self._overlays[next(iter(self._overlays))]
            self._overlays[body] = Overlay(self._clusters, self._links, body)
        return self._overlays[body]

    def _regroup(self) -> None:
        groups = self._layout.groups
        surveys = [Survey(group) for group in groups if len(group) > 1]
        matches = forerunners([each.group for each in surveys], (names for names, _ in self._mosaics))
        mosaics = [
            Mosaic.of(survey, self._mosaics[matches[number]][1] if number in matches else None)
            for number, survey in enumerate(surveys)
        ]
        joined = {name: mosaic for mosaic in mosaics for name in mosaic.entries}
        self._mosaics, self._drafting = [(list(each.entries), each) for each in mosaics], mosaics
        self._clusters = {name: joined.get(name) or Cluster(group) for group in groups for name in group}

    def __repr__(self) -> str:
        return f"<Atlas of {len(self._entries)} maps and {len(self._links)} links>"

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            record = {"maps": self._entries, "links": self._links, "edits": self._edits}
            outlines = [
                (names, each.outline if isinstance(each, Mosaic) else each) for names, each in self._mosaics
            ]
            return saves.reduce(self, record | {"attributes": vars(self), "working": outlines})

    def __setstate__(self, state: object) -> None:
        saves.load(self, state, self._restore)

    def _restore(self, record: dict[str, Any]) -> None:
        """Its maps and links may still be blank."""
        Atlas.__init__(self)
        self._entries = {name: Entry(*entry) for name, entry in record["maps"].items()}
        self._links, self._edits = dict.fromkeys(record["links"]), record["edits"]
        self._mosaics = [(names, Outline(*each)) for names, each in record["working"] or ()]
        vars(self).update(record["attributes"])


def _is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True
