from ..options import Heuristic

METRICS: dict[str, int]

def heuristic_value(name: Heuristic, dx: float, dy: float) -> float:
    """What a named heuristic estimates for a goal `dx` and `dy` cells away, on ground of cost 1."""
