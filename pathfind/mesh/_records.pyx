"""Turns a mesh into the record that is saved, and back. `core.saves.schema.meshes` lists it.

Only what the mesh was made from is saved. Preparing again, for the walls of that time, settles ties between
paths just as they were.
"""

from pathfind.geometry._footprint cimport Footprint, of_radius
from pathfind.mesh._layer cimport Layer, grid_layer
from pathfind.mesh._layer_cache cimport CacheEntry, PolygonLayers, grid_layers, polygon_layers
from pathfind.mesh.build._grid_reader cimport GridReader
from pathfind.mesh.build._lattice cimport OpenCells
from pathfind.mesh.build._stitching cimport stitch
from pathfind.mesh.build._tiles cimport TileGrid, build_tiles
from pathfind.mesh.edits._edits cimport Edits
from pathfind.mesh.storage._surface cimport TILE

from contextlib import suppress
from math import inf

import numpy as np

from pathfind.core.errors import InvalidValueError
from pathfind.core.saves.fields import expect
from pathfind.geometry.rings import Rings, check_range
from pathfind.geometry.shapes import shape_record
from pathfind.grid.links import Crossing


cdef dict record_of(LayerCache layers):
    prepared = layers.prepared.copy()
    record = {"radius": layers.radius, "prepared": [fields_of((<Layer>layer).body) for layer in prepared.values()]}
    record |= record_of_edits(layers.edits)
    record["prepared_obstacles"] = [shape_records((<Layer>layer).obstacles or {}) for layer in prepared.values()]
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
    if record["kind"] == "grid":
        layers = grid_layers(record["grid"], record["radius"], record["walls_only"])
    else:
        layers = polygon_layers(
            rings_of(record), record["radius"], record["kind"] == "triangles", record.get("tolerance")
        )
    restore_edits(layers.edits, record)
    prepare_again(layers, record)
    layers.edits.count, layers.edits.log = record["edits"], record["log"] or []
    layers.edits.obstacle_log = record["obstacle_log"] or []
    for entry in layers.exact_layers.values():
        (<CacheEntry>entry).version = -1  # it is from before the count was set
    if layers.reader is None:
        layers.layer(of_radius(layers.radius), False)
    return layers


cdef int prepare_again(LayerCache layers, dict record) except -1:
    cdef OpenCells cells
    cdef TileGrid tile_grid
    cdef CacheEntry nothing = CacheEntry.__new__(CacheEntry)
    then = record["prepared_obstacles" if layers.reader is None else "prepared_cells"]
    if then is None:
        with suppress(InvalidValueError):  # the grid has gained passages, which each query will say
            for body in record["prepared"]:
                layers.prepare(layers.layer(body_of(body), False), None)
        return 0
    for body, saved in zip(record["prepared"], then, strict=True):
        if layers.reader is None:
            obstacles = shapes_of(layers.edits, saved)
            layers.prepare((<PolygonLayers>layers).cut(body_of(body), obstacles, nothing), None)
        else:
            cells = cells_of(layers.reader, saved)
            tile_grid = build_tiles(cells, body_of(body), False, None)
            layers.prepare(grid_layer(tile_grid, stitch(tile_grid, None), body_of(body), None), None)
    return 0


cdef dict record_of_edits(Edits edits):
    with edits.lock:
        return {
            "links": {serial: (a, b, *crossing, two_way) for serial, (a, b, crossing, two_way) in edits.links.items()},
            "shapes": shape_records(edits.obstacles | edits.areas),
            "next_serial": edits.next_serial,
            "edits": edits.count,
            "most_obstacles": edits.most_obstacles,
            "log": edits.log.copy(),
            "obstacle_log": edits.obstacle_log.copy(),
        }


cdef int restore_edits(Edits edits, dict record) except -1:
    for serial, (start, end, *crossing, two_way) in record["links"].items():
        edits.links[serial] = start, end, Crossing(*crossing), two_way
    for serial, shape in shapes_of(edits, record["shapes"]).items():
        (edits.obstacles if shape.cost == inf else edits.areas)[serial] = shape
    edits.next_serial, edits.most_obstacles = record["next_serial"], record["most_obstacles"]
    return 0


cdef dict shape_records(dict shapes):
    return {serial: (shape_record(each.shape), each.cost) for serial, each in shapes.items()}


cdef dict shapes_of(Edits edits, dict records):
    return {serial: edits.parts_of(shape["value"], cost) for serial, (shape, cost) in records.items()}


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
