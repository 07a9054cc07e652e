"""Moves for many units at once, of which no two meet: one step at a time, or as a whole plan."""
