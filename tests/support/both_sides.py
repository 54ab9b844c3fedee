"""Make one call in R and in rtwin, and compare value, type, text, warnings and errors."""

import contextlib
import copy
import dataclasses
import io
import warnings

import numpy as np
import pandas as pd

import rtwin as r
from rtwin.core.missing import is_na_scalar

_R_HELPERS = """
test_of_if <- function(x) if (x) TRUE else FALSE
call_with <- function(name, arguments) {
  arguments <- lapply(arguments, function(a) if (is.list(a) && identical(names(a), "code"))
    (if (nzchar(a$code)) eval(str2lang(a$code)) else quote(expr = )) else a)
  do.call(name, arguments)
}
"""
_R_FUNCTIONS = {"condition": "test_of_if", "negate": "-"}


@dataclasses.dataclass(repr=False)
class Code:
    """An argument that is written once for each side, such as a function."""

    r: str
    python: object

    def __repr__(self):
        return self.r


def ints(*values):
    return r.as_integer(np.array(values, float))


def grid(values, rows, names=None):
    return r.matrix(values, rows, dimnames=names)


NUMBERS = [
    2.5,
    np.int64(3),
    True,
    np.array([3, -1.5, 0, 3, 1e5]),
    np.array([2, r.NA, np.nan, np.inf, -7]),
    np.array([4, 1, 4, 2]),
    ints(5, r.NA, -2),
    np.array([True, False, True]),
    r.c(True, r.NA, False),
    r.c(b=2, a=1, c=2),
    np.empty(0),
    grid([1.5, 2, 3, 4, 2, 6], 2),
    grid(range(1, 7), 3, {"u": ["a", "b", "c"], "v": ["x", "y"]}),
]
STRINGS = ["ab", r.c("b", "A", r.NA, "a", "", "b"), r.c(x="1.5", y="Éa b")]
FACTORS = [pd.Categorical(["lo", "hi", None, "lo"], ["lo", "hi", "no"], o) for o in (False, True)]
LISTS = [{"a": 1.0, "b": r.c(x=1, y=2), "ab": "z"}, r.RList([1.0, r.RList([True, 3.0]), None])]
FRAMES = [
    pd.DataFrame({"x": [1.5, r.NA, 1.5], "k": [1, 20, 1]}),
    pd.DataFrame({"x": [1.0, 22.5], "s": ["u", "v"]}, index=["p", "q"]),
]
VECTORS = NUMBERS + STRINGS
EVERYTHING = [None, *VECTORS, *FACTORS, *LISTS, *FRAMES]


def _for_r(value):
    if value is r.ALL:
        return {"code": ""}
    return {"code": value.r} if isinstance(value, Code) else value


def _for_python(value):
    return value.python if isinstance(value, Code) else value


def _has_bare_na(value):
    """NA on its own has no type in rtwin, so its type cannot be compared."""
    if isinstance(value, dict | list):
        return any(map(_has_bare_na, value.values() if isinstance(value, dict) else value))
    return is_na_scalar(value)


class BothSides:
    """Collects the differences over many calls; `check` fails with all of them.

    A call that rtwin refuses as not implemented is no difference, and does not count as compared.
    """

    def __init__(self, oracle):
        self.oracle, self.differences, self.compared, self.refused = oracle, [], 0, 0
        oracle.run(_R_HELPERS)

    def call(self, function, *values, **named):
        arguments = r.RList(map(_for_r, (*values, *named.values())))
        names = [name.replace("_", ".") for name in named]
        arguments.names = [""] * len(values) + names if named else None
        name = _R_FUNCTIONS.get(function.__name__, function.r_name)
        code = "answer <- call_with(name, arguments)"
        theirs = self.oracle.run(code, name=name, arguments=arguments)
        if problem := self._problem(function, values, named, theirs):
            shown = ", ".join([*map(repr, values), *[f"{k}={v!r}" for k, v in named.items()]])
            self.differences.append(" ".join(f"{function.__name__}({shown}) -> {problem}".split()))

    def _problem(self, function, values, named, theirs):
        values, named = [*map(_for_python, values)], {k: _for_python(v) for k, v in named.items()}
        arrays = [v for v in (*values, *named.values()) if isinstance(v, np.ndarray)]
        before, text = copy.deepcopy(arrays), io.StringIO()
        with warnings.catch_warnings(record=True) as caught, contextlib.redirect_stdout(text):
            warnings.simplefilter("always")
            try:
                ours = function(*values, **named)
            except r.RError as error:
                self.refused += not theirs.error
                is_expected = theirs.error or "not implemented" in str(error)
                return None if is_expected else f"only we stop: {error}"
            except Exception as error:
                return f"crash: {error!r}; R: {theirs.error}"
        if theirs.error:
            return f"only R stops: {theirs.error}"
        if bool(caught) != bool(theirs.warnings):
            return f"warnings: ours {[str(w.message) for w in caught]}, R's {theirs.warnings}"
        if text.getvalue() != theirs.text:
            return f"text: ours {text.getvalue()!r}, R's {theirs.text!r}"
        if not all(map(r.identical, arrays, before)):
            return "an argument was changed"
        if isinstance(ours, np.ndarray) and any(np.shares_memory(ours, a) for a in arrays):
            return "the result shares memory with an argument"
        return self._difference_in_value(ours, "close" if function.r_level == "close" else "bits")

    def _difference_in_value(self, ours, level):
        self.compared += 1
        try:
            is_strict = not _has_bare_na(ours)
            self.oracle.assert_same("answer", ours, level=level, strict=is_strict, model=True)
        except AssertionError as error:
            return str(error).partition("\n")[2] or str(error)
        return None

    def check(self):
        assert not self.differences, "\n".join(["these differ:", *self.differences])
        assert self.compared > 3 * self.refused
