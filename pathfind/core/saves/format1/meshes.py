"""Navmeshes. `Portals` were pickled as any named tuple is, and need no migration."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..fields import Data


def _mesh(state: Data) -> Data:
    record = {
        "radius": state["radius"],
        "prepared": [(radius, radius, False) for radius, _ in state["prepared"]],
        "links": {},
        "shapes": {},
        "next_serial": 0,
        "edits": 0,
        "most_obstacles": 0,
        "log": None,
        "obstacle_log": None,
        "prepared_obstacles": None,
        "attributes": state["attributes"],
    }
    if "grid" in state:
        return record | {
            "kind": "grid",
            "grid": state["grid"],
            "walls_only": state["walls_only"],
            "prepared_cells": [cells for _, cells in state["prepared"]],
        }
    record["points"] = np.reshape([point for polygon in state["polygons"] for point in polygon], (-1, 2))
    if state["are_triangles"]:
        return record | {"kind": "triangles"}
    counts = [len(polygon) for polygon in state["polygons"]]
    return record | {"kind": "convex", "counts": counts, "tolerance": state["tolerance"]}


STATES: dict[str, Callable[[Any], Data]] = {"NavMesh": _mesh}
