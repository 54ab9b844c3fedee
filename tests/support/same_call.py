"""One call made in R and in Python, with the value, the text and the warnings compared."""

import warnings

import pytest

import rtwin as r
from rtwin.core.results import console_lines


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
    assert {str(w.message) for w in caught} == set(expected.warnings), context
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
    assert ours == [line.rstrip() for line in expected.splitlines()], context
