"""Lists of links, for compiled code."""

cimport cython
from libc.math cimport INFINITY

from pathfind.core._memory cimport release
from pathfind.core._plane cimport distance
from pathfind.mesh.storage._surface cimport NONE, zeroed


@cython.final
cdef class Links:
    def __dealloc__(self):
        release(self.items)

    cdef Py_ssize_t nearest(self, Point start, Point end) noexcept:
        """The link that a path takes between two points, which a body's size may have moved. NONE if none."""
        cdef Py_ssize_t i, best = NONE
        cdef double least = INFINITY, gap
        for i in range(self.count):
            gap = distance(self.items[i].start, start) + distance(self.items[i].end, end)
            if gap < least or (gap == least and self.items[i].cost < self.items[best].cost):
                best, least = i, gap
        return best

    cdef double least_cost(self, Point start, Point goal, double cost_per_length) noexcept:
        """A lower bound on the cost of any way that uses a link."""
        cdef double inward = INFINITY, outward = INFINITY
        cdef Link link
        for link in self.items[:self.count]:
            inward = min(inward, cost_per_length * distance(start, link.start) + link.cost)
            outward = min(outward, cost_per_length * distance(goal, link.end))
        return inward + outward


@cython.final
cdef class PlacedLinks:
    def __dealloc__(self):
        release(self.items)


cdef Links links_of(list rows):
    """From a start, an end and a crossing for each."""
    cdef Links links = Links.__new__(Links)
    links.items, links.crossings = <Link*>zeroed(len(rows), sizeof(Link)), []
    for (x0, y0), (x1, y1), crossing in rows:
        links.items[links.count] = Link(Point(x0, y0), Point(x1, y1), crossing.cost)
        links.crossings.append(crossing)
        links.count += 1
    return links
