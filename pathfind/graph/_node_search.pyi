from ._node_path import NodePath

class NodeSearch:
    """A `node_path` query that runs a few nodes at a time. `graph.start_search` makes one.

    An edit between steps starts it afresh. After two such restarts it carries on through edits, so that it
    ends even if the graph changes every frame; its path is then open, but may not be the cheapest.
    """
    def step(self, nodes: int = 1000) -> NodePath | None:
        """Expand about `nodes` nodes. Returns the NodePath once it is known, and None until then."""
    @property
    def path(self) -> NodePath | None:
        """The result, or None while the search is under way or the graph has changed since it ended."""
    @property
    def done(self) -> bool:
        """Whether `path` is there."""
    @property
    def expanded(self) -> int:
        """How many nodes have been used so far."""
