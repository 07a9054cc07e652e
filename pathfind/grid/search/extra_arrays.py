"""Reads a query's `extra` where it is an array with a value for each cell."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ...core.errors import InvalidValueError
from ..storage.costs import GREATEST_COST, read_layer


def lists_cells(extra: NDArray[Any], width: int, height: int, axes: str) -> bool:
    """Whether an array is rows of `(x, y)`."""
    if extra.shape != ((width, height) if axes == "xy" else (height, width)):
        return not extra.size or (extra.shape[1:] == (2,) and extra.dtype != bool)
    if extra.shape[1] == 2 and extra.dtype.kind in "iu":
        raise InvalidValueError(
            "This extra could be cells or costs. Give cells as a list, or costs as floats."
        )
    return False


def extras_in_array(
    extra: NDArray[Any], axes: str, shape: tuple[int, int], width: int, height: int
) -> list[tuple[int, float]]:
    """Sorted pairs of packed cell and cost, for a unit that pays for the dearest cell under it."""
    table = read_layer(extra, "extra", axes, shape)
    costs = np.where(table, np.inf, 0) if table.dtype == bool else table.astype(float, copy=False)
    if not (((costs >= 0) & (costs <= GREATEST_COST)) | (costs == np.inf)).all():
        raise InvalidValueError(f"The costs in extra must be from 0 to {GREATEST_COST}, or inf to block.")
    for axis, side in enumerate(map(min, (height, width), shape)):
        if side > 1:
            padded = np.pad(costs, [(0, (side - 1) * (each == axis)) for each in (0, 1)])
            costs = sliding_window_view(padded, side, axis).max(axis=-1)
    ys, xs = np.nonzero(costs)
    return list(zip((ys << 16 | xs).tolist(), costs[ys, xs].tolist(), strict=True))
