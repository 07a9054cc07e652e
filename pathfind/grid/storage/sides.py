"""The letters that name a cell's sides."""

from ...core.errors import InvalidValueError

SIDES = "ESWN"  # in the order of their bits


def closed_sides(enter: object, leave: object) -> int:
    """The terrain's byte for a cell that may be entered and left only by these sides."""
    closed = 0
    for name, sides, shift in (("leave", leave, 0), ("enter", enter, 4)):
        if not isinstance(sides, str) or not set(sides.upper()) <= set(SIDES):
            raise InvalidValueError(
                f'{name} must be letters out of "NESW", such as "NS" or "", not {sides!r}.'
            )
        closed |= sum(1 << bit for bit, side in enumerate(SIDES) if side not in sides.upper()) << shift
    return closed
