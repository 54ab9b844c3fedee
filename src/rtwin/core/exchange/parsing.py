"""Reading what R's ``serialize`` writes, in versions 2 and 3.

See "Serialization Formats" in the R Internals manual. What is not data, such as a function inside
a saved model, is passed over and never evaluated.
"""

import codecs
import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.core.exchange.objects import DTYPES, NA_INTEGER, RObject, doubles_of, integer, null
from rtwin.core.exchange.streams import BinaryStream, Stream, TextStream
from rtwin.core.options import OPTIONS
from rtwin.core.vectors import coerce

VECTORS = {
    10: "logical",
    13: "integer",
    14: "double",
    15: "complex",
    16: "character",
    19: "list",
    24: "raw",
}
SYMBOL, PAIR, NULL = 1, 2, 254
HAS_ATTRIBUTES, HAS_TAG = 1 << 9, 1 << 10

_CALL, _BYTE_CODE, _REFERENCE = 6, 21, 255
# The types that are written as a chain of cells, and those that are written as their code alone.
_CHAINS = {PAIR: "list", 3: "function", 5: "promise", _CALL: "call", 17: "dots"}
_CONSTANTS = dict.fromkeys((241, 242, 250, 253), "environment") | {251: "symbol", 252: "symbol"}
# Byte code has marks of its own for calls: with attributes, met for the first time, and met again.
_WITH_ATTRIBUTES, _FIRST_MET, _MET_AGAIN = (239, 240), 244, 243
_CELLS_IN_CODE = (PAIR, _CALL, *_WITH_ATTRIBUTES, _FIRST_MET, _MET_AGAIN)


def parse(content: bytes, start: int = 0, errors: str = "surrogateescape") -> RObject:
    """The value that starts here. ``errors`` says what becomes of bytes that are not text.

    Damage raises a ValueError, a LookupError or an OverflowError.
    """
    stream: Stream
    match content[start : start + 2]:
        case b"X\n":
            stream = BinaryStream(content, start + 2, ">")
        case b"B\n":
            stream = BinaryStream(content, start + 2, "<")
        case b"A\n" | b"A\r":
            stream = TextStream(content, content.index(b"\n", start) + 1)
        case _:
            raise ValueError("unknown format")
    stream.errors = errors
    version, _, _ = stream.integer(), stream.integer(), stream.integer()
    if version not in (2, 3):
        raise ValueError(f"unknown version {version}")
    if version == 3:
        with contextlib.suppress(LookupError):
            native = codecs.lookup(stream.characters(stream.integer()).decode()).name
            stream.encoding = "utf-8" if native == "ascii" else native
    return _Parser(stream).item()


