"""HexGrid: a map of hexagons, searched by the same code as squares."""

from libc.math cimport sqrt

from pathfind.core._path cimport Cell
from pathfind.core._read cimport Point, read_amount, read_point
from pathfind.grid._base_grid cimport BaseGrid, read_length
from pathfind.grid.sight._field_of_view cimport hexes_see
from pathfind.grid.storage._frame cimport Hexagon
from pathfind.grid.storage._records cimport terrain_from_costs, terrain_from_record
from pathfind.grid.storage._seams cimport refuse_wrap, set_wrap, wrapped
from pathfind.grid.storage._steps cimport DX, DY, ODD_COLUMNS, Tiling, steps_apart
from pathfind.grid.storage._storage cimport begin_read, end_read, read_cell, terrain_of
from pathfind.grid.storage._terrain cimport Terrain, inside

from numbers import Real

from pathfind.core import saves
from pathfind.core._read import as_point
from pathfind.core.errors import InvalidValueError, unknown_name
from pathfind.grid.storage._storage import LAYOUTS


cdef Hexagon read_hexagon(Tiling tiling, object cell_size, object side) except *:
    cdef double pitch, extent
    if isinstance(cell_size, Real):
        pitch = read_length(cell_size, "cell_size")
        extent = pitch * 2 / sqrt(3)
    else:
        width, height = [read_length(each, "cell_size") for each in as_point(cell_size, "cell_size")]
        pitch, extent = (height, width) if tiling >= ODD_COLUMNS else (width, height)
    cdef Hexagon hexagon = Hexagon(pitch, extent, extent / 2 if side is None else read_amount(side, "side"))
    if hexagon.side > extent:
        raise InvalidValueError(f"side must be at most the hexagon's length, {extent}, not {hexagon.side}.")
    return hexagon


cdef class HexGrid(BaseGrid):
    """HexGrid(costs, *, layout="odd-r", cell_size=1.0, side=None, origin=(0, 0), axes="yx", opaque=None, \
wrap=None)\n--\n
    A map of hexagons in offset coordinates. Each step has length 1, and costs what its last cell does.

    `layout` is "odd-r" or "even-r" for pointy hexagons in rows, of which the odd or even ones are pushed to
    the right; "odd-q" or "even-q" for flat ones in columns, pushed down.

    `cell_size` is the distance between the centres of regular hexagons, or the `(width, height)` of one
    hexagon. `side` is then the length of its two sides that are parallel to an axis; by default, half its
    length from point to point. `origin` is the corner of the map's bounding box. `opaque` and `wrap` are as for
    Grid.
    """

    def __init__(
        self, costs, *, layout="odd-r", cell_size=1.0, side=None, origin=(0, 0), axes="yx", opaque=None, wrap=None
    ):
        if not isinstance(layout, str) or layout not in LAYOUTS:
            raise InvalidValueError(unknown_name("layout", layout, LAYOUTS))
        cdef Hexagon hexagon = read_hexagon(LAYOUTS[layout], cell_size, side)
        cdef Terrain terrain = terrain_from_costs(costs, opaque, axes, LAYOUTS[layout], 1)
        set_wrap(terrain, wrap)
        self.adopt(terrain, hexagon.pitch, origin, axes)
        self.storage.hexagon = hexagon

    @property
    def layout(self):
        """Which rows or columns are pushed along."""
        return self.storage.tiling

    @property
    def cell_size(self):
        """The width and height of one hexagon."""
        cdef double pitch = self.storage.hexagon.pitch, extent = self.storage.hexagon.extent
        return (extent, pitch) if terrain_of(self.storage).tiling >= ODD_COLUMNS else (pitch, extent)

    def cell_corners(self, cell):
        """A hexagon's six corners in world units, in order round it."""
        x, y = self.cell_center(cell)
        cdef Hexagon hexagon = self.storage.hexagon
        half, tip, side = hexagon.pitch / 2, hexagon.extent / 2, hexagon.side / 2
        offsets = [(0, -tip), (half, -side), (half, side), (0, tip), (-half, side), (-half, -side)]
        return [(x + b, y + a) if self.storage.terrain.tiling >= ODD_COLUMNS else (x + a, y + b) for a, b in offsets]

    def line_of_sight(self, a, b, *, bint ignore_start=False):
        """Whether the hexagons that hold two points see each other, centre to centre.

        A line that runs along the edge of a wall passes it. This agrees with `field_of_view` on open cells.
        """
        cdef Point start, end
        if terrain_of(self.storage).wrap:
            refuse_wrap("line_of_sight")
        read_point(a, "a", &start)
        read_point(b, "b", &end)
        cdef Terrain terrain = begin_read(self.storage)
        start, end = self.storage.locate(start), self.storage.locate(end)
        cdef bint clear = (
            0 <= min(start.x, start.y, end.x, end.y)
            and max(start.x, end.x) < self.storage.columns and max(start.y, end.y) < self.storage.rows
            and hexes_see(terrain, Cell(<int>start.x, <int>start.y), Cell(<int>end.x, <int>end.y), ignore_start)
        )
        end_read(self.storage)
        return clear

    def distance(self, a, b):
        """The number of steps between two cells, were there no walls."""
        cdef Cell start, end
        read_cell(self.storage, a, "a", &start)
        read_cell(self.storage, b, "b", &end)
        cdef Terrain terrain = self.storage.terrain
        wrap = self.wrap or ""
        return min([
            steps_apart(terrain.tiling, start, Cell(end.x + x * terrain.width, end.y + y * terrain.height))
            for x in ([-1, 0, 1] if "x" in wrap else [0])
            for y in ([-1, 0, 1] if "y" in wrap else [0])
        ])

    def neighbors(self, cell):
        """The cells of the grid that share a side with one, open or not."""
        cdef Cell here
        read_cell(self.storage, cell, "cell", &here)
        cdef Terrain terrain = self.storage.terrain
        cdef Cell other
        cells = []
        for d in range(8):
            other = wrapped(terrain, here.x + DX[d], here.y + DY[d])
            if inside(terrain, other.x, other.y) and terrain.can_touch(here, d):
                cells.append((other.x, other.y))
        return cells

    def __reduce__(self):
        record = self.record() | {"layout": self.layout, "cell_size": self.cell_size, "side": self.storage.hexagon.side}
        del record["obstacle_counts"]
        return saves.reduce(self, record)

    def __setstate__(self, state):
        def restore(record):
            cdef Tiling tiling = LAYOUTS[record["layout"]]
            cdef Hexagon hexagon = read_hexagon(tiling, record["cell_size"], record["side"])
            self.restore(record, terrain_from_record(record, tiling, 1), hexagon.pitch)
            self.storage.hexagon = hexagon

        saves.load(self, state, restore)
