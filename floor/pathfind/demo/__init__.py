"""The game behind `pathfind demo`, in a terminal or a window."""
