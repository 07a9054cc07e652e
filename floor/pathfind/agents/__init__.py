"""Worlds of agents that navigate, chase and avoid each other, and of walkers that move cell by cell."""

from .agent import Agent
from .events import AgentState, Event
from .moves import Face, Move, Teleport
from .walker import Walker
from .world import World

__all__ = ["Agent", "AgentState", "Event", "Face", "Move", "Teleport", "Walker", "World"]
