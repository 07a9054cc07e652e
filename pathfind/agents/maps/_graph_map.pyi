from ...graph import Graph
from ._map import Map

class GraphMap(Map):
    def __init__(self, graph: Graph) -> None: ...
