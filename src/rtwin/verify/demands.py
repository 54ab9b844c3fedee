"""What a twin's chunk options demand of a comparison."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rtwin.documents import DocumentError
from rtwin.verify.rules import Rules

DEFAULT_SEEDS = 5000

_RULES = ("level", "tolerance", "absolute", "model")
OPTIONS = (*_RULES, "ignore", "skip", "rename", "random", "seeds")
_SKIPPABLE = ("text", "plots", "warnings")
_FEWEST_SEEDS = 200


@dataclass(frozen=True)
class Demands:
    rules: Rules
    ignore: frozenset[str] = frozenset()
    """Variables to leave out, by either side's name."""
    skip: frozenset[str] = frozenset()
    rename: Mapping[str, str] = field(default_factory=dict)
    seeds: int | None = None
    """For a chunk that draws its own random numbers: how often to repeat it."""
    declared: Mapping[str, Any] = field(default_factory=dict)
    """The options as written, which the report shows."""


def read_demands(options: Mapping[str, Any], where: str) -> Demands:
    """Options that belong to knitr or Quarto pass unread; a misspelling of ours does not."""
    try:
        for name in options.keys() - {*OPTIONS, "label", "eval", "mode"}:
            if meant := difflib.get_close_matches(name.lower(), OPTIONS, n=1, cutoff=0.8):
                raise ValueError(f"there is no option {name!r}; did you mean {meant[0]!r}?")
        declared = {name: options[name] for name in OPTIONS if name in options}
        rules = {name: declared[name] for name in _RULES if name in declared}
        return Demands(
            Rules(model=rules.pop("model", None), **rules),
            _names(declared, "ignore"),
            _skipped(declared),
            _renames(declared),
            _seeds(declared),
            declared,
        )
    except ValueError as error:
        raise DocumentError(f"{where}: {error}") from None


def _names(declared: Mapping[str, Any], option: str) -> frozenset[str]:
    value = declared.get(option, [])
    names = [name.strip() for name in value.split(",")] if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ValueError(f"{option} takes names, as in `{option}: [a, b]`")
    return frozenset(names)


def _skipped(declared: Mapping[str, Any]) -> frozenset[str]:
    names = _names(declared, "skip")
    if not names <= set(_SKIPPABLE):
        raise ValueError(f"skip takes {', '.join(_SKIPPABLE)}; leave out a variable with `ignore`")
    return names


def _renames(declared: Mapping[str, Any]) -> dict[str, str]:
    renames = declared.get("rename", {})
    if not isinstance(renames, dict) or not all(isinstance(name, str) for name in renames.values()):
        raise ValueError("write renames as `rename: {r.name: python_name}`")
    return renames


def _seeds(declared: Mapping[str, Any]) -> int | None:
    if declared.get("random", "r") not in ("own", "r"):
        raise ValueError("random is `own`, for another generator than R's, or `r`")
    seeds = declared.get("seeds", DEFAULT_SEEDS)
    if not isinstance(seeds, int) or seeds < _FEWEST_SEEDS:
        raise ValueError(f"seeds must be a whole number of at least {_FEWEST_SEEDS}")
    return seeds if declared.get("random") == "own" else None
