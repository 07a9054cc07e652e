from ...geometry.polygons import Box
from ...geometry.shapes import Shape

class ConvexParts:
    shape: Shape
    cost: float
    def __init__(self, shape: Shape, cost: float, window: Box, step: float) -> None: ...
