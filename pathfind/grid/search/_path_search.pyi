from ...core._path import Path
from ...core.types import Cell

class PathSearch:
    """A `cell_path` query that runs a few nodes at a time. `grid.start_search` makes one.

    An edit between steps starts it afresh. After two such restarts it carries on through edits, so that it
    ends even if the map changes every frame; its path is then walkable, but may not be the cheapest. If a
    callback edits the map, the search ends within that step, on the map as it was just after the edit.
    """
    def step(self, nodes: int = 1000) -> Path[Cell] | None:
        """Expand about `nodes` nodes. Returns the Path once it is known, and None until then.

        Nodes go in groups of up to 32, so a step may leave that many of its budget to the next.
        """
    @property
    def path(self) -> Path[Cell] | None:
        """The result, or None while the search is under way or the map has changed since it ended."""
    @property
    def done(self) -> bool:
        """Whether `path` is there."""
    @property
    def expanded(self) -> int:
        """How many nodes have been used so far."""
    @property
    def explored(self) -> list[Cell]:
        """The cells that the search has looked at, for drawing: only jump points, where it uses them."""
