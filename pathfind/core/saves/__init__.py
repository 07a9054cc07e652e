"""Save formats. `schema` says what format 2 holds, and `format1` converts the saves of release 0.1.0.

A class that can be saved hands over a record, a dict with the fields that the schema lists for it:

    def __reduce__(self):
        return saves.reduce(self, {"start": self.start, ...})

    def __setstate__(self, state):
        saves.load(self, state, self._restore)  # `_restore` gets the same record, checked

An immutable value uses `reduce_value` instead, and is made again by calling its class with the record.
"""

from .game_objects import IfPossible
from .pickling import FORMAT, load, reduce, reduce_value, restore, when_restored

__all__ = ["FORMAT", "IfPossible", "load", "reduce", "reduce_value", "restore", "when_restored"]
