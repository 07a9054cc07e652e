"""Cuts polygons and segments down to a box."""

import numpy as np

from .polygons import Box
from .rings import Floats


def clip_polygon(corners: Floats, box: Box) -> Floats:
    """The part of a convex polygon inside a box."""
    for axis, sign, edge in zip((0, 1, 0, 1), (1, 1, -1, -1), box, strict=True):
        depths = sign * (corners[:, axis] - edge)
        kept = []
        for i in range(len(corners)):
            if (depths[i - 1] < 0) != (depths[i] < 0):
                kept.append(
                    corners[i] + (corners[i - 1] - corners[i]) * depths[i] / (depths[i] - depths[i - 1])
                )
            if depths[i] >= 0:
                kept.append(corners[i])
        corners = np.reshape(kept, (-1, 2))
    return corners


def clip_segments(segments: Floats, box: Box) -> Floats:
    """The parts of segments inside a box."""
    low, high = np.array(box[:2]), np.array(box[2:])
    segments = segments[((segments.max(axis=1) >= low) & (segments.min(axis=1) <= high)).all(axis=1)]
    starts, ways = segments[:, 0], segments[:, 1] - segments[:, 0]
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        near, far = np.sort([(low - starts) / ways, (high - starts) / ways], axis=0)
    enter = np.where(ways == 0, 0, near).max(axis=1, initial=0)
    leave = np.where(ways == 0, 1, far).min(axis=1, initial=1)
    kept = enter <= leave
    clipped: Floats = starts[kept, None] + ways[kept, None] * np.stack([enter, leave], axis=1)[kept, :, None]
    return clipped
