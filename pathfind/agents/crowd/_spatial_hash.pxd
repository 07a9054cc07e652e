# A spatial hash for discs of similar size. Cell (x, y) goes to bucket (y * stride + x) mod size, so the
# cells of a row lie side by side in memory, and a query reads one run of discs per row.

from libc.stdint cimport int32_t, int64_t

from pathfind.core._read cimport Point


cdef struct SpatialHash:
    int32_t* starts  # discs of bucket b are starts[b] up to starts[b + 1]
    int64_t mask, stride
    Py_ssize_t count
    double radius  # the greatest of its discs'
    double per_cell  # the inverse of a cell's side


cdef inline void size_hash(SpatialHash* table, double cell) noexcept nogil:
    """Choose the table's shape from its `count`."""
    cdef int64_t side = 4
    while side * side < 2 * table.count:
        side *= 2
    table.mask = side * side - 1
    table.stride = side + 1
    table.per_cell = 1 / cell


cdef inline int64_t cell_of(const SpatialHash* table, double coordinate) noexcept nogil:
    cdef double scaled = min(max(coordinate * table.per_cell, -1e12), 1e12)
    cdef int64_t whole = <int64_t>scaled
    return whole - (scaled < whole)


cdef inline int64_t bucket_of(const SpatialHash* table, Point at) noexcept nogil:
    return (cell_of(table, at.y) * table.stride + cell_of(table, at.x)) & table.mask


cdef inline Py_ssize_t collect_run(
    const Point* places, int32_t first, int32_t stop, Point at, double squared, int32_t* found,
    Py_ssize_t count,
) noexcept nogil:
    cdef int32_t i
    cdef double dx, dy
    for i in range(first, stop):
        dx = places[i].x - at.x
        dy = places[i].y - at.y
        found[count] = i
        count += dx * dx + dy * dy < squared
    return count


cdef inline Py_ssize_t collect(
    const SpatialHash* table, const Point* places, Point at, double distance, int32_t* found, Py_ssize_t count
) noexcept nogil:
    """Append the discs within `distance` of `at` to `found`, which has one slot to spare."""
    cdef int64_t left = cell_of(table, at.x - distance), top = cell_of(table, at.y - distance)
    cdef int64_t width = cell_of(table, at.x + distance) - left + 1
    cdef int64_t height = cell_of(table, at.y + distance) - top + 1
    cdef int64_t size = table.mask + 1, row, first, stop
    cdef const int32_t* starts = table.starts
    cdef double squared = distance * distance
    if width > table.stride or height * table.stride > size:  # the rows would overlap
        return collect_run(places, starts[0], starts[size], at, squared, found, count)
    for row in range(top, top + height):
        first = (row * table.stride + left) & table.mask
        stop = first + width
        if stop > size:
            count = collect_run(places, starts[0], starts[stop - size], at, squared, found, count)
            stop = size
        count = collect_run(places, starts[first], starts[stop], at, squared, found, count)
    return count
