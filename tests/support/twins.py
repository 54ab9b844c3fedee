"""Make one call in R and in rtwin, and compare value, type, text, warnings and errors."""

import contextlib
import copy
import dataclasses
import io
import warnings

import numpy as np
import pandas as pd

import rtwin as r

_R_CALL = """
call_with <- function(name, arguments) {
  arguments <- lapply(arguments, function(a) if (is.list(a) && identical(names(a), "code"))
    (if (nzchar(a$code)) eval(str2lang(a$code)) else quote(expr = )) else a)
  do.call(name, arguments)
}
"""
_R_ARGUMENTS = {"USE_NAMES": "USE.NAMES", "from_": "from"}


@dataclasses.dataclass
class Code:
    """An argument that is written once for each side, such as a function."""

    r: str
    python: object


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


class Twins:
    """Collects the differences over many calls; `check` fails with all of them."""

    def __init__(self, oracle):
        self.oracle, self.differences, self.compared = oracle, [], 0
        oracle.run(_R_CALL)

    def call(self, function, *values, **named):
        arguments = r.RList(map(_for_r, (*values, *named.values())))
        names = [_R_ARGUMENTS.get(name, name.replace("_", ".")) for name in named]
        arguments.names = [""] * len(values) + names if named else None
        theirs = self.oracle.run(
            "answer <- call_with(name, arguments)", name=function.r_name, arguments=arguments
        )
        problem = self._problem(function, values, named, theirs)
        if problem:
            shown = ", ".join([*map(repr, values), *[f"{k}={v!r}" for k, v in named.items()]])
            line = f"{function.__name__}({shown})"[:170] + f" -> {problem}"[:260]
            self.differences.append(" ".join(line.split()))

    def _problem(self, function, values, named, theirs):
        values, named = (
            list(map(_for_python, values)),
            {k: _for_python(v) for k, v in named.items()},
        )
        arrays = [v for v in (*values, *named.values()) if isinstance(v, np.ndarray)]
        before, text = copy.deepcopy(arrays), io.StringIO()
        with warnings.catch_warnings(record=True) as caught, contextlib.redirect_stdout(text):
            warnings.simplefilter("always")
            try:
                ours = function(*values, **named)
            except r.RError as error:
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
        self.compared += 1
        level = "close" if function.r_level == "close" else "bits"
        try:
            self.oracle.assert_same("answer", ours, level=level, strict=True, model=True)
        except AssertionError as error:
            return str(error)
        return None

    def check(self):
        assert not self.differences, "\n".join(
            [f"{len(self.differences)} differ", *self.differences]
        )
        assert self.compared
