"""R's own files: ``.rds`` for one value and ``.RData`` for several."""

import gzip
import importlib
import os
import re
from collections.abc import Callable
from typing import Any

from rtwin.core.conditions import RError
from rtwin.core.exchange import serial
from rtwin.core.exchange.from_python import from_python
from rtwin.core.exchange.parsing import parse
from rtwin.core.exchange.to_python import to_python
from rtwin.core.levels import public
from rtwin.core.vectors import Value
from rtwin.frames.text_files import source_bytes, write_bytes

Path = str | os.PathLike[str]

_COMPRESSORS = {b"\x1f\x8b": "gzip", b"BZ": "bz2", b"\xfd7": "lzma"}
_WORKSPACE = re.compile(rb"RD[ABX][23]\r?\n")


def _read(file: Path) -> tuple[Any, bool]:
    """What a file holds, and whether that is a workspace."""
    content = source_bytes(file)
    try:
        if compressor := _COMPRESSORS.get(content[:2]):
            content = importlib.import_module(compressor).decompress(content)
        if heading := _WORKSPACE.match(content):
            variables = parse(content, heading.end(), "replace").fields()
            return {name: to_python(value) for name, value in variables.items()}, True
        return to_python(parse(content, 0, "replace")), False
    except Exception as error:  # Damage can show at any step, and each has errors of its own.
        raise RError(
            f"cannot read '{file}': it is damaged, or not a file that R's saveRDS or save wrote "
            f"({type(error).__name__}: {error})"
        ) from error


@public("bits")
def readRDS(file: Path) -> Value:
    """The value in a file that `saveRDS` wrote, in R or here.

    Vectors, factors, dates, lists and frames come back whole; a fitted model is a dict of its
    fields.
    """
    value, is_workspace = _read(file)
    if is_workspace:
        raise RError(f"'{file}' holds named variables, as R's save writes them: read it with load")
    return value


@public("bits")
def load(file: Path) -> dict[str, Any]:
    """The variables in an ``.RData`` or ``.rda`` file, as a dict under R's names."""
    variables, is_workspace = _read(file)
    if not is_workspace:
        raise RError(f"'{file}' holds one value, as saveRDS writes it: read it with readRDS")
    return dict(variables)


@public("bits")
def saveRDS(object: Any, file: Path, *, compress: bool = True) -> None:
    """Save a vector, factor, list or frame for `readRDS`, in R or here.

    A failed write leaves the old file whole.
    """
    _write(lambda: serial.dumps(from_python(object)), file, compress)


@public("bits")
def save(*, file: Path, compress: bool = True, **variables: Any) -> None:
    """Save variables for `load`, in R or here: ``save(x=x, d=d, file="both.RData")``.

    A failed write leaves the old file whole.
    """
    if not variables:
        raise RError("nothing specified to be saved: give each variable as name=value")
    objects = {name: from_python(value) for name, value in variables.items()}
    _write(lambda: serial.dumps_variables(objects), file, compress)


def _write(serialize: Callable[[], bytes], file: Path, compress: bool | str) -> None:
    if not isinstance(compress, bool) and compress != "gzip":
        raise RError(f"compress={compress!r} is not implemented")
    try:
        content = serialize()
    except (TypeError, ValueError) as error:
        raise RError(f"cannot save this value: {error}") from None
    write_bytes(gzip.compress(content, 1, mtime=0) if compress else content, file)
