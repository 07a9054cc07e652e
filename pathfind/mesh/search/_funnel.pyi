from ...core import Path
from ...core.types import Pair
from ..build.convex import Floats

def path_through(start: Pair, goal: Pair, ends: Floats) -> Path: ...
