"""Debug drawing: on pygame, arcade and matplotlib, as PNG files, and as text."""

from .canvas import Canvas
from .drawer import Drawer
from .picture import Picture
from .text import as_text

__all__ = ["Canvas", "Drawer", "Picture", "as_text"]
