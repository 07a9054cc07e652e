"""How a sliced search that starts afresh at each edit still ends, however busy the map is.

It first takes slices as long as all the work that it has lost. Where that would make a slow frame, it
accepts a dearer path instead. Only if that fails too do its slices grow further.
"""

LONGEST_SLICE = 8192  # nodes
MOST_LOST_SLICES = 64  # beyond which that limit gives way
SLACK_PER_SLICE = 1 / 8


def least_slice(lost: int) -> int:
    """The fewest nodes that a step should take, after so many were lost."""
    return max(min(lost, LONGEST_SLICE), lost // MOST_LOST_SLICES)


def slack_after(lost: int) -> float:
    return SLACK_PER_SLICE * min(max(lost // LONGEST_SLICE - 1, 0), MOST_LOST_SLICES)


class MapChanged(Exception):
    """The map was edited while a search had let go of its lock."""
