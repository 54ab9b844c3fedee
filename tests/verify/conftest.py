import contextlib

import pytest
from support.twins import write

from rtwin.verify.pairs import Pair
from rtwin.verify.runner import Verifier
from rtwin.verify.settings import Settings


@pytest.fixture(scope="session")
def verifier():
    with contextlib.closing(Verifier()) as warm:
        yield warm


@pytest.fixture
def check(verifier, tmp_path):
    """Write a pair and verify it. A side given as None stays as it is."""

    def run(r_text, python_text, names=("doc.R", "doc.py"), **settings):
        paths = [tmp_path / name for name in names]
        for path, text in zip(paths, (r_text, python_text), strict=True):
            if text is not None:
                write(path, text)
        return verifier.verify(Pair(*paths), Settings(**settings))

    return run
