"""The `pathfind` command: routes on level files, and the demo."""

import json
import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from math import isfinite
from typing import Any, NoReturn

from . import __version__
from .core import InvalidValueError, Path, PathfindError
from .core._read import read_amount
from .core.types import Point
from .grid import Grid, HexGrid
from .grid.storage._storage import DIAGONALS
from .levels import Level, load_level

NO_ROUTE, FAILED, INTERRUPTED = 1, 2, 130
PICKS_AS_OPTIONS = "walls=[...] or wall_property=...", "--walls or --wall-property."
WHY_NOT = {
    "unreachable": "no way leads from the start to the goal",
    "start_blocked": "the start is in a wall",
    "goal_blocked": "the goal is in a wall",
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    # argparse takes "-3,4" for an option unless something comes before the minus.
    words = [re.sub(r"^(?=-[\d.])", " ", word) for word in (sys.argv[1:] if arguments is None else arguments)]
    try:
        options = _parser().parse_args(words)
        status: int = options.run(options)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # as in `pathfind demo | head`; Python would complain again when it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (PathfindError, OSError, MemoryError) as error:
        message = " ".join(str(error).splitlines()) or "out of memory."
        print("pathfind: error:", message.replace(*PICKS_AS_OPTIONS), file=sys.stderr)
        return FAILED
    except KeyboardInterrupt:
        return INTERRUPTED


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InvalidValueError(f"{message}. See `{self.prog} --help`.")


def _parser() -> ArgumentParser:
    parser = _Parser(prog="pathfind", description="Navigation and game AI for 2D games.")
    parser.add_argument("--version", action="version", version=f"pathfind {__version__}")
    commands = parser.add_subparsers(required=True)

    route = commands.add_parser(
        "route",
        help="find the cheapest route on a level",
        description="Find the cheapest route on a Tiled, LDtk or Moving AI level. A PICK is a layer, a "
        "tile's or object's class, a tile id or an IntGrid value. Repeat an option to give more than one.",
        epilog="The exit status is 0 for a route, 1 for no route, and 2 for an error.",
    )
    route.set_defaults(run=_route)
    add, repeated = route.add_argument, dict[str, Any](action="append", default=[])
    add("file", metavar="FILE", help="a .tmx, .tmj, .json, .ldtk or .map file")
    add("start", metavar="START", help="a tile as X,Y, or the name of an object")
    add("goal", metavar="GOAL", help="the same")
    add("--level", metavar="NAME", help="which level of an LDtk project, by name or index")
    add("--walls", metavar="PICK", help="what blocks; commas separate several", **repeated)
    add("--wall-property", metavar="NAME[=VALUE]", help="what has this property blocks", **repeated)
    add("--tile-shapes", action="store_true", help="the collision shapes of tiles block")
    add("--floor", metavar="PICK", help="everything outside it blocks", **repeated)
    add("--cost", metavar="PICK=COST", type=_cost, help="the cost of entering it", **repeated)
    add("--diagonal", choices=DIAGONALS, help="when a diagonal step is allowed (default: clear)")
    add("--mesh", action="store_true", help="the shortest route at any angle, in world units")
    add("--radius", type=float, help="a smoothed route for a body of this size, in world units")
    add("--world", action="store_true", help="X,Y are in world units (pixels), not tiles")
    add("--image", metavar="PNG", help="also save a picture")
    add("--json", action="store_true", help="print the result as JSON")

    demo = commands.add_parser("demo", help="watch monsters chase a hero through a dungeon")
    demo.set_defaults(run=_demo)
    demo.add_argument("--window", action="store_true", help="play it (needs pygame-ce)")
    demo.add_argument("--monsters", type=int, metavar="N", help="how many (default: 200; 1000 in a window)")
    demo.add_argument("--seed", type=int, default=1, help="which dungeon")
    demo.add_argument("--seconds", type=float, help="game time to run for (default: 30; no end in a window)")
    return parser


def _demo(options: Namespace) -> int:
    from .demo import terminal, window

    given = {name: value for name in ("monsters", "seconds") if (value := getattr(options, name)) is not None}
    (window if options.window else terminal).run(seed=options.seed, **given)
    return 0


def _route(options: Namespace) -> int:
    level = load_level(options.file, level=options.level and _name_or_number(options.level))
    picks: dict[str, Any] = {
        "walls": _picks(options.walls, level),
        "floor": _picks(options.floor, level),
        "wall_property": options.wall_property,
        "tile_shapes": options.tile_shapes,
    }
    if level.orientation == "hexagonal" and (options.diagonal or options.radius is not None):
        raise InvalidValueError("--diagonal and --radius need square cells, but this level has hexagons.")
    if options.mesh and (options.cost or options.diagonal):
        raise InvalidValueError("A mesh has no costs or diagonal rule. Leave out --mesh, or those options.")
    radius = read_amount(options.radius or 0, "--radius")
    ends = [_place(word.strip(), level, options.world) for word in (options.start, options.goal)]
    in_cells = not options.mesh and options.radius is None

    if options.mesh:
        nav: Any = level.mesh(**picks, radius=radius)
    else:
        costs = {_pick(pick, level): cost for pick, cost in options.cost}
        rule: dict[str, Any] = {"diagonal": options.diagonal} if options.diagonal else {}
        nav = level.grid(**picks, costs=costs, **rule)
    grid: Grid | HexGrid | None = nav.grid if options.mesh else nav
    for word, end in zip((options.start, options.goal), ends, strict=True):
        if grid is not None and not grid.in_bounds(grid.cell_at(end)):
            raise InvalidValueError(f"{word.strip()} is outside the level, which {_extent(level, grid)}.")
    path = nav.cell_path(*map(nav.cell_at, ends)) if in_cells else nav.path(*ends, radius=radius)

    if options.image is not None:
        _save_picture(options.image, nav, path, ends)
    points = [level.tile_at(nav.cell_center(cell)) for cell in path] if in_cells else list(path)
    (_print_json if options.json else _print_text)(path, points, "tiles" if in_cells else "world")
    return 0 if path.found else NO_ROUTE


def _cost(word: str) -> tuple[str, float]:
    pick, _, cost = word.rpartition("=")
    try:
        if pick:
            return pick, float(cost)
    except ValueError:
        pass
    raise ArgumentTypeError(f"expected PICK=COST, such as Mud=3, not {word!r}")


def _name_or_number(word: str) -> str | int:
    return int(word) if re.fullmatch(r"\s*-?\d{1,18}", word) else word


def _pick(word: str, level: Level) -> str | int:
    return word if word in level.layers else _name_or_number(word.strip())


def _picks(words: list[str], level: Level) -> list[str | int]:
    parts = (part for word in words for part in ([word] if word in level.layers else word.split(",")))
    return [_pick(part, level) for part in parts]


def _place(word: str, level: Level, in_world: bool) -> Point:
    """An end of the route, in world units."""
    if "," not in word and level.objects():
        return level.object(word).position
    try:
        x, y = map(float, word.split(","))
    except ValueError:
        raise InvalidValueError(f"Expected two numbers as X,Y, such as 3,14, not {word!r}.") from None
    if not (isfinite(x) and isfinite(y)):
        raise InvalidValueError(f"{word} is outside the level.")
    if in_world:
        return x, y
    if not (x.is_integer() and y.is_integer()):
        raise InvalidValueError(f"A tile is whole numbers, not {word}. For a point, add --world.")
    return level.tile_center((x, y))


def _extent(level: Level, grid: Grid | HexGrid) -> str:
    if level.orientation == "staggered":  # its grid's corners are no tiles
        return "has {}x{} tiles".format(*level.size)
    first, last = (
        level.tile_at(grid.cell_center(cell)) for cell in ((0, 0), (grid.width - 1, grid.height - 1))
    )
    return "has tiles from {},{} to {},{}".format(*first, *last)


def _save_picture(file: str, nav: Any, path: Path, ends: list[Point]) -> None:
    from .draw import Picture

    picture = Picture(nav, path, size=1024)
    if not path:
        picture.path(ends, color=(0, 0, 0, 0))
    picture.save(file)


def _print_json(path: Path, points: Sequence[Point], units: str) -> None:
    cost, length = (path.cost, path.length) if path else (None, None)
    print(
        json.dumps({"status": path.status, "cost": cost, "length": length, "units": units, "points": points})
    )


def _print_text(path: Path, points: Sequence[Point], units: str) -> None:
    if not path:
        print(f"{path.status}: {WHY_NOT[path.status]}")
        return
    kind = "tiles" if units == "tiles" else "points in world units"
    print(f"found: cost {path.cost:.6f}, length {path.length:.6f}, {len(points)} {kind}")
    print(*(f"{x:.10g},{y:.10g}" for x, y in points))
