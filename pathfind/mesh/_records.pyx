"""Turns a mesh into the record that is saved, and back. `core.saves.schema.meshes` lists it.

Only what the mesh was made from is saved. Preparing again, for the walls of that time, settles ties between
paths just as they were.
"""

from pathfind.geometry._footprint cimport Footprint
from pathfind.mesh._layer cimport Layer, grid_layer
from pathfind.mesh._layer_cache cimport PolygonLayers, grid_layers, polygon_layers
from pathfind.mesh.build._grid_reader cimport GridReader
from pathfind.mesh.build._lattice cimport OpenCells
from pathfind.mesh.build._stitching cimport stitch
from pathfind.mesh.build._tiles cimport TileGrid, build_tiles
from pathfind.mesh.storage._surface cimport TILE

from contextlib import suppress

import numpy as np

from pathfind.core.errors import InvalidValueError
from pathfind.core.saves.fields import expect
from pathfind.geometry.rings import Rings, check_range


cdef dict record_of(LayerCache layers):
    prepared = layers.prepared.copy()
    record = {"radius": layers.radius, "prepared": [fields_of((<Layer>layer).body) for layer in prepared.values()]}
    if layers.reader is not None:
        return record | {
            "kind": "grid",
            "grid": layers.reader.grid,
            "walls_only": layers.reader.walls_only,
            "prepared_cells": [bytes_of((<Layer>layer).cells) for layer in prepared.values()],
        }
    cdef PolygonLayers polygons = layers
    points, starts = polygons.rings
    if polygons.are_triangles:
        return record | {"kind": "triangles", "points": points}
    return record | {"kind": "convex", "points": points, "counts": np.diff(starts), "tolerance": polygons.tolerance}


cdef LayerCache layers_of(dict record):
    cdef LayerCache layers
    cdef OpenCells cells
    cdef TileGrid tile_grid
    if record["kind"] == "grid":
        layers = grid_layers(record["grid"], record["radius"], record["walls_only"])
    else:
        layers = polygon_layers(
            rings_of(record), record["radius"], record["kind"] == "triangles", record.get("tolerance")
        )
    if record.get("prepared_cells") is None:
        with suppress(InvalidValueError):  # the grid has gained costs or links, which each query will say
            for body in record["prepared"]:
                layers.prepare(layers.layer(body_of(body), False), None)
        return layers
    for body, saved in zip(record["prepared"], record["prepared_cells"], strict=True):
        cells = cells_of(layers.reader, saved)
        tile_grid = build_tiles(cells, body_of(body), False, None)
        layers.prepare(grid_layer(tile_grid, stitch(tile_grid, None), body_of(body), None), None)
    return layers


cdef tuple fields_of(Footprint body):
    return body.x, body.y, body.is_box


cdef Footprint body_of(fields) except *:
    return Footprint(fields[0], fields[1], fields[2])


cdef rings_of(dict record):
    points = record["points"]
    counts = record["counts"] if record["kind"] == "convex" else np.full(len(points) // 3, 3)
    fits = points.shape == (counts.sum(), 2) and ((counts > 0) & (counts <= len(points))).all()
    expect(fits, "an (x, y) for each corner", points)
    check_range(points, "points")
    return Rings(points, np.concatenate([[0], np.cumsum(counts)]).astype(np.intp))


cdef bytes bytes_of(OpenCells cells):
    return np.frombuffer(b"".join(cells.bands), np.uint64).astype("<u8").tobytes()


cdef OpenCells cells_of(GridReader reader, bytes saved):
    cdef OpenCells cells = reader.blank(None)
    cdef Py_ssize_t band, in_last_word = cells.width % TILE
    rows = np.frombuffer(saved, "<u8").reshape(cells.height, cells.stride)
    if in_last_word:
        expect(not (rows[:, cells.stride - 1] >> np.uint64(in_last_word)).any(), "the grid's cells", saved)
    for band in range(len(cells.bands)):
        cells.own_band(band)
        np.frombuffer(cells.bands[band], np.uint64)[:] = rows[band * TILE:(band + 1) * TILE].ravel()
    return cells
