"""Finds what stops a body's short step, so that it can slide along it. All is in cell units.

A wall stops the body's leading edge at a line of the grid. A one-way edge stops its centre instead, where it
would pass from one block of cells to the next.
"""

from libc.math cimport INFINITY, ceil, fabs

from pathfind.core._half_planes cimport half_plane
from pathfind.core._plane cimport along, minus
from pathfind.geometry._sweep cimport TOUCH
from pathfind.grid.sight._line_of_sight cimport body_passes
from pathfind.grid.storage._frame cimport SKIN, block_at, block_side


cdef struct Stop:  # the next place on one axis at which the body may be stopped
    double share  # of the whole step, up to there
    double beyond  # how much farther it must go to be past


cdef inline Stop next_stop(double centre, double move, double half, bint has_passages) noexcept nogil:
    if not move:
        return Stop(INFINITY, 0)
    cdef int way = 1 if move > 0 else -1, side = block_side(half)
    cdef double edge = way * centre + half, to_line = max(ceil(edge - 2 * TOUCH) - edge, 0.0), to_block
    if has_passages:
        to_block = way * (block_at(side, centre) + 0.5 * (side & 1) - centre) + 0.5
        if to_block - 0.5 * SKIN < to_line:  # it stops short, since a centre on the border is in one of the two
            return Stop(max(to_block - 0.5 * SKIN, 0.0) / fabs(move), min(to_block, 0.5 * SKIN) + 0.1 * SKIN)
    return Stop(to_line / fabs(move), 0.1 * SKIN)


cdef bint find_wall(Terrain terrain, Point start, Point end, Point half, HalfPlane* wall) noexcept nogil:
    """Walk a step that `body_passes` refused from stop to stop, and give the half-plane of the first that holds.

    There may be none, since `body_passes` holds a one-way edge against the whole of a move.
    """
    cdef Point move = minus(end, start), here = start, probe, normal
    cdef double share = 0
    cdef Stop across, down, stop
    cdef bint sideways, fits = body_passes(terrain, start, start, half)
    cdef bint piecewise = terrain.passage_count > 0  # whether the step may yet pass, piece by piece
    while True:
        across = next_stop(here.x, move.x, half.x, terrain.passage_count > 0) if fits else Stop(0, 0)
        down = next_stop(here.y, move.y, half.y, terrain.passage_count > 0) if fits else Stop(0, 0)
        # When both come at once, the way that it mostly goes gets the first chance.
        sideways = across.share < down.share
        if fabs(across.share - down.share) < 1e-6:
            sideways = fabs(move.x) >= fabs(move.y)
        stop = across if sideways else down
        normal = Point(1 if move.x > 0 else -1, 0) if sideways else Point(0, 1 if move.y > 0 else -1)
        share += stop.share
        if share >= 1:
            wall[0] = half_plane(normal, 0, -1)  # in case rounding alone has put the end in a wall
            return not (piecewise and body_passes(terrain, here, end, half))
        probe = along(here, move, stop.share)
        piecewise = piecewise and body_passes(terrain, here, probe, half)
        here = along(probe, normal, stop.beyond)
        if not body_passes(terrain, probe, here, half):
            wall[0] = half_plane(normal, share * fabs(move.x if sideways else move.y), -1)
            return True
