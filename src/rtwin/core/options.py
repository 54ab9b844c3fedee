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
    "max_print": 99999,
    "show_signif_stars": True,
    "contrasts": ("contr.treatment", "contr.poly"),
    "mc_cores": None,
    "brms_version": "2.23",
}
DEFAULTS = dict(OPTIONS)

_WHOLE_RANGES = {
    "digits": (0, 22),
    "width": (10, 10000),
    "scipen": (-9, 9999),
    "max_print": (1, 2**31 - 1),
}


def _checked(name: str, value: Any) -> Any:
    if name not in OPTIONS:
        raise RError(f"option '{name}' is not implemented; the options are {', '.join(OPTIONS)}")
    if name not in _WHOLE_RANGES:
        return value
    lowest, highest = _WHOLE_RANGES[name]
    if name == "scipen":
        value = min(max(value, lowest), highest)
    if isinstance(value, str) or value is None or not lowest <= value < highest + 1:
        raise RError(f"invalid '{name}' parameter, allowed {lowest}...{highest}")
    return int(value)


@public("own")
def options(saved: Mapping[str, Any] | None = None, /, **changes: Any) -> dict[str, Any]:
    """Set ``digits``, ``width``, ``scipen`` and other options, and return their old values.

    Pass that result back to restore them. With no arguments, return every option.
    """
    wanted = {name.replace(".", "_"): value for name, value in {**(saved or {}), **changes}.items()}
    checked = {name: _checked(name, value) for name, value in wanted.items()}
    previous = {name: OPTIONS[name] for name in checked or OPTIONS}
    OPTIONS.update(checked)
    return previous


@public("own")
def getOption(x: str, default: Any = None) -> Any:
    """The value of one option."""
    return OPTIONS.get(x.replace(".", "_"), default)
