"""What is shipped: the wheel workflow, the version, the PyInstaller hook, and an unbuilt checkout."""

import ast
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from importlib import import_module
from pathlib import Path

import pytest

import pathfind as pf

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
COMPILED = sorted((ROOT / "pathfind").rglob("*.pyx"))
# What <windows.h> defines that somebody might also call a field.
WINDOWS_MACROS = r"""(?x) near | far | small | hyper | min | max | interface | pascal | cdecl | errno
    | environ | exception_(code|info) | s_(addr|host|net) | (rad|grp|lst|scr|frm|rct|stc|ctl|cmb|edt|ico)\d+
    | [A-Z]\w+"""  # and thousands with capitals, such as IN, OUT, ERROR and Yield


def python(code, folder):
    return subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)


def test_github_runs_the_workflow_that_is_at_the_top():
    assert (ROOT / ".github/workflows/wheels.yml").read_bytes() == (ROOT / "wheels.yml").read_bytes()


def test_there_is_one_version():
    assert pf.__version__ == PROJECT["version"]


def test_an_unbuilt_checkout_says_how_to_build(tmp_path):
    shutil.copytree(
        ROOT / "pathfind", tmp_path / "pathfind", ignore=shutil.ignore_patterns("*.so", "*.pyd", "*.c")
    )
    assert "pip install -e ." in python("import pathfind", tmp_path).stderr


def test_importing_loads_no_extra():
    code = "import sys, numpy; before = set(sys.modules); import pathfind; print(*set(sys.modules) - before)"
    loaded = {name.split(".")[0] for name in python(code, Path(pf.__file__).parents[1]).stdout.split()}
    assert {name for name in loaded - sys.stdlib_module_names if "cython" not in name} | {"numpy"} == {
        "numpy",
        "pathfind",
    }


def test_every_compiled_module_loads():
    for source in COMPILED:
        module = import_module(".".join(source.relative_to(ROOT).with_suffix("").parts))
        assert module.__file__.endswith((".so", ".pyd"))


def test_no_field_is_named_like_a_windows_macro():
    """Cython gives all other names a prefix, but fields and the methods of cdef classes keep theirs in C."""
    generated = [file for source in COMPILED if (file := source.with_suffix(".c")).exists()]
    if not generated:
        pytest.skip("needs the C files of a build in place")
    fields = set()
    for file in generated:
        for body in re.findall(r"\n(?:struct|union) __pyx_\w+ \{\n([^}]*)\}", file.read_text("utf-8")):
            fields.update(re.findall(r"(\w+)(?:\[.*\];|;|\)\()", body))
    assert {"distance", "judge"} <= fields
    assert [name for name in fields if re.fullmatch(WINDOWS_MACROS, name)] == []


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="needs free-threaded Python")
def test_importing_leaves_the_gil_off():
    code = "import sys, pathfind; print(sys._is_gil_enabled())"
    assert python(code, Path(pf.__file__).parents[1]).stdout.strip() == "False"


def test_the_pyinstaller_hook_lists_what_compiled_modules_import():
    module, function = PROJECT["entry-points"]["pyinstaller40"]["hook-dirs"].split(":")
    (folder,) = getattr(import_module(module), function)()
    hook = Path(folder, "hook-pathfind.py").read_text(encoding="utf-8")
    listed = ast.literal_eval(re.search(r"^STANDARD = (\[.*?\])", hook, re.MULTILINE | re.DOTALL)[1])
    text = "".join(source.read_text(encoding="utf-8") for source in COMPILED)
    imported = {
        a or b for a, b in re.findall(r"^ *(?:from ([\w.]+) import |import ([\w.]+))", text, re.MULTILINE)
    }
    assert {name for name in imported if name.split(".")[0] not in ("pathfind", "numpy")} <= set(listed)


def test_no_page_installs_the_name_that_is_a_strangers():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        assert not re.search(
            r"pip install ['\"]?pathfind(2d)?(\[[\w,]*\])?['\"]?(?! @)(\s|`|$)", page.read_text("utf-8")
        )
