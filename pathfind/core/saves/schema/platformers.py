"""Platformers. One is saved as what it was made from, and is built again as it loads."""

from ..fields import (
    AMOUNT,
    ATTRIBUTES,
    COUNT,
    FLAG,
    NUMBER,
    POINT,
    WHOLE,
    Array,
    Field,
    Instance,
    List,
    Maybe,
    Record,
)

CELLS = Array("bool", 2)
XY = Record(x=NUMBER, y=NUMBER)
# These are in cells, with y downwards, and a body is at its feet. See `platformer/_move.pxd`.
MOVE = Record(
    kind=COUNT,
    start=XY,
    end=XY,
    duration=AMOUNT,
    steering=Record(
        gates=List(Record(low=NUMBER, high=NUMBER, y=NUMBER, stage=WHOLE, foreseen=COUNT)),
        air_jumps=List(NUMBER),
        let_go=NUMBER,
        due_time=NUMBER,
        due_speed=NUMBER,
        sidestep=NUMBER,
        gate_count=COUNT,
        air_jump_count=COUNT,
        jumps_rising=COUNT,
        from_ladder=COUNT,
        grabs=COUNT,
    ),
)
PHYSICS = Record(
    **dict.fromkeys(("half_width", "height", "run", "jump", "climb", "max_fall", "gravity", "frame"), NUMBER),
    air_jumps=COUNT,
    variable_jump=FLAG,
    origin=XY,
    cell_size=NUMBER,
    down=NUMBER,
)

SCHEMA: dict[str, Field] = {
    "Platformer": Record(
        grid=Instance("Grid"),
        size=POINT,
        run_speed=AMOUNT,
        jump_speed=AMOUNT,
        gravity=AMOUNT,
        climb_speed=AMOUNT,
        max_fall_speed=Maybe(AMOUNT),
        air_jumps=COUNT,
        variable_jump=FLAG,
        y_up=FLAG,
        min_frame_rate=AMOUNT,
        ladder_sideways=FLAG,
        one_way=CELLS,
        ladders=CELLS,
        hazards=CELLS,
        markings=COUNT,  # how often those three have been edited
        attributes=ATTRIBUTES,
    ),
    "PlatformRoute": Record(
        path=Instance("Path"), physics=PHYSICS, stretches=List(Record(move=MOVE, last=COUNT))
    ),
    "PlatformMove": Record(route=Instance("PlatformRoute"), index=COUNT),
    "Controls": Record(run=NUMBER, jump=FLAG, climb=NUMBER, drop=FLAG),
}
