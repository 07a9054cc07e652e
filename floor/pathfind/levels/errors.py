"""The errors of level files. Each message starts with the file's name."""

from ..core.errors import InvalidValueError


class LevelError(InvalidValueError):
    """A level file is damaged, is past a limit, or lacks what was asked of it."""


class LevelNotFoundError(LevelError, FileNotFoundError):
    """A level file, or a tileset, template or level that it refers to, does not exist."""
