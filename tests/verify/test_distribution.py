"""Chunks that draw from another generator are compared in distribution."""

import numpy as np
import pytest
from support.twins import said, statuses

from rtwin.core.exchange.from_python import from_python
from rtwin.verify import distribution
from rtwin.verify.observation import RUN_SEPARATOR

R_TEXT = "## ---- draw\nset.seed(1)\nn <- 15\nv <- var({}(n))\n## ---- use\ntwice <- 2 * v"
TWIN = """
    import numpy as np
    # %% draw
    #| random: own
    rng = np.random.default_rng(1)
    n = 15
    v = rng.{}(size=n).var(ddof={})
    # %% use
    twice = 2 * v
"""


@pytest.mark.parametrize(("r_draw", "draw"), [("rnorm", "normal"), ("runif", "uniform")])
def test_n_for_n_minus_1_is_caught_at_n_15(check, r_draw, draw):
    right = check(R_TEXT.format(r_draw), TWIN.format(draw, 1), mode="record")
    assert [chunk.evidence for chunk in right.chunks] == ["bits: n; distribution: v", "bits: twice"]
    wrong = check(None, TWIN.format(draw, 0), mode="replay")
    assert statuses(wrong) == {"draw": "different", "use": "same"}
    assert "v: differs in distribution over 5000 seeds" in said(wrong)


@pytest.mark.parametrize(
    ("r_code", "twin", "change"),
    [
        (
            "x <- sample(6, 8, TRUE)",
            "x = [random.randint(1, 6) for _ in range(8)]",
            ("1, 6", "0, 5"),
        ),
        ("x <- runif(8)", "x = list(np.random.rand(8))", ("list", "sorted")),
        ("x <- sample(c('a', 'b'), 1)", "x = random.choice('ab')", ("'ab'", "'abbb'")),
        ("rbinom(1, 3, 0.5) / 3", "print(np.random.binomial(3, 0.5) / 3)", ("0.5", "0.7")),
        ("k <- 3; x <- runif(1)", "k = 3; x = random.random()", ("k = 3", "k = 4")),
    ],
)
def test_other_kinds_of_result(check, r_code, twin, change):
    header = "#| random: own\n#| seeds: 400\nimport random, numpy as np\n"
    right = check(r_code, header + twin)
    assert right.chunks[0].status == "same", said(right)
    assert check(r_code, header + twin.replace(*change)).chunks[0].status == "different"


def test_repetitions_leave_the_variables_as_they_were(check):
    result = check(
        "## ---- a\nlog <- 0\n## ---- b\nlog <- c(log, 1); u <- runif(1)",
        "import random\n# %% a\nlog = [0]\n# %% b\n#| random: own\n#| seeds: 200\n"
        "log.append(1); u = random.random()",
    )
    assert statuses(result) == {"a": "same", "b": "same"}, said(result)


def test_false_alarms_stay_under_the_stated_rate(monkeypatch):
    monkeypatch.setattr(distribution, "FALSE_ALARM_RATE", 0.1)
    rng = np.random.default_rng(7)

    def runs():
        pairs = zip(rng.exponential(size=200), rng.poisson(2.0, 200), strict=True)
        return [{"x": from_python(x), "k": from_python(float(k))} for x, k in pairs]

    def alarm():
        text = RUN_SEPARATOR * 200
        verdicts = distribution.compare_spreads(
            distribution.spreads_of(runs(), text).cuts, runs(), text
        )
        return any(verdict.differences for verdict in verdicts.values())

    assert sum(alarm() for _ in range(100)) <= 10
