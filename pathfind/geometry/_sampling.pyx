"""Sampler: the part of `random_point` that is the same on every map."""

from pathfind.core._memory cimport release, reserve
from pathfind.core._plane cimport along, minus, squared_distance
from pathfind.core._random cimport random_fraction
from pathfind.core._read cimport read_amount, read_limit, read_point

from reprlib import repr as brief

from pathfind.core.errors import InvalidTypeError, InvalidValueError

cdef enum:
    WINDOW_TRIES = 100
    PIECE_TRIES = 10_000


cdef inline Point point_in(Sampler sampler, Point low, Point high) noexcept:
    cdef double x = low.x + (high.x - low.x) * random_fraction(&sampler.random)
    return Point(x, low.y + (high.y - low.y) * random_fraction(&sampler.random))


cdef inline int verdict_on(Sampler sampler, Point point, int32_t piece) except -1:
    if squared_distance(point, sampler.center) > sampler.distance * sampler.distance:
        return REJECTED
    return sampler.judge(point, piece)


cdef Py_ssize_t pick_piece(Sampler sampler) noexcept:
    """Each is as likely as it is large."""
    cdef double area = sampler.pieces[sampler.count - 1].area * random_fraction(&sampler.random)
    cdef Py_ssize_t low = 0, high = sampler.count - 1, middle
    while low < high:
        middle = (low + high) // 2
        if sampler.pieces[middle].area <= area:
            low = middle + 1
        else:
            high = middle
    return low


cdef class Sampler:
    def __dealloc__(self):
        release(self.pieces)

    cdef int read(self, object rng, object near, object distance, Point origin, double scale) except -1:
        """One number from `rng` seeds all the tries, so that none of the game's code runs under a lock."""
        self.has_near, self.distance = near is not None, read_limit(distance, "distance") / scale
        if self.has_near:
            read_point(near, "near", &self.center)
            self.center = Point((self.center.x - origin.x) / scale, (self.center.y - origin.y) / scale)
        elif distance is not None:
            raise InvalidValueError("distance is measured from near. Give that too.")
        if isinstance(rng, type) or not callable(getattr(rng, "random", None)):
            raise InvalidTypeError(f"rng must be a random.Random or a NumPy generator, not {brief(rng)}.")
        self.random = <uint64_t>(min(read_amount(rng.random(), "rng.random()"), 1.0) * 2.0 ** 53)
        return 0

    cdef int judge(self, Point point, int32_t piece) except -1:
        """A Verdict on whether a point is a good one, and belongs to a piece."""
        return ACCEPTED

    cdef int list_pieces(self) except -1:
        """Call `add_piece` for boxes that cover all the good points between `low` and `high`."""
        return 0

    cdef int add_piece(self, Point low, Point high, int32_t number) except -1:
        low = Point(max(low.x, self.low.x), max(low.y, self.low.y))
        high = Point(min(high.x, self.high.x), min(high.y, self.high.y))
        if low.x > high.x or low.y > high.y:
            return 0
        cdef double before = self.pieces[self.count - 1].area if self.count else 0
        reserve(&self.pieces, &self.capacity, self.count + 1, sizeof(Piece))
        self.pieces[self.count] = Piece(low, high, before + (high.x - low.x) * (high.y - low.y), number)
        self.count += 1
        return 0

    cdef bint draw(self, Point low, Point high, Point* point) except -1:
        """Find a good point on a map that lies between `low` and `high`. False if there is none."""
        cdef int verdict = REJECTED, attempt
        cdef Piece piece
        self.low = Point(max(low.x, self.center.x - self.distance), max(low.y, self.center.y - self.distance))
        self.high = Point(min(high.x, self.center.x + self.distance), min(high.y, self.center.y + self.distance))
        if self.low.x > self.high.x or self.low.y > self.high.y:
            return False
        for _ in range(WINDOW_TRIES):
            point[0] = point_in(self, self.low, self.high)
            verdict = verdict_on(self, point[0], ANY_PIECE)
            if verdict == ACCEPTED:
                return True
            if verdict == LIST_PIECES:
                break
        self.list_pieces()
        for attempt in range(2 * PIECE_TRIES if self.count else 0):
            piece = self.pieces[pick_piece(self)]
            if attempt < PIECE_TRIES:
                point[0] = point_in(self, piece.low, piece.high)
            else:  # a gap that the body just fits has no area, and runs through the middles of its pieces
                point[0] = along(piece.low, minus(piece.high, piece.low), 0.5)
            if verdict_on(self, point[0], piece.number) == ACCEPTED:
                return True
        point[0] = self.center
        return self.has_near and self.judge(self.center, ANY_PIECE) == ACCEPTED
