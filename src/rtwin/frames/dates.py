"""Dates, which are NumPy's ``datetime64[D]``."""

import calendar
import datetime
import functools
import re
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, string_array, with_attributes_of
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.vectors import Value, VectorLike, as_doubles, as_vector, result
from rtwin.frames.coding import as_labels

# Spelled out, since the `calendar` module's names follow the locale.
_MONTHS = ["January", "February", "March", "April", "May", "June", "July", "August"]
_MONTHS += ["September", "October", "November", "December"]
_DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_EPOCH = datetime.date(1970, 1, 1).toordinal()
_NOT_A_TIME = np.iinfo(np.int64).min
_COMPOUNDS = {"%F": "%Y-%m-%d", "%D": "%m/%d/%y", "%T": "%H:%M:%S", "%R": "%H:%M", "%h": "%b"}


def _words(names: list[str]) -> str:
    return "|".join(f"{name}|{name[:3]}" for name in names)


_FIELDS = {
    "Y": r" *(?P<year>\d{1,4}+)",
    "y": r" *(?P<short_year>\d{1,2}+)",
    "m": r" *(?P<month>\d{1,2}+)",
    "j": r" *(?P<day_of_year>\d{1,3}+)",
    "%": "%",
    **dict.fromkeys("de", r" *(?P<day>\d{1,2}+)"),
    **dict.fromkeys("bB", f"(?P<month_name>{_words(_MONTHS)})"),
    **dict.fromkeys("aA", f"(?:{_words(_DAYS)})"),
    **dict.fromkeys("HIMS", r" *\d{1,2}+"),
    "p": "[AP]M",
}


@functools.lru_cache(maxsize=64)
def _pattern(form: str) -> re.Pattern[str]:
    """A format as an expression. Unlike Python's ``strptime``, R's ignores what follows a match."""
    pieces = []
    for token in re.findall("%.|.", re.sub("%.", lambda m: _COMPOUNDS.get(m[0], m[0]), form)):
        if len(token) == 2 and token[1] not in _FIELDS:
            raise RError(f"the format code '{token}' is not implemented for reading dates")
        literal = r"\s*" if token.isspace() else f"(?-i:{re.escape(token)})"
        pieces.append(_FIELDS[token[1]] if len(token) == 2 else literal)
    try:
        return re.compile("".join(pieces), re.IGNORECASE | re.ASCII)
    except re.error:
        raise RError(f"the format '{form}' gives a part of the date twice") from None


def _day_number(text: Any, pattern: re.Pattern[str]) -> int:
    match = pattern.match(text) if isinstance(text, str) else None
    if match is None:
        return _NOT_A_TIME
    found = match.groupdict()
    if "short_year" in found:
        year = (int(found["short_year"]) - 69) % 100 + 1969
    else:
        year = int(found["year"]) if "year" in found else datetime.date.today().year
    if "month_name" in found:
        found["month"] = [name[:3] for name in _MONTHS].index(found["month_name"][:3].title()) + 1
    try:
        if "day_of_year" not in found:
            return datetime.date(year, int(found["month"]), int(found["day"])).toordinal() - _EPOCH
        if 1 <= int(found["day_of_year"]) <= 365 + calendar.isleap(year):
            return datetime.date(year, 1, 1).toordinal() - _EPOCH + int(found["day_of_year"]) - 1
    except (ValueError, KeyError):
        pass
    return _NOT_A_TIME


def _parsed(texts: list[Any], form: str | None, tried: VectorLike, optional: bool) -> Array:
    if form is None:
        first = next((text for text in texts if isinstance(text, str) and text), None)
        fitting = (f for f in as_labels(tried) if _day_number(first, _pattern(f)) != _NOT_A_TIME)
        form = next(fitting, None)
        if form is None and first is not None and not optional:
            raise RError(
                f"character string is not in a standard unambiguous format: for {first!r}, "
                'pass a format such as "%d.%m.%Y"'
            )
    pattern = _pattern("%F" if form is None else form)
    days = {text: _day_number(text, pattern) for text in set(texts)}
    return np.fromiter(map(days.__getitem__, texts), np.int64, len(texts)).view("M8[D]")


@public("bits")
def as_Date(
    x: VectorLike,
    format: str | None = None,
    tryFormats: VectorLike = ("%Y-%m-%d", "%Y/%m/%d"),
    optional: bool = False,
    *,
    origin: VectorLike = None,
) -> Value:
    """Text, or numbers of days since ``origin`` (1970-01-01), as ``datetime64[D]``.

    Text that does not fit ``format``, such as ``"%d/%m/%Y"``, is NA, which is NumPy's ``NaT``.
    """
    if isinstance(x, datetime.date):
        return np.datetime64(x.isoformat()[:10])
    values = as_vector(x)
    if values.dtype.kind == "O":
        dates = _parsed(values.tolist(), format, tryFormats, optional)
    elif values.dtype.kind == "M":
        dates = np.asarray(values).astype("M8[D]")
    else:
        start = format if origin is None else origin
        days = np.floor(as_doubles(values) + (0 if start is None else as_doubles(as_Date(start))))
        dates = np.where(np.isfinite(days), days, _NOT_A_TIME).astype(np.int64).view("M8[D]")
    return result(with_attributes_of(values, dates, keep_class=False))


@public("own", "Sys.Date")
def Sys_Date() -> np.datetime64:
    """Today's date."""
    return np.datetime64(datetime.date.today())


def _date_names(x: VectorLike, unit: str, shift: int, names: list[str], abbreviate: bool) -> Value:
    dates = np.asarray(as_vector(x))
    if dates.dtype.kind != "M":
        raise RError("'x' must hold dates: convert it with as_Date() first")
    labels = string_array([*(name[:3] if abbreviate else name for name in names), NA])
    places = (dates.astype(unit).view(np.int64) + shift) % len(names)
    return result(labels[np.where(np.isnat(dates), -1, places)])


@public("text")
def weekdays(x: VectorLike, abbreviate: bool = False) -> Value:
    """The English name of each date's day of the week."""
    return _date_names(x, "M8[D]", 3, _DAYS, abbreviate)


@public("text")
def months(x: VectorLike, abbreviate: bool = False) -> Value:
    """The English name of each date's month."""
    return _date_names(x, "M8[M]", 0, _MONTHS, abbreviate)
