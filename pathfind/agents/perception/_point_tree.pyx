"""PointTree: finds the points near a place, among points that move."""

cimport cython
from libc.math cimport INFINITY, NAN, sqrt
from libc.stdlib cimport qsort

from pathfind.core._memory cimport release, reserve
from pathfind.core._plane cimport same, squared_distance

cdef enum:
    LEAF = 12  # items, at most
    SORTING_WORK = 128  # sorting an item takes about as long as so many looks at one
    NODE_WORK = 4
    FEW = 32  # results, for which insertion sort is the quicker

cdef Bounds NOTHING = Bounds(INFINITY, INFINITY, -INFINITY, -INFINITY)


cdef inline Bounds joined(Bounds a, Bounds b) noexcept:
    return Bounds(min(a.x0, b.x0), min(a.y0, b.y0), max(a.x1, b.x1), max(a.y1, b.y1))


cdef inline Bounds widened(Bounds box, Point at) noexcept:
    return joined(box, Bounds(at.x, at.y, at.x, at.y))


cdef inline Bounds bounds_of(const Item* items, Py_ssize_t first, Py_ssize_t stop) noexcept:
    cdef Bounds box = NOTHING
    cdef Py_ssize_t i
    for i in range(first, stop):
        if items[i].slot != NULL:
            box = widened(box, items[i].at)
    return box


cdef inline double squared_gap(const Bounds* box, Point at) noexcept:
    cdef double dx = at.x - min(max(at.x, box.x0), box.x1), dy = at.y - min(max(at.y, box.y0), box.y1)
    return dx * dx + dy * dy


cdef inline double coordinate(const Item* item, bint of_y) noexcept:
    return item.at.y if of_y else item.at.x


cdef void select(Item* items, Py_ssize_t first, Py_ssize_t last, Py_ssize_t middle, bint by_y) noexcept:
    """Quickselect: no item before `middle` is then greater than any from there on."""
    cdef Py_ssize_t low, high
    cdef double pivot, a, b
    while first < last:
        a, b, low, high = coordinate(&items[first], by_y), coordinate(&items[last], by_y), first, last
        pivot = min(max(coordinate(&items[middle], by_y), min(a, b)), max(a, b))
        while low <= high:
            while coordinate(&items[low], by_y) < pivot:
                low += 1
            while coordinate(&items[high], by_y) > pivot:
                high -= 1
            if low <= high:
                items[low], items[high] = items[high], items[low]
                low, high = low + 1, high - 1
        if high < middle:
            first = low
        if middle < low:
            last = high


cdef void split(PointTree tree, Py_ssize_t node, Py_ssize_t first, Py_ssize_t stop) noexcept:
    cdef Bounds box = bounds_of(tree.items, first, stop)
    cdef Py_ssize_t middle = (first + stop) // 2
    tree.boxes[node] = box
    if stop - first > LEAF:
        select(tree.items, first, stop - 1, middle, box.y1 - box.y0 > box.x1 - box.x0)
        split(tree, 2 * node, first, middle)
        split(tree, 2 * node + 1, middle, stop)


cdef Bounds refit_node(PointTree tree, Py_ssize_t node, Py_ssize_t first, Py_ssize_t stop) noexcept:
    cdef Py_ssize_t middle = (first + stop) // 2
    if stop - first <= LEAF:
        tree.boxes[node] = bounds_of(tree.items, first, stop)
    else:
        tree.boxes[node] = joined(
            refit_node(tree, 2 * node, first, middle), refit_node(tree, 2 * node + 1, middle, stop)
        )
    return tree.boxes[node]


cdef inline bint comes_first(const Neighbor* a, const Neighbor* b) noexcept nogil:
    return a.squared_distance < b.squared_distance or (a.squared_distance == b.squared_distance and a.rank < b.rank)


cdef int compare(const void* a, const void* b) noexcept nogil:
    return comes_first(<const Neighbor*>b, <const Neighbor*>a) - comes_first(<const Neighbor*>a, <const Neighbor*>b)


cdef void sort_neighbors(Neighbor* found, Py_ssize_t count) noexcept:
    cdef Py_ssize_t i, j
    cdef Neighbor one
    if count > FEW:
        qsort(found, count, sizeof(Neighbor), compare)
        return
    for i in range(1, count):
        one, j = found[i], i
        while j and comes_first(&one, &found[j - 1]):
            found[j] = found[j - 1]
            j -= 1
        found[j] = one


