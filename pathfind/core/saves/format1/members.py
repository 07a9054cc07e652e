"""What agents and walkers have in common."""

from ..fields import Data

MEMBER_NAMES = {"_world", "_handlers", "_brain", "_listens"}


def convert_member(names: Data, private: set[str]) -> Data:
    return {
        "handlers": names.get("_handlers", {}),
        "brain": names.get("_brain"),
        "attributes": {name: value for name, value in names.items() if name not in private},
    }
