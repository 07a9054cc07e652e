"""A villager walks from an upstairs room to a shop in another level. It is told in the terminal."""

import pathfind as pf

UPSTAIRS = """
#######
#..#..#
#.....#
#######"""
HOUSE = """
#######
#.....#
#.....#
####.##"""
LANE = """
....#.....
.##.#.###.
.........."""
MARKET = """
...####
...#..#
......#"""

atlas = pf.Atlas({"upstairs": pf.Grid.from_text(UPSTAIRS), "house": pf.Grid.from_text(HOUSE)})
atlas.add_map("lane", pf.Grid.from_text(LANE), at=(0, 0))
atlas.add_map("market", pf.Grid.from_text(MARKET), at=(10, 0))  # it touches the lane, so it needs no link
atlas.add_link(("upstairs", (5.5, 1.5)), ("house", (1.5, 1.5)), kind="stairs", duration=1)
atlas.add_link(("house", (4.5, 3.5)), ("lane", (1.5, 0.5)), kind="front door")

world = pf.World(atlas)
villager = world.add_agent(("upstairs", (1.5, 1.5)), speed=3, radius=0.3)
villager.on(
    "link", lambda event: print(f"{world.time:4.1f} s: {villager.map}, by the {event.kind or 'road'}")
)

order = villager.navigate_to(("market", (5.5, 1.5)))
while not order.done:
    world.tick(1 / 60)
print(f"{world.time:4.1f} s: {order.result} at the shop")
