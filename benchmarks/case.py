"""One call, written in R and in Python: timed by ``functions.py``, compared by the tests."""

import dataclasses
import runpy
from pathlib import Path

# R makes the inputs, for a size n, and Python receives the very same values.
INPUTS = """
x <- rnorm(n); y <- x + rnorm(n); u <- runif(n); w <- rexp(n) + 0.1
k <- sample.int(10L, n, TRUE); b <- u < 0.5
s <- sample(c("ash", "Birch", "cedar", "Elm", "fir"), n, TRUE)
g <- factor(rep_len(c("a", "b", "c"), n)); h <- factor(rep_len(c("no", "yes"), n))
m <- matrix(rnorm(5 * max(n %/% 5, 6)), ncol = 5)
d <- data.frame(x, y, k, b, s, g, h)
"""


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


def all_cases():
    """The CASES of every file in cases/."""
    files = sorted(Path(__file__).with_name("cases").glob("*.py"))
    return [case for file in files for case in runpy.run_path(str(file))["CASES"]]
