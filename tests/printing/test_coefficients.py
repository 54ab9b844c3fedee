import numpy as np
import pytest
from support.model_data import assert_same_text

import rtwin as r
from rtwin.core.arrays import labelled
from rtwin.core.lists import RList


@pytest.mark.parametrize("digits", range(1, 8))
def test_p_values(r_oracle, digits):
    rng = np.random.default_rng(digits)
    cases = [10 ** -rng.exponential(rng.choice([1, 4, 15]), rng.integers(1, 5)) for _ in range(150)]
    cases += [np.array([0, 1, 1e-4, 0.001, r.NA]), np.array([0.0])]
    ours = RList(r.format_pval(case, digits) for case in cases)
    r_oracle.assert_same(
        "lapply(cases, format.pval, digits)", ours, cases=RList(cases), digits=digits
    )


@pytest.mark.parametrize("seed", range(60))
def test_tables_over_magnitudes_and_widths(r_oracle, capsys, seed):
    rng = np.random.default_rng(seed)
    n, digits, width = int(rng.integers(1, 6)), int(rng.integers(2, 8)), int(rng.integers(30, 90))
    table = rng.normal(size=(n, 4)) * 10 ** rng.normal(0, seed % 5, (n, 4))
    table[:, 3] = 10 ** -rng.exponential(4, n)
    table[rng.uniform(size=(n, 4)) < 0.1] = rng.choice([0, r.NA, np.nan])
    m = labelled(table, ([f"term{i}" for i in range(n)], ["Estimate", "SE", "t value", "Pr(>|t|)"]))
    saved = r.options(width=width)
    try:
        r.printCoefmat(m, digits)
    finally:
        r.options(saved)
    expected = r_oracle.text(f"options(width = {width}); printCoefmat(m, {digits})", m=m)
    assert_same_text(capsys.readouterr().out, expected)
