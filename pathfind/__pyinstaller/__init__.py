"""Tells PyInstaller where the hook for freezing pathfind is. It finds this through an entry point."""

from pathlib import Path


def get_hook_dirs() -> list[str]:
    """The folders that hold hooks."""
    return [str(Path(__file__).parent)]
