"""From a goal to a step: choosing the next waypoint, following the corridor, and steering."""
