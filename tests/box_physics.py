"""Plain fixed-step physics that knows nothing of the planner, random levels, and a search of its inputs."""

import random
from dataclasses import dataclass, field
from math import ceil, floor, inf

import numpy as np

import pathfind as pf

TILE = 32
USUAL = {"size": (24, 30), "run_speed": 180, "jump_speed": 480, "gravity": 1200}


@dataclass
class Level:
    """`#` is a wall, `-` a one-way platform, `H` a ladder and `^` a hazard."""

    rows: list
    numbers: dict = field(default_factory=USUAL.copy)

    def at(self, x, y):
        return self.rows[y][x] if 0 <= y < len(self.rows) and 0 <= x < len(self.rows[0]) else "#"

    def is_platform(self, x, y):
        return self.at(x, y) == "-" or (self.at(x, y) == "H" and self.at(x, y - 1) != "H")

    def nav(self, **options):
        cells = np.array([list(row) for row in self.rows])[:: -1 if options.get("y_up") else 1]
        grid = pf.Grid(np.where(cells == "#", inf, 1.0), cell_size=TILE)
        marks = {"one_way": cells == "-", "ladders": cells == "H", "hazards": cells == "^"}
        return pf.Platformer(grid, **marks, **self.numbers, **options)

    def standing(self, x, y):
        """The centre of a body whose feet are at the bottom of a cell."""
        return (x + 0.5) * TILE, (y + 1) * TILE - self.numbers["size"][1] / 2


