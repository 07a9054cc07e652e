"""Nodes and edges, their names, and where they lie."""
