"""R from conda-forge, in the user's cache.

An environment holds one version of R and one set of extra packages, and never changes once it is
finished: other packages get another environment, whose files are hard links into the same package
cache. So nothing moves under a process that is using it. The manifest is written last, and a
folder without one is an interrupted install, which the next one clears away.
"""

import contextlib
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from rtwin.core.files import replacing
from rtwin.oracle.errors import RUnavailableError

REFERENCE_VERSION = "4.5"

BASE_PACKAGES = frozenset(
    "base compiler datasets graphics grDevices grid methods parallel splines stats stats4 tcltk "  # noqa: SIM905
    "tools utils".split()
)

# Stan compiles each model against these headers, which conda-forge's brms does not pull in.
_COMPANIONS = {"brms": ("bh", "rcppeigen"), "rstan": ("bh", "rcppeigen")}
_FIRST_WITHOUT_CONDA_RPY2 = (4, 6)
_LINES_OF_CAUSE = 4  # The solver can explain itself for pages.
_LINKS = Path("/tmp")  # Not $TMPDIR, which may differ from one run to the next.
_MANIFEST = "rtwin.json"


@dataclass(frozen=True)
class Environment:
    """A finished install."""

    prefix: Path
    version: str
    """R's full version."""
    packages: frozenset[str]
    """Every R package in it, in lower case."""

    def provides(self, version: str, packages: Iterable[str]) -> bool:
        return f"{self.version}.".startswith(f"{version}.") and _wanted(packages) <= self.packages


def cache_folder() -> Path:
    """Where R is kept: $RTWIN_CACHE, or the user's cache."""
    folder = Path(os.environ.get("RTWIN_CACHE") or platformdirs.user_cache_dir("rtwin")).absolute()
    is_plain = os.name != "posix" or re.fullmatch(r"[\w/.+@-]+", str(folder))
    return folder if is_plain else _plain_link(folder)


def _plain_link(folder: Path) -> Path:
    """R's scripts do not quote their own path, so one with a space is reached through a link.

    The link's name is built into R, and is made again if the system clears it away.
    """
    links = _LINKS / f"rtwin-{os.getuid()}"
    link = links / hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        links.mkdir(mode=0o700, exist_ok=True)
        status = links.lstat()
        if status.st_uid != os.getuid() or status.st_mode & 0o077:
            raise PermissionError(f"{links} is not a folder of yours alone")
        with contextlib.suppress(FileExistsError):
            link.symlink_to(folder)
    except OSError as error:
        raise RUnavailableError(
            f"R cannot run from {folder}, and no link to it could be made: {error}. "
            "Set RTWIN_CACHE to a folder whose path has no spaces or punctuation."
        ) from error
    return link


def installed() -> list[Environment]:
    """The finished environments, the smallest first."""
    found = []
    for path in sorted(cache_folder().glob(f"r-*/{_MANIFEST}")):
        manifest = json.loads(path.read_text(encoding="utf-8"))
        found.append(Environment(path.parent, manifest["r"], frozenset(manifest["packages"])))
    return sorted(found, key=lambda environment: len(environment.packages))


def find(version: str, packages: Iterable[str] = ()) -> Environment | None:
    """The smallest environment with this version of R and these packages."""
    packages = tuple(packages)
    if not re.fullmatch(r"\d+\.\d+(\.\d+)?", version):
        raise RUnavailableError(f"{version!r} is not a version of R: give one like 4.5, or system")
    return next((found for found in installed() if found.provides(version, packages)), None)


def install_command(version: str, packages: Iterable[str]) -> str:
    """The command that installs this environment, for messages."""
    extras = "".join(f" --package {name}" for name in sorted(set(packages) - BASE_PACKAGES))
    return f"rtwin r install {version}{extras}"


def install(version: str = REFERENCE_VERSION, packages: Iterable[str] = ()) -> Environment:
    """Return an environment with this R and these packages, installing it if there is none."""
    import filelock

    packages = sorted(set(packages) - BASE_PACKAGES)
    if found := find(version, packages):
        return found
    digest = hashlib.sha256(" ".join(sorted(_wanted(packages))).encode()).hexdigest()[:8]
    prefix = cache_folder() / f"r-{version}-{digest}"
    what = f"R {version}" + (f" with {', '.join(packages)}" if packages else "")
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        print(f"rtwin: installing {what} from conda-forge into {prefix}", file=sys.stderr)
        with filelock.FileLock(f"{prefix}.lock"):
            if found := find(version, packages):  # Another process has just done it.
                return found
            shutil.rmtree(prefix, ignore_errors=True)
            return _create(prefix, version, _wanted(packages))
    except Exception as error:  # py-rattler's errors share no base class.
        cause = "\n".join(str(error).strip().splitlines()[:_LINES_OF_CAUSE])
        raise RUnavailableError(
            f"Could not install {what}: {cause}\n"
            "Check the names, the network and the free space, then run "
            f"`{install_command(version, packages)}`. Without a network, use `--r system` for "
            "an R of your own, or `--replay` to check against recordings."
        ) from error


def _wanted(packages: Iterable[str]) -> frozenset[str]:
    names = set(packages) - BASE_PACKAGES
    for name in names:
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9.]*", name):
            raise RUnavailableError(f"{name!r} is not the name of an R package")
    return frozenset(
        extra for name in names for extra in (name.lower(), *_COMPANIONS.get(name, ()))
    )


def _create(prefix: Path, version: str, packages: frozenset[str]) -> Environment:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    from_pypi = tuple(map(int, version.split("."))) >= _FIRST_WITHOUT_CONDA_RPY2
    bridge = ["python=3.12", "pip", "cffi", "packaging"] if from_pypi else ["rpy2"]
    specs = [f"r-base={version}", *bridge, *(f"r-{name}" for name in sorted(packages))]
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        versions = asyncio.run(_link(prefix, specs))
    else:  # A notebook's own loop is running in this thread.
        with ThreadPoolExecutor(1) as pool:
            versions = pool.submit(asyncio.run, _link(prefix, specs)).result()
    if from_pypi:
        _add_rpy2_from_pypi(prefix)
    names = sorted(name.removeprefix("r-") for name in versions if name.startswith("r-"))
    with replacing(prefix / _MANIFEST) as path:
        path.write_text(json.dumps({"r": versions["r-base"], "packages": names}), encoding="utf-8")
    return Environment(prefix, versions["r-base"], frozenset(names))


async def _link(prefix: Path, specs: list[str]) -> dict[str, str]:
    """Solve, download and link. Return the version of each conda package."""
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=cache_folder() / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=cache_folder() / "packages")
    return {record.name.normalized: str(record.version) for record in records}


def _add_rpy2_from_pypi(prefix: Path) -> None:
    """rpy2's ABI mode needs no compiler."""
    done = subprocess.run(
        [prefix / "bin" / "python", "-I", "-m", "pip", "install", "rpy2-rinterface>=3.6.7"],
        env={**os.environ, "RPY2_CFFI_MODE": "ABI", "R_HOME": str(prefix / "lib" / "R")},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        raise RUnavailableError(f"pip could not install rpy2:\n{done.stderr.strip()[-300:]}")
