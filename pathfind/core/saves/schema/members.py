"""What agents and walkers have in common."""

from ..fields import AMOUNT, ATTRIBUTES, CALLBACK, OBJECT, Choice, Field, List, Mapping

STATE = Choice("idle", "moving", "arrived", "blocked")
EVENT = Choice("arrive", "blocked", "link", "leave", "enter", "touch")
MEMBER: dict[str, Field] = {
    "state": STATE,
    "speed": AMOUNT,
    "handlers": Mapping(EVENT, List(CALLBACK)),
    "brain": OBJECT,
    "attributes": ATTRIBUTES,
}
