"""Turn-based tactics on hexagons, with fog of war. Click a blue cell to move, or a near orc to strike."""

import pygame

import pathfind as pf

FIELD = """
    ....ff......#...
    ..#.ff..#...#...
    ..#.....#.......
    ......f.##..ff..
    .##...f.....ff..
    ..#.......#.....
    .....##...#..#..
    .ff...#......#..
    .ff.....ff......
    ....#...ff..#...
"""
MOVE, ORC_MOVE, SIGHT = 4, 3, 6

grid = pf.HexGrid.from_text(FIELD, {"f": 2}, cell_size=52)  # forest costs double
world = pf.World(grid)
knight = world.add_walker((0, 2), speed=8, reserve=True)
orcs = [world.add_walker(cell, speed=8, reserve=True) for cell in [(9, 1), (14, 5), (11, 9)]]
health = 5


def cells_of_others(unit):
    return [each.cell for each in world.walkers if each is not unit]


def range_of(unit, points):
    """The cells that a unit can reach, each with its cost. Other units are in the way."""
    return grid.reachable_cells(unit.cell, points, extra=cells_of_others(unit))


def route_to(unit, cell):
    return grid.cell_path(unit.cell, cell, extra=cells_of_others(unit))


def play(cell):
    """The player's turn and then each orc's. It yields every move, and carries on when that is done."""
    global health
    struck = [orc for orc in orcs if orc.cell == cell and grid.distance(cell, knight.cell) == 1]
    if struck:
        orcs.remove(struck[0])
        world.remove(struck[0])
    elif cell in range_of(knight, MOVE):
        yield knight.follow(route_to(knight, cell))
    else:
        return
    field = grid.distance_field([knight.cell])
    for orc in orcs:
        if grid.distance(orc.cell, knight.cell) == 1:
            health -= 1
        elif knight.cell in grid.field_of_view(orc.cell, SIGHT):
            yield orc.follow(route_to(orc, min(range_of(orc, ORC_MOVE), key=field.distance)))


pygame.init()
screen, clock = pygame.display.set_mode((858, 466)), pygame.time.Clock()
drawer = pf.Drawer(screen)
turn, move, running = iter(()), None, True

while running:
    for event in pygame.event.get():
        if event.type == pygame.QUIT:
            running = False
        elif event.type == pygame.MOUSEBUTTONDOWN and move is None and health > 0:
            turn = play(grid.cell_at(event.pos))
    world.tick(clock.tick(60) / 1000)
    if move is None or move.done:
        move = next(turn, None)

    view, pointed = grid.field_of_view(knight.cell, SIGHT), grid.cell_at(pygame.mouse.get_pos())
    screen.fill((20, 22, 28))
    drawer.draw(grid)
    drawer.cells(~view.mask, color=(20, 22, 28, 140))
    if move is None and health > 0:
        reach = range_of(knight, MOVE)
        drawer.cells(reach)
        if pointed in reach:
            drawer.path(route_to(knight, pointed))
    drawer.agents([orc for orc in orcs if orc.cell in view], color="red", labels=False)
    drawer.agents(knight, color="green", labels=False)
    x, y = knight.position
    drawer.label((x, y - 18), "beaten" if health <= 0 else f"health {health}" if orcs else "victory")
    pygame.display.flip()
