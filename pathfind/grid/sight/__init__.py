"""Straight lines over cells: line of sight, rays and field of view."""