def random_level(seed, width=30, height=18, extras="-H^", **numbers):
    rng = random.Random(seed)
    cells = np.full((height, width), ".")
    for _ in range(width * height // 22):
        x, y, kind = rng.randrange(width), rng.randrange(2, height), rng.choice("####|" + extras)
        if kind in "|H":
            cells[y : y + rng.randint(2, 5), x] = kind.replace("|", "#")
        else:
            cells[y, x : x + rng.randint(1, 2 if kind == "^" else 5)] = kind
    cells[[0, -1]] = cells[:, [0, -1]] = "#"
    return Level(["".join(row) for row in cells], USUAL | numbers)


def some_flights(nav, seed, count):
    """Flights from the graph's nodes, and those of routes, which may take off between nodes."""
    rng, surfaces = random.Random(seed), nav.surfaces
    moves = rng.sample(nav.flights, count)
    for _ in range(count):
        ends = [(rng.uniform(a[0], b[0]), a[1]) for a, b in rng.choices(surfaces, k=2)]
        moves += [
            move for move in nav.path(*ends, partial=True).moves if move.kind in ("jump", "fall", "drop")
        ]
    return moves


def span(low, high):
    return range(floor(low / TILE + 1e-9), ceil(high / TILE - 1e-9))


class Box:
    """Gravity changes the speed, and then the box moves along one axis and the other, stopping at walls.

    With `spare`, walls are that much wider and floors that much narrower, and a jump is that much lower. It
    is hurt if it gets onto a floor by the strip that this leaves, or lands that near below a ceiling.
    It must not gain by any of that. So it is also hurt if only the wider ceiling stops it, or only the lower
    jump keeps it below a hazard, and on the strip beyond a ledge its fall has begun.
    """

    def __init__(self, level, centre, x_first=True, spare=0.0):
        self.level, self.x_first, self.spare, self.numbers = level, x_first, spare, level.numbers
        self.half, self.height = self.numbers["size"][0] / 2, self.numbers["size"][1]
        self.x, self.feet = centre[0], centre[1] + self.height / 2
        self.vy, self.jumps, self.held, self.hurt, self.hanging = 0.0, 0, False, False, False
        self.slipping, self.bumped_at = False, -inf
        self.grounded = abs(self.feet - round(self.feet / TILE) * TILE) < 1e-6 and self.has_floor(
            round(self.feet / TILE), True, self.half
        )
        self.hanging = not self.grounded and self.touches_ladder(0)

    @property
    def centre(self):
        return self.x, self.feet - self.height / 2

    def cells(self, above=0.0):
        columns = span(self.x - self.half - self.spare, self.x + self.half + self.spare)
        rows = span(self.feet - self.height - above, self.feet)
        return [self.level.at(x, y) for y in rows for x in columns]

    def has_floor(self, y, platforms, half):
        return any(
            self.level.at(x, y) == "#" or (platforms and self.level.is_platform(x, y))
            for x in span(self.x - half, self.x + half)
        )

    def touches_ladder(self, below):
        rows = span(self.feet - self.height + self.spare, self.feet + below)
        columns = {floor((self.x + side * self.spare) / TILE) for side in (-1, 1)}
        return any(all(self.level.at(x, y) == "H" for x in columns) for y in rows)

    def step(self, controls, dt):
        numbers = self.numbers
        run, jump, climb, drop = controls
        self.hanging = bool(climb or self.hanging) and not drop and self.touches_ladder(climb < 0)
        resting = self.grounded or self.hanging
        if jump and not self.held and (resting or 0 < self.jumps <= numbers.get("air_jumps", 0)):
            self.vy = -((numbers["jump_speed"] ** 2 - 2 * numbers["gravity"] * self.spare) ** 0.5)
            self.jumps, self.hanging = 1 if resting else self.jumps + 1, False
        elif numbers.get("variable_jump") and not jump:
            self.vy = max(self.vy, 0)
        self.held = jump
        if self.hanging:
            self.vy = -climb * numbers.get("climb_speed", numbers["run_speed"])
        else:
            self.vy = min(self.vy + numbers["gravity"] * dt, numbers.get("max_fall_speed", inf))
        if self.x_first:
            self.move_x(run * numbers["run_speed"] * dt)
        self.move_y(self.vy * dt, not (drop or self.hanging))
        if not self.x_first:
            self.move_x(run * numbers["run_speed"] * dt)
        if self.hanging:
            self.vy, self.jumps = 0, 0
        if self.slipping:  # it may not stay there
            self.hurt |= self.vy > 2 * numbers["gravity"] * (self.spare / numbers["run_speed"] + dt)
        self.hurt |= "^" in self.cells(2 * self.spare if self.jumps else 0)

    def move_x(self, dx):
        self.x += dx
        if dx and "#" in self.cells():
            half = self.half + self.spare
            self.x = (
                floor((self.x + half) / TILE) * TILE - half
                if dx > 0
                else ceil((self.x - half) / TILE) * TILE + half
            )

    def move_y(self, dy, platforms):
        self.grounded, head = False, self.feet - self.height
        if dy > 0:
            for y in range(ceil(self.feet / TILE - 1e-9), floor((self.feet + dy) / TILE) + 1):
                if self.has_floor(y, platforms, self.half + self.spare):
                    self.grounded = self.has_floor(y, platforms, self.half - self.spare)
                    self.hurt |= self.slipping if self.grounded else y * TILE != self.feet
                    self.hurt |= abs(y * TILE - self.bumped_at) < self.spare
                    self.feet, self.vy, self.jumps = y * TILE, 0 if self.grounded else self.vy, 0
                    self.slipping, self.bumped_at = not self.grounded, -inf
                    return
        else:
            for y in range(floor(head / TILE + 1e-9), floor((head + dy) / TILE + 1e-9), -1):
                if self.has_floor(y - 1, False, self.half + self.spare):
                    self.feet, self.vy = y * TILE + self.height, 0
                    self.hurt |= not self.has_floor(y - 1, False, self.half - self.spare)
                    self.bumped_at = self.feet
                    return
        self.slipping = False
        self.feet += dy


def replay(level, move, rate, x_first):
    """Carry out a flight. Returns the box once it is at rest again."""
    box, dt, speed, jumps, left = Box(level, move.start, x_first), 1 / rate, 0.0, 0, False
    for _ in range(int((move.duration + 1) * rate)):
        before = box.feet
        controls = move.controls(box.centre, dt, fall_speed=speed, jumps=jumps)
        jumps += controls.jump and not box.held
        box.step(controls, dt)
        speed = (box.feet - before) / dt
        if (box.grounded or box.hanging) and (left or jumps):
            break
        left |= not (box.grounded or box.hanging)
    return box


def search_inputs(level, start, rate, spare):
    """Breadth first over the controls. Returns the seconds to each (x, floor row) stood on.

    States that are within a few pixels and a frame's gravity count as one.
    """
    box = Box(level, start, spare=spare)
    frontier, seen, times = [vars(box).copy()], set(), {}
    frame, dt = 0, 1 / rate
    while frontier:
        frame, states, frontier = frame + 1, frontier, []
        for state in states:
            vars(box).update(state)
            inputs = [(False, climb, False) for climb in ((0, -1, 1) if box.touches_ladder(1) else (0,))]
            if box.grounded or box.hanging:
                inputs += [(True, 0, False), (False, 0, True)]
            elif (level.numbers.get("variable_jump") and state["held"] and state["vy"] < 0) or (
                0 < state["jumps"] <= level.numbers.get("air_jumps", 0) and not state["held"]
            ):
                inputs += [(True, 0, False)]
            for jump, climb, drop in inputs:
                for run in (-1, 0, 1):
                    vars(box).update(state)
                    box.step((run, jump, climb, drop), dt)
                    key = (
                        box.x * rate * 1.2 // level.numbers["run_speed"],
                        box.feet // 6,
                        round(box.vy * rate / level.numbers["gravity"]),
                        box.jumps,
                        box.held,
                        box.grounded,
                        box.slipping,
                        box.hanging,
                    )
                    if key not in seen and not box.hurt:
                        seen.add(key)
                        frontier.append(vars(box).copy())
                        if box.grounded:
                            times.setdefault((box.x, round(box.feet / TILE)), frame * dt)
    return times
