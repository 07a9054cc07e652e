def read_fov(fov: object) -> float:
    """The whole angle of a view, where None is all round."""
