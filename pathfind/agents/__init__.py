"""Worlds of agents that navigate, chase and avoid each other, and of walkers that move cell by cell."""

from ..geometry.anchors import Part
from .agent import Agent
from .body.state import AgentState
from .events import Event
from .orders.marches import March
from .orders.order import Order
from .perception.nearest import Nearest
from .walkers.moves import Move
from .walkers.steps import Face, Teleport
from .walkers.walker import Walker
from .world import World

__all__ = [
    "Agent",
    "AgentState",
    "Event",
    "Face",
    "March",
    "Move",
    "Nearest",
    "Order",
    "Part",
    "Teleport",
    "Walker",
    "World",
]
