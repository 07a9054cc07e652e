"""Turns rows into tables, and writes them and a chart into the manual."""

import platform
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .harness import Row

COLUMNS = ("work", "pathfind", "compared with", "its time", "ratio", "target")
ON_PAGE = len(COLUMNS) - 1
PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
RESULTS = "## Results\n"
UNITS = (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9))


def rounded(value: float) -> str:
    return f"{float(f'{value:.3g}'):,g}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    unit, scale = next((each for each in UNITS if seconds >= each[1]), UNITS[-1])
    return f"{rounded(seconds / scale)} {unit}"


def joined(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def table_line(row: Row, columns: int = len(COLUMNS)) -> str:
    ratio = "" if row.ratio is None else f"{rounded(row.ratio)}x"
    target = "" if row.target is None else f"{row.target:g}x{' (missed)' if row.ratio < row.target else ''}"
    return joined((row.work, duration(row.ours), row.peer, duration(row.theirs), ratio, target)[:columns])


def heading(name: str, columns: int = len(COLUMNS)) -> str:
    return f"\n### {name}\n\n{joined(COLUMNS[:columns])}\n{'|---' * columns}|"


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return (
        f"{model[1] if model else platform.processor()}, {platform.system()} {platform.machine()}, "
        f"Python {platform.python_version()} ({platform.python_compiler()}), NumPy {np.__version__}."
    )


def write_page(results: dict[str, list[Row]]) -> None:
    lines = [PAGE.read_text(encoding="utf-8").partition(RESULTS)[0] + RESULTS, hardware()]
    for name, rows in results.items():
        lines += [heading(name, ON_PAGE), *(table_line(row, ON_PAGE) for row in rows if not row.detail)]
    PAGE.write_text("\n".join(lines) + "\n", encoding="utf-8")
    draw_chart([row for rows in results.values() for row in rows if row.work.startswith("**")])


def draw_chart(rows: list[Row]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 0.3 * len(rows) + 0.8), layout="constrained")
    axes = figure.subplots()
    labels = [f"{row.work.split('**')[1]} / {row.peer.partition(':')[0]}" for row in rows]
    bars = axes.barh(labels, [row.ratio - 1 for row in rows], left=1, color="#2f6bd8")
    axes.bar_label(bars, [f"{rounded(row.ratio)}x" for row in rows], padding=3)
    axes.set(xscale="log", xlabel="times as fast as the peer")
    axes.margins(x=0.12, y=0.01)
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(PAGE.with_suffix(".png"), dpi=100)
