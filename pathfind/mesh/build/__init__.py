"""Makes surfaces from grids and polygons."""