cdef inline void scan(PointTree tree, Py_ssize_t first, Py_ssize_t stop) noexcept:
    cdef Neighbor one
    cdef Py_ssize_t i
    tree.work += stop - first
    for i in range(first, stop):
        one = Neighbor(squared_distance(tree.items[i].at, tree.center), tree.items[i].rank, tree.items[i].owner)
        if one.squared_distance <= tree.limit and one.owner != tree.excluded:
            if not tree.only_nearest:
                tree.found[tree.found_count] = one
                tree.found_count += 1
            elif not tree.found_count or comes_first(&one, tree.found):
                tree.found[0], tree.found_count, tree.limit = one, 1, one.squared_distance


cdef void visit(PointTree tree, Py_ssize_t node, Py_ssize_t first, Py_ssize_t stop) noexcept:
    """The nearer child comes first, which may rule out the other."""
    if stop - first <= LEAF:
        scan(tree, first, stop)
        return
    cdef Py_ssize_t middle = (first + stop) // 2
    cdef double low_gap = squared_gap(&tree.boxes[2 * node], tree.center)
    cdef double high_gap = squared_gap(&tree.boxes[2 * node + 1], tree.center)
    tree.work += NODE_WORK
    if high_gap < low_gap and high_gap <= tree.limit:
        visit(tree, 2 * node + 1, middle, stop)
    if low_gap <= tree.limit:
        visit(tree, 2 * node, first, middle)
    if low_gap <= high_gap <= tree.limit:
        visit(tree, 2 * node + 1, middle, stop)


@cython.final
cdef class PointTree:
    def __dealloc__(self):
        release(self.items)
        release(self.boxes)
        release(self.found)

    cdef int add(self, Item item) except -1:
        reserve(&self.items, &self.capacity, self.count + 1, sizeof(Item))
        reserve(&self.found, &self.found_capacity, self.count + 1, sizeof(Neighbor))
        self.items[self.count], item.slot[0] = item, self.count
        self.count, self.changed = self.count + 1, True
        return 0

    cdef void remove(self, Py_ssize_t index) noexcept:
        if index < self.sorted_count:
            self.items[index] = Item(Point(NAN, NAN), 0, NULL, NULL, NULL)
            self.holes, self.changed = self.holes + 1, True
        else:
            self.count -= 1
            self.items[index] = self.items[self.count]
            self.items[index].slot[0] = index

    cdef void move(self, Py_ssize_t index, Point to) noexcept:
        cdef Py_ssize_t node = 1, first = 0, stop = self.sorted_count, middle
        if same(self.items[index].at, to):
            return
        self.items[index].at, self.changed = to, True
        while index < self.sorted_count:
            self.boxes[node] = widened(self.boxes[node], to)
            if stop - first <= LEAF:
                break
            middle = (first + stop) // 2
            if index < middle:
                node, stop = 2 * node, middle
            else:
                node, first = 2 * node + 1, middle

    cdef void refit(self) noexcept:
        self.changed = True
        if self.sorted_count:
            refit_node(self, 1, 0, self.sorted_count)

    cdef int sort(self) except -1:
        cdef Py_ssize_t kept = 0, i
        reserve(&self.boxes, &self.box_capacity, 4 * (self.count // LEAF + 1), sizeof(Bounds))
        for i in range(self.count):
            if self.items[i].slot != NULL:
                self.items[kept] = self.items[i]
                kept += 1
        self.count = self.sorted_count = kept
        self.holes, self.work, self.changed = 0, 0, False
        split(self, 1, 0, kept)
        for i in range(kept):
            self.items[i].slot[0] = i
        return 0

    cdef int search(self, Point center, double distance, void* excluded, bint only_nearest) except -1:
        if self.changed and self.work > SORTING_WORK * self.count:
            self.sort()
        self.center, self.excluded, self.only_nearest, self.found_count = center, excluded, only_nearest, 0
        self.limit = distance * distance * (1 + 1e-15)  # squaring must not lose one that is just at the distance
        visit(self, 1, 0, self.sorted_count)
        scan(self, self.sorted_count, self.count)
        sort_neighbors(self.found, self.found_count)
        while self.found_count and sqrt(self.found[self.found_count - 1].squared_distance) > distance:
            self.found_count -= 1
        return 0
