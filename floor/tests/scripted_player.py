"""Plays a pygame program with no screen: a generator gives the input, and frames take no real time."""

import os
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import pytest


class Player:
    def __init__(self, monkeypatch):
        monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
        monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
        self.pygame = pygame = pytest.importorskip("pygame")
        self.keys, self.pointer, self.script, self.finished = defaultdict(bool), (0, 0), None, False
        clock = SimpleNamespace(tick=lambda rate: 1000 / 20, get_fps=lambda: 20)
        monkeypatch.setattr(pygame.time, "Clock", lambda: clock)
        monkeypatch.setattr(pygame.key, "get_pressed", lambda: self.keys)
        monkeypatch.setattr(pygame.mouse, "get_pos", lambda: self.pointer)
        monkeypatch.setattr(pygame.event, "get", self._events)

    def _events(self):
        events = next(self.script, None)
        self.finished = events is None
        return [self.pygame.Event(self.pygame.QUIT)] if self.finished else events

    def drag(self, start, end, button=1):
        pygame, self.pointer = self.pygame, end
        return [
            pygame.Event(pygame.MOUSEBUTTONDOWN, pos=start, button=button),
            pygame.Event(pygame.MOUSEMOTION, pos=end),
            pygame.Event(pygame.MOUSEBUTTONUP, pos=end, button=button),
        ]

    def click(self, point, button=1):
        return self.drag(point, point, button)

    def press(self, key):
        return [self.pygame.Event(self.pygame.KEYDOWN, key=key)]

    def until(self, condition, seconds=20):
        for _ in range(seconds * 20):
            if condition():
                return
            yield []
        pytest.fail(f"Still waiting after {seconds} s of game time.")

    def screenshot(self, name):
        """Checks that something was drawn. Set PATHFIND_SCREENSHOTS to a folder to keep the picture."""
        screen = self.pygame.display.get_surface()
        assert self.pygame.surfarray.array3d(screen)[::8, ::8].std() > 10
        if folder := os.environ.get("PATHFIND_SCREENSHOTS"):
            self.pygame.image.save(screen, Path(folder) / f"{name}.png")
