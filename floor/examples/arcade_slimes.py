"""In arcade: click to run from slimes, round the crates. Tab shows the navmesh and their routes."""

import arcade

import pathfind as pf

CRATES = [(200, 150), (200, 214), (200, 278), (400, 450), (464, 450), (528, 450), (600, 200), (536, 200)]


class Game(arcade.Window):
    def __init__(self):
        super().__init__(800, 600, "Slimes", antialiasing=False)
        self.background_color = arcade.color.ASPARAGUS
        self.sprites = arcade.SpriteList()
        for x, y in CRATES:
            self.sprites.append(arcade.Sprite(":resources:images/tiles/boxCrate_double.png", 0.5, x, y))

        grid = pf.Grid.empty(100, 75, cell_size=8)
        grid.set_walls(list(self.sprites))
        self.mesh = pf.NavMesh(grid, radius=18)
        self.world = pf.World(self.mesh, seed=1)
        self.hero = self.spawn("animated_characters/robot/robot_idle", (100, 220), speed=220, avoid=[])
        self.slimes = [self.spawn("enemies/slimeBlock", (740, y), speed=90) for y in range(80, 560, 80)]
        for slime in self.slimes:
            slime.chase(self.hero)
        self.drawer, self.debugging = pf.Drawer(self, opacity=0.5), False

    def spawn(self, image, position, speed, avoid=True):
        agent = self.world.add_agent(position, speed=speed, radius=18, avoid=avoid)
        self.sprites.append(arcade.Sprite(f":resources:images/{image}.png", 0.4))
        agent.attach(self.sprites[-1])  # from now on the sprite moves with the agent
        return agent

    def on_mouse_press(self, x, y, button, modifiers):
        self.hero.navigate_to((x, y), partial=True)

    def on_key_press(self, key, modifiers):
        self.debugging ^= key == arcade.key.TAB

    def on_update(self, delta_time):
        self.world.tick(delta_time)

    def on_draw(self):
        self.clear()
        self.sprites.draw()
        if self.debugging:
            self.drawer.draw(self.mesh, self.world)


if __name__ == "__main__":
    Game().run()
