"""How a notebook gets a picture of a path or a map, whose modules cannot import `draw`."""

from collections.abc import Callable

_render: Callable[[object], bytes | None]


def set_renderer(render: Callable[[object], bytes | None]) -> None:
    """The top-level package calls this as it is imported."""
    global _render
    _render = render


def png(thing: object) -> bytes | None:
    """The body of a `_repr_png_`. `None` makes a notebook show the text instead."""
    return _render(thing)
