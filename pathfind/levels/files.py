"""Opens level files and checks their values, so that every fault becomes an error that names the file."""

import json
import os
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ..core.errors import MissingExtraError
from .errors import LevelError, LevelNotFoundError

Word = TypeVar("Word", bound=str)

MAX_FILE_BYTES = 2**30

# What Python raises when a parsed document lacks the structure that its format promises.
_WRONG_STRUCTURE = (TypeError, AttributeError, IndexError, ArithmeticError)


@contextmanager
def blame(path: Path) -> Iterator[None]:
    """Turn a failure to make sense of a file into a `LevelError` that starts with its name."""
    try:
        yield
    except (LevelError, MissingExtraError) as error:  # such as from a file that this one refers to
        raise type(error)(f"{path}: {error}") from error.__cause__
    except FileNotFoundError as error:
        raise LevelNotFoundError(f"{path}: there is no such file.") from error
    except OSError as error:
        raise LevelError(f"{path}: cannot be read ({error.strerror}).") from error
    except (expat.ExpatError, json.JSONDecodeError, UnicodeError, zlib.error) as error:
        raise LevelError(f"{path}: the file is damaged or cut off ({error}).") from error
    except RecursionError:
        raise LevelError(f"{path}: its contents are nested too deeply.") from None
    except KeyError as error:
        raise LevelError(f"{path}: the entry {error} is missing.") from error
    except _WRONG_STRUCTURE as error:
        raise LevelError(f"{path}: an entry is not what the format asks for ({error}).") from error
    except (ValueError, LookupError) as error:
        raise LevelError(f"{path}: {error}") from error


def read_document(path: Path) -> Element | dict[str, Any] | bytes:
    """A file as an XML tree or a JSON object, or its bytes if it is neither."""
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):  # a pipe or a device might never end
        raise ValueError("this is not an ordinary file.")
    if status.st_size > MAX_FILE_BYTES:
        raise ValueError(f"the file has {status.st_size:,} bytes, and the limit is {MAX_FILE_BYTES:,}.")
    data = path.read_bytes()
    if not data:
        raise ValueError("the file is empty.")
    first = data[:4096].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1]
    if first == b"{":
        return dict(json.loads(data))
    return _parse_xml(data) if first == b"<" else data


def _parse_xml(data: bytes) -> Element:
    builder = TreeBuilder()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.StartDoctypeDeclHandler = _refuse_definitions
    parser.Parse(data, True)
    return builder.close()


def _refuse_definitions(name: str, system: str | None, public: str | None, has_definitions: bool) -> None:
    # No editor writes them, and they let a few bytes expand without bound.
    if has_definitions:
        raise ValueError("its DOCTYPE defines XML entities or defaults. Remove the DOCTYPE.")


def referred_path(base: Path, reference: object) -> Path:
    """The file that `base` refers to."""
    return base.parent / text(reference, "a file name").replace("\\", "/")


def text(value: object, name: str) -> str:
    """A string."""
    if not isinstance(value, str):
        raise ValueError(f"{name} must be text, not {value!r:.40}.")
    return value


def one_of(value: object, name: str, choices: tuple[Word, ...]) -> Word:
    """One of the words that a format allows."""
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r:.40}.")
    return choices[choices.index(value)]
