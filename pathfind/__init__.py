"""Navigation and game AI for 2D games: grids, navmeshes, agents, crowds and state machines."""

from typing import TYPE_CHECKING

from . import agents, core, fsm, graph, grid, levels, mesh, platformer
from .agents import *
from .core import *
from .core import notebook as _notebook
from .fsm import *
from .graph import *
from .grid import *
from .levels import *
from .mesh import *
from .platformer import *

__version__ = core.release.VERSION

__all__ = ["Canvas", "Drawer", "Picture", "as_text"]
__all__ += core.__all__
__all__ += grid.__all__
__all__ += mesh.__all__
__all__ += graph.__all__
__all__ += platformer.__all__
__all__ += fsm.__all__
__all__ += agents.__all__
__all__ += levels.__all__


def _notebook_png(thing: object) -> bytes | None:
    from .draw.picture import notebook_png  # drawing is loaded only when a notebook asks

    return notebook_png(thing)


_notebook.set_renderer(_notebook_png)

if TYPE_CHECKING:
    from .draw import Canvas, Drawer, Picture, as_text
else:

    def __getattr__(name):
        """Drawing is loaded at first use, since a shipped game has no need of it."""
        if name not in __all__:
            raise AttributeError(f"module 'pathfind' has no attribute {name!r}")
        from . import draw

        return getattr(draw, name)

    def __dir__():
        return sorted({*globals(), *__all__})
