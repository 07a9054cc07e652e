"""Connected regions, which answer for a goal that is cut off without a search.

Each patch of 64x64 cells labels its own runs of cells, a word of bits per row. Union-find then joins
labels across the seams and links. An edit that may part or join cells relabels one patch, and joins again.
Direction is ignored, so one region means "reachable" only on a map without one-way rules.
"""

cimport cython
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport uint8_t
from libc.string cimport memmove

from pathfind.core._bits cimport gather_bits, load_word, lowest_bit
from pathfind.core._memory cimport allocate_zeroed, out_of_memory, release, reserve
from pathfind.geometry._sweep cimport Box
from pathfind.grid.storage._nearest cimport TIE, squared_distance_to
from pathfind.grid.storage._rings cimport Rings, next_cell, rings_round
from pathfind.grid.storage._steps cimport ALWAYS, DX, DY, NORTH, NORTH_EAST, NORTH_WEST, WEST
from pathfind.grid.storage._terrain cimport Link, at, edit_box, is_recent, link_works, tile_box


cdef Regions new_regions(Terrain terrain):
    cdef Regions regions = Regions.__new__(Regions)
    regions.terrain = terrain
    regions.across, regions.down = (terrain.width - 1) // PITCH + 1, (terrain.height - 1) // PITCH + 1
    regions.patches = <Patch*>allocate_zeroed(regions.across * regions.down, sizeof(Patch))
    regions.summaries = <Summary*>allocate_zeroed(regions.across * regions.down, sizeof(Summary))
    if regions.patches == NULL or regions.summaries == NULL:
        out_of_memory()
    return regions


@cython.final
cdef class Regions:
    """The regions of one terrain. Call `refresh` after edits, while nobody reads."""

    def __dealloc__(self):
        cdef int i
        if self.patches != NULL:
            for i in range(self.across * self.down):
                release(self.patches[i].labels)
        release(self.patches)
        release(self.summaries)
        release(self.roots)
        release(self.gates)

    cdef int refresh(self) except -1 nogil:
        cdef int i, count = self.across * self.down
        cdef Py_ssize_t tile
        cdef int64_t version
        if is_recent(self.terrain, self.version):
            for version in range(self.version + 1, self.terrain.version + 1):
                mark_stale(self, edit_box(self.terrain, version))
        else:
            for tile in range(self.terrain.tile_versions.shape[0]):
                if self.terrain.tile_versions[tile] > self.version:
                    mark_stale(self, tile_box(self.terrain, tile))
        for i in range(count):
            if self.summaries[i].stale and keep_labels(self, i):
                self.summaries[i].stale = 0
            elif self.summaries[i].stale:
                self.summaries[i].by_walls = False
                label_patch(self, i)
        for i in range(count):
            if self.summaries[i].stale:
                match_seams(self, i)
                self.summaries[i].stale, self.summaries[i].by_walls = 0, not self.terrain.passage_count
        if not self.joined or self.terrain.links.leaving.count or self.links_version != self.terrain.links.version:
            join_patches(self)
        self.version, self.links_version = self.terrain.version, self.terrain.links.version
        return 0

    cdef int nearest(self, int32_t region, const Destination* destination, CellList* ties) except -1 nogil:
        """List the cells of a region that are nearest to a destination, trying patches ring by ring."""
        cdef int home_x = <int>min(max(destination.x, 0.0), self.terrain.width - 1.0) // PITCH
        cdef int home_y = <int>min(max(destination.y, 0.0), self.terrain.height - 1.0) // PITCH
        cdef double least = INFINITY
        cdef Rings rings = rings_round(Cell(home_x, home_y), self.across, self.down)
        ties.count = 0
        # Rows of hexagons are 0.866 apart.
        while next_cell(&rings) and 0.86 * (PITCH * (rings.ring - 1) - 2) <= sqrt(least):
            nearest_in_patch(self, rings.x, rings.y, region, destination, ties, &least)
        return 0


cdef int add_cell(CellList* cells, int x, int y) except -1 nogil:
    reserve(&cells.items, &cells.capacity, cells.count + 1, sizeof(Cell))
    cells.items[cells.count] = Cell(x, y)
    cells.count += 1
    return 0


cdef int keep_nearest(CellList* ties, double* least, double gap, int x, int y) except -1 nogil:
    if gap < least[0] - TIE:
        least[0] = gap
        ties.count = 0
    return add_cell(ties, x, y) if gap <= least[0] + TIE else 0


