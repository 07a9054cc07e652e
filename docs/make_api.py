"""Writes docs/api.md from the docstrings: `python docs/make_api.py`.

Parameters and docstrings come from the built package. Result types, the fields of records and the parameters
of compiled constructors come from sources and stubs, whose text is the same on every Python.
"""

import ast
import inspect
import re
from enum import Enum
from functools import cache
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import pathfind

PARTS = {
    "core": "Paths and errors",
    "grid": "Grids",
    "mesh": "Navmeshes",
    "graph": "Graphs and atlases",
    "platformer": "Platformers",
    "fsm": "State machines",
    "agents": "Agents and walkers",
    "levels": "Levels",
    "draw": "Drawing",
}
PAGE = Path(__file__).with_name("api.md")


def render() -> str:
    lines = ["# API reference", "Every name is in `pathfind`. `python docs/make_api.py` writes this page."]
    names = {title: import_module(f"pathfind.{part}").__all__ for part, title in PARTS.items()}
    lines.append("\n".join(f"- {title}: {', '.join(map(link, each))}" for title, each in names.items()))
    described: dict[object, str] = {}
    for title, each in names.items():
        lines.append(f"## {title}")
        for name in each:
            thing = getattr(pathfind, name)
            lines += [
                f"### {name}",
                *(describe_class(thing, described) if inspect.isclass(thing) else describe(thing)),
            ]
    return "\n\n".join(filter(None, lines)) + "\n"


def link(name: str) -> str:
    return f"[{name}](#{name.lower()})"


@cache
def definitions() -> dict[tuple[str, str], ast.ClassDef | ast.FunctionDef]:
    root, found = Path(pathfind.__file__).parent, {}
    for file in sorted([*root.rglob("*.py"), *root.rglob("*.pyi")]):
        module = ".".join(file.relative_to(root.parent).with_suffix("").parts)
        for node in ast.parse(file.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ClassDef | ast.FunctionDef):
                found[module, node.name] = node
                found.setdefault(("pathfind", node.name), node)  # for classes that pickle by public name
    return found


def source_of(thing):
    return definitions().get((thing.__module__, thing.__name__))


def functions_of(kind: type) -> dict[str, ast.FunctionDef]:
    body = getattr(source_of(kind), "body", [])
    return {node.name: node for node in reversed(body) if isinstance(node, ast.FunctionDef)}


def parameters(function) -> str:
    signature = inspect.signature(function)
    kept = [
        each.replace(annotation=each.empty) for each in signature.parameters.values() if each.name != "self"
    ]
    return str(inspect.Signature(kept))


def result(node: ast.FunctionDef | None) -> str:
    text = ast.unparse(node.returns).strip("'") if node and node.returns else "None"
    return "" if text in ("None", "Any") else f" -> {text}"


def prose(text: str | None) -> str:
    """A docstring as Markdown: its `Args:` and `Attributes:` become lists."""
    text = re.sub(r"^(Args|Attributes):\n", r"\1:\n\n", inspect.cleandoc(text or ""), flags=re.MULTILINE)
    return re.sub(r"^ {8}", "  ", re.sub(r"^ {4}(\*{0,2}\w+): ", r"- `\1`: ", text, flags=re.M), flags=re.M)


def entry(heading: str, text: str | None) -> str:
    return f"- `{heading}`" + re.sub(r"\n(?=.)", "\n  ", f"<br>{prose(text)}" if text else "")


def describe(function) -> list[str]:
    return [
        f"`{function.__name__}{parameters(function)}{result(source_of(function))}`",
        prose(function.__doc__),
    ]


def describe_class(kind: type, described: dict[object, str]) -> list[str]:
    """`described` says under which class each inherited member has been listed already."""
    if issubclass(kind, Enum):
        return [prose(kind.__doc__), ", ".join(f"`{member.name}`" for member in kind)]
    if issubclass(kind, Exception):
        return [prose(kind.__doc__), "Bases: " + ", ".join(f"`{base.__name__}`" for base in kind.__bases__)]
    own = [base for base in kind.__mro__ if base.__module__.startswith("pathfind")]
    members = {name: (base, text) for base in reversed(own) for name, text in members_of(base, kind)}
    by_class: dict[str, dict[str, str]] = {}
    for name, (base, text) in members.items():
        text = specialized(text, base, kind)
        by_class.setdefault(described.setdefault((base, text), kind.__name__), {})[name] = text
    listed = "\n".join(by_class.pop(kind.__name__, {}).values())
    shared = [f"As for {link(other)}: `{'`, `'.join(names)}`." for other, names in by_class.items()]
    return [constructor(kind), prose(kind.__doc__), listed, *shared]


def specialized(text: str, base: type, kind: type) -> str:
    """With the type that a class gives its generic base, in place of the variable."""
    for each in getattr(source_of(kind), "bases", []):
        if isinstance(each, ast.Subscript) and ast.unparse(each.value) == base.__name__:
            for variable in getattr(base, "__parameters__", ()):
                text = re.sub(rf"\b{variable.__name__}\b", ast.unparse(each.slice), text)
    return text


def constructor(kind: type) -> str:
    if inspect.isfunction(kind.__init__):
        text = parameters(kind.__init__)
    elif stub := functions_of(kind).get("__init__"):
        bare = ast.parse(ast.unparse(stub)).body[0].args
        del bare.args[0]
        for argument in ast.walk(bare):
            argument.annotation = None
        text = f"({ast.unparse(bare)})"
    else:
        return ""
    return "" if text == "(*arguments, **options)" else f"`{kind.__name__}{text}`"


def members_of(base: type, kind: type):
    for field, after in pairwise([*getattr(source_of(base), "body", []), None]):
        if isinstance(field, ast.AnnAssign):
            text = after.value.value if isinstance(after, ast.Expr) else None
            name = field.target.id
            if inspect.isgetsetdescriptor(member := vars(base).get(name)):
                text = member.__doc__
            if not name.startswith("_") and (text or not constructor(kind)):
                yield name, entry(f"{name}: {ast.unparse(field.annotation)}", text)
    for name, node in reversed(functions_of(base).items()):
        if not name.startswith("_"):
            member = getattr(kind, name)
            if callable(member):
                yield name, entry(f"{name}{parameters(member)}{result(node)}", member.__doc__)
            else:
                yield name, entry(name + result(node).replace(" ->", ":", 1), member.__doc__)


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8", newline="\n")
