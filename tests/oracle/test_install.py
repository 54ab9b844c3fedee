"""Installing R. Only the slow tests download anything."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.twins import rtwin, write

from rtwin.oracle import RUnavailableError, find_r, install


@pytest.fixture
def links(tmp_path, monkeypatch):
    """An empty cache, and a stand-in for py-rattler that notes its calls and can fail."""
    calls, faults = [], []

    async def link(prefix, specs):
        calls.append(specs)
        prefix.mkdir()
        await asyncio.sleep(0.1)
        if faults:
            (prefix / "half").touch()
            raise faults.pop()
        return {"r-base": "4.5.3"} | dict.fromkeys(specs[1:], "1")

    monkeypatch.setenv("RTWIN_CACHE", str(tmp_path))
    monkeypatch.setattr(install, "_link", link)
    return calls, faults


def test_concurrent_installs_make_one_environment(links, capsys):
    with ThreadPoolExecutor(3) as pool:
        found = set(pool.map(install.install, ["4.5"] * 3))
    assert (len(found), len(links[0])) == (1, 1)
    assert "installing R 4.5 from conda-forge" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError("offline"), RUnavailableError)],
)
def test_an_interrupted_install_is_never_used(links, fault, raised):
    links[1].append(fault)
    with pytest.raises(raised):
        install.install("4.5")
    assert install.installed() == []
    assert not (install.install("4.5").prefix / "half").exists()


def test_a_failed_install_says_what_to_do(links):
    links[1].append(OSError("offline"))
    with pytest.raises(RUnavailableError, match=r"(?s)offline.*4.5 --package MASS.*--replay"):
        find_r("4.5", ["MASS"])


def test_more_packages_leave_an_environment_as_it_is(links):
    small = install.install("4.5", ["stats"])
    large = install.install("4.5", ["MASS", "brms"])
    assert links[0][1] == ["r-base=4.5", "rpy2", "r-bh", "r-brms", "r-mass", "r-rcppeigen"]
    assert small.prefix != large.prefix
    assert (install.find("4.5"), install.find("4.5.3", ["MASS"])) == (small, large)
    assert install.find("4.4") is None


def test_installing_works_inside_a_running_event_loop(links):
    async def as_in_a_notebook():
        return install.install("4.5")

    assert asyncio.run(as_in_a_notebook()).version == "4.5.3"


@pytest.mark.parametrize(
    ("version", "packages", "message"),
    [
        ("4.5", [], "Run `rtwin r install 4.5`"),
        ("../x", [], "not a version of R"),
        ("4.5", ["a b"], "not the name of an R package"),
    ],
)
def test_refusals(links, version, packages, message):
    with pytest.raises(RUnavailableError, match=message):
        find_r(version, packages, install=bool(packages))
    assert links[0] == []


def test_without_a_system_r_it_says_so(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("R_HOME", raising=False)
    with pytest.raises(RUnavailableError, match="no R on the PATH"):
        find_r("system")


@pytest.mark.slow
def test_several_versions_at_once(tmp_path):
    write(tmp_path / "doc.R", "x <- round(0.15, 1)\nplot(runif(2))")
    write(tmp_path / "doc.py", "import rtwin as r\nx = 0.1\nr.plot(r.runif(2))")
    done = rtwin("verify", "doc.R", "--r", "3.6", "--r", "4.4,4.6", cwd=tmp_path)
    verdicts = [
        line.split()[0] for line in done.stdout.splitlines() if line.split()[1:2] == ["document"]
    ]
    assert verdicts == ["different", "same", "same"], done.stdout
