"""Neighbors: which of a world's agents and walkers are near a point.

There is a tree of everybody and one of each group. None exists until the first query, and after a tick a tree reads
its members' places only when it is next asked, so a game pays for just the queries that it makes.
"""

cimport cython
from libc.stdint cimport int64_t

from pathfind.agents.body._body cimport Body
from pathfind.agents.perception._point_tree cimport Item, PointTree
from pathfind.agents.walkers._body cimport WalkerBody, position_of
from pathfind.core._plane cimport along, same
from pathfind.core._read cimport Point, read_limit, read_point

from reprlib import repr as brief

from pathfind.core.errors import InvalidTypeError

cdef int64_t WALKER_RANK = 1LL << 62  # ties go by the order of `agents` and then of `walkers`, which a save keeps


@cython.final
cdef class Entry:
    cdef object body, member, group
    cdef int64_t rank
    cdef Point offset  # of a walker
    cdef PointTree group_tree  # or None
    cdef Py_ssize_t slot, group_slot


cdef inline Point place_of(Entry entry) noexcept:
    if type(entry.body) is Body:
        return (<Body>entry.body).motion.position
    return along(position_of(<WalkerBody>entry.body), entry.offset, 1)


cdef inline object group_of(object body):
    return (<Body>body).settings.group if type(body) is Body else None


@cython.final
cdef class Neighbors:
    """It takes the world's lock itself."""

    cdef object lock
    cdef dict entries  # by body, in the order of adding; each is None until the first query
    cdef PointTree everybody  # None until then
    cdef dict groups
    cdef dict offsets  # of walkers in an atlas, by body
    cdef int64_t epoch, added

    def __cinit__(self, lock):
        self.lock, self.entries, self.groups, self.offsets = lock, {}, {}, {}

    def add(self, body):
        """Take in the `Body` of an agent, or a `WalkerBody`."""
        with self.lock:
            self.entries[body] = None
            if self.everybody is not None:
                self.enter(body)

    def remove(self, body):
        cdef Entry entry
        with self.lock:
            entry = self.entries.pop(body, None)
            self.offsets.pop(body, None)
            if type(body) is Body:
                (<Body>body).neighbors = None
            if entry is not None:
                self.everybody.remove(entry.slot)
                self.leave_group(entry)

    def update(self, body):
        """Follow one body whose position or group may have changed."""
        cdef Entry entry
        if self.everybody is None:
            return
        with self.lock:
            entry = self.entries.get(body)
            if entry is None:
                return
            self.everybody.move(entry.slot, place_of(entry))
            if group_of(body) is not entry.group:
                self.leave_group(entry)
                self.join_group(entry)
            elif entry.group_tree is not None:
                entry.group_tree.move(entry.group_slot, place_of(entry))

    def set_offset(self, body, offset):
        """A walker counts as being this far from its `position`."""
        cdef Entry entry
        with self.lock:
            self.offsets[body], entry = offset, self.entries.get(body)
            if entry is not None:
                entry.offset.x, entry.offset.y = offset
                self.update(body)

    def position_of(self, member, beside):
        """Where a member is, in the coordinates of the body `beside`; None if it is in another region."""
        return member.position

    def expire(self):
        """Note that any body may have moved."""
        self.epoch += 1

    def within(self, point, distance, group, excluded):
        """The members within a distance, but for `excluded`, nearest first."""
        cdef PointTree tree
        cdef Py_ssize_t i
        if distance is None:
            raise InvalidTypeError("distance must be a number. For no limit, use math.inf.")
        with self.lock:
            tree = self.search(point, read_limit(distance, "distance"), group, excluded, False)
            members = []
            for i in range(0 if tree is None else tree.found_count):
                members.append(<object>tree.found[i].owner)
            return members

    def nearest(self, point, max_distance, group, excluded):
        """The nearest member but for `excluded`, or None."""
        cdef PointTree tree
        with self.lock:
            tree = self.search(point, read_limit(max_distance, "max_distance"), group, excluded, True)
            return <object>tree.found[0].owner if tree is not None and tree.found_count else None

    cdef PointTree search(self, point, double distance, group, excluded, bint only_nearest):
        cdef PointTree tree
        cdef Point center
        read_point(point, "point", &center)
        if self.everybody is None:
            self.start()
        try:
            tree = self.everybody if group is None else self.groups.get(group)
        except TypeError:
            raise InvalidTypeError(f"group must be one name, not {brief(group)}.") from None
        if tree is not None:
            if tree.epoch != self.epoch:
                self.catch_up(tree)
            tree.search(center, distance, <void*>excluded, only_nearest)
        return tree

    cdef int start(self) except -1:
        self.everybody = PointTree()
        try:
            for body in list(self.entries):
                self.enter(body)
            for tree in [self.everybody, *self.groups.values()]:
                (<PointTree>tree).sort()
        except BaseException:
            self.everybody, self.groups, self.entries = None, {}, dict.fromkeys(self.entries)
            raise
        return 0

    cdef int enter(self, body) except -1:
        cdef Entry entry = Entry.__new__(Entry)
        entry.body, entry.member = body, body.owner
        if body in self.offsets:
            entry.offset.x, entry.offset.y = self.offsets[body]
        entry.rank, self.added = self.added + (0 if type(body) is Body else WALKER_RANK), self.added + 1
        self.everybody.add(item_of(entry, &entry.slot))
        self.entries[body] = entry
        if type(body) is Body:
            (<Body>body).neighbors = self
        return self.join_group(entry)

    cdef int join_group(self, Entry entry) except -1:
        cdef PointTree tree
        entry.group = group_of(entry.body)
        if entry.group is not None:
            tree = self.groups.get(entry.group) or self.groups.setdefault(entry.group, PointTree())
            tree.add(item_of(entry, &entry.group_slot))
            entry.group_tree = tree
        return 0

    cdef int leave_group(self, Entry entry) except -1:
        cdef PointTree tree = entry.group_tree
        if tree is not None:
            tree.remove(entry.group_slot)
            entry.group_tree = None
            if tree.count == tree.holes:
                del self.groups[entry.group]
        return 0

    cdef int catch_up(self, PointTree tree) except -1:
        cdef Point place
        cdef Py_ssize_t i
        cdef bint moved = False
        for i in range(tree.count):
            if tree.items[i].slot != NULL:
                place = place_of(<Entry>tree.items[i].source)
                moved |= not same(place, tree.items[i].at)
                tree.items[i].at = place
        if moved:
            tree.refit()
        tree.epoch = self.epoch
        return 0


cdef inline Item item_of(Entry entry, Py_ssize_t* slot) noexcept:
    return Item(place_of(entry), entry.rank, slot, <void*>entry.member, <void*>entry)
