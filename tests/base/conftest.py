import numpy as np
import pytest
from support.both_sides import BothSides


@pytest.fixture
def both(r_oracle):
    return BothSides(r_oracle)


@pytest.fixture
def rng():
    return np.random.default_rng(20260102)
