"""What every kind of map returns."""

from ..fields import COUNT, FLAG, LIMIT, POINT, Choice, List, Record

STATUS = Choice("found", "unreachable", "start_blocked", "goal_blocked", "limit", "unplanned")

SCHEMA = {
    "Status": Record(value=STATUS),
    "Path": Record(
        points=List(POINT),
        status=STATUS,
        cost=LIMIT,
        length=LIMIT,
        expanded=COUNT,
        jumps=List(COUNT),
        of_cells=FLAG,
    ),
}