class _Parser:
    def __init__(self, stream: Stream) -> None:
        self._stream, self._integer = stream, stream.integer
        self._known: list[RObject] = []  # what a later reference can stand for

    def item(self, flags: int | None = None) -> RObject:
        flags = self._integer() if flags is None else flags
        code = flags & 0xFF
        if code in VECTORS:
            value = self._vector(VECTORS[code])
        elif code == NULL:
            return null()
        elif code == _REFERENCE:
            return self._known[((flags >> 8) or self._integer()) - 1]
        elif code in _CHAINS:
            return self._chain(flags)
        elif code in _CONSTANTS:
            return RObject(_CONSTANTS[code], "")
        elif code in _OTHERS:
            value = _OTHERS[code](self)
        else:
            raise ValueError(f"unknown type {code}")
        if flags & HAS_ATTRIBUTES:
            value.attributes = self._attributes()
        return _spelled_out(value) if value.attributes else value

    def _length(self) -> int:
        length = self._integer()
        if length < -1:
            raise ValueError("a negative length")
        return length if length >= 0 else self._integer() % 2**32 << 32 | self._integer() % 2**32

    def _vector(self, kind: str) -> RObject:
        length = self._length()
        if kind == "list":
            return RObject(kind, [self.item() for _ in range(length)])
        if kind == "character":
            return RObject(kind, self._stream.strings(length))
        numbers = self._stream.numbers(DTYPES[kind], length)
        if kind in ("double", "complex"):
            # R's NA starts as a signalling NaN, on which NumPy's arithmetic would warn.
            absent = np.isnan(numbers.view(np.float64)).nonzero()[0]
            if len(absent):
                numbers.view(np.uint64)[absent] |= np.uint64(1 << 51)
        return RObject(kind, numbers)

    def _cells(self, flags: int) -> tuple[list[str], list[RObject]]:
        """The tags and items of a chain. It can end in an item instead of NULL."""
        tags, items = [], []
        while flags & 0xFF in _CHAINS:
            if flags & HAS_ATTRIBUTES:
                self.item()
            tags.append(self.item().data if flags & HAS_TAG else "")
            items.append(self.item())
            flags = self._integer()
        if flags & 0xFF != NULL:
            tags.append("")
            items.append(self.item(flags))
        return tags, items

    def _attributes(self) -> dict[str, RObject]:
        return dict(zip(*self._cells(self._integer()), strict=True))

    def _chain(self, flags: int) -> RObject:
        tags, items = self._cells(flags)
        if flags & 0xFF != PAIR:
            return RObject(_CHAINS[flags & 0xFF], "")
        return RObject("list", items, {"names": RObject("character", tags)} if any(tags) else {})

    def _remembered(self, kind: str, description: Any = "", parts: int = 0) -> RObject:
        """Its parts, which are passed over, can refer to the value itself."""
        self._known.append(value := RObject(kind, description))
        for _ in range(parts):
            self.item()
        return value

    def symbol(self) -> RObject:
        return self._remembered("symbol", self._stream.string() or "")

    def environment(self) -> RObject:
        self._integer()  # whether it is locked
        return self._remembered("environment", parts=4)

    def named_environment(self) -> RObject:
        self._integer()
        self._stream.strings(self._length())
        return self._remembered("environment")

    def pointer(self) -> RObject:
        return self._remembered("externalptr", parts=2)

    def weak_reference(self) -> RObject:
        return self._remembered("weakref")

    def primitive(self) -> RObject:
        self._stream.characters(self._length())
        return RObject("function", "")

    def expression(self) -> RObject:
        self._vector("list")
        return RObject("expression", "")

    def byte_code(self) -> RObject:
        self._integer()  # how many calls occur more than once
        self._pass_code()
        return RObject("bytecode", "")

    def _pass_code(self) -> None:
        self.item()
        for _ in range(self._length()):
            if (mark := self._integer()) == _BYTE_CODE:
                self._pass_code()
            else:
                self._pass_constant(mark)

    def _pass_constant(self, mark: int) -> None:
        while mark in _CELLS_IN_CODE:
            if mark == _MET_AGAIN:
                self._integer()
                return
            if mark == _FIRST_MET:
                _, mark = self._integer(), self._integer()
            if mark in _WITH_ATTRIBUTES:
                self.item()
            self.item()  # the tag
            self._pass_constant(self._integer())
            mark = self._integer()
        self.item()

    def compact_vector(self) -> RObject:
        """ALTREP: the name of a class, what that needs to make the vector, and attributes."""
        name, state = self.item().data[0].data, self.item()
        value = _expanded(name, state.data)
        return RObject(value.type, value.data, self._attributes())


_OTHERS: dict[int, Callable[[_Parser], RObject]] = {
    SYMBOL: _Parser.symbol,
    4: _Parser.environment,
    7: _Parser.primitive,
    8: _Parser.primitive,
    20: _Parser.expression,
    _BYTE_CODE: _Parser.byte_code,
    22: _Parser.pointer,
    23: _Parser.weak_reference,
    25: lambda _: RObject("S4", ""),
    238: _Parser.compact_vector,
    **dict.fromkeys((247, 248, 249), _Parser.named_environment),
}


def _expanded(name: str, state: Any) -> RObject:
    if name in ("compact_intseq", "compact_realseq"):
        length, first, step = map(int, state)
        kind = "integer" if name == "compact_intseq" else "double"
        return RObject(kind, np.arange(first, first + length * step, step, dtype=DTYPES[kind]))
    if name == "deferred_string":
        return RObject("character", _as_character(state[0], int(state[1].data[0])))
    if name.startswith("wrap_"):
        wrapped: RObject = state[0]
        return wrapped
    raise ValueError(f"vectors of the class {name} are not implemented")


def _as_character(numbers: RObject, scipen: int) -> list[str | None]:
    """R put off ``as.character``, and noted the option that was in force."""
    if numbers.type == "integer":
        return [None if number == NA_INTEGER else str(number) for number in numbers.data.tolist()]
    ours, OPTIONS["scipen"] = OPTIONS["scipen"], scipen
    try:
        texts = coerce(doubles_of(numbers), "character").tolist()
    finally:
        OPTIONS["scipen"] = ours
    return [text if isinstance(text, str) else None for text in texts]


def _spelled_out(value: RObject) -> RObject:
    """Undo two shorthands: the worker's for what is not data, and R's for row names 1 to n."""
    if kind := value.strings("rtwin.opaque"):
        return RObject(kind[0], value.data[0])
    rows = value.attributes.get("row.names")
    if rows and rows.type == "integer" and len(rows) == 2 and rows.data[0] == NA_INTEGER:
        value.attributes["row.names"] = integer(np.arange(1, abs(int(rows.data[1])) + 1))
    return value
