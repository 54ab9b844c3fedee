"""The numbers and strings of a serialized R value, in its binary and its text spelling."""

import codecs
import struct
from abc import ABC, abstractmethod
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from rtwin.core.exchange.objects import NA_INTEGER, NA_REAL

STRING = 9
_LATIN1, UTF8 = 1 << 14, 1 << 15
_MANY = 200
_WINDOW = 1 << 17


class Stream(ABC):
    """Reading past the end, or what is not there, raises a ValueError or a LookupError."""

    encoding = "utf-8"  # of the strings that name none
    errors = "surrogateescape"

    @abstractmethod
    def integer(self) -> int: ...

    @abstractmethod
    def numbers(self, dtype: np.dtype[Any], count: int) -> NDArray[Any]: ...

    @abstractmethod
    def characters(self, size: int) -> bytes: ...

    def string(self) -> str | None:
        flags, size = self.integer(), self.integer()
        if flags & 0xFF != STRING or size < -1:
            raise ValueError("a string was expected")
        if size < 0:
            return None
        encoding = "latin-1" if flags & _LATIN1 else "utf-8" if flags & UTF8 else self.encoding
        return self.characters(size).decode(encoding, self.errors)

    def strings(self, count: int) -> list[str | None]:
        return [self.string() for _ in range(count)]


class BinaryStream(Stream):
    """``order`` is ">" for XDR, and "<" for R's native format."""

    def __init__(self, content: bytes, start: int, order: Literal["<", ">"]) -> None:
        self._content, self._at, self._order = content, start, order
        self._unpack = struct.Struct(f"{order}i").unpack_from

    def integer(self) -> int:
        try:
            number: int = self._unpack(self._content, self._at)[0]
        except struct.error:
            raise ValueError("it ends too early") from None
        self._at += 4
        return number

    def numbers(self, dtype: np.dtype[Any], count: int) -> NDArray[Any]:
        stored = np.frombuffer(self._content, dtype.newbyteorder(self._order), count, self._at)
        self._at += stored.nbytes
        return stored.astype(dtype)

    def characters(self, size: int) -> bytes:
        self._at += size
        if self._at > len(self._content):
            raise ValueError("it ends too early")
        return self._content[self._at - size : self._at]

    def strings(self, count: int) -> list[str | None]:
        """Equal strings become one object, as they are in R, unless few are equal."""
        found: list[str | None] = []
        shared: dict[str | None, str | None] = {}
        while (left := count - len(found)) > 0:
            run = self._run_of_strings(left) if left > _MANY else []
            if len(run) < _MANY:
                run += super().strings(min(left - len(run), _MANY))
            is_varied = len(shared) > max(len(found) // 2, 10_000)
            found += run if is_varied else map(shared.setdefault, run, run)
        return found

    def _run_of_strings(self, most: int) -> list[str | None]:
        """As many of the next strings as can be read at once."""
        size = min(len(self._content) - self._at, _WINDOW, 64 * most)
        window = np.frombuffer(self._content, np.uint8, size, self._at)
        if size < 8:
            return []
        starts, flags, sizes = (part[:most] for part in _string_headers(window, self._order))
        ends = starts + 8 + sizes.clip(0)
        # Each must start where the last one ended, which proves that none is a look-alike.
        is_sound = (starts == np.concatenate(([0], ends[:-1]))) & (flags & _LATIN1 == 0)
        if self.encoding != "utf-8":
            is_sound &= flags != STRING
        count = len(starts) if is_sound.all() else int(is_sound.argmin())
        if not count:
            return []
        text = window[: ends[count - 1]].copy()
        is_kept = np.ones(len(text), np.bool_)
        text[starts[:count]] = 0
        for offset in range(1, 8):
            is_kept[offset:][starts[:count]] = False
        run: list[Any] = text[is_kept][1:].tobytes().decode("utf-8", self.errors).split("\0")
        if len(run) != count:
            raise ValueError("a string holds the character NUL")
        for place in (sizes[:count] < 0).nonzero()[0].tolist():
            run[place] = None
        self._at += len(text)
        return run


def _string_headers(window: NDArray[np.uint8], order: str) -> tuple[NDArray[Any], ...]:
    """The place, flags and size of whatever looks like a whole string that follows another."""
    words = np.ndarray(len(window) - 3, f"{order}i4", window, strides=(1,))
    types = window[3:-4] if order == ">" else window[:-7]
    starts = (types == STRING).nonzero()[0]
    sizes = words[starts + 4].astype(np.int64)
    ends = starts + 8 + sizes.clip(0)
    is_whole = (sizes >= -1) & (ends <= len(window))
    is_start = np.zeros(len(window) + 1, np.bool_)
    is_start[0] = is_start[ends[is_whole]] = True
    kept = is_whole & is_start[starts]
    return starts[kept], words[starts[kept]], sizes[kept]


class TextStream(Stream):
    """What ``ascii = TRUE`` writes: a line for each number, and for each string with escapes."""

    def __init__(self, content: bytes, start: int) -> None:
        self._lines, self._at = content[start:].splitlines(), 0

    def _next(self, count: int) -> list[bytes]:
        self._at += count
        if self._at > len(self._lines):
            raise ValueError("it ends too early")
        return self._lines[self._at - count : self._at]

    def integer(self) -> int:
        return _integer(self._next(1)[0])

    def numbers(self, dtype: np.dtype[Any], count: int) -> NDArray[Any]:
        if dtype.kind == "u":
            return np.array([int(word, 16) for word in self._next(count)], dtype)
        if dtype.kind == "i":
            return np.array(list(map(_integer, self._next(count))), dtype)
        words = self._next(count * dtype.itemsize // 8)
        return np.array(list(map(_double, words)), np.float64).view(dtype)

    def characters(self, size: int) -> bytes:
        # Python's escapes are C's, except for the question mark.
        parts = [part.replace(rb"\?", b"?") for part in self._next(1)[0].split(rb"\\")]
        text = codecs.decode(rb"\\".join(parts), "unicode_escape").encode("latin-1")
        if len(text) != size:
            raise ValueError("a string does not have its stated length")
        return text


def _integer(word: bytes) -> int:
    return NA_INTEGER if word == b"NA" else int(word)


def _double(word: bytes) -> float:
    if word == b"NA":
        return float(NA_REAL)
    return float.fromhex(word.decode()) if b"x" in word else float(word)
