"""Reads where the levels of a Tiled world or an LDtk project lie, and joins them into an atlas."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import combinations, groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..core.errors import InvalidValueError
from ..core.types import Point
from ..graph import Atlas
from ..grid import Grid
from ._numbers import number, whole
from .errors import LevelError
from .files import blame, read_document, referred_path, text
from .formats import read_level
from .ldtk import read_ldtk
from .level import Level
from .model import Contents, Options
from .picks import Found, Pick, Picker

MOST_LEVELS = 10_000
LINK_EVERY = 4  # cells, along a border between grids that cannot be joined cell by cell


class Site(NamedTuple):
    """A level, and the editor's pixel at which its top-left corner lies."""

    name: str
    contents: Contents
    file: Path
    corner: Point
    plane: Any


def read_atlas(path: Path, options: Options, picks: Mapping[str, Any]) -> Atlas:
    with blame(path):
        document = read_document(path)
        if isinstance(document, dict) and document.keys() & {"levels", "worlds"}:
            sites = list(_ldtk_sites(document, path, options))
        elif isinstance(document, dict) and document.keys() & {"maps", "patterns"}:
            sites = list(_tiled_sites(document, path, options))
        else:
            raise ValueError("this is not a Tiled world or an LDtk project. For one map, use load_level.")
        if not sites:
            raise ValueError("it has no levels.")
        if flat := next(
            (each for each in sites if each.contents.projection.orientation != "orthogonal"), None
        ):
            raise ValueError(f"{flat.name} is not orthogonal. Load its maps one by one, and link them.")
    atlas, loose = Atlas(), set()
    for site, grid in zip(sites, _grids(sites, picks), strict=True):
        x, y = site.corner
        if options.y_up:
            y = -y - _height(site.contents)
        at = x * options.scale, y * options.scale
        try:
            atlas.add_map(site.name, grid, at=at, plane=site.plane)
        except InvalidValueError:  # it overlaps another, or its cells do not line up
            atlas.add_map(site.name, grid, at=at, plane=(site.plane, site.name))
            loose.add(site.name)
    for one, other in combinations(sites if loose else (), 2):
        if one.plane == other.plane and (one.name in loose or other.name in loose):
            _link_border(atlas, one.name, other.name)
    return atlas


def _height(contents: Contents) -> float:
    """In the editor's pixels. With `y_up`, a level's own y is 0 there."""
    projection = contents.projection
    return float(projection.to_world(0, 0)[1] / projection.scale)


class SharedPicker(Picker):
    """Lets a pick match nothing in its level. `errors` has None for each pick that has matched in any."""

    def __init__(self, contents: Contents, source: str, errors: dict[Any, LevelError | None]) -> None:
        super().__init__(contents, source)
        self.errors = errors

    def _if_any(self, key: Any, find: Callable[[], list[Any]]) -> list[Any]:
        try:
            found = find()
        except LevelError as error:
            self.errors.setdefault(key, error)
            return []
        self.errors[key] = None
        return found

    def find_each(self, picks: list[Pick]) -> list[list[Found]]:
        """Of bare ids, it is enough that one is in use."""
        ids, find = tuple(pick for pick in picks if isinstance(pick, int)), super().find_each
        found = [self._if_any(ids if pick in ids else pick, partial(find, [pick])) for pick in picks]
        return [each[0] if each else [] for each in found]

    def with_property(self, test: Pick) -> list[Found]:
        return self._if_any(("property", test), partial(super().with_property, test))

    def with_cost(self, name: str) -> list[tuple[Found, float]]:
        if isinstance(name, str) and name not in self.property_names():
            return self._if_any(("cost", name), partial(super().with_cost, name))
        self.errors["cost", name] = None
        return super().with_cost(name)


def _grids(sites: list[Site], picks: Mapping[str, Any]) -> list[Grid]:
    errors: dict[Any, LevelError | None] = {}
    lasting: Any = {name: list(each) if isinstance(each, Iterator) else each for name, each in picks.items()}
    grids = []
    for site in sites:
        level = Level(site.contents, str(site.file))
        level._picker = SharedPicker(site.contents, str(site.file), errors)
        grids.append(level.grid(**lasting))
    for error in filter(None, errors.values()):
        raise error
    return grids


