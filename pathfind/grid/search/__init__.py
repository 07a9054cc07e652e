"""A*, jump point search, Dijkstra, their heuristics, and the planners that run them."""
