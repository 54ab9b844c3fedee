"""Writing R's binary serialization format, version 2, for plain data.

See "Serialization Formats" in the R Internals manual.
"""

import struct

import numpy as np

from rtwin.core.exchange.objects import DTYPES, NA_INTEGER, RObject, integer
from rtwin.core.exchange.parsing import HAS_ATTRIBUTES, HAS_TAG, NULL, PAIR, SYMBOL, VECTORS, parse
from rtwin.core.exchange.streams import STRING, UTF8

_CODES = {name: code for code, name in VECTORS.items()}
_IS_OBJECT = 1 << 8

_INT, _TWO_INTS = struct.Struct("<i"), struct.Struct("<ii")
_HEADER = b"B\n" + struct.pack("<iii", 2, 0x30600, 0x20300)


def loads(message: bytearray) -> RObject:
    """Read what R's `serialize(x, NULL, xdr = FALSE, version = 2)` wrote."""
    return parse(bytes(message))


def dumps(value: RObject) -> bytes:
    """Write what R's `unserialize` reads."""
    parts: list[bytes | memoryview] = [_HEADER]
    _write(value, parts)
    return b"".join(parts)


def dumps_variables(variables: dict[str, RObject]) -> bytes:
    """Write what R's `load` reads."""
    parts: list[bytes | memoryview] = [b"RDB2\n", _HEADER]
    _write_pairs(variables, parts)
    return b"".join(parts)


def _write(value: RObject, parts: list[bytes | memoryview]) -> None:
    if value.type == "NULL":
        parts.append(_INT.pack(NULL))
        return
    if value.type not in _CODES:
        raise TypeError(f"R has no value for {value.data or 'a function'}")
    flags = _CODES[value.type]
    flags |= HAS_ATTRIBUTES * bool(value.attributes) | _IS_OBJECT * bool(value.classes)
    parts.append(_TWO_INTS.pack(flags, len(value)))
    if value.type == "list":
        for item in value.data:
            _write(item, parts)
    elif value.type == "character":
        written = {text: _string_bytes(text) for text in dict.fromkeys(value.data)}
        parts.append(b"".join(map(written.__getitem__, value.data)))
    else:
        parts.append(np.ascontiguousarray(value.data, DTYPES[value.type]).data)
    if value.attributes:
        _write_pairs(value.attributes, parts)


def _write_pairs(pairs: dict[str, RObject], parts: list[bytes | memoryview]) -> None:
    for name, value in pairs.items():
        parts += (_TWO_INTS.pack(PAIR | HAS_TAG, SYMBOL), _string_bytes(name))
        _write(_compact_rows(value) if name == "row.names" else value, parts)
    parts.append(_INT.pack(NULL))


def _compact_rows(rows: RObject) -> RObject:
    """Only in this form does R take row names 1 to n for automatic ones."""
    count = len(rows)
    if rows.type == "integer" and count and np.array_equal(rows.data, np.arange(1, count + 1)):
        return integer([NA_INTEGER, -count])
    return rows


def _string_bytes(text: str | None) -> bytes:
    if text is None:
        return _TWO_INTS.pack(STRING, -1)
    if "\0" in text:
        raise ValueError(f"a string in R cannot hold the character NUL: {text[:40]!r}")
    data = text.encode("utf-8", "surrogateescape")
    return _TWO_INTS.pack(STRING | UTF8, len(data)) + data
