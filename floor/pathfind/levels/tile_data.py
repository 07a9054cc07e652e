"""Decodes a block of tile ids from any of the encodings that editors save."""

import zlib
from binascii import a2b_base64
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.errors import import_extra
from ._numbers import ids_from_list, ids_from_text
from .files import one_of, text

_ZLIB_OR_GZIP = zlib.MAX_WBITS + 32


def decode(
    data: Any, width: int, height: int, layer: str, encoding: object = "csv", compression: object = ""
) -> NDArray[np.uint32]:
    """The `[y, x]` array of a list of ids, or of their text."""
    try:
        if isinstance(data, list):
            ids = ids_from_list(data)
        elif one_of(encoding, "the encoding", ("csv", "base64")) == "csv":
            ids = ids_from_text(text(data, "the data").encode())
        else:
            ids = _unpack(a2b_base64(data), compression, 4 * width * height)
        if len(ids) != width * height:
            raise ValueError(f"it holds {len(ids):,} tiles, and {width}x{height} needs {width * height:,}.")
    except (ValueError, zlib.error) as error:
        raise ValueError(f"layer {layer!r}: {error}") from error
    return ids.reshape(height, width)


def _unpack(packed: bytes, compression: object, size: int) -> NDArray[np.uint32]:
    # One byte more than is due shows that there is too much, without unpacking the rest.
    if one_of(compression, "the compression", ("", "zlib", "gzip", "zstd")) == "zstd":
        packed = _unpack_zstd(packed, size + 1)
    elif compression:
        stream = zlib.decompressobj(_ZLIB_OR_GZIP)
        packed = stream.decompress(packed, size + 1)
        if len(packed) <= size and not stream.eof:
            raise ValueError("its compressed data is cut off.")
    if len(packed) > size:
        raise ValueError(f"its data unpacks to more than the {size // 4:,} tiles that it has room for.")
    return np.frombuffer(packed, "<u4", len(packed) // 4).astype(np.uint32, copy=False)


def _unpack_zstd(packed: bytes, most: int) -> bytes:
    zstandard = import_extra("zstandard", "zstandard", "A layer compressed with Zstandard")
    try:
        return bytes(zstandard.ZstdDecompressor().stream_reader(packed).read(most))
    except zstandard.ZstdError as error:
        raise ValueError(f"its compressed data is damaged ({error}).") from error
