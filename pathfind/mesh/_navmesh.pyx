"""NavMesh: the public face of the mesh package."""

cimport cython
from libc.limits cimport LLONG_MAX
from libc.math cimport INFINITY

from pathfind.core._batch cimport BatchRunner
from pathfind.core._lock cimport atomic_store, atomic_swap
from pathfind.core._path cimport Path, Route
from pathfind.core._read cimport Point, read_amount, read_point, read_whole
from pathfind.geometry._footprint cimport of_radius
from pathfind.geometry._size cimport read_size
from pathfind.grid.search._path_planner cimport SNAP_CELLS
from pathfind.mesh._bodies cimport body_passes
from pathfind.mesh._layer cimport find_location, index_without_gaps, move_onto, without_gaps
from pathfind.mesh._layer_cache cimport grid_layers, polygon_layers
from pathfind.mesh._query cimport PathOptions, Snap, find_route
from pathfind.mesh._random_point cimport random_point
from pathfind.mesh._records cimport layers_of, record_of
from pathfind.mesh._sight cimport raycast, visibility_polygon
from pathfind.mesh._walks cimport EXACT, FUNNEL, MIDPOINTS
from pathfind.mesh.build._grid_reader cimport is_blank_grid
from pathfind.mesh.storage._links cimport Link, Links

import numpy as np

from pathfind.core import saves
from pathfind.core._read import as_point
from pathfind.core.batch import read_ends
from pathfind.core.errors import InvalidTypeError, InvalidValueError, StateError
from pathfind.geometry.game_objects import read_shape
from pathfind.geometry.rings import check_range
from pathfind.grid.links import Crossing
from pathfind.mesh._export import boxes_of, edges_of
from pathfind.mesh.edits.handles import Area, MeshLink, MeshObstacle, read_cost
from pathfind.mesh.primitives import Portals
from pathfind.mesh.build.convex import read_convex
from pathfind.mesh.build.outlines import triangles_inside


