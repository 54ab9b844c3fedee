"""R's binary serialization format, version 2, for plain data.

See "Serialization Formats" in the R Internals manual. The worker replaces all that is not data
before it writes, which leaves a format small enough to read here at the speed of a memory copy.
"""

import struct

import numpy as np
from numpy.typing import NDArray

from rtwin.core.exchange.objects import DTYPES, NA_INTEGER, RObject, integer, null

_CODES = {
    "logical": 10,
    "integer": 13,
    "double": 14,
    "complex": 15,
    "character": 16,
    "list": 19,
    "raw": 24,
}
_TYPES = {code: name for name, code in _CODES.items()}
_SYMBOL, _PAIR, _STRING, _NULL, _REFERENCE = 1, 2, 9, 254, 255
_IS_OBJECT, _HAS_ATTRIBUTES, _HAS_TAG = 1 << 8, 1 << 9, 1 << 10
_LATIN1, _UTF8 = 1 << 14, 1 << 15

_INT, _TWO_INTS = struct.Struct("<i"), struct.Struct("<ii")
_HEADER = b"B\n" + struct.pack("<iii", 2, 0x30600, 0x20300)


def loads(message: bytearray) -> RObject:
    """Read what R's `serialize(x, NULL, xdr = FALSE, version = 2)` wrote."""
    return _Reader(message).item()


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


class _Reader:
    def __init__(self, message: bytearray) -> None:
        self._message = message
        self._at = len(_HEADER)
        self._symbols: list[str] = []

    def item(self) -> RObject:
        flags = self._int()
        if flags & 0xFF == _NULL:
            return null()
        kind, length = _TYPES[flags & 0xFF], self._int()
        if kind == "list":
            value = RObject(kind, [self.item() for _ in range(length)])
        elif kind == "character":
            value = RObject(kind, [self._string() for _ in range(length)])
        else:
            value = RObject(
                kind, np.frombuffer(self._message, DTYPES[kind], length, self._at).copy()
            )
            self._at += value.data.nbytes
            if kind in ("double", "complex"):
                quieten(value.data.view(np.float64))
        if flags & _HAS_ATTRIBUTES:
            while self._int() & 0xFF == _PAIR:
                name = self._symbol()
                value.attributes[name] = self.item()
            return spelled_out(value)
        return value

    def _int(self) -> int:
        self._at += 4
        number: int = _INT.unpack_from(self._message, self._at - 4)[0]
        return number

    def _string(self) -> str | None:
        flags, size = _TWO_INTS.unpack_from(self._message, self._at)
        start = self._at + 8
        self._at = start + max(size, 0)
        if size < 0:
            return None
        encoding = "latin-1" if flags & _LATIN1 else "utf-8"
        return self._message[start : self._at].decode(encoding, "surrogateescape")

    def _symbol(self) -> str:
        flags = self._int()
        if flags & 0xFF == _REFERENCE:
            return self._symbols[((flags >> 8) or self._int()) - 1]
        self._symbols.append(self._string() or "")
        return self._symbols[-1]


def quieten(values: NDArray[np.float64]) -> None:
    """R's NA starts as a signalling NaN, on which NumPy's arithmetic would warn."""
    values.view(np.uint64)[np.isnan(values)] |= np.uint64(1 << 51)


def spelled_out(value: RObject) -> RObject:
    """Undo two shorthands: the worker's for what is not data, and R's for row names 1 to n."""
    if kind := value.strings("rtwin.opaque"):
        return RObject(kind[0], value.data[0])
    rows = value.attributes.get("row.names")
    if rows and rows.type == "integer" and len(rows) == 2 and rows.data[0] == NA_INTEGER:
        value.attributes["row.names"] = integer(np.arange(1, abs(int(rows.data[1])) + 1))
    return value


def _write(value: RObject, parts: list[bytes | memoryview]) -> None:
    if value.type == "NULL":
        parts.append(_INT.pack(_NULL))
        return
    if value.type not in _CODES:
        raise TypeError(f"R has no value for {value.data or 'a function'}")
    flags = _CODES[value.type]
    flags |= _HAS_ATTRIBUTES * bool(value.attributes) | _IS_OBJECT * bool(value.classes)
    parts.append(_TWO_INTS.pack(flags, len(value)))
    if value.type == "list":
        for item in value.data:
            _write(item, parts)
    elif value.type == "character":
        parts.extend(map(_string_bytes, value.data))
    else:
        parts.append(np.ascontiguousarray(value.data, DTYPES[value.type]).data)
    if value.attributes:
        _write_pairs(value.attributes, parts)


def _write_pairs(pairs: dict[str, RObject], parts: list[bytes | memoryview]) -> None:
    for name, value in pairs.items():
        parts += (_TWO_INTS.pack(_PAIR | _HAS_TAG, _SYMBOL), _string_bytes(name))
        _write(_compact_rows(value) if name == "row.names" else value, parts)
    parts.append(_INT.pack(_NULL))


def _compact_rows(rows: RObject) -> RObject:
    """Only in this form does R take row names 1 to n for automatic ones."""
    count = len(rows)
    if rows.type == "integer" and count and np.array_equal(rows.data, np.arange(1, count + 1)):
        return integer([NA_INTEGER, -count])
    return rows


def _string_bytes(text: str | None) -> bytes:
    if text is None:
        return _TWO_INTS.pack(_STRING, -1)
    if "\0" in text:
        raise ValueError(f"a string in R cannot hold the character NUL: {text[:40]!r}")
    data = text.encode("utf-8", "surrogateescape")
    return _TWO_INTS.pack(_STRING | _UTF8, len(data)) + data
