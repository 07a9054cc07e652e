from ...platformer import Platformer
from ._map import FlowField, Map

class PlatformMap(Map):
    def __init__(self, nav: Platformer) -> None: ...

class PlatformField(FlowField):
    """The seconds from every spot to one goal. Followers use the last whole fill while the next is made."""

    def __init__(self, map: Map) -> None: ...
