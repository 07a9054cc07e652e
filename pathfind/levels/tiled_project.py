"""Custom properties, completed from the classes and enums that a Tiled project file defines.

A map holds only the values that differ from their class's defaults.
"""

from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeAlias

from .files import blame, read_document, text
from .model import detail_allowance

Entries: TypeAlias = dict[str, Any]
Use: TypeAlias = Literal["map", "layer", "object", "tile", "property"]


class Project:
    """The custom types for one map: those of a `file`, of the nearest project if None, or none if False."""

    def __init__(self, map_path: Path, file: Path | Literal[False] | None) -> None:
        self._map_path = map_path
        self._details = detail_allowance()
        self.enum_names: dict[str, dict[int, str]] = {}  # by property, for enums that are saved as numbers
        if file is not None:
            self._types = _types_in(file) if file else {}

    @cached_property
    def _types(self) -> dict[tuple[str, str], Entries]:
        """By name and use. The folders are searched only once a map turns out to name a type."""
        for folder in self._map_path.resolve().parents:
            if files := sorted(each for each in folder.glob("*.tiled-project") if each.is_file()):
                first, *others = map(_types_in, files)
                if any(each != first for each in others):
                    names = " and ".join(each.name for each in files)
                    raise ValueError(f"its classes may be those of {names}. Choose one with project=.")
                return first
        return {}

    def properties(self, entries: Entries) -> Entries:
        """What something has set itself. They are a list since Tiled 1.2, and were a mapping before."""
        properties = entries.get("properties") or {}
        if isinstance(properties, dict):
            return dict(properties)
        return {
            text(each["name"], "a property's name"): self._typed(each, each["name"]) for each in properties
        }

    def defaults(self, kind: str, use: Use) -> Entries:
        """The properties that something has by its class."""
        return self._members(kind, use, {}, "") if kind else {}

    def _typed(self, entries: Entries, path: str) -> Any:
        if isinstance(value := entries["value"], str):
            return value
        kind = entries.get("propertytype") or entries.get("propertyType")  # as maps and projects spell it
        if isinstance(value, list):
            self._details.spend(len(value))
            return [self._typed(item, path) for item in value]
        if isinstance(value, dict):
            return self._members(kind, "property", value, f"{path}.")
        if kind and type(value) is int and (enum := self._types.get((kind, "enum"))):
            flags = enum.get("valuesAsFlags")
            names = (
                name for i, name in enumerate(enum["values"]) if (value >> i & 1 if flags else value == i)
            )
            self.enum_names.setdefault(path, {})[value] = ",".join(names)
        return value

    def _members(self, kind: str | None, use: Use, own: Entries, prefix: str) -> Entries:
        declared = self._types.get((kind, use), {}).get("members", ()) if kind else ()
        members = {text(each["name"], "a member's name"): each for each in declared}
        members |= {name: members.get(name, {}) | {"value": value} for name, value in own.items()}
        self._details.spend(len(members))
        return {name: self._typed(each, prefix + name) for name, each in members.items()}


def _types_in(file: Path) -> dict[tuple[str, str], Entries]:
    with blame(file):
        project = read_document(file)
        if not isinstance(project, dict) or not project.keys() & {"propertyTypes", "folders"}:
            raise ValueError("this is not a Tiled project.")
        types: dict[tuple[str, str], Entries] = {}
        for each in project.get("propertyTypes", ()):
            # Before Tiled 1.9 there was no `useAs`, and classes served only as the values of properties.
            for use in each.get("useAs", ["property"]) if each.get("type") == "class" else ["enum"]:
                types.setdefault((each["name"], use), each)
        return types
