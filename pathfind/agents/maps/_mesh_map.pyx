"""A navmesh as agents see it. Its layers never change, so holding it takes no lock."""

cimport cython
from libc.limits cimport LLONG_MAX
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int64_t

from pathfind.agents.maps._grid_map cimport GridMap
from pathfind.agents.maps._map cimport Map, SlicedSearch
from pathfind.core._half_planes cimport HalfPlane, half_plane
from pathfind.core._path cimport Path
from pathfind.core._plane cimport along, capped, distance, minus, point, same, times, unit
from pathfind.core._read cimport Point, read_amount, read_point
from pathfind.geometry._footprint cimport Footprint, most_goal_shift, of_radius, of_size
from pathfind.mesh._bodies cimport body_passes, first_contact, is_point, move_to_fit, place_goal
from pathfind.mesh._layer cimport Layer, can_go_straight, find_location, move_onto, to_surface
from pathfind.mesh._layer_cache cimport key_of
from pathfind.mesh._navmesh cimport NavMesh
from pathfind.mesh._query cimport PathOptions, Snap
from pathfind.mesh._size_classes cimport ClassQuery
from pathfind.mesh._walks cimport EXACT, MIDPOINTS, cost_between
from pathfind.mesh.search._scratch cimport Scratch
from pathfind.mesh.storage._links cimport Link, Links
from pathfind.mesh.storage._near_walls cimport Contact, NearWalls
from pathfind.mesh.storage._surface cimport Box

from itertools import zip_longest
from weakref import WeakSet

from pathfind.agents.maps.query import NO_LIMIT
from pathfind.grid.search.restarts import LONGEST_SLICE, least_slice, slack_after
from pathfind.mesh._layer_cache import WALLS_SHARE, WORK_PER_COST_TILE
from pathfind.mesh._size_classes import new_classes

# A body of no size stops this many units short of a wall. At a point where two walls meet it would be on both
# sides of them, and its next route could leave by the wrong one.
cdef double SHORT = 1e-4
cdef double TOUCHING = 5e-7  # the same for one who steers, which must still count as reaching a waypoint
cdef double GRAZE = 1e-8  # a step that ends no deeper in a wall is off by rounding alone
# A physics engine in float32 leaves a body up to this share of its coordinates inside a wall that it touches.
cdef double FLOAT32_ROUNDING = 2.0 ** -22
cdef double MOST_ROUNDING = 0.01  # units
# The most nodes that one edit counts as losing. A little slack will do where edits are rare, and more ignores roads.
cdef int64_t MOST_LOST = 8 * LONGEST_SLICE
cdef int64_t NODES_PER_POINT = 2  # checking and writing a point of a route takes as long as so many nodes
# Among polygons, sharing takes two or three layers and searches for a size. That pays only where there are many.
cdef Py_ssize_t MOST_OWN_SIZES = 4


cdef Path stopping_short(Path path, double by):
    cdef Point* points = <Point*>path.route.items
    cdef Py_ssize_t last = path.route.count - 1
    if last in path.jumps:
        return path
    cdef Point end = along(points[last], capped(minus(points[last - 1], points[last]), by), 1)
    return Path([*path[:last], (end.x, end.y)], path.status, path.cost, expanded=path.expanded, jumps=path.jumps)


cdef Footprint footprint_of(size) except *:
    x, y, is_box = size
    return Footprint(read_amount(x, "size"), read_amount(y, "size"), is_box)


cdef list usual_bodies(NavMesh mesh):
    """Those whose layers are made with a MeshMap, and are of no size class."""
    prepared = [(<Layer>each).body for each in mesh.layers.prepared.copy().values()]
    return [of_radius(0), *([of_radius(mesh.radius)] if mesh.radius else []), *prepared]


def usual_layers_in_steps(NavMesh mesh):
    """Give them their costs, side by side. It is a generator, which yields the share done."""
    for shares in zip_longest(*[mesh.layers.build_in_steps(body, False) for body in usual_bodies(mesh)], fillvalue=1):
        yield min(shares)


