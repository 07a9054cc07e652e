"""Turns a path of many short steps into a few straight segments."""
