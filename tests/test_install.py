"""A wheel and a git URL, installed afresh and run by a user who owns nothing but a home folder.

Every path has a space and an accent. The user's first command installs R, which the rest share.
"""

import asyncio
import os
import re
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

import pytest

from rtwin.oracle.install import cache_folder

pytestmark = [pytest.mark.slow, pytest.mark.install]

ROOT = Path(__file__).parents[1]
NOBODY = 65534
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
NETWORK_SETTINGS = re.compile(r"SSL_CERT_\w+|\w+_proxy", re.IGNORECASE)
COMPILED_DRAWS = """
import sys
import rtwin as r

r.set_seed(1)
print(r.rnorm(1_000_000)[-1].hex(), "numba" in sys.modules)
"""
LECTURE = """# Été

```{r}
set.seed(4)
d <- read.csv("données d'été.csv")
d$noisy <- d$y + rnorm(nrow(d))
summary(lm(noisy ~ x, data = d))
head(mtcars, 2)
plot(d$x, d$noisy, col = "tomato", main = "Été")
```
"""


def run(*command, **options):
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", timeout=1200, check=False, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def uv(*arguments):
    from uv import find_uv_bin

    return run(find_uv_bin(), *arguments)


def set_folders(top, mode):
    """Folders only: the files are hard links into uv's cache."""
    for folder, _, _ in os.walk(top):
        Path(folder).chmod(mode)


def owned_by_user(folder):
    folder.mkdir(exist_ok=True)
    if IS_ROOT:
        for path in [folder, *folder.rglob("*")]:
            os.chown(path, NOBODY, NOBODY)
    return folder


def as_user(home, *command, cwd=None):
    variables = {n: text for n, text in os.environ.items() if NETWORK_SETTINGS.fullmatch(n)}
    variables |= {"HOME": str(home), "PATH": os.defpath, "LANG": "C.UTF-8"}
    identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if IS_ROOT else {}
    return run(*command, env=variables, cwd=cwd or home, **identity)


@pytest.fixture(scope="module")
def place():
    """Unlike pytest's own folders, one that another user may enter."""
    with tempfile.TemporaryDirectory(prefix="rtwin au lycée ") as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


@pytest.fixture(scope="module")
def home(place):
    return owned_by_user(place / "Zoë O'Brien")


@pytest.fixture(scope="module")
def wheel(place):
    """Built from the source distribution, which so has to be complete too."""
    uv("build", "--out-dir", place / "dist", ROOT)
    return next((place / "dist").glob("*.whl"))


@pytest.fixture(scope="module", params=["3.11", "3.13"])
def python(request, place):
    import rattler

    async def link():
        gateway = rattler.Gateway(cache_dir=cache_folder() / "index")
        records = await rattler.solve(
            ["conda-forge"],
            [f"python={request.param}"],
            gateway=gateway,
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=cache_folder() / "packages")

    prefix = place / f"python {request.param}"
    asyncio.run(link())
    return prefix / "bin" / "python"


@pytest.fixture(scope="module", params=["wheel", "git"])
def programs(request, place, python):
    """The bin folder of a fresh, read-only environment."""
    is_wheel = request.param == "wheel"
    source = request.getfixturevalue("wheel") if is_wheel else f"rtwin @ git+{ROOT.as_uri()}"
    environment = place / f"{request.param} on {python.parents[1].name}"
    uv("venv", "--python", python, environment)
    uv("pip", "install", "--python", environment, source)
    set_folders(environment, 0o555)
    return environment / "bin"


@pytest.fixture
def course(home):
    with tempfile.TemporaryDirectory(prefix="cours d'été ", dir=home) as folder:
        yield Path(folder)


def test_the_wheel_holds_every_file_of_the_package(wheel):
    tracked = run("git", "ls-files", "rtwin", cwd=ROOT / "src").splitlines()
    assert "rtwin/frames/datasets/iris.json" in tracked
    with zipfile.ZipFile(wheel) as archive:
        assert set(tracked) - set(archive.namelist()) == set()


def test_the_readmes_first_example(programs, home):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    code, expected = re.search(r"```python\n(.*?)```\s*```text\n(.*?)```", readme, re.S).groups()
    printed = as_user(home, programs / "python", "-c", code)
    assert list(map(str.rstrip, printed.splitlines())) == expected.splitlines()


@pytest.mark.parametrize("is_writable", [True, False], ids=["user's cache", "no cache"])
def test_compiled_code(programs, course, r_oracle, is_writable):
    owned_by_user(course).chmod(0o755 if is_writable else 0o555)
    last, is_compiled = as_user(course, programs / "python", "-c", COMPILED_DRAWS).split()
    assert float.fromhex(last) == r_oracle.eval("set.seed(1); rnorm(1e6)[1e6]")
    assert is_compiled == "True"
    assert bool(list(course.rglob("*.nbc"))) == is_writable


def test_verify(programs, home, course):
    for path in ROOT.glob("r_reference/continuous_rvs.*"):
        shutil.copy(path, course)
    owned_by_user(course)
    as_user(home, programs / "rtwin", "verify", course, "--html", course / "rapport é.html")
    assert "data:image/png" in (course / "rapport é.html").read_text(encoding="utf-8")


def test_port(programs, home, course):
    (course / "leçon 1.Rmd").write_text(LECTURE, encoding="utf-8")
    (course / "données d'été.csv").write_text("x,y\n1,2\n2,5\n3,4\n4,9\n", encoding="utf-8")
    owned_by_user(course)
    as_user(home, programs / "rtwin", "port", "leçon 1.Rmd", "-o", "leçon 1.py", cwd=course)
    assert "Residual standard error" in as_user(home, programs / "python", "leçon 1.py", cwd=course)
