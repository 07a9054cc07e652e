cimport cython

from pathfind.core._read cimport Point


@cython.final
cdef class Site:
    cdef readonly object name, region
    cdef Point shift  # from the map's own coordinates to its region's
    cdef Point low, high  # the rectangle that it covers there


cdef inline bint holds(Site site, Point at) noexcept:
    return site.low.x <= at.x <= site.high.x and site.low.y <= at.y <= site.high.y
