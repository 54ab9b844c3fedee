from pathlib import Path

import pytest
from support.porting import ported, python_outcome, r_outcome

from rtwin.documents.files import read_document

PROGRAMS = [
    chunk
    for file in sorted(Path(__file__).parent.glob("*programs.R"))
    for chunk in read_document(file).chunks("r")
    if chunk.label
]


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda chunk: chunk.label)
def test_a_port_prints_and_draws_what_r_does(r_oracle, program):
    python, gaps = ported(r_oracle, program.code)
    assert gaps == []
    assert python_outcome(python) == r_outcome(r_oracle, program.code), python


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("n <- 5; x <- numeric(n); for (i in 2:n) x[i] <- x[i - 1] + 1", "x[i - 1] = x[i - 2] + 1"),
        ("n <- 5; for (i in 1:n) print(i)", "for i in range(1, n + 1):"),
        ("a <- rnorm(4); b <- runif(4); d <- a * b", "d = a * b"),
        ("f <- function(x, k = 2) x * k; f(3)", "def f(x, k=2):\n    return x * k"),
        ("x <- rnorm(9); y <- mean(x[x > 0])", "y = r.mean(x[x > 0])"),
        ("x <- seq(0, 1, length = 5)  # a grid", "x = r.seq(0, 1, length_out=5)  # a grid"),
        ("p <- t.test(1:5); q <- p$p.val", "q = p.p_value"),
        ("prior(normal(0, 2), class = b)", 'r.set_prior("normal(0, 2)", class_="b")'),
        ("1:3 %>% sum %>% max(2, .)", "r.max(2, r.sum(r.colon(1, 3)))"),
    ],
)
def test_a_port_reads_as_python(r_oracle, code, expected):
    assert expected in ported(r_oracle, code)[0]


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("dplyr::filter(cars, speed > 4)", "dplyr::filter()"),
        ("ggplot(cars, aes(speed)) + geom_histogram()", "ggplot()"),
        ("eval(parse(text = '1'))", "eval()"),
        ("format(Sys.time(), '%Y')", "Sys.time()"),
        ("with(cars, speed <- speed + 1)", "changes no column"),
        ("if (FALSE) library(dplyr) else lag(1:3)", "dplyr::lag()"),
        ("(function(...) c(...))(a = 1, 2)", "named value before"),
        ("rnorm(1, colour = 2)", "argument 'colour'"),
        ("y <- undefined + 1", "'undefined' is neither defined"),
    ],
)
def test_what_has_no_translation_stays_as_r_and_raises(r_oracle, code, reason):
    python, [gap] = ported(r_oracle, f"x <- 1\n{code}\nz <- 2")
    assert gap.line == 2
    assert reason in gap.reason
    assert f"# {code}\n" in python
    assert python.endswith("z = 2")
    with pytest.raises(NotImplementedError):
        python_outcome(python)


def test_a_syntax_error_is_reported_by_line(r_oracle):
    _, [gap] = ported(r_oracle, "x <- 1\ny <- )")
    assert (gap.line, gap.reason) == (2, "R cannot parse this code: unexpected ')'")
