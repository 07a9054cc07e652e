"""The canvas for an arcade Window or View. It draws through the camera that is in use."""

from functools import lru_cache
from typing import Any

import numpy as np

from ..core.errors import import_extra
from ..core.types import Point
from ..geometry.polygons import Box
from ..geometry.rings import Floats
from .canvas import FONT_SIZE, LEAST_RADIUS, Canvas, Color, Pixels

arcade = import_extra("arcade", "arcade", "Drawing in an arcade window")
images = import_extra("PIL.Image", "pillow", "Drawing in an arcade window")


class ArcadeCanvas(Canvas):
    y_up = True

    def __init__(self, target: Any) -> None:
        self.window = target.window if isinstance(target, arcade.View) else target
        # Both are slow to make, and seldom change from one frame to the next.
        self.texture, self.words = lru_cache(8)(_texture), lru_cache(256)(_words)

    @property
    def view(self) -> Box:
        width, height = self.window.get_size()
        corners = [(0, 0), (width, 0), (0, height), (width, height)]
        xs, ys, _ = zip(*map(self.window.current_camera.unproject, corners), strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    @property
    def pixel(self) -> float:
        x0, _, x1, _ = self.view
        return float((x1 - x0) / self.window.width)

    def image(self, pixels: Pixels, box: Box) -> None:
        texture = self.texture(pixels[::-1].tobytes(), pixels.shape[1::-1])
        arcade.draw_texture_rect(texture, arcade.LRBT(box[0], box[2], box[1], box[3]), pixelated=True)

    def polygons(self, corners: Floats, colors: Pixels) -> None:
        fan = [index for i in range(2, corners.shape[1]) for index in (0, i - 1, i)]
        points, tints = corners[:, fan].reshape(-1, 2).tolist(), colors.repeat(len(fan), axis=0).tolist()
        shapes = arcade.shape_list.ShapeElementList()
        shapes.append(arcade.shape_list.create_triangles_filled_with_colors(points, tints))
        shapes.draw()

    def lines(self, segments: Floats, color: Color, width: float) -> None:
        arcade.draw_lines(segments.reshape(-1, 2).tolist(), color, width * self.pixel)

    def discs(self, centers: Floats, radii: Floats, color: Color) -> None:
        turns = np.linspace(0, 2 * np.pi, 20, endpoint=False)
        ring = np.stack([np.cos(turns), np.sin(turns)], axis=1)
        corners = centers[:, None] + np.maximum(radii, LEAST_RADIUS * self.pixel)[:, None, None] * ring
        self.polygons(corners, np.tile(np.array(color, np.uint8), (len(centers), 1)))

    def text(self, point: Point, text: str, color: Color) -> None:
        words = self.words(text, color)
        x, y = self.window.current_camera.project(point)[:2]
        words.position = round(x), round(y) + 3
        with self.window.default_camera.activate():  # so that no zoom changes its size
            arcade.draw_lrbt_rectangle_filled(
                words.left - 2, words.right + 2, words.bottom, words.top, (255,) * 3
            )
            words.draw()


def _texture(data: bytes, size: tuple[int, int]) -> Any:
    return arcade.Texture(
        images.frombytes("RGBA", size, data), hit_box_algorithm=arcade.hitbox.algo_bounding_box
    )


def _words(text: str, color: Color) -> Any:
    return arcade.Text(text, 0, 0, color, FONT_SIZE * 0.75, anchor_x="center", anchor_y="bottom")
