"""The pytest plugin, in projects that do not use rtwin's library."""

import pytest
from support.twins import write

from rtwin.oracle.install import cache_folder

CACHE = cache_folder()

TESTS = """
    import numpy as np

    def test_mean(r_oracle):
        r_oracle.eval("x <- scan('data.txt', quiet = TRUE)")
        r_oracle.assert_same("mean(x)", np.mean([1, 2, 6]))
        assert r_oracle.text("x") == "[1] 1 2 6\\n"

    def test_long(r_oracle):
        r_oracle.assert_same("1:n / 2", np.arange(1, 100_001) / 2, n=100_000, level="bits")

    def test_wrong(r_oracle):
        r_oracle.assert_same("var(x)", np.var([1, 2, 6]), x=[1, 2, 6])
"""


@pytest.fixture
def project(pytester, monkeypatch):
    monkeypatch.setenv("RTWIN_CACHE", str(CACHE))  # pytester moves the home folder.
    write(
        pytester.path / "pyproject.toml",
        '[tool.rtwin]\npairs = ["analysis"]\n[tool.pytest.ini_options]\ntestpaths = ["tests"]',
    )
    write(pytester.path / "data.txt", "1 2 6\n")
    write(pytester.path / "tests" / "test_port.py", TESTS)
    write(
        pytester.path / "analysis" / "Week-1.R",
        "## ---- right\nx <- 1\ncat('.', file = 'runs', append = TRUE)\n"
        "## ---- wrong\ny <- 2\n## ---- idle\nf <- sum",
    )
    write(
        pytester.path / "analysis" / "week_1.py",
        "# %% right\nx = 1\n# %% wrong\ny = 3\n# %% idle\nf = sum",
    )
    return pytester


def test_record_under_xdist_then_replay_without_r(project, monkeypatch):
    recorded = project.runpytest_subprocess("--rtwin-record", "-n2")
    recorded.assert_outcomes(passed=3, failed=2, skipped=1)
    recorded.stdout.fnmatch_lines(["y: the values differ*", "*at *Week-1.R:5 and *week_1.py:4"])
    assert (project.path / "analysis" / "runs").read_text() == "."
    assert (project.path / "tests" / "test_port.py.rtwin.json").stat().st_size < 10_000

    monkeypatch.setenv("RTWIN_CACHE", str(project.path / "empty"))
    replayed = project.runpytest_subprocess("--rtwin-replay")
    replayed.assert_outcomes(passed=3, failed=2, skipped=1)
    replayed.stdout.fnmatch_lines(["*R:      7", "*Python: 4.66*"])

    write(project.path / "data.txt", "1 2 7\n")
    write(project.path / "tests" / "test_port.py", TESTS.replace("1:n / 2", "1:n * 0.5"))
    (project.path / "analysis" / "Week-1.R.rtwin.json").unlink()
    stale = project.runpytest_subprocess("--rtwin-replay")
    stale.assert_outcomes(failed=6)
    for message in ("data.txt has changed", "has no answer", "no recording*rtwin verify --record"):
        stale.stdout.fnmatch_lines([f"*{message}*"])


def test_without_r_every_test_fails_with_the_remedy(project, monkeypatch):
    monkeypatch.setenv("RTWIN_CACHE", str(project.path / "empty"))
    result = project.runpytest_subprocess("--rtwin-no-install")
    result.assert_outcomes(failed=6)
    result.stdout.fnmatch_lines(["*Run `rtwin r install 4.5`*"])


def test_unused_it_loads_nothing(pytester):
    pytester.makepyfile(
        """
        import sys

        def test_modules():
            loaded = {name for name in sys.modules if name.startswith(("rtwin", "numpy"))}
            assert loaded == {"rtwin", "rtwin.verify", "rtwin.verify.plugin"}
        """
    )
    pytester.runpytest_subprocess("-p", "no:hypothesispytest").assert_outcomes(passed=1)
