"""HexMap: where hexagons lie in the world, and sight between them."""

from libc.math cimport fabs, floor

from pathfind.core._path cimport Cell
from pathfind.core._read cimport Point, read_point
from pathfind.grid._cell_map cimport CellMap
from pathfind.grid.sight._field_of_view cimport hexes_see
from pathfind.grid.storage._steps cimport DX, DY, ODD_COLUMNS, hex_shift, steps_apart
from pathfind.grid.storage._storage cimport begin_read, end_read, read_cell
from pathfind.grid.storage._terrain cimport Terrain, inside


cdef class HexMap(CellMap):
    """The compiled part of HexGrid.

    Its sums are written for pointy hexagons in rows. For flat ones in columns, x and y trade places.
    """

    cdef double pitch  # between neighbours in a line
    cdef double extent  # from point to point
    cdef double spacing  # between lines

    def _set_shape(self, double pitch, double extent, double side):
        self.pitch, self.extent, self.spacing = pitch, extent, (extent + side) / 2

    cdef Point center_of(self, Cell cell) noexcept:
        cdef bint flat = self.terrain.tiling >= ODD_COLUMNS
        cdef int line = cell.x if flat else cell.y, place = cell.y if flat else cell.x
        cdef double along = (place + 0.5 + 0.5 * hex_shift(self.terrain.tiling, line)) * self.pitch
        cdef double across = line * self.spacing + self.extent / 2
        if flat:
            along, across = across, along
        return Point(self.frame.origin.x + along, self.frame.origin.y + across)

    cdef Point locate(self, Point point) noexcept:
        cdef bint flat = self.terrain.tiling >= ODD_COLUMNS
        cdef double x = point.x - self.frame.origin.x, y = point.y - self.frame.origin.y
        cdef double along = (y if flat else x) / self.pitch, across = x if flat else y
        cdef double line = floor(across / self.spacing), tip = self.extent - self.spacing
        cdef double place = along - 0.5 * hex_shift(self.terrain.tiling, <int>(line - 2 * floor(line / 2)))
        cdef double off_middle = 2 * fabs(place - floor(place) - 0.5)
        if across - line * self.spacing < tip * off_middle:  # beside the tip, so in the line before
            line -= 1
            place = along - 0.5 * hex_shift(self.terrain.tiling, <int>(line - 2 * floor(line / 2)))
        return Point(line, floor(place)) if flat else Point(floor(place), line)

    def line_of_sight(self, a, b, *, bint ignore_start=False):
        """Whether the hexagons that hold two points see each other, centre to centre.

        A line that runs along the edge of a wall passes it. This agrees with `field_of_view` on open cells.
        """
        cdef Point start, end
        read_point(a, "a", &start)
        read_point(b, "b", &end)
        cdef Terrain terrain = begin_read(self)
        start, end = self.locate(start), self.locate(end)
        cdef bint clear = (
            0 <= min(start.x, start.y, end.x, end.y)
            and max(start.x, end.x) < self.columns and max(start.y, end.y) < self.rows
            and hexes_see(terrain, Cell(<int>start.x, <int>start.y), Cell(<int>end.x, <int>end.y), ignore_start)
        )
        end_read(self)
        return clear

    def distance(self, a, b):
        """The number of steps between two cells, were there no walls."""
        cdef Cell start, end
        read_cell(self, a, "a", &start)
        read_cell(self, b, "b", &end)
        return steps_apart(self.terrain.tiling, start, end)

    def neighbors(self, cell):
        """The cells of the grid that share a side with one, open or not."""
        cdef Cell here
        read_cell(self, cell, "cell", &here)
        return [
            (here.x + DX[d], here.y + DY[d])
            for d in range(8)
            if inside(self.terrain, here.x + DX[d], here.y + DY[d]) and self.terrain.can_touch(here, d)
        ]
