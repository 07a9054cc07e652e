"""Tile walkers and their moves. Their world holds `WALKERS`."""

from ..fields import (
    ATTRIBUTES,
    CALLBACK,
    CELL,
    COUNT,
    FLAG,
    LIMIT,
    NUMBER,
    OBJECT,
    POINT,
    TEXT,
    WHOLE,
    Choice,
    Field,
    Instance,
    List,
    Mapping,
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
    # A step's length includes what the ground adds to its time. Without one, it is that of a plain step.
    # `overhang` leads from the centre of its cell to where it began.
    "step": Maybe(
        Record(to=CELL, length=Maybe(LIMIT), share=Number(float, 0, 1), at_time=LIMIT, overhang=POINT)
    ),
    "facing": CELL,
    "reserve": FLAG,
    "yields": FLAG,
    "priority": NUMBER,
    "move": Maybe(Instance("Move")),
}
INDEX = Number(int, 0, 2**31 - 1)
REQUESTS = List(Tuple(WALKER, CELL, FLAG, List(CELL)))
BITS = Number(int, 0, 2**64 - 1)
JAM = Record(
    members=List(WALKER),
    scope=INDEX,
    crowded=FLAG,
    whole=FLAG,
    search=Maybe(
        Record(area=List(INDEX), starts=List(INDEX), goals=List(INDEX), seed=BITS, digest=BITS, work=INDEX)
    ),
    timetables=Maybe(List(List(INDEX))),
)
WALKERS_AT_WORK = Record(
    time=LIMIT,
    kernel=List(OBJECT),  # see `structs`
    bodies=List(
        Record(
            errand=Number(int, 0, 6),
            claims=FLAG,
            due=LIMIT,
            goal=CELL,
            pursued=Maybe(WALKER),
            route=Record(
                waypoints=List(Tuple(INDEX, Number(int, 0, 9), FLAG)),
                left=INDEX,
                review_in=INDEX,
                in_traffic=FLAG,
            ),
            values=List(OBJECT),
        )
    ),
    jams=List(JAM),
    searches=Record(left=WHOLE, fresh=REQUESTS, long=REQUESTS, running=Maybe(Tuple(WHOLE, COUNT, COUNT))),
)
WALKERS = Record(
    # `home` is where an idle walker was before it stepped aside.
    members=List(Record(walker=WALKER, **WALKER_FIELDS, home=Maybe(CELL))),
    triggers=List(CELL),
    working=Working(WALKERS_AT_WORK),
)
WALKER_FLOORS = Record(
    floors=List(
        Record(
            maps=Mapping(OBJECT, Tuple(Instance("Grid"), Maybe(POINT), OBJECT)),  # as an atlas has them
            # Of several maps: their copy in one grid, whose cells the walkers' are, and their versions in it.
            mosaic=Maybe(Tuple(Instance("Grid"), List(COUNT))),
            walkers=WALKERS,
        )
    ),
    walkers=List(
        Tuple(WALKER, COUNT)
    ),  # in the order of adding, with the steps that each has waited at an exit
    triggers=List(CELL),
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
        working=Working(Record(goal=Maybe(CELL), avoided=List(CELL))),
    ),
    "Face": Record(direction=CELL),
    "Teleport": Record(cell=CELL),
}
