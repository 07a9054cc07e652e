"""The options of `add_agent` that can be set again at any time, checked."""

from collections.abc import Hashable, Iterable
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple

import numpy as np

from ...core._read import as_point, read_amount, read_number
from ...core.errors import InvalidTypeError, InvalidValueError
from ...core.types import Point

LEAST_CROWD_RADIUS = 1e-9
LEAST_MASS = 1e-9


class Settings(NamedTuple):
    radius: float | None = None  # None follows the size
    size: Point | None = None
    avoid: bool | tuple[Hashable, ...] = False
    group: Hashable = None
    acceleration: float | None = None
    turn_rate: float | None = None
    mass: float = 1.0
    pushable: bool = True

    @property
    def disc_radius(self) -> float:
        if self.radius is not None:
            return self.radius
        return 0.0 if self.size is None else min(self.size) / 2


def read_settings(given: Settings) -> Settings:
    """Check values as the game gave them. Equal settings come out as one object, which keeps agents small."""
    checked = Settings(
        None if given.radius is None else read_amount(given.radius, "radius"),
        None if given.size is None else _read_size(given.size),
        _read_avoid(given.avoid),
        given.group,
        _read_limit(given.acceleration, "acceleration"),
        _read_limit(given.turn_rate, "turn_rate"),
        read_amount(given.mass, "mass"),
        bool(given.pushable),
    )
    if checked.mass < LEAST_MASS:
        raise InvalidValueError(f"mass must be above 0, not {checked.mass}.")
    if checked.avoid is not False and checked.disc_radius < LEAST_CROWD_RADIUS:
        raise InvalidValueError("An agent that avoids others needs a size. Give it a radius above 0.")
    try:
        hash(checked)
    except TypeError:
        raise InvalidTypeError("A group's name must be hashable, such as a string.") from None
    names = checked.group, *(checked.avoid if isinstance(checked.avoid, tuple) else ())
    # Other names could be equal without being the same, or be kept alive by the cache.
    return _shared(checked) if all(name is None or type(name) is str for name in names) else checked


@lru_cache(maxsize=64)
def _shared(settings: Settings) -> Settings:
    return settings


def _read_size(size: Any) -> Point:
    width, height = (read_amount(side, "size") for side in as_point(size, "size"))
    return width, height


def _read_avoid(avoid: Any) -> bool | tuple[Hashable, ...]:
    if isinstance(avoid, Iterable) and not isinstance(avoid, str):
        try:
            return tuple(avoid)
        except TypeError:
            raise InvalidTypeError("avoid must be True, False or a list of groups.") from None
    return bool(avoid) if avoid is None or isinstance(avoid, int | np.bool_) else (avoid,)


def _read_limit(limit: Any, name: str) -> float | None:
    if limit is None or read_number(limit, name) == inf:
        return None
    if read_amount(limit, name) == 0:
        raise InvalidValueError(f"{name} must be above 0, or None for no limit.")
    return float(limit)
