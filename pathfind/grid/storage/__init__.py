"""A grid's data: terrain, step masks, regions and clearance. It knows nothing of searches."""
