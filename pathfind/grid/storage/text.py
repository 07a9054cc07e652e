"""Maps written as rows of characters."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from ...core._read import read_number
from ...core.errors import InvalidTypeError, InvalidValueError
from .costs import MAX_CELLS, MAX_SIDE, check_size

LEGEND = {"#": 0.0, ".": 1.0}


def costs_from_text(text: str | Iterable[str], legend: Mapping[str, float] | None) -> NDArray[np.float64]:
    """Blank lines and the indentation of a triple-quoted string are dropped, unless a space has a cost."""
    try:
        costs = {**LEGEND, **({} if legend is None else legend)}
        pieces = text if isinstance(text, str) else list(text)
        _refuse_early(pieces)
        whole = pieces if isinstance(pieces, str) else "\n".join(row.rstrip("\r\n") for row in pieces)
    except (TypeError, AttributeError):
        raise InvalidTypeError("text must be a string or rows of strings, and legend a dict.") from None
    lines = whole.removeprefix("\ufeff").splitlines()
    rows = [row for row in (lines if " " in costs else map(str.strip, lines)) if row]
    check_size(len(rows[0]) if rows else 0, len(rows))
    for y, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InvalidValueError(f"Row {y} has {len(row)} cells, but row 0 has {len(rows[0])}.")
    codes = np.array(rows).view(np.uint32).reshape(len(rows), -1)
    result = np.full(codes.shape, np.nan)
    for symbol, cost in costs.items():
        if not isinstance(symbol, str) or len(symbol) != 1:
            raise InvalidValueError(f"legend's keys must be single characters, not {symbol!r}.")
        result[codes == ord(symbol)] = read_number(cost, f"The cost of {symbol!r}")
    for y, x in np.argwhere(np.isnan(result))[:1].tolist():
        symbol = rows[y][x]
        raise InvalidValueError(f"{symbol!r} at ({x}, {y}) has no cost. Add it: legend={{{symbol!r}: 1}}.")
    return result


def _refuse_early(text: str | list[str]) -> None:
    """Size up a very long text by its first row, before it is copied."""
    length = len(text) if isinstance(text, str) else sum(map(len, text))
    if length > MAX_CELLS:
        start = text[: 4 * MAX_SIDE] if isinstance(text, str) else next(filter(str.strip, text), "")
        if line := next(filter(str.strip, start.splitlines(keepends=True)), ""):
            check_size(len(line.strip()), length // len(line))


def text_from_costs(costs: NDArray[np.float64]) -> str:
    """`#` for walls, `.` for cost 1, digits for 2 to 9, `~` for other dear cells and `,` for cheap ones."""
    symbols = np.select([costs == 0, costs == 1, costs < 1], ["#", ".", ","], "~")
    for digit in range(2, 10):
        symbols[costs == digit] = str(digit)
    return "\n".join(symbols.view(f"U{costs.shape[1]}").ravel())
