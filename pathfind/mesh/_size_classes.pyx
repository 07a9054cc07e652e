"""Routes for bodies of any number of sizes, from the layers of a few.

A body searches the layer of the next larger class, and its route is then drawn in by the difference. No point
moves farther than the walls recede, so the route stays clear. On a grid, a class passes just the gaps that its
bodies do. Among polygons it may miss one, so the next smaller class bounds what that could cost, and if it is too
much the body gets a layer of its own.
"""

cimport cython
from libc.math cimport INFINITY, ceil, floor, frexp, ldexp

from pathfind.core._path cimport FOUND, GOAL_BLOCKED, LIMIT, route_add_point, route_mark_link
from pathfind.core._plane cimport along, distance, minus, norm, same, unit
from pathfind.geometry._footprint cimport of_radius
from pathfind.mesh._bodies cimport body_passes, first_contact, place_goal
from pathfind.mesh._layer cimport to_surface
from pathfind.mesh._layer_cache cimport key_of
from pathfind.mesh._query cimport find_first_leg, find_route, measure_route
from pathfind.mesh._walks cimport EXACT, cost_between
from pathfind.mesh.storage._links cimport Link, Links
from pathfind.mesh.storage._near_walls cimport Contact

cdef double CLASSES_PER_CELL = 4  # of half a width. It must be even: gaps open and shut at every half cell
cdef double CLASSES_PER_DOUBLING = 4  # among polygons
cdef double MOST_EXCESS = 1.05  # of a route over its lower bound
cdef double ROUNDING = 1e-10


cdef double class_of(Layer base, double half, bint larger) noexcept:
    cdef int exponent
    cdef double step = base.scale / CLASSES_PER_CELL
    if base.cells is None:
        frexp(half, &exponent)
        step = ldexp(1, exponent - 1) / CLASSES_PER_DOUBLING
    cdef double edge = step * (max(ceil(half / step - ROUNDING), 1.0) if larger else floor(half / step))
    return edge if half else 0


cdef Footprint class_body(ClassQuery query, bint larger) except *:
    """The mesh's own body, and those that it was prepared for, are classes of their own."""
    cdef Layer base = query.layer_for(of_radius(0))
    cdef Footprint body = query.body
    if query.is_own_class or key_of(body) == query.layers.radius or key_of(body) in query.layers.prepared:
        return body
    return Footprint(class_of(base, body.x, larger), class_of(base, body.y, larger), body.is_box)


def new_classes(LayerCache layers, Footprint body, bint smooth, bint is_own_class):
    """The layers that a body's searches mostly use, but for those that the mesh makes up front.

    Each is a footprint's three fields, whether it is of rectangles, and whether it is for one body's very size.
    """
    cdef ClassQuery query = ClassQuery.__new__(ClassQuery)
    cdef bint of_rects = not smooth and layers.reader is not None
    cdef Footprint each
    query.layers, query.body, query.options.method, query.is_own_class = layers, body, EXACT, is_own_class
    query.held[0] = layers.walls(of_radius(0))
    classes = []
    for larger in [True, False] if layers.reader is None else [True]:
        each = class_body(query, larger)
        if of_rects or key_of(each) not in (0, layers.radius, *layers.prepared):
            classes.append((each.x, each.y, each.is_box, of_rects, False))
    return classes


cdef inline Point point_of(Path path, Py_ssize_t i) noexcept:
    return (<Point*>path.route.items)[i]


cdef Layer layer_to_search(ClassQuery query, Footprint body):
    if query.before_search is not None and (body.x or body.y):
        query.before_search((body.x, body.y, body.is_box))
    return query.layer_for(body)


cdef Path search(ClassQuery query, Footprint body, Point start, Point goal):
    cdef Path path = Path.__new__(Path)
    cdef Layer layer = layer_to_search(query, body), base = query.layer_for(of_radius(0))
    return path if find_route(layer, base, query.scratch, start, goal, query.options, &path.route) else None


cdef Path search_own_layer(ClassQuery query):
    cdef bint of_rects = query.options.method != EXACT and query.layers.reader is not None
    if query.before_own_layer is not None:
        query.before_own_layer((query.body.x, query.body.y, query.body.is_box, of_rects, True))
    return search(query, query.body, query.start, query.goal)


cdef bint passes(ClassQuery query, Point a, Point b) except -1:
    return body_passes(query.layer_for(of_radius(0)), query.scratch.walls, query.body, a, b)


cdef bint place(ClassQuery query, Point* at) except -1:
    return place_goal(query.layer_for(of_radius(0)), query.scratch.walls, query.body, query.start, at)


cdef Point drawn_in(ClassQuery query, Footprint larger, Path path, Py_ssize_t i) except *:
    """A bend, moved towards the corner that it goes round."""
    cdef Point at = point_of(path, i)
    cdef Point inwards = minus(unit(minus(point_of(path, i + 1), at)), unit(minus(at, point_of(path, i - 1))))
    if query.options.method != EXACT or norm(inwards) == 0:
        return at
    cdef Point moved = along(at, unit(inwards), larger.x - query.body.x)
    if query.body.is_box or query.layers.reader is not None:
        moved.x = at.x + (larger.x - query.body.x) * ((inwards.x > 0) - (inwards.x < 0))
        moved.y = at.y + (larger.y - query.body.y) * ((inwards.y > 0) - (inwards.y < 0))
    cdef Layer base = query.layer_for(of_radius(0))
    cdef Point before = point_of(path, i - 1), after = point_of(path, i + 1)
    if base.costs is not None and cost_via(base, before, moved, after) > cost_via(base, before, at, after):
        return at  # it bends for the sake of a cost
    return moved


