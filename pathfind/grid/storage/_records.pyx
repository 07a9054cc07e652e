"""Makes a terrain from arrays, and arrays from a terrain. `core.saves.schema.grids` describes the records."""

from pathfind.core._path cimport Cell
from pathfind.grid.storage._seams cimport set_wrap, wrap_of
from pathfind.grid.storage._storage cimport begin_read, cells_of, end_read, list_links
from pathfind.grid.storage._terrain cimport (
    BLOCKED, COVERED, COVERED_OPAQUE, FORCE_CLEAR, FORCE_OPAQUE, LINK_END, inside, new_terrain,
)

import numpy as np

from pathfind.grid.storage.costs import check_costs, read_costs, read_layer

cdef dict MARKS = {"blocked": BLOCKED, "opaque": FORCE_OPAQUE, "transparent": FORCE_CLEAR}


cdef Terrain terrain_from_costs(object costs, object opaque, object axes, Tiling tiling, double diagonal_cost):
    given = check_costs(costs, axes)
    cdef Terrain terrain = new_terrain(given.shape[1], given.shape[0], tiling, diagonal_cost, None)
    walls = ~given if given.dtype == bool else (given == 0) | (given == np.inf)
    cells_of(terrain, terrain.costs)[...] = 1 if given.dtype == bool else np.where(walls, 1, given)
    cells_of(terrain, terrain.marks)[...] = walls  # BLOCKED is 1
    if opaque is not None:  # only the exceptions are marked, so that other cells go on following their walls
        hides = read_layer(opaque, "opaque", axes, given.shape) != 0
        cells_of(terrain, terrain.marks)[hides & ~walls] |= FORCE_OPAQUE
        cells_of(terrain, terrain.marks)[walls & ~hides] |= FORCE_CLEAR
    terrain.rebase()
    return terrain


cdef dict record_of(Terrain terrain):
    """Hold the read lock. The arrays are copies."""
    marks = cells_of(terrain, terrain.marks)
    return {
        "costs": cells_of(terrain, terrain.costs).copy(),
        **{name: marks & mark != 0 for name, mark in MARKS.items()},
        "closed_sides": cells_of(terrain, terrain.closed).copy(),
        "links": list_links(terrain),
        "wrap": wrap_of(terrain),
        "version": terrain.version,
        "working": {
            "base_cost": terrain.base_cost,
            "least_cost": terrain.least_cost,
            "spare_count": terrain.spare_count,
            "tile_versions": np.array(terrain.tile_versions),
        },
    }


cdef object covers_of(Editor editor):
    """The record's "obstacle_counts". Hold the read lock."""
    if not editor.has_covers:
        return None
    return np.array([cells_of(editor.storage.terrain, editor.covers[layer]) for layer in range(2)])


cdef object of_shape(object array, tuple shape):
    if array.shape != shape:
        raise ValueError(f"an array has the shape {array.shape}, not {shape}")
    return array


cdef Terrain terrain_from_record(dict record, Tiling tiling, double diagonal_cost):
    costs = read_costs(record["costs"])
    if not costs.min() > 0:
        raise ValueError("costs must be positive")
    cdef Terrain terrain = new_terrain(costs.shape[1], costs.shape[0], tiling, diagonal_cost, None)
    cdef Cell start, end
    cells_of(terrain, terrain.costs)[...] = costs
    cells_of(terrain, terrain.closed)[...] = of_shape(record["closed_sides"], costs.shape)
    marks = cells_of(terrain, terrain.marks)
    layers = [(record[name], mark) for name, mark in MARKS.items()]
    if record.get("obstacle_counts") is not None:
        layers += zip(record["obstacle_counts"], (COVERED, COVERED_OPAQUE), strict=True)
    for mask, mark in layers:
        marks |= (of_shape(mask, costs.shape) != 0) * np.uint8(mark)
    for (start.x, start.y), (end.x, end.y), cost in record["links"]:
        if not (inside(terrain, start.x, start.y) and inside(terrain, end.x, end.y)):
            raise ValueError("a link lies outside the grid")
        marks[start.y, start.x] |= LINK_END
        marks[end.y, end.x] |= LINK_END
        terrain.links.add(start, end, cost)
    set_wrap(terrain, record["wrap"])
    working, version, stamps = record["working"], record["version"], np.asarray(terrain.tile_versions)
    if working is None:
        terrain.rebase()
        stamps[...] = version
    else:
        terrain.set_base_cost(working["base_cost"])
        terrain.least_cost = min(terrain.least_cost, <double>working["least_cost"])
        terrain.spare_count = working["spare_count"]
        stamps[...] = np.clip(of_shape(working["tile_versions"], stamps.shape), 1, version)
    terrain.version = version
    return terrain


cdef int restore_covers(Editor editor, Terrain terrain, object counts) except -1:
    if counts is not None:
        editor.covers, editor.has_covers = np.zeros((2, terrain.costs.shape[0]), np.uint16), True
        cells_of(terrain, editor.covers[0])[...], cells_of(terrain, editor.covers[1])[...] = counts
    return 0


cdef Storage snapshot_of(Storage storage):
    """A private copy for searching, which nobody can edit."""
    cdef Terrain terrain = begin_read(storage)
    try:
        record = record_of(terrain)
        record["blocked"] |= cells_of(terrain, terrain.marks) & COVERED != 0
    finally:
        end_read(storage)
    cdef Storage copy = Storage.__new__(Storage)
    copy.adopt(terrain_from_record(record, terrain.tiling, terrain.diagonal_cost), 1, (0, 0))
    return copy
