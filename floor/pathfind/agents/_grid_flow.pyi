from ._ground import Flow, Ground

class GridFlow(Flow):
    def __init__(self, ground: Ground, size_class: int) -> None: ...
