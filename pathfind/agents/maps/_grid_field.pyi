from ._map import FlowField, Map

class GridField(FlowField):
    def __init__(self, map: Map, size_class: int) -> None: ...
