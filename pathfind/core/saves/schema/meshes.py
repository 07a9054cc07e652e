"""Navmeshes. A mesh is saved as what it was made from, and is built again as it loads."""

from ..fields import (
    AMOUNT,
    ATTRIBUTES,
    BYTES,
    COUNT,
    FLAG,
    LIMIT,
    OBJECT,
    POINT,
    Array,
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
from .grids import SHAPE

LINK = Tuple(
    POINT, POINT, AMOUNT, AMOUNT, OBJECT, FLAG
)  # start, end, cost, duration, kind, and whether two-way
SHAPES = Mapping(
    COUNT, Tuple(SHAPE, LIMIT)
)  # by serial number, with the cost; that of an obstacle is infinite
ON_MESH: dict[str, Field] = {"mesh": Instance("NavMesh"), "serial": COUNT, "attributes": ATTRIBUTES}
_EDGE = Number(float, -float("inf"), float("inf"))
_LOG = Working(
    List(Tuple(COUNT, _EDGE, _EDGE, _EDGE, _EDGE))
)  # of the latest edits: the version, and the box
_MESH: dict[str, Field] = {
    "radius": AMOUNT,
    "prepared": List(
        Tuple(AMOUNT, AMOUNT, FLAG)
    ),  # each body's half width and height, and whether it is a box
    "links": Mapping(COUNT, LINK),
    "shapes": SHAPES,
    "next_serial": COUNT,
    "edits": COUNT,  # which its version counts
    "most_obstacles": COUNT,  # that it has had at once, by which a world reckons the work of building it
    "log": _LOG,
    "obstacle_log": _LOG,
    "prepared_obstacles": Working(List(SHAPES)),  # for each prepared body, as they were then
    "attributes": ATTRIBUTES,
}
CORNERS = Array("float64", 2)  # of one polygon after another, anticlockwise with y up

SCHEMA: dict[str, Field] = {
    "NavMesh": Variants(
        grid=Record(
            **_MESH,
            grid=Instance("Grid"),
            walls_only=FLAG,
            prepared_cells=Working(List(BYTES)),  # those that were open when each body was prepared
        ),
        triangles=Record(**_MESH, points=CORNERS),  # from an outline and obstacles
        convex=Record(**_MESH, points=CORNERS, counts=Array("int64", 1), tolerance=Maybe(AMOUNT)),
    ),
    "Area": Record(**ON_MESH, shape=SHAPE, cost=AMOUNT),
    "MeshLink": Record(**ON_MESH, link=LINK),
    "MeshObstacle": Record(**ON_MESH, shape=SHAPE, cost=LIMIT),
    "Portals": Record(segments=Array("float64", 3), pairs=Array("int64", 2)),
}
