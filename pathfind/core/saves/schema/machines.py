"""Charts, machines and what runs them."""

from ..fields import Field

SCHEMA: dict[str, Field] = {}
