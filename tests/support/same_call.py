"""One call made in R and in Python, with the value, the text and the warnings compared."""

import difflib
import warnings

import pytest

import rtwin as r
from rtwin.core.results import console_lines

# R doubts its own noncentral t near 1, at the end of a search interval.
IMPRECISE = "full precision may not have been achieved in 'pnt{final}'"


def r_name(name):
    return name.rstrip("_").replace("_", ".")


def same_call(r_oracle, function, data, options=None, *, text=True, seed=None, **rules):
    """``data`` are passed by position, as R variables of these names; ``options`` by name."""
    options = options or {}
    inputs = data | {f"given_{name}": value for name, value in options.items()}
    arguments = [*data, *(f"{r_name(name)} = given_{name}" for name in options)]
    call = f"{r_name(function)}({', '.join(arguments)})"
    if seed is not None:
        r_oracle.eval(f"set.seed({seed})")
        r.set_seed(seed)
    expected = r_oracle.run(f"invisible(answer <- {call})", **inputs)
    context = f"{function} of {data} with {options}"
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        if expected.error:
            with pytest.raises(r.RError):
                getattr(r, function)(*data.values(), **options)
            return None
        value = getattr(r, function)(*data.values(), **options)
        lines = console_lines(value) if text else []
    reasons = {str(warning.message) for warning in caught}
    assert reasons == set(expected.warnings) - {IMPRECISE}, (
        f"{context}\n{reasons} != {expected.warnings}"
    )
    try:
        r_oracle.assert_same("answer", value, **rules)
    except AssertionError as error:
        raise AssertionError(f"{context}\n{error}") from None
    if text:
        assert_same_text(r_oracle.text("answer"), lines, context)
    if seed is not None:
        assert r.runif(1) == r_oracle.eval("runif(1)"), context
    return value


def assert_same_text(expected, lines, context=""):
    ours = [line.rstrip() for line in "\n".join(lines).split("\n")]
    theirs = [line.rstrip() for line in expected.splitlines()]
    assert ours == theirs, "\n".join([context, *difflib.unified_diff(theirs, ours, "R", "Python")])
