"""The values of a model's ``na_action`` other than `na_omit`."""

from typing import Any

import numpy as np

from rtwin.base.elements import fresh
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import Value
from rtwin.frames.selecting import complete_cases, na_omit


@public("bits")
def na_exclude(object: Any) -> Value:
    """Like `na_omit`, but a model's residuals and predictions keep those rows, as NA."""
    kept = na_omit(object)
    if action := (getattr(kept, "attributes", None) or {}):
        action["na.action"].r_class = "exclude"
    return kept


@public("bits")
def na_fail(object: Any) -> Value:
    """Its argument, which must hold no NA."""
    if not np.all(complete_cases(object)):
        raise RError("missing values in object")
    return fresh(object)


@public("bits")
def na_pass(object: Any) -> Value:
    """Its argument, NA and all."""
    return fresh(object)
