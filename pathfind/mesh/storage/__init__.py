"""The surface of convex polygons, and point location and straight moves on it."""