def _tiled_sites(world: dict[str, Any], path: Path, options: Options) -> Iterator[Site]:
    corners: dict[Path, Point] = {}
    for entry in world.get("maps") or ():
        corner = number(entry.get("x", 0), "x"), number(entry.get("y", 0), "y")
        corners.setdefault(referred_path(path, entry["fileName"]), corner)
    for pattern in world.get("patterns") or ():
        try:
            expression = re.compile(text(pattern["regexp"], "regexp"))
        except re.error as error:
            raise ValueError(f"the pattern {pattern['regexp']!r} is not understood ({error}).") from None
        if expression.groups != 2:
            raise ValueError(f"the pattern {expression.pattern!r} must capture two numbers.")
        for file in sorted(path.parent.iterdir()):
            if (match := expression.search(file.name)) and file.is_file():
                x, y = (
                    int(digits) * number(pattern.get(f"multiplier{axis}", 1), "a multiplier")
                    + number(pattern.get(f"offset{axis}", 0), "an offset")
                    for digits, axis in zip(match.groups(), "XY", strict=True)
                )
                corners.setdefault(file, (x, y))
    _check_count(len(corners))
    stems = [file.stem for file in corners]
    for file, corner in corners.items():
        name = (
            file.stem
            if stems.count(file.stem) == 1
            else os.path.relpath(file, path.parent).replace("\\", "/")
        )
        yield Site(name, read_level(file, options), file, corner, 0)


def _ldtk_sites(project: dict[str, Any], path: Path, options: Options) -> Iterator[Site]:
    """A linear layout has its levels side by side, in their order."""
    worlds, index = project.get("worlds") or [project], 0
    _check_count(sum(len(world["levels"]) for world in worlds))
    for world_number, world in enumerate(worlds):
        layout, x, y = world.get("worldLayout"), 0, 0
        for level in world["levels"]:
            contents, depth = (
                read_ldtk(project, path, options._replace(level=index)),
                level.get("worldDepth", 0),
            )
            corner: Point = x, y
            if layout == "LinearHorizontal":
                x += whole(level["pxWid"], "pxWid", 1)
            elif layout == "LinearVertical":
                y += whole(level["pxHei"], "pxHei", 1)
            else:
                corner = number(level["worldX"], "worldX"), number(level["worldY"], "worldY")
            plane = (world_number, number(depth, "worldDepth"))
            yield Site(contents.level_names[index], contents, path, corner, plane if any(plane) else 0)
            index += 1


def _check_count(count: int) -> None:
    if count > MOST_LEVELS:
        raise ValueError(f"it has {count:,} levels, and the limit is {MOST_LEVELS:,}.")


def _link_border(atlas: Atlas, one: str, other: str) -> None:
    """Link the open cells on the rim of one grid to the open cells just beyond, in another."""
    for a, b in ((one, other), (other, one)):
        grid, beyond = atlas[a], atlas[b]
        shift = np.subtract(atlas.position(a) or 0, atlas.position(b) or 0)
        columns, rows = range(grid.width), range(grid.height)
        rims = {
            (0, -1): [(x, 0) for x in columns],
            (0, 1): [(x, rows[-1]) for x in columns],
            (-1, 0): [(0, y) for y in rows],
            (1, 0): [(columns[-1], y) for y in rows],
        }
        for side, cells in rims.items():
            step = shift + np.multiply(side, 0.501 * grid.cell_size)
            pairs = [(cell, beyond.cell_at(grid.cell_center(cell) + step)) for cell in cells]
            for is_open, run in groupby(pairs, lambda pair: _both_open(grid, beyond, pair)):  # noqa: B023
                found = list(run) if is_open else []
                for here, there in found[(len(found) - 1) % LINK_EVERY // 2 :: LINK_EVERY]:
                    start, end = grid.cell_center(here), beyond.cell_center(there)
                    atlas.add_link((a, start), (b, end), cost=float(np.hypot(*(start + shift - end))))


def _both_open(grid: Grid, beyond: Grid, cells: tuple[Any, Any]) -> bool:
    return not grid.is_blocked(cells[0]) and not beyond.is_blocked(cells[1])