cdef class NavMesh:
    """NavMesh(grid, *, radius=0.0, walls_only=False)\n--\n
    Free space as convex polygons joined by portals, for the shortest paths at any angle.

    `NavMesh(grid)` is made of rectangles. It is built on first use and follows the grid's edits. `radius` is
    the default size of a body, which against cells is a square of that half-side.

    It honours its grid's costs and links, and refuses a grid with passages. `walls_only` ignores all three.
    """

    def __init__(self, grid, *, radius=0.0, walls_only=False):
        cdef LayerCache layers = grid_layers(grid, read_amount(radius, "radius"), walls_only)
        if grid.wrap:
            raise InvalidValueError("A NavMesh does not work on a grid with wrap.")
        layers.reader.check()
        self.start(layers)

    @classmethod
    def from_polygons(cls, outline, obstacles=(), *, key=None, radius=0.0):
        """The ground inside an outline and outside all obstacles. Needs shapely.

        Each is a sequence of points that winds either way, a rectangle, a `Circle`, a shapely polygon or a
        game's object. `key` picks the part of each obstacle that blocks, as for `Grid.set_walls`.
        Obstacles may overlap each other and the outline. A body is a disc, and corners are rounded outwards
        by at most 2% of its radius.
        """
        cdef NavMesh mesh = cls.__new__(cls)
        cdef double size = read_amount(radius, "radius")
        mesh.start(polygon_layers(triangles_inside(outline, obstacles, key), size, True, None))
        mesh.layer_for(of_radius(size))
        return mesh

    @classmethod
    def from_convex(cls, polygons, *, radius=0.0, tolerance=None):
        """The ground that ready-made convex polygons cover.

        Polygons are joined wherever their edges run together, and must not overlap. Points within `tolerance`
        of each other or of an edge count as touching; by default that is two millionths of the level's size.
        """
        cdef NavMesh mesh = cls.__new__(cls)
        cdef double size = read_amount(radius, "radius")
        tolerance = None if tolerance is None else read_amount(tolerance, "tolerance")
        mesh.start(polygon_layers(read_convex(polygons), size, False, tolerance))
        mesh.layer_for(of_radius(size))
        return mesh

    cdef int start(self, LayerCache layers) except -1:
        cdef Scratch scratch = Scratch()
        if atomic_swap(&self.started, 1):
            raise StateError("This NavMesh has been made already. Make a new one.")
        self.scratch = scratch
        self.layers = layers
        return 0

    cdef LayerCache ready(self):
        if self.layers is None:
            raise StateError("This NavMesh is blank. A subclass must call super().__init__(grid).")
        return self.layers

    cdef Layer layer_for(self, Footprint body):
        return self.ready().layer(body, False)

    cdef int64_t current_version(self) except -1:
        return self.ready().edits.version()

    cdef bint changed_since(self, int64_t version, Box box) noexcept:
        return self.layers.edits.changed_since(version, box)

    cdef Footprint read_body(self, object radius, object size) except *:
        if size is not None:
            return read_size(size, radius is not None and read_amount(radius, "radius") != 0)
        return of_radius(self.ready().radius if radius is None else read_amount(radius, "radius"))

    cdef Layer rect_layer(self):
        return self.ready().layer(of_radius(self.layers.radius), True)

    cdef bint passes(self, Footprint body, Point start, Point goal) except -1:
        cdef Layer base = self.ready().walls(of_radius(0))
        cdef Scratch scratch = self.borrow_scratch()
        try:
            return body_passes(base, scratch.walls, body, start, goal)
        finally:
            self.return_scratch(scratch)

    cdef Scratch borrow_scratch(self):
        return Scratch() if atomic_swap(&self.scratch_in_use, 1) else self.scratch

    cdef void return_scratch(self, Scratch scratch) noexcept:
        if scratch is self.scratch:
            atomic_store(&self.scratch_in_use, 0)

    @property
    def grid(self):
        """The grid that the mesh follows, or None for a mesh of polygons."""
        return None if self.ready().reader is None else self.layers.reader.grid

    @property
    def radius(self):
        """The size of body that queries assume unless they are given another."""
        return self.ready().radius

    @property
    def version(self):
        """A number that differs after any edit that may have changed the mesh."""
        return self.current_version()

    @property
    def rects(self):
        """A grid's mesh as an `(n, 4)` array of x, y, w, h in world units; empty for a mesh of polygons.

        They cover the places where a body's centre can be, so a gap that it just fits has no width.
        """
        if self.grid is None:
            return np.empty((0, 4))
        boxes = boxes_of(without_gaps(self.rect_layer()))
        return np.hstack([boxes[:, 0], boxes[:, 1] - boxes[:, 0]])

    @property
    def polygons(self):
        """The convex polygons, each a list of `(x, y)` points. For a grid they are its `rects`."""
        return self.ready().polygons(without_gaps(self.rect_layer()))

    @property
    def portals(self):
        """The `segments` where polygons meet, and the `pairs` of polygons that meet there."""
        cdef Layer layer = without_gaps(self.rect_layer())
        segments, pairs = edges_of(layer)
        numbers = self.layers.public_numbers(layer)
        if numbers is not None:
            pairs = np.where(pairs < 0, -1, numbers[pairs])
        once = pairs[:, 0] < pairs[:, 1]
        return Portals(segments[once], pairs[once])

    @property
    def links(self):
        """Every link as `(start, end, cost)`, its grid's too. A two-way link is listed in both directions."""
        cdef Links links = self.ready().edits.all_links()
        cdef Link link
        if links is None:
            return []
        return [
            ((link.start.x, link.start.y), (link.end.x, link.end.y), link.cost) for link in links.items[:links.count]
        ]

    @property
    def areas(self):
        """The `(shape, cost)` of every area, oldest first."""
        return [(each.shape, each.cost) for each in self.ready().edits.areas.copy().values()]

    @property
    def _edits(self):
        return self.ready().edits

    def add_link(self, start, end, *, cost=1.0, two_way=True, duration=0.0, kind=None):
        """Join two points, as a ladder or a teleporter does, for a whole cost of `cost`.

        An end that is too near a wall for a body moves as a goal does. The link is out of use while either end is
        blocked. Agents cross it in `duration` seconds, and their event carries its `kind`.
        """
        crossing = Crossing(read_amount(cost, "cost"), read_amount(duration, "duration"), kind)
        return MeshLink(self, as_point(start, "start"), as_point(end, "end"), crossing, bool(two_way))

    def add_obstacle(self, shape, *, key=None):
        """Make a rectangle, a Circle, a polygon or a game's object a wall, until it is removed.

        On a grid's mesh this is `grid.add_obstacle`, which blocks whole cells. `key` is as for that.
        """
        if self.grid is not None:
            return self.grid.add_obstacle(shape, key=key)
        return MeshObstacle(self, read_shape(shape, key), INFINITY)

    def add_area(self, shape, cost, *, key=None):
        """Give the ground in a shape a cost per unit of length, in place of its own, until the area is removed.

        Of two areas, the later wins. `shape` and `key` are as for `add_obstacle`.
        """
        return Area(self, read_shape(shape, key), read_cost(cost))

    def polygon_at(self, point):
        """The index in `polygons` of one that holds a point, or None."""
        cdef Point at
        read_point(point, "point", &at)
        cdef Layer layer = self.rect_layer()
        cdef int polygon = find_location(layer, at).polygon
        if polygon < 0:
            return None
        numbers = self.layers.public_numbers(layer)
        return index_without_gaps(layer, polygon) if numbers is None else int(numbers[polygon])

    def contains(self, point, *, radius=None, size=None):
        """Whether a body can stand at a point. It may touch a wall."""
        cdef Point at
        read_point(point, "point", &at)
        return self.passes(self.read_body(radius, size), at, at)

    def nearest_point(self, point, *, radius=None, size=None):
        """The nearest place where a body can stand, or None if there is none."""
        cdef Point at
        read_point(point, "point", &at)
        return (at.x, at.y) if move_onto(self.ready().walls(self.read_body(radius, size)), &at) else None

    def line_of_sight(self, a, b, *, radius=None, size=None):
        """Whether a body can go straight from `a` to `b`, by the same rules as a path."""
        cdef Point start, goal
        read_point(a, "a", &start)
        read_point(b, "b", &goal)
        return self.passes(self.read_body(radius, size), start, goal)

    def raycast(self, a, b):
        """The first wall that the segment from `a` to `b` runs into, as a Hit; None if sight is clear.

        A ray has no radius, whatever the mesh's own.
        """
        cdef Point start, end
        read_point(a, "a", &start)
        read_point(b, "b", &end)
        return raycast(self.ready().walls(of_radius(0)), self.grid, start, end)

    def visibility_polygon(self, point, distance=None, facing=None, fov=None):
        """The outline of all that is seen from a point, as an `(n, 2)` array in world units.

        `distance` limits its range. `fov` is the whole angle of a cone round the direction `facing`, in radians.
        From inside a wall nothing is seen, and the outline is the point three times.
        """
        return visibility_polygon(self.ready().walls(of_radius(0)), point, distance, facing, fov)

    def random_point(self, rng, near=None, distance=None, radius=None, *, size=None):
        """A point drawn uniformly from all where a body of a `radius` or `size` fits, or None if there is none.

        `rng` is a `random.Random` or a NumPy generator. With `near`, the point can be reached from there, and is
        within `distance` of it in a straight line.
        """
        return random_point(self.ready().walls(self.read_body(radius, size)), rng, near, distance)

    def path(
        self, start, goal, *, radius=None, size=None, exact=True, smooth=True, partial=False, max_nodes=None, snap=None
    ):
        """The cheapest path between two points: exactly so, or within about 1% over unequal costs.

        The body has a `radius`, or is a box of `size=(w, h)`. A goal that is too near a wall moves by at most 1.5
        radii, or 0.75 of a box's longer side, and never across a wall. With `partial`, a goal in a wall or out of
        reach gives the path to the nearest place that can be reached.

        A start inside a wall moves to the nearest free place. `snap` limits how far: in cells on a grid's mesh, and
        in world units among polygons.

        `exact=False` picks a row of `polygons` by A* over their portals, and pulls the path tight in those.
        `smooth=False` gives the middles of those portals instead. `max_nodes` limits the search.
        """
        cdef Point source, target
        read_point(start, "start", &source)
        read_point(goal, "goal", &target)
        cdef PathOptions options = read_options(self.ready(), exact, smooth, partial, snap)
        cdef long long limit = read_max_nodes(max_nodes)
        cdef Layer layer = self.ready().layer(self.read_body(radius, size), options.method != EXACT)
        cdef Path path = Path.__new__(Path)
        cdef Scratch scratch = self.borrow_scratch()
        try:
            scratch.begin_query(limit)
            if not find_route(layer, None, scratch, source, target, options, &path.route):
                find_route(layer, self.layers.walls(of_radius(0)), scratch, source, target, options, &path.route)
        finally:
            self.return_scratch(scratch)
        return path

    def paths(
        self, starts, goals, *, radius=None, size=None, exact=True, smooth=True, partial=False, max_nodes=None,
        snap=None, workers=None,
    ):
        """A list with the `path` for each start and goal. A single pair on either side serves every query.

        They are found on `workers` threads, by default one per core, on the mesh as it is at the call.
        """
        cdef MeshBatch batch = MeshBatch.__new__(MeshBatch)
        starts, goals = read_ends(starts, goals)
        check_range(starts, "starts")
        check_range(goals, "goals")
        batch.mesh, batch.starts, batch.goals = self, starts, goals
        batch.options = read_options(self.ready(), exact, smooth, partial, snap)
        batch.limit = read_max_nodes(max_nodes)
        batch.layer = self.ready().layer(self.read_body(radius, size), batch.options.method != EXACT)
        if batch.layer.body.x or batch.layer.body.y:
            batch.base = self.layers.walls(of_radius(0))
        return batch.run(workers)

    def prepare(self, *, radius=None, size=None, progress=None):
        """Do work now that makes later exact paths for one body much faster, and never different in length.

        It releases the GIL. `progress` is called now and then with the share done, from 0 to 1; an exception
        from it, or Ctrl-C, stops the work and leaves the mesh as it was. On a map where the work would not
        pay, such as random noise, it only builds the mesh.
        """
        if progress is not None and not callable(progress):
            raise InvalidTypeError(f"progress must be a function that takes a fraction, not {progress!r}.")
        self.ready().prepare(self.layer_for(self.read_body(radius, size)), progress)
        if progress is not None:
            progress(1.0)

    def __repr__(self):
        if self.layers is None:
            return f"<blank {type(self).__name__}>"
        made_of = "polygons" if self.grid is None else repr(self.grid)
        return f"<{type(self).__name__} of {made_of}, radius {self.radius:g}>"

    def __reduce__(self):
        return saves.reduce(self, record_of(self.ready()) | {"attributes": getattr(self, "__dict__", {})})

    def __setstate__(self, state):
        def restore(record):
            self.start(layers_of(record))
            if record["attributes"]:
                self.__dict__.update(record["attributes"])

        grid = state.get("grid") if isinstance(state, dict) else None
        if is_blank_grid(grid):  # it refers to this mesh, and is filled after it
            saves.when_restored(grid, lambda: saves.load(self, state, restore))
        else:
            saves.load(self, state, restore)


cdef inline PathOptions read_options(LayerCache layers, bint exact, bint smooth, bint partial, snap) except *:
    cdef Snap reach = Snap(INFINITY, SNAP_CELLS * layers.unit)
    if snap is not None:
        reach.from_wall = reach.from_ground = read_amount(snap, "snap")
    return PathOptions(MIDPOINTS if not smooth else EXACT if exact else FUNNEL, partial, reach)


cdef inline long long read_max_nodes(max_nodes) except -1:
    return LLONG_MAX if max_nodes is None else read_whole(max_nodes, "max_nodes", 0, 2**53)


@cython.final
cdef class MeshBatch(BatchRunner):
    cdef NavMesh mesh
    cdef Layer layer, base
    cdef PathOptions options
    cdef long long limit

    cdef object borrow_searcher(self):
        return self.mesh.borrow_scratch()

    cdef int return_searcher(self, object searcher) except -1:
        self.mesh.return_scratch(searcher)
        return 0

    cdef int search(self, object searcher, Point start, Point goal, Route* route) except -1 nogil:
        (<Scratch>searcher).begin_query(self.limit)
        find_route(self.layer, self.base, <Scratch>searcher, start, goal, self.options, route)
        return 0
