"""CostSurface: a layer's ground with its costs. `build/_cost_borders` makes one."""

cimport cython


@cython.final
cdef class CostSurface:
    pass