cdef inline double least_gap(double dx, double dy) noexcept nogil:
    """A bound below `squared_distance_to` for cells this far from a destination, in any tiling."""
    dx, dy = max(dx - 0.5, 0.0), max(dy - 0.5, 0.0)
    return 0.75 * (dx * dx + dy * dy) - 1e-6


cdef int nearest_in_patch(
    Regions regions, int patch_x, int patch_y, int32_t region, const Destination* destination, CellList* ties,
    double* least,
) except -1 nogil:
    cdef int index = patch_y * regions.across + patch_x, left = patch_x * PITCH, top = patch_y * PITCH
    cdef const Patch* patch = regions.patches + index
    cdef const int32_t* roots = regions.roots + regions.summaries[index].first_node
    cdef int label, turn, row, run, first, last, x, middle
    cdef int home = <int>min(max(destination.y - top, 0.0), 63.0)
    cdef double beside = max(left - destination.x, destination.x - left - 63, 0.0), gap
    cdef uint64_t starts, ends
    if least_gap(beside, max(top - destination.y, destination.y - top - 63)) > least[0]:
        return 0
    for label in range(regions.summaries[index].label_count):
        if roots[label] == region:
            break
    else:
        return 0
    for turn in range(128):  # the nearest rows first, so that most of the others are skipped
        row = home + ((turn + 1) >> 1 if turn & 1 else -(turn >> 1))
        if not 0 <= row < 64 or least_gap(beside, max(top + row - destination.y, destination.y - top - row)) > least[0]:
            continue
        starts, run = patch.starts[row], patch.first_runs[row]
        ends = patch.opens[row] & (starts >> 1 | ~(patch.opens[row] >> 1))
        while starts:
            if roots[patch.labels[run]] == region:
                first, last = left + lowest_bit(starts), left + lowest_bit(ends)
                middle = <int>min(max(destination.x + 0.5, <double>first), <double>last)
                for x in range(max(middle - 1, first), min(middle + 1, last) + 1):
                    gap = squared_distance_to(regions.terrain, destination, x, top + row)
                    keep_nearest(ties, least, gap, x, top + row)
            starts &= starts - 1
            ends &= ends - 1
            run += 1
    return 0


