"""Reading and writing plain text."""

import contextlib
import importlib
import io
import os
from pathlib import Path
from typing import IO, Any, TypeAlias

from rtwin.core import conditions
from rtwin.core.arrays import string_array
from rtwin.core.conditions import RError
from rtwin.core.files import replacing
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike, result
from rtwin.frames.coding import as_labels

File: TypeAlias = str | os.PathLike[str] | IO[Any]

_COMPRESSORS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
_ENCODINGS = dict.fromkeys(("", "unknown", "utf-8", "utf8", "utf-8-bom"), "utf-8-sig")
_ENCODINGS["ucs-2le"] = "utf-16"
_DOWNLOAD_SECONDS = 60


def source_bytes(file: str | os.PathLike[str]) -> bytes:
    """What a file or web address holds."""
    name = os.fspath(file)
    try:
        if name.startswith(("http://", "https://", "file://")):
            from urllib.request import urlopen

            with urlopen(name, timeout=_DOWNLOAD_SECONDS) as response:
                return bytes(response.read())
        return Path(name).expanduser().read_bytes()
    except OSError as error:
        raise RError(f"cannot open file '{name}': {error.strerror or error}") from error


def source_text(file: File | None, text: VectorLike, encoding: str, skip: int = 0) -> str:
    """A file, open file or ``text``, with plain line ends and without its first lines."""
    if (file is None) == (text is None):
        raise RError("give either 'file' or 'text'")
    if isinstance(file, str | os.PathLike):
        content: str | bytes = _decompressed(source_bytes(file), os.path.splitext(file)[1])  # noqa: PTH122
    else:
        content = "\n".join(as_labels(text)) + "\n" if file is None else file.read()
    if isinstance(content, bytes):
        content = _decoded(content, encoding)
    if "\r" in content:
        content = io.StringIO(content, newline=None).read()
    return "".join(content.split("\n", skip)[skip:]) if skip else content


def _decompressed(content: bytes, suffix: str) -> bytes:
    if suffix not in _COMPRESSORS:
        return content
    return bytes(importlib.import_module(_COMPRESSORS[suffix]).decompress(content))


def _decoded(content: bytes, encoding: str) -> str:
    try:
        return content.decode(_ENCODINGS.get(encoding.lower(), encoding))
    except LookupError:
        raise RError(f"unknown encoding '{encoding}'") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise RError(
            f"line {line} is not {error.encoding} text: name the file's encoding, such as "
            'fileEncoding="windows-1252" or "UTF-16"; a workbook must first be saved as CSV'
        ) from None


def write_bytes(content: bytes, file: str | os.PathLike[str], *, append: bool = False) -> None:
    """Add to the end of a file, or replace it. A failed write leaves the old file whole."""
    path = Path(file).expanduser()
    try:
        with (
            contextlib.nullcontext(path) if append else replacing(path) as target,
            target.open("ab") as stream,
        ):
            stream.write(content)
    except OSError as error:
        raise RError(f"cannot open file '{file}': {error.strerror or error}") from error


@public("bits")
def readLines(con: File, n: int = -1, *, warn: bool = True, encoding: str = "unknown") -> Value:
    """The lines of a text file, or its first ``n``."""
    text = source_text(con, None, encoding)
    lines = text.removesuffix("\n").split("\n") if text else []
    if warn and text[-1:] not in ("", "\n") and not 0 <= n < len(lines):
        conditions.warn(f"incomplete final line found on '{con}'")
    return result(string_array(lines if n < 0 else lines[: int(n)]))
