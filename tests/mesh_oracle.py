"""Shortest any-angle paths by brute force, sharing nothing with the mesh."""

from itertools import compress

import numpy as np
import shapely
from scipy.sparse.csgraph import csgraph_from_dense, dijkstra

GRACE = 1e-7


class Oracle:
    """A visibility graph. Subclasses give `corners` and `clear(a, b)` for arrays of segments."""

    def lengths(self, points):
        """The length of the shortest path between each two points."""
        points = np.asarray(points, float)
        nodes = np.concatenate([points, self.corners])
        first, second = np.triu_indices(len(nodes), 1)
        clear = self.clear(nodes[first], nodes[second])
        weights = np.full((len(nodes), len(nodes)), np.inf)
        weights[first, second] = np.where(clear, np.hypot(*(nodes[first] - nodes[second]).T), np.inf)
        weights = np.minimum(weights, weights.T)
        count = len(points)
        # Paths bend only at corners: an end may be a point where two walls meet.
        between = dijkstra(csgraph_from_dense(weights[count:, count:], null_value=np.inf))
        to_corner = (weights[:count, count:, None] + between).min(axis=1, initial=np.inf)
        lengths = (to_corner[:, :, None] + weights[count:, :count]).min(axis=1, initial=np.inf)
        lengths = np.minimum(lengths, weights[:count, :count])
        np.fill_diagonal(lengths, 0)
        return lengths

    def allows(self, path):
        points = np.asarray(path)
        return self.clear(points[:-1], points[1:]).all()


class GridOracle(Oracle):
    def __init__(self, open_cells, radius=0.0):
        walls = np.pad(~open_cells, 1, constant_values=True)
        self.size = np.array(open_cells.shape[::-1])
        # Pairs of walls are boxes too, so that no path runs along the crack between them.
        blocks = [(walls, (1, 1)), (walls[:, 1:] & walls[:, :-1], (2, 1)), (walls[1:] & walls[:-1], (1, 2))]
        nw, ne, sw, se = walls[:-1, :-1], walls[:-1, 1:], walls[1:, :-1], walls[1:, 1:]
        blocks = blocks[:1] if radius else [*blocks, (nw & ne & sw & se, (2, 2))]
        self.low = np.concatenate([cells_of(mask) - 1 - radius for mask, _ in blocks]) + GRACE
        self.high = np.concatenate([cells_of(mask) - 1 + size + radius for mask, size in blocks]) - GRACE
        self.pinches = cells_of((nw == se) & (ne == sw) & (nw != ne) & (radius == 0))
        alone = nw.astype(int) + ne + sw + se == 1
        quarters = [(nw, (1, 1)), (ne, (-1, 1)), (sw, (1, -1)), (se, (-1, -1))]
        corners = np.concatenate(
            [cells_of(alone & wall) + np.multiply(out, radius) for wall, out in quarters]
        )
        self.corners = corners[self.fits(corners)]

    def fits(self, points):
        points = np.asarray(points, float).reshape(-1, 1, 2)
        in_wall = ((self.low < points) & (points < self.high)).all(axis=2).any(axis=1)
        return ~in_wall & ((points >= -GRACE) & (points <= self.size + GRACE)).all(axis=(1, 2))

    def clear(self, a, b):
        start, way = a[:, None], (b - a)[:, None]
        enter, leave = 0, 1
        for axis in (0, 1):
            step = np.where(way[..., axis] == 0, 1e-30, way[..., axis])
            near, far = ((side[:, axis] - start[..., axis]) / step for side in (self.low, self.high))
            enter, leave = np.maximum(enter, np.minimum(near, far)), np.minimum(leave, np.maximum(near, far))
        offset = self.pinches - start
        in_line = np.abs(way[..., 0] * offset[..., 1] - way[..., 1] * offset[..., 0]) < 1e-9
        squeezes = in_line & ((offset * (offset - way)).sum(axis=2) < -1e-9)
        return ~(enter < leave).any(axis=1) & ~squeezes.any(axis=1)


class PolygonOracle(Oracle):
    """For ground whose walls do not meet in single points."""

    def __init__(self, ground):
        self.ground = ground.buffer(GRACE, join_style="mitre")
        self.corners = np.unique(shapely.get_coordinates(ground), axis=0)
        shapely.prepare(self.ground)

    def clear(self, a, b):
        return shapely.covers(self.ground, shapely.linestrings(np.stack([a, b], axis=1)))


def cells_of(mask):
    return np.argwhere(mask)[:, ::-1].astype(float)


def random_cells(rng, most=12):
    """Noise, blocks or diagonal walls: between them they line corners up in every way."""
    height, width = rng.integers(1, most + 1, 2)
    kind = rng.integers(3)
    cells = rng.random((height, width)) > rng.choice([0.03, 0.1, 0.2, 0.35]) / (1 + 2 * (kind > 0))
    y, x = np.indices(cells.shape)
    for _ in range(rng.integers(1, 5) * (kind > 0)):
        dx, dy = x - rng.integers(width), y - rng.integers(height)
        if kind == 1:
            cells &= (dx < 0) | (dx > rng.integers(4)) | (dy < 0) | (dy > rng.integers(4))
        else:
            cells &= abs(dx) + abs(dy) * rng.integers(1, 3) > rng.integers(4)
    return cells


def awkward_points(rng, oracle, radius, count):
    """Places where the body fits, most of them on corners, walls or portals."""
    points = rng.integers(0, oracle.size + 1, (8 * count, 2)) + rng.choice(
        [0, 0, 0.5, radius, -radius, rng.random()], (8 * count, 2)
    )
    return points[oracle.fits(points)][:count]


def random_level(rng, on_lattice):
    """An outline and obstacles that overlap. On a lattice their points and edges often line up."""
    outline = [(0, 0), (10, 0), (20, 0), (20, 20), (12, 20), (10, 17), (8, 20), (0, 20)]
    obstacles = []
    for _ in range(rng.integers(0, 9)):
        points = rng.uniform(0, 20, 2) + rng.uniform(-4, 4, (rng.integers(3, 6), 2))
        obstacles.append(np.round(points) if on_lattice else points)
    shapes = shapely.make_valid(
        [shapely.Polygon(each) for each in obstacles], method="structure", keep_collapsed=False
    )
    # A part with no area would be a thin wall, which the oracle cannot represent.
    solid = shapely.covers(shapely.buffer(shapes, 1e-6), [shapely.LinearRing(each) for each in obstacles])
    obstacles, shapes = list(compress(obstacles, solid)), shapes[solid]
    return outline, obstacles, shapely.Polygon(outline).difference(shapely.union_all(shapes))


def has_pinch(ground):
    """Whether walls meet, or nearly meet, in a single point."""
    rings = shapely.get_rings(shapely.get_parts(ground))
    points = np.concatenate([shapely.get_coordinates(ring)[1:] for ring in rings])
    return len(np.unique(points, axis=0)) < len(points) or shapely.minimum_clearance(ground) < 1e-4
