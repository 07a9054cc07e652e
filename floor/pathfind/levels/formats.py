"""Tells a file's format from its contents, and hands it to that format's reader."""

from pathlib import Path
from xml.etree.ElementTree import Element

from .files import blame, read_document
from .ldtk import choose_level, read_ldtk
from .model import Contents
from .movingai import read_movingai
from .tiled import read_tiled
from .tmx import as_json


def read_level(path: Path, level: str | int | None, y_up: bool) -> Contents:
    with blame(path):
        document = read_document(path)
        if isinstance(document, Element):
            document = as_json(document)
        if isinstance(document, bytes):
            contents = read_movingai(document, path, y_up)
        elif document.keys() & {"levels", "worlds", "layerInstances"}:
            return read_ldtk(document, path, level, y_up)
        elif "layers" in document and document.get("type", "map") == "map":
            contents = read_tiled(document, path, y_up)
        elif (kind := document.get("type")) in ("tileset", "template", "world"):
            raise ValueError(f"this is a Tiled {kind}. Load a map that goes with it.")
        else:
            raise ValueError("this is not a Tiled map, an LDtk project or a Moving AI map.")
        contents.level_names = (contents.name,)
        choose_level(level, contents.level_names)
        return contents
