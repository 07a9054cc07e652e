"""The manual is true: its samples run, its links lead somewhere, and its generated parts are current."""

import re
import runpy
import shlex
import shutil
import sys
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


def test_the_api_reference_is_current():
    page = runpy.run_path(ROOT / "docs" / "make_api.py")["render"]()
    assert sorted(re.findall(r"^### (\w+)$", page, re.MULTILINE)) == sorted(pf.__all__)
    current = page == (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert current, "Run `python docs/make_api.py`."


def test_the_picture_can_be_made(tmp_path):
    images = pytest.importorskip("PIL.Image")
    runpy.run_path(shutil.copy(ROOT / "docs" / "make_picture.py", tmp_path))
    with images.open(tmp_path / "picture.png") as new, images.open(ROOT / "docs" / "picture.png") as old:
        assert new.size == old.size
