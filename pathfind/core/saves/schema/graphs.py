"""Graphs and atlases."""

from ..fields import (
    AMOUNT,
    ATTRIBUTES,
    CELL,
    COUNT,
    FLAG,
    LIMIT,
    NUMBER,
    OBJECT,
    POINT,
    TEXT,
    Array,
    Field,
    FrozenList,
    Instance,
    List,
    Mapping,
    Maybe,
    OneOf,
    Record,
    Tuple,
    Working,
)
from .values import STATUS

PLACE = Tuple(OBJECT, POINT)  # a map's name, and a point on it

# Its origin and size, and its cell size, diagonal rule and diagonal cost.
OUTLINE = Tuple(Tuple(NUMBER, NUMBER), CELL, Tuple(LIMIT, TEXT, LIMIT))

SCHEMA: dict[str, Field] = {
    "Graph": Record(
        nodes=OneOf(list),
        numbers=Array("int32", 1),  # of the nodes, inside the graph; they settle ties between paths
        number_count=COUNT,
        points=Array("float64", 2),  # NaN where a node has none
        node_costs=Array("float64", 1),
        blocked_nodes=Array("bool", 1),
        edges=Array("int32", 2),  # one-way, between places in `nodes`
        costs=Array("float64", 1),
        blocked_edges=Array("bool", 1),
        by_length=Array("bool", 1),  # whether an edge's cost follows its ends
        version=COUNT,
        prepared=FLAG,
        working=Working(Record(landmarks=Array("float64", 2), labelled=FLAG)),
        attributes=ATTRIBUTES,
    ),
    "Atlas": Record(
        maps=Mapping(OBJECT, Tuple(Instance("Grid", "NavMesh", "Graph"), Maybe(POINT), OBJECT)),  # at, plane
        links=List(Instance("AtlasLink")),
        edits=COUNT,
        # Of each mosaic: its maps' names, and its outline.
        working=Working(List(Tuple(List(OBJECT), OUTLINE))),
        attributes=ATTRIBUTES,
    ),
    "AtlasLink": Record(
        atlas=Maybe(Instance("Atlas")),
        start=PLACE,
        end=PLACE,
        cost=AMOUNT,
        two_way=FLAG,
        duration=AMOUNT,
        kind=OBJECT,
        attributes=ATTRIBUTES,
    ),
    "Route": Record(
        status=Instance("Status"),
        cost=LIMIT,
        legs=FrozenList(Tuple(OBJECT, Instance("Path"))),
        links=FrozenList(Maybe(Instance("AtlasLink"))),
    ),
    "NodePath": Record(nodes=OneOf(list), status=STATUS, cost=LIMIT, expanded=COUNT, points=List(POINT)),
}
