"""Generated programs: the port of each prints what R prints, or is refused."""

import random

import pytest
from support.porting import lines, ported, python_outcome

SETUP = """
s <- 2; z <- 0; k <- 3L; h <- 0.5; u <- runif(1)
x <- c(1.5, -2, 4); y <- rnorm(3); w <- c(2, NA, 0, 5); i <- 1:3; b <- c(TRUE, FALSE, TRUE)
v <- c(p = 1, q = 2, r = 3); m <- matrix(c(1, 2, 3, 4, 5, 6), 3); e <- numeric(0)
f <- function(a, n = 2) { a[1] <- n; a }
"""
PRINTED = """set.seed(1)
capture.output(source(exprs = parse(text = code), local = new.env(), print.eval = TRUE))"""
VARIABLES = "s z k h u x y w i b v m e".split()  # noqa: SIM905
LEAVES = [
    *VARIABLES,
    *VARIABLES,
    "0",
    "1",
    "2",
    "3",
    "0.25",
    "2L",
    "100000",
    "NA_real_",
    "TRUE",
    "Inf",
]
OPERATORS = "+ - * / + - * ^ %% %/% < >= == != & |".split()  # noqa: SIM905
FUNCTIONS = (
    "sum mean length abs rev cumsum max min sqrt exp floor round sort is.na f t as.numeric "  # noqa: SIM905
    "seq_along - ! sum length".split()
)
INDICES = "1 2 3 4 0 -1 s k z h i b 1:2 2:s s:1 k-1 x>0 c(1,1) -s length(x) NA".split()  # noqa: SIM905
FORMS = [
    *["({a} {operator} {b})"] * 8,
    *["{function}({a})"] * 4,
    *["{variable}[{index}]"] * 3,
    "({a})[{index}]",
    "m[{index}, ]",
    "m[{index}, 2]",
    "c({a}, {b})",
    "rep({a}, 2)",
    "ifelse({a} > 1, {b}, 0)",
    "(if (isTRUE(all({a} > 0))) {b} else 0)",
    "sapply(1:k, function(j) j * {a})",
    "(runif(1) + {a})",
    "(s:{index})",
]
# A lone NA has no type in rtwin, so parts are set only to numbers, and only in numeric vectors.
TARGETS = "s z k h u x y w i v m".split()  # noqa: SIM905
STATEMENTS = [
    *["print({a})"] * 4,
    *["{target} <- +{a}"] * 2,
    *["{target}[{index}] <- +{a}"] * 2,
    "m[{index}, 1] <- +{a}",
    "g <- {variable}; {variable}[1] <- 9; print(g)",
    "for (j in 1:3) {target}[j] <- {target}[j] + j",
    "for (j in seq_along({variable})) s <- s + {variable}[j]",
    "for (j in 2:k) {{ x[j] <- x[j - 1] * sum({a}) }}",
    "if (sum({a}) > 1) {target} <- +{b}",
]


# The limits that docs/porting.md states, all of which `verify` reports as differences.
KNOWN_FAULTS = {
    636: "a single NA has no type",
    1052: "an empty result keeps its names",
    3334: "an empty integer vector is double",
    4043: "an empty integer vector is double",
}


def filled(form, rng, depth):
    def expression():
        is_leaf = depth == 0 or rng.random() < 0.25
        return rng.choice(LEAVES) if is_leaf else filled(rng.choice(FORMS), rng, depth - 1)

    return form.format(
        a=expression(),
        b=expression(),
        operator=rng.choice(OPERATORS),
        function=rng.choice(FUNCTIONS),
        variable=rng.choice(VARIABLES),
        target=rng.choice(TARGETS),
        index=rng.choice(INDICES),
    )


def program(seed):
    rng = random.Random(seed)
    body = [filled(rng.choice(STATEMENTS), rng, 2) for _ in range(3)]
    return SETUP + "\n".join([*body, "s; z; k; h; u; x; y; w; i; b; v; m; e"])


def check(r_oracle, seeds):
    compared = 0
    for seed in seeds:
        code = program(seed)
        run = r_oracle.run(
            PRINTED,
            code=code,
        )
        python, gaps = ported(r_oracle, code)
        if run.error is None and not gaps:
            assert python_outcome(python)[0] == lines("\n".join(run.value)), f"{code}\n{python}"
            compared += 1
    assert compared > len(seeds) / 2


def test_generated_programs(r_oracle):
    check(r_oracle, range(150))


@pytest.mark.slow
@pytest.mark.parametrize("start", range(150, 4150, 500))
def test_many_generated_programs(r_oracle, start):
    check(r_oracle, [seed for seed in range(start, start + 500) if seed not in KNOWN_FAULTS])


@pytest.mark.slow
@pytest.mark.xfail(strict=True, raises=AssertionError)
@pytest.mark.parametrize("seed", KNOWN_FAULTS)
def test_known_faults(r_oracle, seed):
    check(r_oracle, [seed])
