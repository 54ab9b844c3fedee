"""One call, written in R and in Python: timed by ``functions.py``, compared by the tests."""

import dataclasses
import re
import runpy
from pathlib import Path

import numpy as np

import rtwin as r

# R makes the inputs, for a size n, and Python receives the very same values.
INPUTS = {
    "x": "rnorm(n)",
    "y": "x + rnorm(n)",
    "u": "runif(n)",
    "w": "rexp(n) + 0.1",
    "k": "sample.int(10L, n, TRUE)",
    "b": "u < 0.5",
    "s": 'sample(c("ash", "Birch", "cedar", "Elm", "fir"), n, TRUE)',
    "g": 'factor(rep_len(c("a", "b", "c"), n))',
    "h": 'factor(rep_len(c("no", "yes"), n))',
    "m": "matrix(rnorm(5 * max(n %/% 5, 6)), ncol = 5)",
    "d": "data.frame(x, y, k, b, s, g, h)",
}


@dataclasses.dataclass(frozen=True)
class Case:
    """``r`` and ``python`` are expressions over the names in INPUTS and ``n``."""

    function: str  # the public name
    r: str
    python: str
    sizes: tuple[int, int] = (30, 1_000_000)  # n for the small and the large run
    setup: str = ""  # R code that makes further inputs, which Python receives too
    r_setup: str = ""  # code for one side only, such as fitting the model to call it on
    python_setup: str = ""
    peers: dict[str, str] = dataclasses.field(default_factory=dict)  # "hea" or "scipy": expression
    compare: str = "value"  # or "text", for what is printed, or "nothing", if only timed
    options: dict = dataclasses.field(default_factory=dict)  # for `r_oracle.assert_same`


def same(function, arguments, sizes=(30, 100_000), package="", **settings):
    """A call whose arguments are written alike in both languages."""
    r_name = f"{package}::" * bool(package) + function.replace("_", ".")
    return Case(function, f"{r_name}({arguments})", f"r.{function}({arguments})", sizes, **settings)


def all_cases():
    """The CASES of every file in cases/, each with the name of its file."""
    files = sorted(Path(__file__).with_name("cases").glob("*.py"))
    return [(file.stem, case) for file in files for case in runpy.run_path(str(file))["CASES"]]


def prepare(oracle, case, n, seed):
    """Make the inputs that a case names in R, and return Python's namespace with the same ones."""
    python_code = " ".join([case.python, case.python_setup, *case.peers.values()])
    named = set(re.findall(r"\w+", " ".join([case.r, case.setup, case.r_setup, python_code])))
    for name in reversed(INPUTS):
        if name in named:
            named.update(re.findall(r"\w+", INPUTS[name]))
    making = [f"{name} <- {code}" for name, code in INPUTS.items() if name in named]
    wanted = sorted(set(re.findall(r"\w+", python_code)))
    code = "\n".join(["set.seed(.seed)", *making, case.setup, "mget(intersect(ls(), .wanted))"])
    inputs = oracle.eval(code, n=n, **{".seed": seed, ".wanted": wanted})
    namespace = {**dict(inputs), "n": n, "np": np, "r": r}
    oracle.eval(f"{case.r_setup}\nNULL")
    exec(case.python_setup, namespace)
    return namespace
