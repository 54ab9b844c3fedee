"""R's own files: ``.rds`` for one value and ``.RData`` for several."""

import gzip
import os
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from rtwin.core.conditions import RError
from rtwin.core.exchange import serial
from rtwin.core.exchange.from_python import from_python
from rtwin.core.exchange.objects import DTYPES, NA_INTEGER, RObject, named_list, null
from rtwin.core.exchange.to_python import to_python
from rtwin.core.levels import public
from rtwin.core.vectors import Value
from rtwin.frames.text_files import source_bytes, write_bytes

Path = str | os.PathLike[str]

# By the names that the rdata library gives R's types.
_VECTORS = {"LGL": "logical", "INT": "integer", "REAL": "double", "CPLX": "complex", "RAW": "raw"}
_NOT_DATA = {"CLO": "function", "BUILTIN": "function", "ENV": "environment", "LANG": "call"}
_LATIN1 = 1 << 2


def _parsed(file: Path) -> Any:
    import rdata

    content = source_bytes(file)
    try:
        with warnings.catch_warnings(action="ignore"):
            return rdata.parser.parse_data(content).object
    except Exception as error:
        raise RError(
            f"cannot read '{file}': it is damaged, or not a file that R's saveRDS or save wrote "
            f"({type(error).__name__}: {error})"
        ) from error


def _text(node: Any) -> str | None:
    if node.value is None:
        return None
    return str(node.value.decode("latin-1" if node.info.gp & _LATIN1 else "utf-8", "replace"))


def _pairs(node: Any) -> Iterator[tuple[str, RObject]]:
    while node is not None and node.info.type.name == "LIST":
        tag = node.tag and (node.tag.referenced_object or node.tag)
        yield (tag and _text(tag.value)) or "", _converted(node.value[0])
        node = node.value[1]


def _converted(node: Any) -> RObject:
    """What is not data, such as a function inside a saved model, is never evaluated."""
    node = node.referenced_object or node
    kind = node.info.type.name
    if kind == "NILVALUE":
        return null()
    if kind == "LIST":
        return named_list(dict(_pairs(node)))
    if kind in _VECTORS:
        values = np.array(node.value, DTYPES[_VECTORS[kind]])
        if np.ma.is_masked(node.value):
            values[node.value.mask] = NA_INTEGER
        if kind == "REAL":
            serial.quieten(values)
        value = RObject(_VECTORS[kind], values)
    elif kind == "STR":
        value = RObject("character", list(map(_text, node.value)))
    elif kind == "VEC":
        value = RObject("list", list(map(_converted, node.value)))
    else:
        return RObject(_NOT_DATA.get(kind, kind.lower()), "")
    value.attributes = dict(_pairs(node.attributes))
    return serial.spelled_out(value)


@public("bits")
def readRDS(file: Path) -> Value:
    """The value in a file that `saveRDS` wrote, in R or here.

    Vectors, factors, dates, lists and frames come back whole; a fitted model is a dict of its
    fields.
    """
    node = _parsed(file)
    if node.info.type.name == "LIST" and node.tag is not None:
        raise RError(f"'{file}' holds named variables, as R's save writes them: read it with load")
    return to_python(_converted(node))


@public("bits")
def load(file: Path) -> dict[str, Any]:
    """The variables in an ``.RData`` or ``.rda`` file, as a dict under R's names."""
    node = _parsed(file)
    if node.info.type.name not in ("LIST", "NILVALUE"):
        raise RError(f"'{file}' holds one value, as saveRDS writes it: read it with readRDS")
    return {name: to_python(value) for name, value in _pairs(node)}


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
