"""The pytest plugin. Every pytest run loads this module, so it imports the rest only on use."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from rtwin.verify.asserting import AssertingOracle

_ORACLE: pytest.StashKey[AssertingOracle] = pytest.StashKey()


@pytest.fixture(scope="session")
def r_oracle(request: pytest.FixtureRequest) -> Iterator[AssertingOracle]:
    """Real R, with `eval`, `text`, `run` and `assert_same`. Each test gets a fresh session."""
    from rtwin.verify.asserting import AssertingOracle
    from rtwin.verify.settings import read_settings

    settings = read_settings(request.config.rootpath)
    with AssertingOracle(settings.r[0], settings.packages) as oracle:
        request.config.stash[_ORACLE] = oracle
        yield oracle


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    if oracle := item.config.stash.get(_ORACLE, None):
        oracle.reset()
