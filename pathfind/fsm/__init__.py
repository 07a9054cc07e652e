"""State machines that run on game time: charts, machines, stacks, turns and a scheduler.

`states` holds what a chart is written with, and `_graph` checks and links it. A `Machine` moves through the
graph, along the edges that `_selection` chooses. A `Scheduler` or `Stack` runs machines on a shared `_clock`.
"""

from .machine import Chart, Machine
from .scheduler import Scheduler
from .stack import Stack
from .states import Go, Pattern, State
from .turn import Turn

__all__ = ["Chart", "Go", "Machine", "Pattern", "Scheduler", "Stack", "State", "Turn"]