cdef double cost_via(Layer base, Point before, Point at, Point after) noexcept:
    at = to_surface(base, at)
    return cost_between(base, to_surface(base, before), at) + cost_between(base, at, to_surface(base, after))


cdef bint add_walk(ClassQuery query, Footprint larger, Path path, Py_ssize_t first, Py_ssize_t last, Point start,
                   Point end, Path made) except -1:
    """Add the walk between two points of a larger body's path, with ends of its own. False if they do not join."""
    cdef Point at = start, onward
    cdef Py_ssize_t i
    route_add_point(&made.route, start.x, start.y)
    for i in range(first + 1, max(last, first + 1) + 1):
        onward = end if i >= last else drawn_in(query, larger, path, i)
        if (i == first + 1 or i >= last) and not passes(query, at, onward):
            # By way of the larger body's own ends.
            for j in [first] * (i == first + 1) + [last] * (i >= last):
                if not passes(query, at, point_of(path, j)):
                    return False
                if not same(at, point_of(path, j)):
                    at = point_of(path, j)
                    route_add_point(&made.route, at.x, at.y)
            if not passes(query, at, onward):
                return False
        if not same(at, onward):
            at = onward
            route_add_point(&made.route, at.x, at.y)
    return True


cdef Path fitted(ClassQuery query, Footprint larger, Path path, Point start, Point end):
    """A larger body's path, for the query's body. None if its ends cannot be joined."""
    cdef Path made = Path.__new__(Path)
    cdef Layer base = query.layer_for(of_radius(0))
    cdef Links links = base.all_links
    cdef Py_ssize_t first = 0, jump
    cdef double link_cost = 0
    cdef Link link
    for jump in path.route.links[:path.route.link_count]:
        link = links.items[links.nearest(point_of(path, jump - 1), point_of(path, jump))]
        if not (place(query, &link.start) and place(query, &link.end)):
            return None
        if not add_walk(query, larger, path, first, jump - 1, start, link.start, made):
            return None
        route_mark_link(&made.route, made.route.count)
        first, start, link_cost = jump, link.end, link_cost + link.cost
    if not add_walk(query, larger, path, first, path.route.count - 1, start, end, made):
        return None
    made.route.outcome = path.route.outcome
    measure_route(base, &made.route, link_cost)
    return made


cdef Point advanced(ClassQuery query, Point at) except *:
    """As far as the body gets from a point, straight towards the goal."""
    cdef Contact contact
    first_contact(query.layer_for(of_radius(0)), query.scratch.walls, query.body, at, query.goal, &contact)
    if not 0 <= contact.share < INFINITY:
        return at
    cdef Point way = minus(query.goal, at)
    return along(at, way, contact.gap / -(way.x * contact.normal.x + way.y * contact.normal.y))


cdef double gap_to_goal(ClassQuery query, Path path) noexcept:
    return distance(point_of(path, path.route.count - 1), query.goal) if path.route.count else 0


cdef inline double most_excess(ClassQuery query) noexcept:
    return MOST_EXCESS * (1 + query.scratch.slack)


cdef bint is_near_best(ClassQuery query, Path path, Path smaller) noexcept:
    if path.route.outcome == FOUND:
        return smaller.route.outcome != FOUND or path.route.cost <= most_excess(query) * smaller.route.cost
    return smaller.route.outcome != FOUND and (
        gap_to_goal(query, path) <= gap_to_goal(query, smaller) + max(query.body.x, query.body.y) / 2
    )


@cython.final
cdef class ClassQuery:
    def __cinit__(self):
        self.held = {}

    cdef Layer layer_for(self, Footprint body):
        key = key_of(body)
        if key not in self.held:
            self.held[key] = self.layers.layer(body, self.options.method != EXACT)
        return self.held[key]

    cdef Path route(self):
        cdef Footprint larger = class_body(self, True)
        cdef Layer base = self.layer_for(of_radius(0))
        cdef Point start = self.start, goal = self.goal
        cdef Path path, smaller
        if larger.x == self.body.x and larger.y == self.body.y:
            return search(self, self.body, self.start, self.goal)
        if not place(self, &start):
            return search_own_layer(self)
        cdef bint fits = place(self, &goal)
        if not (fits or self.options.partial):
            return Path(status="goal_blocked")
        path = search(self, larger, start, goal)
        if path is None:
            return None
        cdef bint finished = path.route.outcome == LIMIT
        cdef bint doubtful = fits and path.route.outcome == GOAL_BLOCKED
        if path.route.count:
            if not fits and not finished:
                path.route.outcome = GOAL_BLOCKED
            if path.route.outcome != FOUND:
                goal = advanced(self, point_of(path, path.route.count - 1))
            path = fitted(self, larger, path, start, goal)
        if finished:
            return Path(status="limit") if path is None else path
        if path is not None and not doubtful:
            if base.cells is not None or (
                path.route.outcome == FOUND
                and base.all_links is None
                and path.route.cost <= most_excess(self) * base.least_cost * distance(start, goal)
            ):
                return path
            smaller = search(self, class_body(self, False), self.start, self.goal)
            if smaller is None:
                return None
            if is_near_best(self, path, smaller):
                return path
        return search_own_layer(self)

    cdef Path first_leg(self):
        cdef Footprint larger = class_body(self, True)
        cdef Layer base = self.layer_for(of_radius(0))
        cdef Path path = Path.__new__(Path)
        cdef Point start = self.start
        if base.all_links is not None:
            if base.all_links.least_cost(start, self.goal, base.least_cost) < base.usual_cost * distance(
                start, self.goal
            ):
                return path
        find_first_leg(layer_to_search(self, larger), base, self.scratch, start, self.goal, &path.route)
        if not path.route.count:
            return path
        return fitted(self, larger, path, start, point_of(path, path.route.count - 1)) or Path()
