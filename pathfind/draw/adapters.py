"""Chooses the canvas for a graphics library's object."""

from reprlib import repr as brief

from ..core.errors import InvalidTypeError
from .canvas import Canvas


def canvas_for(target: object) -> Canvas:
    """The adapter for a graphics library's object. Only the library that made it is imported."""
    if isinstance(target, Canvas):
        return target
    kinds = {(kind.__module__.partition(".")[0], kind.__name__) for kind in type(target).__mro__}
    if ("pygame", "Surface") in kinds:
        from .on_pygame import PygameCanvas

        return PygameCanvas(target)
    if ("matplotlib", "Axes") in kinds:
        from .on_matplotlib import MatplotlibCanvas

        return MatplotlibCanvas(target)
    if kinds & {("arcade", "Window"), ("arcade", "View")}:
        from .on_arcade import ArcadeCanvas

        return ArcadeCanvas(target)
    raise InvalidTypeError(
        "A Drawer draws on a pygame Surface, an arcade Window or View, matplotlib Axes or a Canvas, "
        f"not on {brief(target)}. For an image file, use Picture."
    )
