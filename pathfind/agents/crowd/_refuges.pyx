"""Finds the places where one body can let another by.

`winner` is the one in whose way the body is, and `root` the one for whom they both clear it. They may be the same.
"""

cimport cython

from pathfind.agents.body._corridor cimport point_of
from pathfind.agents.crowd._lattice_search cimport Obstacle
from pathfind.agents.crowd._neighbours cimport Neighbours
from pathfind.agents.crowd._ways cimport add_path, add_way, squared_distance_to
from pathfind.core._plane cimport along, minus, unit
from pathfind.core._read cimport Point
from pathfind.geometry._footprint cimport Footprint

cdef double HORIZON = 400  # in radii: how much of the other's way a refuge must be off
cdef double STEP_BACK = 0.6  # radii
cdef Py_ssize_t MOST_ESCAPE_NODES = 20_000


cdef int add_way_ahead(Way* way, Body body, Body asker, MapLock lock) except -1:
    lock.hold(body.map)
    return add_way(way, body, HORIZON * asker.traits.radius, True)


cdef int read_ways(Way* way, Body body, Body winner, Body root, MapLock lock) except -1:
    way.count = 0
    add_way_ahead(way, winner, body, lock)
    return 0 if root is winner else add_way_ahead(way, root, body, lock)


cdef int add_obstacle(LatticeSearch search, Body other, Body body, MapLock lock) except -1:
    """A step back from where it is, which it will take to let the body out of a corner."""
    cdef Footprint footprint = other.traits.footprint
    cdef Point at = other.motion.position
    cdef Point back = along(at, unit(minus(at, body.motion.position)), STEP_BACK * other.traits.radius)
    if other.motion.floor == body.motion.floor:
        lock.hold(other.map)
        if not other.map.place(&back, footprint) or not other.map.can_move(at, back, footprint):
            back = at
        search.obstacles[search.obstacle_count] = Obstacle(back, other.traits.radius)
        search.obstacle_count += 1
    return 0


cdef Path path_off(Refuges refuges, Body body, const Way* way, double clearance, tuple obstacles, MapLock lock):
    refuges.search.obstacle_count = 0
    for other in obstacles:
        add_obstacle(refuges.search, other, body, lock)
    lock.hold(body.map)
    cdef Path path = refuges.search.refuge(body, way, clearance)
    refuges.nodes += refuges.search.count
    return path


@cython.final
cdef class Refuges:
    def __cinit__(self, Neighbours neighbours not None):
        self.search = LatticeSearch(neighbours)

    cdef Path find(self, Body body, Body winner, Body root, MapLock lock):
        """The path to the nearest place off the ways of both, without passing either, or None."""
        cdef double clearance = body.traits.radius + max(winner.traits.radius, root.traits.radius)
        cdef Way way
        self.search.root = <void*>root
        read_ways(&way, body, winner, root, lock)
        return path_off(self, body, &way, clearance, (root,) if root is winner else (winner, root), lock)

    cdef tuple find_escape(self, Body body, Body winner, Body root, MapLock lock):
        """The body's path out of a dead end and the root's path out of its way, or None.

        Each is moved on in turn, until the body's refuge is also off the path by which the root will come back. The
        strides double until they have found such a place, so that a long corridor takes few of them.
        """
        cdef double clearance = body.traits.radius + max(winner.traits.radius, root.traits.radius), stride = 1
        cdef Py_ssize_t most_nodes = self.nodes + MOST_ESCAPE_NODES
        cdef Path out, back
        cdef tuple obstacles = ()
        cdef Way way, way_out
        cdef bint doubles = True
        self.search.root = <void*>root
        read_ways(&way, body, winner, root, lock)
        cdef int onward = way.count
        while self.nodes < most_nodes:
            out, back = path_off(self, body, &way, stride * clearance, obstacles, lock), None
            if out is not None:
                way_out.count = 0
                add_path(&way_out, body.motion.position, out)
                back = path_off(self, root, &way_out, body.traits.radius + root.traits.radius, (body,), lock)
            if back is not None:
                way.count = onward
                add_path(&way, root.motion.position, back)
                if squared_distance_to(&way, point_of(out, out.route.count - 1)) < (clearance * (1 - 1e-6)) ** 2:
                    stride *= 1 + doubles
                    continue
            if stride > 1:
                stride, doubles = 1, False
            elif back is not None:
                return out, back
            elif out is None or obstacles:
                break
            else:  # the root is in a dead end too, so it is the other way that must be cleared
                obstacles, way.count = (root,), onward
        return None