cdef void mark_stale(Regions regions, Box box) noexcept nogil:
    cdef int x, y
    cdef uint64_t rows, every = ~<uint64_t>0
    for y in range(max(box.y0 - 1, 0) // PITCH, box.y1 // PITCH + 1):
        rows = every << max(box.y0 - y * PITCH, 0) & every >> max(y * PITCH + 63 - box.y1, 0)
        for x in range(max(box.x0 - 1, 0) // PITCH, box.x1 // PITCH + 1):
            regions.summaries[y * regions.across + x].stale |= rows


cdef inline bint unite(int32_t* parents, int32_t a, int32_t b) noexcept nogil:
    """Returns whether they were apart. The lower root wins, so a parent always comes before its children."""
    a, b = find(parents, a), find(parents, b)
    parents[max(a, b)] = min(a, b)
    return a != b


cdef inline uint64_t row_bits(const uint8_t* first, const uint8_t* second, int bit) noexcept nogil:
    cdef uint64_t bits = 0
    cdef int i
    for i in range(0, 64, 8):
        bits |= <uint64_t>gather_bits(load_word(first + i) | load_word(second + i), bit) << i
    return bits


cdef bint keep_labels(Regions regions, int index) except -1 nogil:
    """Bring a patch up to date without labelling it again, if at most one cell of it has opened or closed."""
    if not regions.summaries[index].by_walls or regions.terrain.passage_count:
        return False
    cdef Patch* patch = regions.patches + index
    cdef int left = index % regions.across * PITCH, top = index // regions.across * PITCH, row, x = -1, y = -1
    cdef uint64_t within = ~<uint64_t>0 >> max(left + 64 - regions.terrain.width, 0), changed
    cdef uint64_t rows = regions.summaries[index].stale & ~<uint64_t>0 >> max(top + 64 - regions.terrain.height, 0)
    cdef const uint8_t* flags
    while rows:
        row = lowest_bit(rows)
        rows &= rows - 1
        flags = &regions.terrain.flags[at(regions.terrain, left, top + row)]
        changed = ~row_bits(flags, flags, 0) & within ^ patch.opens[row]
        if changed:
            if y >= 0 or changed & (changed - 1):
                return False
            x, y = lowest_bit(changed), row
    return y < 0 or (regions.terrain.tiling < ALWAYS and 0 < x < PITCH and 0 < y < PITCH and flip_cell(patch, x, y))


cdef bint flip_cell(Patch* patch, int x, int y) except -1 nogil:
    """Open or close an inner cell, if the cells beside it are joined round it: it then parts and joins nothing."""
    cdef int side, groups = 0, label = -1, row
    for side in range(4):
        if holds(patch, x + DX[side], y + DY[side]):
            label = patch.labels[run_at(patch, x + DX[side], y + DY[side])]
            groups += not (
                holds(patch, x + DX[4 + side], y + DY[4 + side])
                and holds(patch, x + DX[(side + 1) & 3], y + DY[(side + 1) & 3])
            )
    if label < 0 or groups > 1:
        return False
    cdef uint64_t opens = patch.opens[y] ^ <uint64_t>1 << x, starts = opens & ~(opens << 1)
    cdef int run = run_at(patch, x - 1, y) + 1, gained = count_bits(starts) - count_bits(patch.starts[y])
    reserve(&patch.labels, &patch.capacity, patch.run_count + 1, sizeof(uint16_t))
    if gained > 0:
        memmove(patch.labels + run + 1, patch.labels + run, (patch.run_count - run) * sizeof(uint16_t))
        patch.labels[run] = label
    elif gained < 0:
        memmove(patch.labels + run, patch.labels + run + 1, (patch.run_count - run - 1) * sizeof(uint16_t))
    for row in range(y + 1, 64):
        patch.first_runs[row] += gained
    patch.opens[y], patch.starts[y], patch.run_count = opens, starts, patch.run_count + gained
    return True


cdef inline bint holds(const Patch* patch, int x, int y) noexcept nogil:
    return patch.opens[y] >> x & 1


cdef int label_patch(Regions regions, int index) except -1 nogil:
    cdef Patch* patch = regions.patches + index
    cdef int left = index % regions.across * PITCH, top = index // regions.across * PITCH
    cdef int columns = min(64, regions.terrain.width - left), rows = min(64, regions.terrain.height - top)
    cdef uint64_t within = ~<uint64_t>0 >> (64 - columns), opens, starts, joins
    cdef bint has_passages = regions.terrain.passage_count
    cdef int32_t parents[4096]
    cdef int runs = 0, labels = 0, row, run, x, direction
    cdef Py_ssize_t first
    cdef const uint8_t* flags
    cdef const uint8_t* steps
    cdef const uint8_t* entries
    for row in range(rows):
        first = at(regions.terrain, left, top + row)
        flags, steps = &regions.terrain.flags[first], &regions.terrain.steps[first]
        entries = &regions.terrain.entries[first]
        if regions.summaries[index].stale >> row & 1:
            patch.opens[row] = opens = ~row_bits(flags, flags, 0) & within
            patch.starts[row] = opens & (~row_bits(steps, entries, WEST) | 1 if has_passages else ~(opens << 1))
        opens, patch.first_runs[row] = patch.opens[row], runs
        starts = patch.starts[row]
        while starts:
            parents[runs] = runs
            runs += 1
            starts &= starts - 1
        if row == 0 or not opens:
            continue
        # Under the stricter rules a diagonal step joins nothing that straight steps do not.
        for direction in range(NORTH, NORTH_EAST + 1 if regions.terrain.tiling >= ALWAYS else NORTH + 1):
            if direction == NORTH:
                joins = row_bits(steps, entries, NORTH) & within if has_passages else opens & patch.opens[row - 1]
                joins &= ~(joins << 1) | patch.starts[row] | patch.starts[row - 1]
            elif direction == NORTH_WEST:
                joins = row_bits(steps, entries, NORTH_WEST) & within & ~<uint64_t>1
                joins &= ~(joins << 1) | patch.starts[row] | patch.starts[row - 1] << 1
            elif direction == NORTH_EAST:
                joins = row_bits(steps, entries, NORTH_EAST) & within >> 1
                joins &= ~(joins << 1) | patch.starts[row] | patch.starts[row - 1] >> 1
            else:
                continue
            while joins:
                x = lowest_bit(joins)
                unite(parents, run_at(patch, x, row), run_at(patch, x + DX[direction], row - 1))
                joins &= joins - 1
    reserve(&patch.labels, &patch.capacity, runs, sizeof(uint16_t))
    patch.run_count = runs
    for run in range(runs):
        patch.labels[run] = labels if parents[run] == run else patch.labels[parents[run]]
        labels += parents[run] == run
    if labels != regions.summaries[index].label_count:
        regions.summaries[index].label_count = labels
        regions.joined = False
    return 0


cdef void match_seams(Regions regions, int index) noexcept nogil:
    """Match a patch's labels with those of its neighbours. Stale ones that come later do their own."""
    if index % regions.across:
        match_seam(regions, index, 0)
    if index >= regions.across:
        match_seam(regions, index, 1)
    if (index + 1) % regions.across and not regions.summaries[index + 1].stale:
        match_seam(regions, index + 1, 0)
    if index + regions.across < regions.across * regions.down:
        if not regions.summaries[index + regions.across].stale:
            match_seam(regions, index + regions.across, 1)


cdef inline bint joins_north(Terrain terrain, Py_ssize_t index) noexcept nogil:
    return (terrain.steps[index] | terrain.entries[index]) >> NORTH & 1


cdef void match_seam(Regions regions, int index, bint northward) noexcept nogil:
    cdef Patch* patch = regions.patches + index
    cdef const Patch* other = patch - (regions.across if northward else 1)
    cdef Seam* seam = &patch.seams[northward]
    cdef int count = 0, i, ours, theirs
    cdef uint64_t starts = patch.starts[0], joins
    cdef Py_ssize_t corner = at(regions.terrain, index % regions.across * PITCH, index // regions.across * PITCH)
    if not northward:
        starts = 0
        for i in range(64):
            starts |= (patch.opens[i] & 1) << i
        joins = starts & starts << 1
        for i in range(64 if regions.terrain.passage_count else 0):
            if joins >> i & 1 and not joins_north(regions.terrain, corner + i * regions.terrain.stride):
                joins ^= <uint64_t>1 << i
        starts &= ~joins
    while starts:
        i = lowest_bit(starts)
        starts &= starts - 1
        if northward:
            ours, theirs = patch.labels[run_at(patch, i, 0)], other.labels[run_at(other, i, PITCH)]
        else:
            ours, theirs = patch.labels[patch.first_runs[i]], other.labels[run_at(other, PITCH, i)]
        if seam.ours[count] != ours or seam.theirs[count] != theirs:
            seam.ours[count], seam.theirs[count] = ours, theirs
            regions.joined = False
        count += 1
    if count != seam.count:
        seam.count = count
        regions.joined = False


cdef int join_patches(Regions regions) except -1 nogil:
    cdef int index, side, i, count = regions.across * regions.down
    cdef int32_t nodes = 0, node, ours, theirs
    cdef const Seam* seam
    cdef const Link* link
    cdef Gate* gate
    regions.gate_count, regions.joined = 0, False
    regions.gates_version += 1
    for index in range(count):
        regions.summaries[index].first_node = nodes
        nodes += regions.summaries[index].label_count
    reserve(&regions.roots, &regions.root_capacity, nodes + 1, sizeof(int32_t))
    cdef int32_t* roots = regions.roots
    for node in range(nodes):
        roots[node] = node
    for index in range(count):
        for side in range(2 if regions.summaries[index].label_count else 0):
            seam = &regions.patches[index].seams[side]
            if seam.count:
                ours = regions.summaries[index].first_node
                theirs = regions.summaries[index - (regions.across if side else 1)].first_node
                reserve(&regions.gates, &regions.gate_capacity, regions.gate_count + seam.count, sizeof(Gate))
                for i in range(seam.count):
                    gate = regions.gates + regions.gate_count + i
                    gate.nodes[0], gate.nodes[1] = ours + seam.ours[i], theirs + seam.theirs[i]
                    gate.closes_loop = not unite(roots, gate.nodes[0], gate.nodes[1])
                regions.gate_count += seam.count
    for i in range(regions.terrain.links.leaving.count):
        link = regions.terrain.links.leaving.items + i
        if link_works(regions.terrain, link):
            unite(roots, node_of(regions, link.start), node_of(regions, link.end))
    for node in range(nodes):
        roots[node] = roots[roots[node]]
    regions.root_count = nodes
    regions.joined = True
    return 0
