"""A*, Dijkstra, and the planning of a query."""
