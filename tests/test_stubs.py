"""An editor shows what is true: stubs match the built modules, and every public callable has a signature."""

import ast
import inspect
import runpy
from importlib import import_module
from pathlib import Path

import pytest

import pathfind as pf

ROOT = Path(__file__).resolve().parents[1]
entries = runpy.run_path(ROOT / "docs" / "make_stubs.py")["entries"]
STUBS = sorted(stub.relative_to(ROOT) for stub in (ROOT / "pathfind").rglob("*.pyi"))
each_stub = pytest.mark.parametrize("stub", [pytest.param(ROOT / stub, id=stub.as_posix()) for stub in STUBS])
FOLDERS = sorted(file.parent.name for file in ROOT.glob("pathfind/[a-z]*/__init__.py"))
each_public_name = pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, id=f"{folder}.{name}")
        for folder in FOLDERS
        for name in getattr(import_module(f"pathfind.{folder}"), "__all__", ())
        if name in pf.__all__
    ],
)


def parameters(signature):
    """Names, kinds and defaults. A default that is no literal is written as `...` in a stub."""

    def default(value):
        plain = value is inspect.Parameter.empty or isinstance(value, int | float | str | tuple | None)
        return value if plain else ...

    kept = [each for each in signature.parameters.values() if each.name not in ("self", "cls")]
    return [(each.name, each.kind.name, default(each.default)) for each in kept]


def signature_in_stub(function):
    arguments = ast.parse(ast.unparse(function)).body[0].args
    for node in ast.walk(arguments):
        node.annotation = None
    return inspect.signature(eval(f"lambda {ast.unparse(arguments)}: None", {}))


def own_members(kind):
    """The public methods and properties that pathfind gives a class, with the base that has each."""
    for base in kind.__mro__:
        if base.__module__.startswith("pathfind"):
            for name, member in vars(base).items():
                if not name.startswith("_") and (
                    inspect.isroutine(member) or inspect.isdatadescriptor(member)
                ):
                    yield base, name


@each_stub
def test_a_stub_has_the_docstrings_of_its_module(stub):
    stale = [
        each.name for each in entries(stub) if each.stub_text != each.built_text and each.name[:2] != "__"
    ]
    assert stale == [], "Run `python docs/make_stubs.py`."


@each_stub
def test_a_stub_has_the_parameters_of_its_module(stub):
    written, built = {}, {}
    for entry in entries(stub):
        if not isinstance(entry.node, ast.FunctionDef):
            continue
        function = entry.built
        if entry.name == "__init__" and entry.owner.__text_signature__:
            function = entry.owner
        elif entry.name.startswith("__") or not callable(function):
            continue
        key = entry.owner.__name__, entry.name
        found = parameters(signature_in_stub(entry.node))
        built[key] = parameters(inspect.signature(function))
        if any(ast.unparse(each) == "overload" for each in entry.node.decorator_list):
            assert {each[0] for each in found} <= {each[0] for each in built.pop(key)}
        else:
            written[key] = found
    assert written == built


@each_public_name
def test_a_public_callable_has_a_signature(name):
    """A compiled class gets one from the first line of its docstring: see `Path`."""
    thing = getattr(pf, name)
    members = [getattr(thing, member) for _, member in own_members(thing)] if inspect.isclass(thing) else []
    for each in filter(callable, [thing, *members]):
        assert isinstance(inspect.signature(each), inspect.Signature)


@each_public_name
def test_a_compiled_member_of_a_public_class_is_documented_in_a_stub(name):
    thing = getattr(pf, name)
    missing = []
    for base, member in own_members(thing) if inspect.isclass(thing) else ():
        stub = ROOT.joinpath(*base.__module__.split(".")).with_suffix(".pyi")
        if stub.with_suffix(".pyx").exists():
            documented = {each.name for each in entries(stub) if each.owner is base and each.stub_text}
            missing += {member} - documented
    assert missing == []
