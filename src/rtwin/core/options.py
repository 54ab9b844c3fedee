"""R's global options."""

from collections.abc import Mapping
from typing import Any

from rtwin.core.conditions import RError
from rtwin.core.levels import public

# Keyed by Python's spelling. Read it at each use, since `options` changes it in place.
OPTIONS: dict[str, Any] = {
    "digits": 7,
    "width": 80,
    "scipen": 0,
    "warn": 0,
    "max_print": 99999,
    "show_signif_stars": True,
    "contrasts": ("contr.treatment", "contr.poly"),
    "mc_cores": None,
    "brms_version": "2.23",
}
DEFAULTS = dict(OPTIONS)

# R's options that would change results, at the only values that rtwin has. As in R, any other
# name is merely stored.
_FIXED = {
    "OutDec": ".",
    "na_action": "na.omit",
    "stringsAsFactors": False,
    "show_coef_Pvalues": True,
    "useFancyQuotes": True,
}
_WHOLE_RANGES = {
    "digits": (0, 22),
    "width": (10, 10000),
    "scipen": (-9, 9999),
    "max_print": (1, 2**31 - 1),
}


def _checked(name: str, value: Any) -> Any:
    if name in _FIXED and value != _FIXED[name]:
        raise RError(f"option '{name}' is implemented only as {_FIXED[name]!r}")
    if name not in _WHOLE_RANGES:
        return value
    lowest, highest = _WHOLE_RANGES[name]
    if name == "scipen":
        value = min(max(value, lowest), highest)
    if isinstance(value, str) or value is None or not lowest <= value < highest + 1:
        raise RError(f"invalid '{name}' parameter, allowed {lowest}...{highest}")
    return int(value)


@public("own")
def options(saved: Mapping[str, Any] | str | None = None, /, **changes: Any) -> dict[str, Any]:
    """Set ``digits``, ``width``, ``scipen`` and other options, and return their old values.

    Pass that result back to restore them. A name alone asks for one option, and nothing for all.
    """
    if isinstance(saved, str):
        return {saved: getOption(saved)}
    wanted = {name.replace(".", "_"): value for name, value in {**(saved or {}), **changes}.items()}
    checked = {name: _checked(name, value) for name, value in wanted.items()}
    previous = {name: getOption(name) for name in checked or OPTIONS}
    OPTIONS.update(checked)
    return previous


@public("own")
def getOption(x: str, default: Any = None) -> Any:
    """The value of one option."""
    name = x.replace(".", "_")
    return OPTIONS.get(name, _FIXED.get(name, default))
