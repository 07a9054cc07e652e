"""Imports point one way. Cimports, stubs, `TYPE_CHECKING` and imports inside functions all count."""

import re
from collections import defaultdict
from functools import cache
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# A folder imports only from those before it.
LAYERS = [
    "core",
    "geometry",
    "grid",
    "mesh",
    "graph",
    "platformer",
    "fsm",
    "agents",
    "levels",
    "draw",
    "demo",
    "cli",
]
ONLY_FROM = {"fsm": {"core"}}
# `agent.world` and `event.agent` lead back up, so their annotations name those classes as a game would.
NAMING_PUBLIC_TYPES = {("pathfind.agents.member", "pathfind"), ("pathfind.agents.events", "pathfind")}
IMPORT = re.compile(
    r"^ *(?:from +(?P<source>[\w.]+) +c?import +(?P<names>\([^)]*\)|.*)|c?import +(?P<modules>.*))",
    re.MULTILINE,
)
each_layer = pytest.mark.parametrize("layer", LAYERS)


def imports_in(text, package, modules):
    """The modules that some Python or Cython imports. `from a import b` is of `a.b`, if that is one."""
    for found in IMPORT.finditer(re.sub(r'""".*?"""|#[^\n]*', "", text, flags=re.DOTALL)):
        names = re.findall(r"([\w.*]+)(?: +as +\w+)?", found["modules"] or found["names"])
        if found["source"]:
            source = resolve_name(found["source"], package)
            names = [f"{source}.{name}" if f"{source}.{name}" in modules else source for name in names]
        yield from (name for name in names if name in modules)


@cache
def import_graph():
    """What each module imports. Its .pyx, .pxd and .pyi files count as one."""
    files = defaultdict(list)
    for file in sorted((ROOT / "pathfind").rglob("*")):
        if file.suffix in (".py", ".pyi", ".pyx", ".pxd"):
            name = ".".join(file.relative_to(ROOT).with_suffix("").parts)
            files[name.removesuffix(".__init__")].append(file)
    graph = defaultdict(set)
    for module, sources in files.items():
        for file in sources:
            package = ".".join(file.parent.relative_to(ROOT).parts)
            graph[module] |= set(imports_in(file.read_text(encoding="utf-8"), package, files)) - {module}
    return graph


def imports_of(layer):
    return {module: used for module, used in import_graph().items() if layer_of(module) == layer}


def layer_of(module):
    return module.partition(".")[2].partition(".")[0]


def cycle_in(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return " -> ".join(reversed(error.args[1]))
    return None


def test_hidden_imports_are_seen():
    text = '''"""import p.prose"""
from p.a cimport (
    x,  # import p.prose
)
if TYPE_CHECKING:
    from . import b as c, thing
def f():
    import os, p.d
    from ..e import *
'''
    modules = {"p.prose", "p.a", "p.q", "p.q.b", "p.d", "p.e"}
    assert set(imports_in(text, "p.q", modules)) == modules - {"p.prose"}
    assert cycle_in({"a": {"b"}, "b": {"a"}}) == "a -> b -> a"


def test_every_folder_has_a_layer():
    assert {name for name in map(layer_of, import_graph()) if name and name[:2] != "__"} <= set(LAYERS)


@each_layer
def test_a_folder_imports_only_downward(layer):
    allowed = {layer, *ONLY_FROM.get(layer, LAYERS[: LAYERS.index(layer)])}
    if layer in ("demo", "cli"):
        allowed.add("")  # they use the whole package, as a game does
    pairs = {(module, each) for module, used in imports_of(layer).items() for each in used}
    assert [pair for pair in pairs - NAMING_PUBLIC_TYPES if layer_of(pair[1]) not in allowed] == []


@each_layer
def test_modules_have_no_cycle(layer):
    assert cycle_in(imports_of(layer)) is None


@each_layer
def test_folders_side_by_side_have_no_cycle(layer):
    graph = defaultdict(set)
    for module, used in imports_of(layer).items():
        for other in used:
            ends = [module.split("."), other.split(".")]
            depth = next((at for at, (a, b) in enumerate(zip(*ends, strict=False), 1) if a != b), 0)
            first, second = (ROOT.joinpath(*end[:depth]) for end in ends)
            if depth and first.is_dir() and second.is_dir():
                graph[str(first.relative_to(ROOT))].add(str(second.relative_to(ROOT)))
    assert cycle_in(graph) is None
