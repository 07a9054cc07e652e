"""Tells a file's format from its contents, and hands it to that format's reader."""

from pathlib import Path
from xml.etree.ElementTree import Element

from .files import blame, read_document
from .ldtk import choose_level, read_ldtk
from .model import Contents, Options
from .movingai import read_movingai
from .tiled import read_tiled
from .tmx import as_json


def read_level(path: Path, options: Options) -> Contents:
    with blame(path):
        document = read_document(path)
        if isinstance(document, Element):
            document = as_json(document)
        if isinstance(document, bytes):
            contents = read_movingai(document, path, options)
        elif document.keys() & {"levels", "worlds", "layerInstances"}:
            return read_ldtk(document, path, options)
        elif "layers" in document and "customFields" not in document and document.get("type", "map") == "map":
            contents = read_tiled(document, path, options)
        elif (kind := document.get("type")) in ("tileset", "template", "world"):
            raise ValueError(f"this is a Tiled {kind}. Load a map that goes with it.")
        elif "propertyTypes" in document:
            raise ValueError("this is a Tiled project. Load a map that goes with it.")
        elif document.keys() >= {"identifier", "entities", "customFields"}:
            raise ValueError(
                "this is LDtk's simplified export, which lacks entities' pivots and values' names. "
                "Load the .ldtk project that it was exported from."
            )
        else:
            raise ValueError("this is not a Tiled map, an LDtk project or a Moving AI map.")
        contents.level_names = (contents.name,)
        choose_level(options.level, contents.level_names)
        return contents
