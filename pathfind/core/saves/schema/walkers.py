"""Tile walkers and their moves. Their world holds `WALKERS`."""

from ..fields import (
    ATTRIBUTES,
    CALLBACK,
    CELL,
    COUNT,
    FLAG,
    LIMIT,
    OBJECT,
    TEXT,
    WHOLE,
    Choice,
    Field,
    Instance,
    List,
    Maybe,
    Number,
    Record,
    Tuple,
    Working,
)
from .members import MEMBER

PATH, WALKER = Instance("Path"), Instance("Walker")
WALKER_FIELDS: dict[str, Field] = {
    **MEMBER,
    "grid": Instance("Grid", "HexGrid"),
    "cell": CELL,
    "step": Maybe(Record(to=CELL, share=Number(float, 0, 1), at_time=LIMIT)),
    "facing": CELL,
    "reserve": FLAG,
    "move": Maybe(Instance("Move")),
}
WALKERS = Record(
    members=List(Record(walker=WALKER, **WALKER_FIELDS)),
    triggers=List(CELL),
    working=Working(List(Tuple(WALKER, LIMIT))),
)

SCHEMA: dict[str, Field] = {
    "Walker": Record(world=Maybe(Instance("World")), removed=Maybe(Record(**WALKER_FIELDS))),
    "Move": Record(
        walker=WALKER,
        target=OBJECT,  # a cell, a Walker or None
        seeking=FLAG,
        exact=FLAG,
        teleports=FLAG,
        policy=Maybe(CALLBACK),
        path=PATH,
        index=WHOLE,
        steps=List(OBJECT),  # directions as (dx, dy), Face and Teleport
        stopping=FLAG,
        touched=FLAG,
        on_done=Maybe(CALLBACK),
        result=Maybe(Choice("arrived", "touched", "blocked", "stopped", "replaced")),
        reason=Maybe(TEXT),
        callbacks=List(CALLBACK),
        attributes=ATTRIBUTES,
        working=Working(Record(goal=Maybe(CELL), avoided=List(CELL), waited=COUNT)),
    ),
    "Face": Record(direction=CELL),
    "Teleport": Record(cell=CELL),
}
