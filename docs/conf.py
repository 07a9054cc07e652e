"""The site, built from the checkout's root: `sphinx-build -W -c docs . build/site`.

The pages are plain Markdown, so that they read as well on GitHub. The README is the front page.
"""

import re
import shutil
from pathlib import Path

from sphinx.ext.napoleon import Config, GoogleDocstring

import pathfind

project = "pathfind"
release = pathfind.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx_copybutton"]

root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/**"]
exclude_patterns = [".*", "build"]
myst_heading_anchors = 3
smartquotes_action = "D"  # dashes only, since quotes in docstrings are code

default_role = "code"  # docstrings put code in single backticks
add_module_names = False
autodoc_default_options = {
    "members": True,
    "undoc-members": True,
    "inherited-members": "BaseException, OSError, ImportError, int, str, tuple, Set, Sequence",
}
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
python_maximum_signature_line_length = 90
python_use_unqualified_type_names = True
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"pathfind {release}"
html_static_path = ["site.css"]
html_css_files = ["site.css"]
html_copy_source = html_show_copyright = False
copybutton_exclude = ".gp, .go"  # prompts and output

MADE_BY_OTHER_CALLS = {
    *("Agent", "Area", "AtlasLink", "Level", "LevelObject", "Link", "March", "MeshLink", "MeshObstacle"),
    *("Move", "Obstacle", "Order", "PlatformMove", "PlatformRoute", "Route", "Walker"),
}


def add_sidebar(app, name, source):
    """Each table of pages in the README's manual becomes a section of the sidebar."""
    if name == root_doc:
        manual = source[0].partition("\n## Manual\n")[2]
        for caption, rows in re.findall(r"^\| (.+?) \|.*\n\|-.*\n((?:\|.*\n)+)", manual, re.MULTILINE):
            pages = re.findall(r"^\| \[(.+?)\]\((.+?)\)", rows, re.MULTILINE)
            entries = "".join(f"{title} <{file}>\n" for title, file in pages)
            source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{entries}```\n"


def format_arguments(app, what, name, thing, options, lines):
    """Napoleon as an extension would also read "A unit vector: ..." in a property's text as its type."""
    if what == "module":
        lines.clear()  # these are for contributors
    elif what in ("class", "function", "method"):
        lines[:] = GoogleDocstring(lines, Config(napoleon_use_ivar=True)).lines()


def hide_private_constructors(app, what, name, thing, options, signature, result):
    if what == "exception" or name.rpartition(".")[2] in MADE_BY_OTHER_CALLS:
        return "", None


def add_index(app, error):
    if error is None and app.builder.name == "html":
        shutil.copy(Path(app.outdir, f"{root_doc}.html"), Path(app.outdir, "index.html"))


def setup(app):
    app.connect("source-read", add_sidebar)
    app.connect("autodoc-process-docstring", format_arguments)
    app.connect("autodoc-process-signature", hide_private_constructors)
    app.connect("build-finished", add_index)
