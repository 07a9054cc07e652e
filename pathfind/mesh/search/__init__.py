"""Path searches on a surface: Polyanya, A* over portals, and the funnel."""
