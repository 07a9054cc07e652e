"""Navigation and game AI for 2D games: grids, navmeshes, agents, crowds and state machines."""

from . import agents, core, fsm, grid, levels, mesh
from .agents import *
from .core import *
from .fsm import *
from .grid import *
from .levels import *
from .mesh import *

__version__ = "0.1.0"

__all__: list[str] = []
__all__ += core.__all__
__all__ += grid.__all__
__all__ += mesh.__all__
__all__ += fsm.__all__
__all__ += agents.__all__
__all__ += levels.__all__
