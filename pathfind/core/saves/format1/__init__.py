"""The migration from format 1, which release 0.1.0 wrote, to the records of format 2.

Format 1 held the private names of that release. They are spelt out in this folder and nowhere else. Each
module lists, by public class name, how the `ARGUMENTS` of values and the `STATES` of other objects convert.
"""

import sys
from collections.abc import Callable
from typing import Any

from ...release import PACKAGE
from ..fields import Data
from . import grids, levels, machines, meshes, walkers, worlds

ARGUMENTS = {
    "Status": ("value",),
    "Path": ("points", "status", "cost", "length", "expanded", "jumps", "of_cells"),
    **grids.ARGUMENTS,
    **levels.ARGUMENTS,
    **walkers.ARGUMENTS,
    **worlds.ARGUMENTS,
}
ADDED_FIELDS: dict[str, Data] = {"Event": {"kind": None}, "LevelObject": {"collision": ()}}
STATES = grids.STATES | meshes.STATES | machines.STATES | levels.STATES
# A handler such as `Walker.stop` was pickled by the module that it was written in.
MOVED_MODULES = (
    "grid.grid",
    "grid.hex_grid",
    "grid.shapes",
    "grid.hit",
    "grid.heuristics",
    "agents.walker",
    "agents.moves",
    "fsm.chart",
)


def upgrade_value(kind: str, arguments: tuple[Any, ...]) -> Data:
    return dict(zip(ARGUMENTS[kind], arguments, strict=True)) | ADDED_FIELDS.get(kind, {})


def upgrade(kind: str, instance: object, state: Any, finish: Callable[[Data], None]) -> None:
    """Call `finish` with the record that a state converts to."""
    if kind in STATES:
        finish(STATES[kind](state))
    else:
        worlds.gather(kind, instance, state, finish)


def alias_modules() -> None:
    for name in MOVED_MODULES:
        sys.modules.setdefault(f"{PACKAGE}.{name}", sys.modules[PACKAGE])
