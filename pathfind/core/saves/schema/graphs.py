"""Graphs and atlases."""

from ..fields import ATTRIBUTES, COUNT, FLAG, LIMIT, POINT, Array, Field, List, OneOf, Record, Working
from .values import STATUS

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
    "NodePath": Record(nodes=OneOf(list), status=STATUS, cost=LIMIT, expanded=COUNT, points=List(POINT)),
}
