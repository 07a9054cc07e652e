"""A body against a mesh's walls."""

from libc.math cimport INFINITY

from pathfind.core._memory cimport zeroed
from pathfind.core._plane cimport cross, distance, dot, minus, turned, unit
from pathfind.geometry._footprint cimport longest_half, most_goal_shift
from pathfind.mesh._layer cimport can_go_straight, find_location, inset_for, shrunk, to_surface, to_world
from pathfind.mesh.build._lattice cimport Lattice, exact_point, lattice_for
from pathfind.mesh.search._scratch cimport Scratch, place_endpoint, sole_region
from pathfind.mesh.storage._links cimport Link, PlacedLink
from pathfind.mesh.storage._locate cimport Location, nearest_location, walk_straight
from pathfind.mesh.storage._surface cimport NONE, Edge, end_of, nearest_on_segment, origin_of

cdef double INSETS_FOR_MOVES = 5  # more than any layer leaves, so that every path on a layer can be walked


cdef bint is_point(Layer base, Footprint body) noexcept nogil:
    return longest_half(body) <= 2 * inset_for(base, body) * base.scale


cdef bint body_passes(Layer base, NearWalls walls, Footprint body, Point start, Point goal) except -1 nogil:
    cdef Contact contact
    if is_point(base, body):
        return can_go_straight(base, start, goal)
    first_contact(base, walls, body, start, goal, &contact)
    return contact.share == INFINITY


cdef int first_contact(
    Layer base, NearWalls walls, Footprint body, Point start, Point goal, Contact* contact
) except -1 nogil:
    cdef Location location = find_location(base, start)
    contact[0] = Contact(-INFINITY, Point(0, 0), 0)
    if location.polygon == NONE:
        return 0
    if is_point(base, body):
        return point_contact(base, walls, location, to_surface(base, goal), contact)
    walls.sweep(base.surface, location, to_surface(base, goal), shrunk(base, body, INSETS_FOR_MOVES), contact)
    contact.gap = max(contact.gap - INSETS_FOR_MOVES * inset_for(base, body), 0.0) * base.scale
    return 0


cdef int point_contact(Layer base, NearWalls walls, Location start, Point goal, Contact* contact) except -1 nogil:
    """Walk until stopped, and blame the nearest wall there that the move goes into."""
    cdef Location stop = start
    cdef Point way = minus(goal, start.at), begin, end
    cdef double least = INFINITY, gap, reach = 64 * base.surface.epsilon
    cdef const Edge* edge
    cdef int index
    if walk_straight(base.surface, &stop, goal):
        contact.share = INFINITY
        return 0
    contact[0] = Contact(
        distance(start.at, stop.at) / distance(start.at, goal), unit(minus(start.at, goal)), distance(start.at, stop.at)
    )
    walls.find(base.surface, stop, stop.at, Point(reach, reach))
    for index in walls.edges[:walls.count]:
        edge = &base.surface.edges[index]
        begin, end = origin_of(edge), end_of(base.surface, edge)
        gap = distance(nearest_on_segment(begin, end, stop.at), stop.at)
        if cross(minus(end, begin), way) < 0 and gap < least:
            least, contact.normal = gap, turned(unit(minus(end, begin)))
            contact.gap = max(dot(contact.normal, minus(start.at, begin)), 0.0)
    contact.gap *= base.scale
    return 0


cdef bint move_to_fit(
    Layer base, NearWalls walls, Footprint body, double most, Point towards, Point* point
) except -1 nogil:
    cdef Location location = find_location(base, point[0])
    cdef Contact contact
    cdef Lattice lattice
    cdef Point found
    if location.polygon == NONE or is_point(base, body):
        return location.polygon != NONE
    walls.sweep(base.surface, location, location.at, shrunk(base, body, INSETS_FOR_MOVES), &contact)
    if contact.share == INFINITY:
        return True
    if not walls.nearest_fit(
        base.surface, location, shrunk(base, body, 1), most / base.scale, to_surface(base, towards), &found
    ):
        return False
    if base.cells is not None:
        lattice = lattice_for(base.cells, body)
        found = exact_point(&lattice, found)
    point[0] = to_world(base, found)
    return True


cdef bint place_link_end(Layer layer, Layer base, Scratch scratch, Point at) except -1:
    """Make it the scratch's goal."""
    cdef Location location = find_location(layer, at)
    if location.polygon == NONE:
        if not place_goal(base, scratch.walls, layer.body, at, &at):
            return False
        location = nearest_location(layer.surface, to_surface(layer, at), NONE)
        if distance(location.at, to_surface(layer, at)) > 8 * inset_for(layer, layer.body):
            return False
    if location.polygon != NONE:
        place_endpoint(layer.surface, &scratch.goal, location.at, location.polygon)
    return location.polygon != NONE


cdef PlacedLinks place_links(Layer layer, Layer base, Links links):
    cdef PlacedLinks placed = PlacedLinks.__new__(PlacedLinks)
    cdef Scratch scratch = Scratch()
    cdef PlacedLink* new
    cdef Link link
    cdef Py_ssize_t i
    placed.items = <PlacedLink*>zeroed(links.count, sizeof(PlacedLink))
    for link in links.items[:links.count]:
        new = &placed.items[placed.count]
        if not place_link_end(layer, base, scratch, link.end):
            continue
        new.end, new.end_polygon = scratch.goal.at, scratch.goal.polygons[0]
        new.end_region, new.cost = sole_region(layer.surface, &scratch.goal), link.cost / layer.scale
        if place_link_end(layer, base, scratch, link.start):
            new.start, new.start_polygon = scratch.goal.at, scratch.goal.polygons[0]
            new.start_region = sole_region(layer.surface, &scratch.goal)
            for i in range(scratch.goal.count):
                placed.add_start(scratch.goal.polygons[i])
            placed.count += 1
    placed.build_index(layer.surface)
    return placed if placed.count else None


cdef bint place_goal(Layer base, NearWalls walls, Footprint body, Point start, Point* goal) except -1 nogil:
    return move_to_fit(base, walls, body, most_goal_shift(body), start, goal)
