MARKS: dict[str, int]
