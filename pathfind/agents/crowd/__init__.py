"""Agents who keep out of each other's way: neighbours, avoidance and groups."""
