"""The errors that misuse raises. Each is also the built-in that Python code would expect."""

from collections.abc import Iterable
from importlib import import_module
from types import ModuleType

MAX_NOTES = 10


class PathfindError(Exception):
    """Base of every error that pathfind raises."""

    def __init__(self, *args: object) -> None:  # the built-in one has no signature to inspect
        super().__init__(*args)


class InvalidValueError(PathfindError, ValueError):
    """An argument has the right type but a value that cannot be used, or is past a limit."""


class InvalidTypeError(PathfindError, TypeError):
    """An argument has the wrong type."""


class OutOfBoundsError(PathfindError, IndexError):
    """A cell lies outside the grid, or an index outside a sequence."""


class StateError(PathfindError, RuntimeError):
    """The object cannot do that in its present state."""


class MissingExtraError(PathfindError, ImportError):
    """An optional dependency is not installed."""


def unknown_name(kind: str, name: object, known: Iterable[object]) -> str:
    """The message for a name that matches nothing: the nearest right name, and all of them."""
    from difflib import get_close_matches  # slow to import, and only needed on failure

    names = [str(each) for each in known]
    by_lowercase = {each.lower(): each for each in names}
    nearest = get_close_matches(str(name).lower(), by_lowercase, n=1)
    hint = f" Did you mean {by_lowercase[nearest[0]]!r}?" if nearest else ""
    return f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(map(repr, names)) or '(none)'}."


def keep_first(first: Exception | None, error: Exception) -> Exception:
    """The error to raise once the work is done. Later ones become notes on it."""
    if first is None:
        return error
    if first is not error and len(getattr(first, "__notes__", ())) < MAX_NOTES:
        first.add_note(f"Also raised: {error!r}")
    return first


def import_extra(module: str, package: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say which package provides it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtraError(f"{purpose} needs {package}: `pip install {package}`.") from error
