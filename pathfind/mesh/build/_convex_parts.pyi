from ...geometry.polygons import Box, Outline
from ...geometry.shapes import Shape

class ConvexParts:
    shape: Shape
    cost: float
    def __init__(self, shape: Shape, cost: float, corners: Outline, window: Box, step: float) -> None: ...
