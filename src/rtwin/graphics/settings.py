"""R's graphical parameters: their defaults, and what values they take (``?par``)."""

import math
import re
from collections.abc import Callable
from typing import Any

from rtwin.core.conditions import RError
from rtwin.core.missing import NA
from rtwin.core.vectors import VectorLike, as_doubles
from rtwin.graphics.colours import as_colours, codes_or_values
from rtwin.graphics.shapes import Dashes

_TEXT_PARTS = ("axis", "lab", "main", "sub")

DEFAULTS: dict[str, Any] = {
    "adj": 0.5,
    "ann": True,
    "ask": False,
    "bg": "transparent",
    "bty": "o",
    "cex": 1.0,
    **{f"cex_{part}": 1.2 if part == "main" else 1.0 for part in _TEXT_PARTS},
    "col": "black",
    **{f"col_{part}": "black" for part in _TEXT_PARTS},
    "family": "",
    "fg": "black",
    "font": 1,
    **{f"font_{part}": 2 if part == "main" else 1 for part in _TEXT_PARTS},
    "lab": (5, 5, 7),
    "las": 0,
    "lend": "round",
    "ljoin": "round",
    "lty": "solid",
    "lwd": 1.0,
    "mar": (5.1, 4.1, 4.1, 2.1),
    "mex": 1.0,
    "mfrow": (1, 1),
    "mgp": (3.0, 1.0, 0.0),
    "new": False,
    "oma": (0.0, 0.0, 0.0, 0.0),
    "pch": 1,
    "ps": 12,
    "pty": "m",
    "srt": 0.0,
    "tck": NA,
    "tcl": -0.5,
    "xaxp": (0.0, 1.0, 5.0),
    "xaxs": "r",
    "xaxt": "s",
    "xpd": False,
    "yaxp": (0.0, 1.0, 5.0),
    "yaxs": "r",
    "yaxt": "s",
}
# R's graphical parameters that have no effect here, and so can only keep their defaults.
FIXED = {
    "crt": 0.0,
    "err": 0,
    "lheight": 1.0,
    "lmitre": 10.0,
    "mkh": 0.001,
    "smo": 1.0,
    "ylbias": 0.2,
}
_MISSING_ARGUMENTS = """
    ci_type col_hor col_vert conf_args cook_col cook_legendChanges cook_levels cook_lty cex_caption
    cex_oma_main equilogs extend_ylim_f fillOddEven fin fixed gcolor gpch hadj horInd horOdd inside
    iter_smooth label_pos leg_bg leg_bty lex_order line_main max_mfrow medpch method nintLog
    notch_frac oldstyle omd outer outlty outwex padj panel pin plt qqline text_panel tol_ylab
    useRaster verInd verOdd verbose vfont xaxlabels xgap_axis xtick xval yaxlabels ygap_axis ylevels
"""
NOT_IMPLEMENTED = frozenset((*FIXED, *_MISSING_ARGUMENTS.split()))

_LINE_TYPES: dict[str, Dashes] = {
    "blank": None,
    "solid": (),
    "dashed": (4, 4),
    "dotted": (1, 3),
    "dotdash": (1, 3, 4, 3),
    "longdash": (7, 3),
    "twodash": (2, 2, 6, 2),
}
_LINE_TYPE_NAMES = list(_LINE_TYPES)


def line_type_name(value: Any) -> str:
    """The name of a line type that may be given by number."""
    if isinstance(value, str):
        return value
    if value < 0:
        raise RError(f"invalid line type: {value}")
    return _LINE_TYPE_NAMES[(int(value) - 1) % 6 + 1] if value >= 1 else "blank"


def _dashes(value: Any) -> Dashes:
    name = line_type_name(value)
    if name in _LINE_TYPES:
        return _LINE_TYPES[name]
    if not re.fullmatch("([1-9a-fA-F]{2}){1,4}", name):
        raise RError(f"invalid line type '{name}': must be a name or 2, 4, 6 or 8 non-zero digits")
    return tuple(int(digit, 16) for digit in name)


def as_dashes(lty: VectorLike) -> list[Dashes]:
    if type(lty) is str and lty in _LINE_TYPES:
        return [_LINE_TYPES[lty]]
    return [_dashes(value) for value in codes_or_values(lty)] or [()]


