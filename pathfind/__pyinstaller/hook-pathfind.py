"""Lists what PyInstaller cannot see: the imports of compiled modules, and extras loaded by name."""

from PyInstaller.utils.hooks import can_import_module, collect_submodules

STANDARD = [
    "collections",
    "collections.abc",
    "contextlib",
    "itertools",
    "math",
    "numbers",
    "operator",
    "random",
    "reprlib",
    "threading",
    "types",
    "weakref",
]
# A game that draws with pygame, arcade or matplotlib imports that itself.
EXTRAS = ["shapely", "zstandard", "PIL.Image", "PIL.ImageDraw", "PIL.ImageFont"]

hiddenimports = [
    *collect_submodules("pathfind", filter=lambda name: "__" not in name),
    *STANDARD,
    *filter(can_import_module, EXTRAS),
]
