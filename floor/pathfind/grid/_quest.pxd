# One search in progress: what the cell search and the jump search have in common.

from libc.stdint cimport int64_t

from pathfind.core._path cimport Cell
from pathfind.core._queue cimport Queue, queue_make_exact
from pathfind.grid._estimate cimport Estimate, Heuristic
from pathfind.grid._regions cimport CellList
from pathfind.grid._steps cimport Aim
from pathfind.grid._terrain cimport Terrain


cdef extern from *:
    # A cost counts as better only when it is below this share of another. Sums of the same steps in another
    # order differ by rounding, and would otherwise be expanded again.
    const double BETTER "(1 - 1e-12)"


cdef struct Quest:
    Cell start
    CellList goals
    Aim aim
    Estimate estimate
    double best  # the cost of the best route so far; nothing dearer is expanded
    int64_t expanded, reopened
    Queue queue


cdef bint aim_estimate(
    Quest* quest, Terrain terrain, Heuristic heuristic, double scale, double diagonal
) noexcept nogil


cdef inline int note_reopening(Quest* quest) except -1 nogil:
    """Costs that differ by much less than a bucket can reopen nodes without end; sort exactly then."""
    quest.reopened += 1
    if quest.reopened > 64 + (quest.expanded >> 2) and not quest.queue.exact:
        queue_make_exact(&quest.queue)
    return 0
