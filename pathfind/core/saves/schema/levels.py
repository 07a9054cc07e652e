"""Levels and their objects."""

from ..fields import Field

SCHEMA: dict[str, Field] = {}
