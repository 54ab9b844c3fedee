"""The twins in r_reference/ agree with live R, with their recordings, and with the original."""

from pathlib import Path

import pytest
from support.twins import said, statuses

from rtwin.verify.pairs import Pair, find_pairs
from rtwin.verify.plan import make_plan
from rtwin.verify.runner import verify_pairs
from rtwin.verify.settings import Settings

REFERENCE = Path(__file__).parents[1] / "r_reference"
ORIGINAL = REFERENCE.parents[1] / "shared" / "lectures" / "continuous-rvs.Rmd"
PAIRS = find_pairs([REFERENCE], Settings())
WITHOUT_STAN = [pair for pair in PAIRS if "brms" not in make_plan(pair).packages]


def verified(pair, **settings):
    (document,) = verify_pairs([pair], Settings(**settings)).documents
    assert document.exit_status == 0, document.problem or said(document)
    return document


@pytest.mark.parametrize("pair", WITHOUT_STAN, ids=lambda pair: pair.r.name)
def test_against_live_r_at_another_seed(pair):
    verified(pair, seed=-44)


@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: pair.r.name)
def test_against_the_recording(pair):
    verified(pair, mode="replay")


@pytest.mark.skipif(not ORIGINAL.exists(), reason="the original lecture is not in this checkout")
def test_against_the_original_lecture():
    document = verified(Pair(ORIGINAL, REFERENCE / "continuous_rvs.py"), seed=2027)
    assert list(statuses(document).values()) == ["same"] * 20
