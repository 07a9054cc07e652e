"""Navmeshes. A mesh is saved as what it was made from, and is built again as it loads."""

from ..fields import (
    AMOUNT,
    ATTRIBUTES,
    BYTES,
    FLAG,
    Array,
    Field,
    Instance,
    List,
    Maybe,
    Record,
    Tuple,
    Variants,
    Working,
)

_MESH: dict[str, Field] = {
    "radius": AMOUNT,
    "prepared": List(
        Tuple(AMOUNT, AMOUNT, FLAG)
    ),  # each body's half width and height, and whether it is a box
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
    "Portals": Record(segments=Array("float64", 3), pairs=Array("int64", 2)),
}
