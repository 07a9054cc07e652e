from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._node_path import NodePath

class NodeField:
    """The cost from every node to the nearest goal, as the graph was when `graph.distance_field` made it."""
    @property
    def nodes(self) -> list[Any]:
        """The graph's nodes, in the order of `distances`."""
    @property
    def distances(self) -> NDArray[np.float64]:
        """A new array of the cost from each node; `inf` where no goal can be reached."""
    @property
    def stale(self) -> bool:
        """Whether the graph has been edited since. A field does not follow edits: make a new one."""
    def distance(self, node: Hashable) -> float:
        """The cost from a node to the nearest goal, or `inf`."""
    def next_node(self, node: Hashable) -> Any:
        """The next node from one. None at a goal, and where no goal can be reached."""
    def path(self, node: Hashable) -> NodePath:
        """Every node from one to its goal, as a NodePath."""
    @property
    def _arrows(self) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]:
        """For drawing: each node's point, that of the next node or its own, and its cost."""
