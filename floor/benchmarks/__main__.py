"""Times pathfind beside its peers: `python -m benchmarks [NAME ...] [--quick]`."""

import argparse
from importlib import import_module
from pathlib import Path

from .harness import Row

NAMES = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
HEADER = "| work | pathfind | peer | its time | ratio | target |\n|---|---|---|---|---|---|"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    unit, scale = next(
        (u, s) for u, s in (("s", 1), ("ms", 1e-3), ("us", 1e-6), ("ns", 1e-9), ("ns", 0)) if seconds >= s
    )
    return f"{seconds / (scale or 1e-9):.3g} {unit}"


def table_line(row: Row) -> str:
    ratio = "" if row.ratio is None else f"{row.ratio:.3g}x"
    target = (
        "" if row.target is None else f"{row.target:g}x" + (" (missed)" if row.ratio < row.target else "")
    )
    return f"| {row.work} | {duration(row.ours)} | {row.peer} | {duration(row.theirs)} | {ratio} | {target} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}; default all")
    parser.add_argument("--quick", action="store_true", help="fewer maps and repeats")
    arguments = parser.parse_args()
    for name in arguments.names or NAMES:
        print(f"\n## {name}\n\n{HEADER}")
        for row in import_module(f"{__package__}.bench_{name}").run(arguments.quick):
            print(table_line(row), flush=True)


main()
