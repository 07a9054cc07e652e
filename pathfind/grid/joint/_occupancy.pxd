# Who stands where, who goes where next, and what they add to the weight of one another's steps.
#
# Units are numbered from 1, so that zeroed memory is an empty map.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint16_t

from pathfind.core._bits cimport count_bits
from pathfind.grid.joint._graph cimport Graph
from pathfind.grid.storage._steps cimport NO_STEP, is_hex


cdef enum:
    NOBODY = 0


cdef enum Mobility:
    MOBILE
    BY_TURNS  # it moves only when it is given a turn
    FIXED


cdef struct Unit:
    int32_t cell
    int32_t next  # the cell that it has claimed, which may be its own; or NOWHERE
    int32_t goal
    int32_t wish  # its best next cell if that is known without a table, or NOWHERE
    Mobility mobility
    bint bound  # it takes its wish or stays
    float speed
    double priority
    int64_t ticket  # of equal priorities, the lower ticket goes first


cdef struct Site:
    int32_t holder, claimant


cdef struct Traffic:  # the other units, as one of them sees them
    const Site* sites
    const Unit* units
    const uint16_t* flows  # four to a cell: how many routes leave a narrow cell in each direction; or NULL
    int32_t viewer
    Mobility immovable  # units that are this hard to move, or harder, are walls


cdef inline bint outranks(const Unit* first, const Unit* second) noexcept nogil:
    return first.priority > second.priority or (first.priority == second.priority and first.ticket < second.ticket)


cdef inline bint is_narrow(const Graph* graph, int32_t cell) noexcept nogil:
    """Whether two cannot pass each other in a cell."""
    cdef int steps = graph.steps[cell]
    return count_bits(steps) <= 2 or not (is_hex(graph.tiling) or (steps & 5 and steps & 10))


cdef inline Py_ssize_t flow_index(int32_t cell, int direction) noexcept nogil:
    return 4 * <Py_ssize_t>cell + (direction & 3)


cdef inline bint is_walled_off(const Traffic* traffic, int32_t cell) noexcept nogil:
    """Whether another unit, which will not move, has a cell."""
    cdef Site site = traffic.sites[cell]
    return (
        (site.holder != traffic.viewer and traffic.units[site.holder].mobility >= traffic.immovable)
        or (site.claimant != traffic.viewer and traffic.units[site.claimant].mobility == FIXED)
    )


cdef inline float holder_toll(const Traffic* traffic, int32_t cell) noexcept nogil:
    """The steps that it is worth to go round whoever holds a cell: a slower unit, or one that needs a turn."""
    cdef int32_t holder = traffic.sites[cell].holder
    if holder == NOBODY or holder == traffic.viewer or traffic.units[holder].mobility >= traffic.immovable:
        return 0
    if traffic.units[holder].priority == -INFINITY:  # it is idle, so it will step aside, and not stay in front
        return 0
    if traffic.immovable == FIXED:
        return 2.5
    cdef float own = traffic.units[traffic.viewer].speed, other = traffic.units[holder].speed
    return 0 if own <= other else 16 if own > 3 * other else 8 * (own / other - 1)


cdef inline float toll(const Traffic* traffic, const Graph* graph, int32_t cell, int direction) noexcept nogil:
    """What others add to the weight of an edge into a cell.

    In a narrow cell, each route that comes the other way adds most of a step. That makes one-way lanes.
    """
    cdef float total = holder_toll(traffic, cell)
    if direction < NO_STEP and is_narrow(graph, cell) and traffic.flows != NULL:
        total += <float>0.75 * traffic.flows[flow_index(cell, direction ^ 2)]
    return total
