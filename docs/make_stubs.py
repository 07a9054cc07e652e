"""Copies docstrings from the built modules into their stubs: `python docs/make_stubs.py [FOLDER ...]`.

A docstring is written once, in the .pyx file. Editors read only the .pyi file. This needs ruff.
"""

import ast
import inspect
import subprocess
import sys
from collections.abc import Iterator
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]


class Entry(NamedTuple):
    """A class, function, property or attribute in a stub, and what the built module has under its name."""

    name: str
    node: ast.ClassDef | ast.FunctionDef | ast.AnnAssign
    docstring: ast.Expr | None  # in the stub
    owner: object
    built: object

    @property
    def stub_text(self) -> str:
        return inspect.cleandoc(self.docstring.value.value).strip() if self.docstring else ""

    @property
    def built_text(self) -> str:
        """Special methods have only Python's stock docstrings, and a constant has that of its type."""
        is_constant = isinstance(self.node, ast.AnnAssign) and not inspect.isdatadescriptor(self.built)
        if self.name.startswith("__") or is_constant:
            return ""
        return inspect.cleandoc(self.built.__doc__ or "").strip()


def entries(stub: Path) -> Iterator[Entry]:
    module = import_module(".".join(stub.relative_to(ROOT).with_suffix("").parts))
    return entries_in(ast.parse(stub.read_text(encoding="utf-8")), module)


def entries_in(scope: ast.Module | ast.ClassDef, owner: object) -> Iterator[Entry]:
    for node, after in pairwise([*scope.body, None]):
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            name, first = node.name, node.body[0]
        elif isinstance(node, ast.AnnAssign):
            name, first = node.target.id, after
        else:
            continue
        if hasattr(owner, name):  # protocols and aliases exist only in the stub
            is_text = isinstance(first, ast.Expr) and isinstance(getattr(first.value, "value", None), str)
            yield Entry(name, node, first if is_text else None, owner, getattr(owner, name))
            if isinstance(node, ast.ClassDef):
                yield from entries_in(node, getattr(owner, name))


def literal(text: str, indent: int) -> str:
    lines = text.replace("\\", "\\\\").replace('"""', r"\"\"\"").split("\n")
    body = "\n".join(line and " " * indent + line for line in lines).lstrip()
    end = "\n" + " " * indent if len(lines) > 1 else " " * body.endswith('"')
    return f'"""{body}{end}"""'


def rewrite(stub: Path) -> None:
    lines = stub.read_bytes().splitlines(keepends=True)  # the parser counts columns in bytes
    for entry in reversed(list(entries(stub))):
        node, text = entry.node, entry.built_text
        if entry.stub_text == text or entry.name.startswith("__"):
            continue
        is_attribute = isinstance(node, ast.AnnAssign)
        indent = node.col_offset + (0 if is_attribute else 4)
        new = f"{' ' * indent}{literal(text, indent)}\n".encode()
        if old := entry.docstring:
            blank = b"" if is_attribute or len(node.body) > 1 else b" " * indent + b"...\n"
            lines[old.lineno - 1 : old.end_lineno] = [new if text else blank]
        elif is_attribute:
            lines.insert(node.end_lineno, new)
        elif isinstance(first := node.body[0], ast.Expr):  # the body is "..."
            head = lines[first.lineno - 1][: first.col_offset].rstrip()
            lines[first.lineno - 1] = (head and head + b"\n") + new
        else:
            lines.insert(min(each.lineno for each in [first, *getattr(first, "decorator_list", ())]) - 1, new)
    stub.write_bytes(b"".join(lines))


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT))
    folders = [Path(folder).resolve() for folder in sys.argv[1:]] or [ROOT / "pathfind"]
    stubs = [stub for folder in folders for stub in sorted(folder.rglob("*.pyi"))]
    for stub in stubs:
        rewrite(stub)
    subprocess.run([sys.executable, "-m", "ruff", "format", "--quiet", *folders], check=True)
