"""The pytest plugin. Every pytest run loads this module, so it imports the rest only on use."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from rtwin.verify.asserting import AssertingOracle
    from rtwin.verify.settings import Settings

_ORACLE: pytest.StashKey[AssertingOracle] = pytest.StashKey()
_TEST: pytest.StashKey[pytest.Item] = pytest.StashKey()

_MODES = {
    "record": "store R's answers beside each document and test file",
    "replay": "check against those recordings, without R",
    "live": "run R for documents that use brms too, in place of their recordings",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("rtwin", "checking Python against R")
    for mode, help_text in _MODES.items():
        flag = f"--rtwin-{mode}"
        group.addoption(flag, dest="rtwin_modes", action="append_const", const=mode, help=help_text)
    group.addoption("--rtwin-r", metavar="VERSION", help="the R to use: such as 4.4, or system")
    group.addoption("--rtwin-seed", metavar="N", type=int, help="the seed for documents")
    group.addoption("--rtwin-no-install", action="store_true", help="never install R")


def pytest_configure(config: pytest.Config) -> None:
    if len(set(config.option.rtwin_modes or ())) > 1:
        raise pytest.UsageError("choose one of --rtwin-record, --rtwin-replay and --rtwin-live")
    project = config.rootpath / "pyproject.toml"
    if project.is_file() and re.search(rb"(?s)\btool\.rtwin\b.*\bpairs\b", project.read_bytes()):
        from rtwin.verify.collecting import PairsPlugin

        config.pluginmanager.register(PairsPlugin(_settings(config)), "rtwin-pairs")


def _settings(config: pytest.Config) -> Settings:
    from rtwin.verify.settings import SetupError, read_settings

    option = config.option
    try:
        return read_settings(config.rootpath).but(
            mode=(option.rtwin_modes or ["quick"])[0],
            r=option.rtwin_r and (option.rtwin_r,),
            seed=option.rtwin_seed,
            install=False if option.rtwin_no_install else None,
        )
    except SetupError as error:
        raise pytest.UsageError(str(error)) from None


@pytest.fixture(scope="session")
def r_packages(pytestconfig: pytest.Config) -> tuple[str, ...]:
    """The R packages that `r_oracle` has: by default, `packages` under [tool.rtwin]."""
    return _settings(pytestconfig).packages


# Hypothesis refuses fixtures of function scope, so the hook below does the resetting.
@pytest.fixture(scope="session")
def r_oracle(pytestconfig: pytest.Config, r_packages: tuple[str, ...]) -> Iterator[AssertingOracle]:
    """Real R, with `eval`, `text`, `run` and `assert_same`. Each test gets a fresh session."""
    from rtwin.verify.asserting import AssertingOracle
    from rtwin.verify.taped import RecordingOracle, ReplayingOracle

    settings = _settings(pytestconfig)
    kinds = {"record": RecordingOracle, "replay": ReplayingOracle}
    kind = kinds.get(settings.mode, AssertingOracle)
    oracle = kind(settings.r[0], r_packages, install=settings.install, timeout=settings.timeout)
    with oracle:
        pytestconfig.stash[_ORACLE] = oracle
        _begin(oracle, pytestconfig.stash[_TEST])
        yield oracle


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    item.config.stash[_TEST] = item
    if oracle := item.config.stash.get(_ORACLE, None):
        _begin(oracle, item)


def _begin(oracle: AssertingOracle, item: pytest.Item) -> None:
    oracle.begin_test(item.path, item.nodeid.partition("::")[2])
