import numpy as np
import pytest
from support.same_call import assert_same_text

import rtwin as r


def test_stem_prints_rs_text(r_oracle, capsys):
    rng = np.random.default_rng(1)
    samples = [r.data("faithful").eruptions, r.data("rivers"), [5], [0, 0], [-3, -3], [1, r.NA, 2]]
    for _ in range(300):
        x = rng.normal(rng.choice([0, 0, 3, -3, 50]), size=rng.choice([2, 5, 20, 26, 70, 101, 900]))
        samples.append(
            x.round(rng.choice([1, 2, 9])) * 10 ** rng.choice([0, 1, rng.uniform(-4, 4)])
        )
    for i, x in enumerate(samples):
        scale, width = [1, 1, 2, 0.5][i % 4], [80, 30][i % 7 == 6]
        r.stem(x, scale, width)
        theirs = r_oracle.text(f"stem(x, {scale}, {width})", x=x)
        assert_same_text(theirs, capsys.readouterr().out.splitlines(), f"{i}, {scale}, {width}")


def test_stem_needs_a_number():
    with pytest.raises(r.RError, match="no finite"):
        r.stem([r.NA])
