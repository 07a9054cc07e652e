cimport cython
from libc.stdint cimport int32_t, uint32_t

from pathfind.core._read cimport Point
from pathfind.mesh.storage._surface cimport NONE, Edge, Surface


cdef struct Link:
    # One way. A two-way link is two of these.
    Point start, end
    double cost


cdef struct PlacedLink:
    # A link as one body can use it, in the surface's units.
    Point start, end
    double cost
    int32_t start_polygon, end_polygon
    int32_t start_region, end_region  # NONE at a point where walls meet, which may be in several


cdef struct LinkStart:
    # A polygon that holds a link's start. One on a portal is in several.
    int32_t polygon, link
    int32_t next  # in its bucket, or NONE


cdef struct LinkIndex:
    # Where links start. Its size follows the links, not the surface, since each edit makes another.
    LinkStart* starts
    Py_ssize_t count, capacity
    int32_t* buckets  # the first start in each, by the low bits of its polygon
    int32_t mask
    uint32_t* orders  # those of the starts' polygons, sorted; then those of their clusters


@cython.final
cdef class Links:
    # All of a mesh's links at one moment, in world units. Immutable.
    cdef Link* items
    cdef Py_ssize_t count
    cdef list crossings  # the cost, duration and kind of each
    cdef Py_ssize_t nearest(self, Point start, Point end) noexcept
    cdef double least_cost(self, Point start, Point goal, double cost_per_length) noexcept


@cython.final
cdef class PlacedLinks:
    cdef PlacedLink* items
    cdef Py_ssize_t count
    cdef LinkIndex index
    cdef int add_start(self, int32_t polygon) except -1
    cdef int build_index(self, const Surface* surface) except -1


cdef Links links_of(list rows)


cdef inline bint may_join(int32_t region, int32_t other) noexcept nogil:
    return region == other or region == NONE or other == NONE


cdef inline bint leads_to_link(const LinkIndex* index, const Edge* portal) noexcept nogil:
    """Whether a shortest path to the start of any link could take a portal."""
    cdef const uint32_t* orders = index.orders + (index.count if portal.arc >= 0 else 0)
    cdef Py_ssize_t low = 0, size = index.count, half
    while size > 1:
        half = size >> 1
        low += half * (orders[low + half - 1] < portal.goals.first)
        size -= half
    if orders[low] < portal.goals.first:  # the range may wrap round
        low = 0
    return orders[low] - portal.goals.first < portal.goals.span
