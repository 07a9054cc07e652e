"""State machines that run on game time: charts, machines, stacks, turns and a scheduler."""

from .chart import Chart
from .machine import Machine
from .scheduler import Scheduler
from .stack import Stack
from .states import Go, Pattern, State
from .turn import Turn

__all__ = ["Chart", "Go", "Machine", "Pattern", "Scheduler", "Stack", "State", "Turn"]