@cython.final
cdef class MeshMap(Map):
    """Places and moves are tested against the walls themselves, so they cost the same for any mix of bodies."""

    cdef NavMesh mesh
    cdef Footprint own_body
    cdef Layer base  # for bodies of no size, as of `version`; None unless it is locked
    cdef Py_ssize_t holds
    cdef NearWalls walls
    cdef list spare_scratches
    cdef object paused  # a weak set of searches, which hold layers as of `version`
    cdef dict unfinished  # by class: the steps that are left of building its layer
    cdef readonly bint defers_costs  # all ground counts as usual until `Clearances` has built the surfaces for costs
    cdef public object before_own_layer, before_search  # for the ClassQuery of each search that has a budget
    cdef public list own_sizes  # the fields of the footprints that are classes of their own

    def __cinit__(self, NavMesh mesh not None):
        self.nav = self.mesh = mesh
        self.own_body, self.version = of_radius(mesh.radius), -1
        self.walls, self.spare_scratches, self.unfinished = NearWalls(), [], {}
        self.paused, self.own_sizes = WeakSet(), []
        for body in usual_bodies(mesh):  # a mesh builds them when first needed, which must not be in a tick
            mesh.layer_for(body)
        if mesh.grid is not None:
            self.unit = mesh.grid.cell_size
            return
        mesh.layers.tiles_of(mesh.layer_for(of_radius(0)))  # which any size, obstacle or area is cut from
        self.unit = mesh.layers.unit

    cdef int lock(self) except -1:
        cdef int64_t version = self.mesh.current_version()
        if version != self.version:
            self.base, self.version = None, -1  # so that its surface can be used again, and those of searches too
            for search in list(self.paused) if self.paused else ():
                search.close()
        if self.base is None:
            self.base = self.mesh.layers.walls(of_radius(0)) if self.defers_costs else self.mesh.layer_for(of_radius(0))
            self.version, self.uniform = version, self.defers_costs or self.base.costs is None
            self.least_cost = self.base.usual_cost if self.uniform else self.base.least_cost
        self.holds += 1
        return 0

    cdef void unlock(self) noexcept:
        """A layer that was held between ticks would make a query after an edit copy its whole surface."""
        self.holds -= 1
        if not self.holds:
            self.base = None

    cdef int catch_up(self) except -1:
        self.lock()
        self.unlock()
        return 0

    cdef inline Footprint sized(self, Footprint body) noexcept:
        return body if body.x or body.y else self.own_body

    cdef bint out_of_wall(self, Point* at, Footprint body) except -1:
        """Move a body out of a wall that it overlaps by no more than rounding. False if there is no such wall."""
        cdef double most = min(FLOAT32_ROUNDING * max(fabs(at.x), fabs(at.y)), MOST_ROUNDING * self.unit)
        cdef Point moved = at[0]
        most += GRAZE * self.unit
        if not (move_onto(self.base, &moved) and move_to_fit(self.base, self.walls, body, most, moved, &moved)):
            return False
        if same(moved, at[0]) or distance(moved, at[0]) > 2 * most:
            return False
        at[0] = moved
        return True

    cdef bint can_move(self, Point a, Point b, Footprint body) except -1:
        cdef Contact contact
        cdef bint stays = same(a, b)
        body = self.sized(body)
        if is_point(self.base, body):
            return self.no_wall_between(a, b)
        first_contact(self.base, self.walls, body, a, b, &contact)
        if contact.share >= 0 or not self.out_of_wall(&a, body):
            return contact.share == INFINITY
        return stays or body_passes(self.base, self.walls, body, a, b)

    cdef bint no_wall_between(self, Point a, Point b) except -1:
        if can_go_straight(self.base, a, b):
            return True
        return (self.out_of_wall(&a, of_radius(0)) | self.out_of_wall(&b, of_radius(0))) and can_go_straight(
            self.base, a, b
        )

    cdef double cost(self, Point a, Point b) except -1:
        a, b = to_surface(self.base, a), to_surface(self.base, b)
        if self.uniform:
            return self.base.scale * (self.base.usual_cost * distance(a, b))
        return self.base.scale * cost_between(self.base, a, b)

    cdef double least_link_cost(self, Point a, Point b) noexcept:
        return INFINITY if self.base.all_links is None else self.base.all_links.least_cost(a, b, self.least_cost)

    cdef bint linked(self, Point a, Point b, Footprint body) except -1:
        cdef Links links = self.base.all_links
        cdef Link link
        if links is None:
            return False
        cdef double reach = most_goal_shift(self.sized(body)) + SHORT * self.unit
        for link in links.items[:links.count]:
            if distance(link.start, a) <= reach and distance(link.end, b) <= reach:
                if self.place(&link.start, body) and self.place(&link.end, body):
                    return True
        return False

    cdef double link_duration(self, Point a, Point b) except -1:
        cdef Links links = self.base.all_links
        return 0 if links is None else links.crossings[links.nearest(a, b)].duration

    cdef bint place(self, Point* at, Footprint body) except -1:
        return place_goal(self.base, self.walls, self.sized(body), at[0], at)

    cdef bint meets_wall(self, Point at, Point* to, Footprint body, HalfPlane* wall) except -1:
        cdef Point step = minus(to[0], at), end = to[0]
        cdef Contact contact
        body = self.sized(body)
        if is_point(self.base, body) and self.base.build_error:  # a hair inside a wall, it would catch on the corner
            at = find_location(self.base, at).at
            end = along(at, step, 1)
        first_contact(self.base, self.walls, body, at, end, &contact)
        if contact.share < 0 and self.out_of_wall(&at, body):
            end = along(at, step, 1)
            first_contact(self.base, self.walls, body, at, end, &contact)
        if contact.share < 0:
            wall[0] = half_plane(unit(step), 0, -1)
            return True
        if contact.share < INFINITY and not (is_point(self.base, body) and self.grazes(at, &end)):
            wall[0] = half_plane(times(contact.normal, -1), contact.gap, -1)
            return True
        if is_point(self.base, body) and not can_go_straight(self.base, at, along(end, unit(step), SHORT * self.unit)):
            end = along(end, capped(minus(at, end), TOUCHING * self.unit), 1)
        to[0] = end
        return False

    cdef bint grazes(self, Point at, Point* end) noexcept:
        """Whether a point's step ends in a wall by rounding alone. If so, its end is moved out."""
        cdef Point moved = end[0]
        move_onto(self.base, &moved)
        if distance(moved, end[0]) > GRAZE * self.unit or not can_go_straight(self.base, at, moved):
            return False
        end[0] = moved
        return True

    cdef bint changed(self, int64_t version, Point low, Point high) noexcept:
        return version != self.version and self.mesh.changed_since(version, Box(low.x, low.y, high.x, high.y))

    def current_version(self):
        return self.mesh.current_version()

    def in_world_units(self, path):
        if self.mesh.grid is None:
            return Map.in_world_units(self, path)
        return GridMap(self.mesh.grid).in_world_units(path)

    def link_kind(self, a, b):
        cdef Links links = self.mesh.layers.edits.all_links()
        return None if links is None else links.crossings[links.nearest(point(a[0], a[1]), point(b[0], b[1]))].kind

    @property
    def clearance_work(self):
        return self.mesh.layers.work

    @property
    def walls_share(self):
        """How much of `clearance_work` is not for costs."""
        return WALLS_SHARE

    @property
    def cost_work(self):
        """What the costs of a grid's cells add to `clearance_work`."""
        reader = self.mesh.layers.reader
        return 0 if reader is None else WORK_PER_COST_TILE * len(reader.read().costs)

    @property
    def has_costs(self):
        return self.mesh.layers.has_costs()

    def defer_costs(self, bint defers):
        if defers != self.defers_costs:
            self.defers_costs, self.version = defers, -1
            self.catch_up()

    def build_costs(self, double share):
        """Make that share of the layers that every search needs. With the last of it, costs begin to count."""
        self.catch_up()
        self.version = -1
        self.advance(None, usual_layers_in_steps(self.mesh), share)
        if share >= 1:
            self.mesh.layers.edits.note(Box(-INFINITY, -INFINITY, INFINITY, INFINITY))  # any route may be dearer now
            self.defers_costs = False
        self.catch_up()

    @property
    def is_of_polygons(self):
        return self.mesh.layers.reader is None

    def admit(self, Footprint body):
        """The first few sizes to be admitted get layers of their own."""
        body = self.sized(body)
        if len(self.own_sizes) < MOST_OWN_SIZES and body.x + body.y and not self.is_own_class(body):
            self.own_sizes.append((body.x, body.y, body.is_box))

    cdef bint is_own_class(self, Footprint body) except -1:
        return (body.x, body.y, body.is_box) in self.own_sizes

    def tiles_edited(self, size, version):
        self.catch_up()
        return self.mesh.layers.tiles_edited(footprint_of(size), version)

    def cut_ahead(self, size, tiles):
        self.mesh.layers.cut_ahead(footprint_of(size), tiles)

    def renew_layer(self, size):
        """Bring a layer up to date, unless the mesh has let go of it."""
        if key_of(footprint_of(size)) in self.mesh.layers.exact_layers:
            self.mesh.layers.walls(footprint_of(size))

    def clearance_classes(self, Footprint body, solid, smooth):
        body = self.sized(body)
        return new_classes(self.mesh.layers, body, smooth, self.is_own_class(body))

    def build_clearance(self, size_class, double share):
        """Make that share of a size class's layer. The mesh keeps it as long as the result is held."""
        *size, of_rects, _ = size_class
        cdef Footprint body = footprint_of(size)
        self.catch_up()
        pin = self.mesh.layers.pin(body)
        self.advance(size_class, self.mesh.layers.build_in_steps(body, of_rects), share)
        return pin

    cdef int advance(self, object key, object afresh, double share) except -1:
        steps = self.unfinished.pop(key, afresh)
        for done in steps:
            if share < 1 and done >= share:
                self.unfinished[key] = steps
                break
        return 0

    def start_search(self, query):
        return MeshSearch(self, query)

    def first_leg(self, query, nodes):
        cdef MeshSearch search = MeshSearch(self, query)
        try:
            return search.first_leg(nodes)
        finally:
            search.close()


