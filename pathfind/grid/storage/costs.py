"""Checks the arrays that grids are made from, and states their limits."""

from collections.abc import Sized
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...core.errors import InvalidTypeError, InvalidValueError, unknown_name

MAX_SIDE = 32_000  # a cell's x and y each fit 15 bits
MAX_CELLS = 1 << 27
LEAST_COST, GREATEST_COST = 1e-100, 1e100  # sums and reciprocals of costs stay finite


def check_size(width: int, height: int) -> None:
    """Refuse a grid that is empty or past the limits."""
    if width < 1 or height < 1:
        raise InvalidValueError(f"A grid needs at least one cell, but this one is {width}x{height}.")
    if max(width, height) > MAX_SIDE or width * height > MAX_CELLS:
        raise InvalidValueError(
            f"A {width}x{height} grid is too big: the limits are {MAX_SIDE} a side and {MAX_CELLS} cells."
        )


def read_table(values: ArrayLike, name: str, axes: str = "yx") -> NDArray[Any]:
    """A 2-D array of real numbers as `[y, x]`, not copied where it need not be."""
    if not isinstance(axes, str) or axes not in ("yx", "xy"):
        raise InvalidValueError(unknown_name("axes", axes, ("yx", "xy")))
    if (
        isinstance(values, list | tuple)
        and values
        and np.iterable(row := values[0])
        and isinstance(row, Sized)
    ):
        sides = len(row), len(values)  # converting a list that is too big would take seconds
        check_size(*(sides[::-1] if axes == "xy" else sides))
    try:
        table = np.asarray(values)
    except ValueError:
        raise InvalidValueError(f"{name} must be a 2-D array whose rows all have one length.") from None
    if table.dtype.kind not in "biuf":
        hint = " For rows of text, use Grid.from_text." if table.dtype.kind in "US" else ""
        raise InvalidTypeError(f"{name} must hold numbers or bools, not {table.dtype}.{hint}")
    if table.ndim != 2:
        raise InvalidValueError(f"{name} must be a 2-D array, but its shape is {table.shape}.")
    table = table.T if axes == "xy" else table
    check_size(table.shape[1], table.shape[0])
    return table


def read_layer(values: ArrayLike, name: str, axes: str, shape: tuple[int, int]) -> NDArray[Any]:
    """An array with a value for each cell of a grid whose `[y, x]` shape is given."""
    table = read_table(values, name, axes)
    if table.shape != shape:
        wanted = shape[::-1] if axes == "xy" else shape
        raise InvalidValueError(f"{name} must have the shape of the costs, {wanted}, not {np.shape(values)}.")
    return table


def check_costs(costs: ArrayLike, axes: str = "yx") -> NDArray[Any]:
    """Valid costs as `[y, x]`, in the caller's own type and memory."""
    table = read_table(costs, "costs", axes)
    if table.dtype.kind in "bu" or (table.dtype.kind == "i" and table.min() >= 0):
        return table
    table = table.astype(np.float64) if table.itemsize < 8 else table  # the limits do not fit smaller types
    wrong = ~((table == 0) | (table == np.inf) | ((table >= LEAST_COST) & (table <= GREATEST_COST)))
    if wrong.any():
        y, x = np.argwhere(wrong)[0]
        raise bad_cost(f"The cost of cell ({x}, {y})", table[y, x])
    return table


def read_costs(costs: ArrayLike, axes: str = "yx") -> NDArray[np.float64]:
    """Costs as a new C-ordered `[y, x]` array with 0 for walls."""
    result = np.array(check_costs(costs, axes), np.float64, order="C")
    result[result == np.inf] = 0
    return result


def bad_cost(name: str, cost: float) -> InvalidValueError:
    return InvalidValueError(
        f"{name} is {cost}. Use 0 or inf for a wall, or a cost from {LEAST_COST} to {GREATEST_COST}."
    )
