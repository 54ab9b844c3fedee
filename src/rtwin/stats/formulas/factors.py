"""Factors as the models hold them, which is cheaper than a Categorical and needs no pandas."""

import dataclasses
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, Integers, string_array
from rtwin.core.missing import NA, missing
from rtwin.core.vectors import typeof
from rtwin.frames.coding import coded

# pandas hands a Categorical's dtype on through copies, subsets and data frames, so what
# `set_contrasts` assigns lives in this attribute of the dtype.
CONTRASTS_ATTRIBUTE = "r_contrasts"


@dataclasses.dataclass(slots=True)
class Factor:
    """``codes`` count from 0, with -1 for NA. ``source`` is the R type that it was made from."""

    codes: Integers
    levels: tuple[str, ...]
    ordered: bool = False
    contrasts: Any = None
    source: str = "factor"

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Any) -> "Factor":
        return Factor(self.codes[rows], self.levels, self.ordered, self.contrasts, self.source)

    def counts(self) -> Integers:
        """How often each level occurs."""
        return np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:]

    def with_levels(self, levels: tuple[str, ...]) -> "Factor":
        """The same values under other levels; NA where a value is not among them."""
        position = {level: code for code, level in enumerate(levels)}
        recoded = np.array([*(position.get(level, -1) for level in self.levels), -1])
        return Factor(recoded[self.codes], levels, self.ordered, None, self.source)

    def used_levels(self) -> tuple[str, ...]:
        """The levels that occur."""
        return tuple([v for v, n in zip(self.levels, self.counts().tolist(), strict=True) if n])

    def to_value(self) -> Any:
        """R's value again: a Categorical, or the strings that it came from."""
        if self.source == "character":
            return string_array((*self.levels, NA))[self.codes]
        from rtwin.core.pandas_values import make_factor

        categorical = make_factor(self.codes, self.levels, ordered=self.ordered)
        if self.contrasts is not None:
            setattr(categorical.dtype, CONTRASTS_ATTRIBUTE, self.contrasts)
        return categorical


def from_categorical(value: Any) -> Factor:
    """A Categorical, or a Series of one."""
    codes, levels, ordered = coded(value)
    contrasts = getattr(value.dtype, CONTRASTS_ATTRIBUTE, None)
    return Factor(codes, tuple(levels.tolist()), ordered, contrasts)


def from_vector(values: Array) -> Factor:
    """A vector with its sorted distinct values as levels; a logical one always has both."""
    kind = typeof(values)
    if kind == "logical":
        codes = np.where(missing(values), -1, np.asarray(values)).astype(np.int64)
        return Factor(codes, ("FALSE", "TRUE"), source=kind)
    codes, levels, _ = coded(values)
    return Factor(codes, tuple(levels.tolist()), source=kind)
