"""Grids, tile maps, and what is laid on them. Arrays are indexed `[y, x]`."""

from ..fields import (
    AMOUNT,
    ATTRIBUTES,
    CELL,
    COORDINATE,
    COUNT,
    FLAG,
    LIMIT,
    NUMBER,
    OBJECT,
    POINT,
    TEXT,
    WHOLE,
    Array,
    Choice,
    Field,
    Instance,
    List,
    Mapping,
    Maybe,
    Number,
    Record,
    Tuple,
    Variants,
    Working,
)

LENGTH = Number(float, 1e-15, 1e15)
COST = Number(float, 1e-100, 1e100)
MASK = Array("bool", 2)
FOOTPRINT = Tuple(COUNT, COUNT, MASK)  # the x and y of the mask's first cell
FAR_POINT = Tuple(NUMBER, NUMBER)  # sums of coordinates may pass their limit

LANDMARKS = Record(
    table=Array("int16", 2),
    quantum=Number(float, 1e-200),
    two_way=FLAG,
    coarse_loss=NUMBER,
    entries=Array("uint8", 1),
    costs=Array("float64", 1),
)

CELLS: dict[str, Field] = {
    "costs": Array("float64", 2),  # above 0, since a blocked cell keeps its cost
    "blocked": MASK,
    "opaque": MASK,  # blocks sight even when open
    "transparent": MASK,  # lets sight through even when blocked
    "closed_sides": Array("uint8", 2),  # bits 0-3 for leaving by E, S, W, N, and bits 4-7 for entering
    "origin": POINT,
    "axes": Choice("yx", "xy"),  # of the arrays that the game gives to queries
    "wrap": Maybe(Choice("x", "y", "xy")),
    "links": List(Tuple(CELL, CELL, AMOUNT)),  # start, end and cost; a two-way link is listed both ways
    "link_serials": Mapping(Tuple(CELL, CELL), COUNT),  # by the two cells, the lesser first
    "next_link_serial": COUNT,
    # By start and end: the cost, duration and kind of each link, the one in use first.
    "link_crossings": Mapping(Tuple(CELL, CELL), List(Tuple(AMOUNT, AMOUNT, OBJECT))),
    "version": Number(int, 1, 2**62),
    "prepared": FLAG,
    # This changes no cost, only which of equal paths is found, and when agents replan.
    "working": Working(
        Record(
            base_cost=COST,
            least_cost=COST,
            spare_count=COUNT,
            tile_versions=Array("int64", 1),
            landmarks=Maybe(LANDMARKS),
        )
    ),
    "attributes": ATTRIBUTES,
}

SHAPE = Variants(
    circle=Record(value=Instance("Circle")),
    rectangle=Record(value=Tuple(COORDINATE, COORDINATE, LIMIT, LIMIT)),
    polygon=Record(value=List(FAR_POINT)),
)

SCHEMA: dict[str, Field] = {
    "Grid": Record(
        **CELLS,
        cell_size=LENGTH,
        diagonal=Choice("never", "clear", "one_side", "always"),
        diagonal_cost=LENGTH,
        obstacle_counts=Maybe(Array("uint16", 3)),  # how many cover each cell; then how many opaque ones
        clearings=COUNT,  # calls of `clear`
        # The source is `[(objects, tags, key)]` as given to `set_walls`, or `[]` if they could not be saved.
        walls=Maybe(Record(source=OBJECT, margin=COORDINATE, footprints=List(FOOTPRINT))),
    ),
    "HexGrid": Record(
        **CELLS,
        layout=Choice("odd-r", "even-r", "odd-q", "even-q"),
        cell_size=Tuple(LENGTH, LENGTH),
        side=AMOUNT,
    ),
    "Link": Record(
        grid=Maybe(Instance("Grid", "HexGrid")),
        start=CELL,
        end=CELL,
        cost=AMOUNT,
        duration=AMOUNT,
        kind=OBJECT,
        two_way=FLAG,
        serial=COUNT,  # it is on the grid while the grid has this number for its cells
        attributes=ATTRIBUTES,
    ),
    "Obstacle": Record(
        grid=Instance("Grid"),
        shape=SHAPE,
        margin=COORDINATE,
        opaque=FLAG,
        footprint=FOOTPRINT,
        clearings=Maybe(COUNT),  # it is on the grid while this equals the grid's
        attributes=ATTRIBUTES,
    ),
    "Circle": Record(center=POINT, radius=AMOUNT),
    "Hit": Record(point=FAR_POINT, cell=Maybe(CELL), normal=POINT, distance=LIMIT),
    "Tile": Record(
        cost=Maybe(LIMIT),
        blocked=FLAG,
        gate=FLAG,
        enter=TEXT,
        leave=TEXT,
        opaque=Maybe(FLAG),
        layers=Choice("any", "main"),
        attributes=ATTRIBUTES,
    ),
    "TileMap": Record(
        layers=Mapping(OBJECT, Array("int64", 2)),
        main=OBJECT,
        open_gates=MASK,
        cell_size=LENGTH,
        origin=POINT,
        grids=List(
            Record(
                grid=Instance("Grid"), rules=Mapping(WHOLE, Instance("Tile")), default=Maybe(Instance("Tile"))
            )
        ),
        attributes=ATTRIBUTES,
    ),
}
