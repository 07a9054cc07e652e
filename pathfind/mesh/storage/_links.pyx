"""Lists of links, for compiled code."""

cimport cython
from libc.math cimport INFINITY
from libc.stdlib cimport qsort

from pathfind.core._memory cimport release, reserve, zeroed
from pathfind.core._plane cimport distance
from pathfind.mesh.storage._surface cimport NONE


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
        release(self.index.starts)
        release(self.index.buckets)
        release(self.index.orders)

    cdef int add_start(self, int32_t polygon) except -1:
        """Note a polygon in which the next link starts."""
        reserve(&self.index.starts, &self.index.capacity, self.index.count + 1, sizeof(LinkStart))
        self.index.starts[self.index.count] = LinkStart(polygon, <int32_t>self.count, NONE)
        self.index.count += 1
        return 0

    cdef int build_index(self, const Surface* surface) except -1:
        cdef LinkIndex* index = &self.index
        cdef int32_t size = 64, i, polygon
        while size < 8 * index.count:
            size *= 2
        index.buckets, index.mask = <int32_t*>zeroed(size, sizeof(int32_t)), size - 1
        index.orders = <uint32_t*>zeroed(2 * index.count, sizeof(uint32_t))
        for i in range(size):
            index.buckets[i] = NONE
        for i in range(index.count):
            polygon = index.starts[i].polygon
            index.starts[i].next, index.buckets[polygon & index.mask] = index.buckets[polygon & index.mask], i
            index.orders[i] = surface.polygons[polygon].order
            index.orders[index.count + i] = surface.clusters.nodes[surface.polygons[polygon].cluster].order
        for i in range(2):
            qsort(index.orders + i * index.count, index.count, sizeof(uint32_t), compare_orders)
        return 0


cdef int compare_orders(const void* first, const void* second) noexcept nogil:
    cdef uint32_t a = (<const uint32_t*>first)[0], b = (<const uint32_t*>second)[0]
    return (a > b) - (a < b)


cdef Links links_of(list rows):
    """From a start, an end and a crossing for each."""
    cdef Links links = Links.__new__(Links)
    links.items, links.crossings = <Link*>zeroed(len(rows), sizeof(Link)), []
    for (x0, y0), (x1, y1), crossing in rows:
        links.items[links.count] = Link(Point(x0, y0), Point(x1, y1), crossing.cost)
        links.crossings.append(crossing)
        links.count += 1
    return links