def as_symbols(pch: VectorLike) -> list[int | str | None]:
    """Each of R's symbols as a number to 25 or a character, or None for nothing."""
    if type(pch) is int:
        return [_symbol(pch)]
    values = codes_or_values(pch)
    known = {value: _symbol(value) for value in set(values) if value == value}
    return [known.get(value) for value in values] or [1]


def _symbol(value: Any) -> int | str | None:
    if isinstance(value, str):
        return value[:1].strip() or None
    code = int(value)
    if 0 <= code <= 25:
        return code
    return chr(abs(code)) if 32 < abs(code) < 0xD800 else None


def as_numbers(value: VectorLike) -> list[float]:
    """A numeric parameter such as ``lwd``, as a list that is not empty."""
    if type(value) is float or type(value) is int:
        return [value]
    return as_doubles(codes_or_values(value)).tolist() or [1.0]


def numbers(count: int, lowest: float = -math.inf, highest: float = math.inf) -> Callable[..., Any]:
    """The check for a parameter of so many numbers, within bounds."""

    def check(value: VectorLike) -> Any:
        values = as_numbers(value)
        if len(values) != count or not all(lowest <= v <= highest for v in values):
            raise ValueError
        return float(values[0]) if count == 1 else tuple(map(float, values))

    return check


def whole(count: int, lowest: int, highest: float = 1e6) -> Callable[..., Any]:
    check = numbers(count, lowest, highest)
    return lambda value: int(check(value)) if count == 1 else tuple(map(int, check(value)))


def _letter(letters: str) -> Callable[..., str]:
    def check(value: Any) -> str:
        if not isinstance(value, str) or not value or value[0] not in letters:
            raise ValueError
        return value[0]

    return check


def _one_of(*names: str) -> Callable[..., str]:
    return lambda value: names[names.index(value) if isinstance(value, str) else int(value)]


def _colour(value: VectorLike) -> Any:
    first = codes_or_values(value)[0]
    code = as_colours(first)[0]
    return first if isinstance(first, str) else code.removesuffix("FF")


def _line_type(value: VectorLike) -> str:
    (only,) = codes_or_values(value)
    _dashes(only)
    return line_type_name(only)


_CHECKS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("ann", "ask", "new", "xlog", "ylog"), bool),
    **{name: numbers(1, 1e-9) for name in DEFAULTS if name.startswith(("cex", "mex"))},
    **{name: _colour for name in DEFAULTS if name.startswith(("col", "fg", "bg"))},
    **{name: whole(1, 1, 5) for name in DEFAULTS if name.startswith("font")},
    **dict.fromkeys(("mar", "oma", "mai", "omi"), numbers(4, 0)),
    **dict.fromkeys(("mgp", "xaxp", "yaxp"), numbers(3)),
    **dict.fromkeys(("mfrow", "mfcol"), whole(2, 1, 200)),
    **dict.fromkeys(("tck", "tcl"), lambda value: float(as_numbers(value)[0])),
    **dict.fromkeys(("xaxs", "yaxs"), _letter("ri")),
    **dict.fromkeys(("xaxt", "yaxt"), _letter("sltn")),
    "adj": numbers(1, 0, 1),
    "bty": _letter("oOlL7cC[]uUn"),
    "family": str,
    "fig": numbers(4, 0, 1),
    "lab": whole(3, 1),
    "las": whole(1, 0, 3),
    "lend": _one_of("round", "butt", "square"),
    "ljoin": _one_of("round", "mitre", "bevel"),
    "lty": _line_type,
    "lwd": numbers(1, 0),
    "mfg": lambda value: whole(2, 1)(as_numbers(value)[:2]),
    "pch": lambda value: as_symbols(value)[0],
    "ps": whole(1, 1),
    "pty": _letter("ms"),
    "srt": numbers(1),
    "usr": numbers(4),
    "xpd": lambda value: bool(value) if value == value else NA,
}
SETTABLE = frozenset(_CHECKS)


def checked(name: str, value: VectorLike) -> Any:
    """The value of a parameter in the form in which it is kept."""
    try:
        return _CHECKS[name](value)
    except RError:
        raise
    except (ValueError, IndexError, TypeError):
        r_name = name.replace("_", ".")
        message = f'invalid value specified for graphical parameter "{r_name}": {value!r}'
        raise RError(message) from None
