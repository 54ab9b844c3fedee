import numpy as np
import pytest
from support.kernel_forms import kernel_form  # noqa: F401

import rtwin as r


@pytest.mark.usefixtures("kernel_form")
@pytest.mark.parametrize("size", [1, 2, 3, 9, 13])
def test_draws_and_state_are_rs(r_oracle, size):
    rng = np.random.default_rng(7)
    scale = r.crossprod(rng.normal(size=(size + 3, size)))
    for count, df in [(1, size), (7, size + 2.5)]:
        r.set_seed(size)
        ours = r.rWishart(count, df, scale)
        code = f"set.seed({size}); rWishart({count}, {df}, scale)"
        r_oracle.assert_same(code, ours, scale=scale, level="bits")
        r_oracle.assert_same(".Random.seed", r.random_seed())
