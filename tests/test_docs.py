"""The manual is true: its samples run, its links lead somewhere, and its generated parts are current."""

import os
import re
import runpy
import shlex
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pytest

import pathfind as pf
from pathfind.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    """Each fenced block, after as many blank lines as make its line numbers those of the page."""
    text = page.read_text(encoding="utf-8")
    for block in re.finditer(rf"^( *)```{language}\n(.*?)^\1```", text, re.MULTILINE | re.DOTALL):
        yield "\n" * text.count("\n", 0, block.start(2)) + re.sub(rf"(?m)^{block[1]}", "", block[2])


@each_page
def test_the_samples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("MPLBACKEND", "agg")
    module = ModuleType("manual_page")  # a real module, so that a sample can pickle what it defines
    monkeypatch.setitem(sys.modules, module.__name__, module)
    for block in blocks(page, "python"):
        for package in re.findall(r"^(?:import|from) (pygame|matplotlib)", block, re.MULTILINE):
            pytest.importorskip(package)  # these have no wheels for some of the builds that are tested
        exec(compile(block, page, "exec"), vars(module))


@each_page
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)[^)]*\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_routes_shown_are_what_the_command_prints(capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    session = "".join(blocks(ROOT / "docs" / "command-line.md", "console"))
    commands = re.findall(r"^\$ pathfind (route .*)\n((?:[^$\n].*\n)*)", session, re.MULTILINE)
    assert commands
    for command, output in commands:
        main(shlex.split(command))
        assert capsys.readouterr().out == output


def test_the_api_reference_has_every_public_name():
    text = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs" / "api").glob("*.rst"))
    modules = map(import_module, re.findall(r"automodule:: (.*)", text))
    assert sorted(name for module in modules for name in module.__all__) == sorted(pf.__all__)


def test_every_picture_comes_from_the_script(tmp_path):
    images = pytest.importorskip("PIL.Image")
    pytest.importorskip("pygame")
    script = runpy.run_path(str(ROOT / "docs" / "make_pictures.py"))
    made = [script["save"](name, tmp_path, most_frames=2) for name in script["SCENES"]]
    assert sorted(file.name for file in made) == sorted(os.listdir(ROOT / "docs" / "pictures"))
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    for file in made:
        assert f"pictures/{file.name})" in manual
        with images.open(file) as new, images.open(ROOT / "docs" / "pictures" / file.name) as old:
            assert new.size == old.size