@cython.final
cdef class MeshSearch(SlicedSearch):
    """An edit makes it start afresh, so that it can be saved as a count of nodes, and replayed.

    `restarts` says how it still ends, however busy the map is.
    """

    cdef MeshMap map
    cdef ClassQuery running
    cdef Point start, goal
    cdef Footprint body
    cdef PathOptions options
    cdef int64_t limit, spent, lost
    cdef readonly int64_t version
    cdef object __weakref__

    def __cinit__(self, MeshMap map not None, query):
        self.map, self.version = map, -1
        read_point(query.start, "start", &self.start)
        read_point(query.goal, "goal", &self.goal)
        self.body = map.sized(of_radius(query.radius) if query.size is None else of_size(query.size[0], query.size[1]))
        self.options = PathOptions(EXACT if query.smooth else MIDPOINTS, query.partial, Snap(INFINITY, INFINITY))
        self.limit = LLONG_MAX if query.max_nodes is None else query.max_nodes

    cpdef close(self):
        """Return the scratch memory to the map, for other searches."""
        if self.running is not None:
            self.map.spare_scratches.append(self.running.scratch)
        self.running = None

    cdef int begin(self, int64_t limit) except -1:
        cdef ClassQuery query = ClassQuery.__new__(ClassQuery)
        query.layers, query.body, query.options = self.map.mesh.layers, self.body, self.options
        query.start, query.goal, query.is_own_class = self.start, self.goal, self.map.is_own_class(self.body)
        query.scratch = self.map.spare_scratches.pop() if self.map.spare_scratches else Scratch()
        query.scratch.begin_query(limit)
        self.running = query
        return 0

    def advance(self, int64_t nodes):
        """The path, or `None` if it needs more nodes; and the nodes used."""
        self.map.catch_up()
        cdef int64_t version = self.map.version, before
        cdef Path path
        if self.version != version:
            self.close()
            self.version, self.lost, self.spent = version, self.lost + min(self.spent, MOST_LOST), 0
        if self.running is None:
            self.begin(self.limit)
            self.running.scratch.slack = slack_after(self.lost)
        self.running.before_own_layer = self.map.before_own_layer if nodes < NO_LIMIT else None
        self.running.before_search = self.map.before_search if nodes < NO_LIMIT else None
        before = self.spent
        self.running.scratch.resume_query(before + max(min(nodes, LLONG_MAX // 2), least_slice(self.lost)))
        try:
            path = self.running.route()
        except Exception:
            self.close()  # the search is in no state to go on, and is replayed next time
            raise
        self.spent = self.running.scratch.expanded
        if path is None:
            self.map.paused.add(self)
            return None, self.spent - before
        path.route.expanded = self.spent
        if path.partial and len(path) > 1 and not self.body.x:
            path = stopping_short(path, SHORT * self.map.unit)
        self.close()
        return path, self.spent - before + NODES_PER_POINT * path.route.count

    cdef tuple first_leg(self, int64_t nodes):
        self.options.method = EXACT
        self.begin(nodes)
        self.running.before_search = self.map.before_search
        cdef Path path = self.running.first_leg()
        return path, self.running.scratch.expanded + NODES_PER_POINT * path.route.count

    def save(self):
        return self.version, self.spent, self.lost

    def load(self, saved):
        self.version, self.spent, self.lost = saved
