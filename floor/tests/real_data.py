"""Finds the real maps and levels, which are not part of the repository."""

import os
from pathlib import Path

import pytest

DATA = Path(os.environ.get("PATHFIND_DATA", Path(__file__).parents[2] / "shared" / "data"))
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="set PATHFIND_DATA to a folder of real maps")
