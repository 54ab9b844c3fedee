"""Which R to run, and the fixed surroundings that it runs in."""

import importlib.util
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from rtwin.oracle import install as installer
from rtwin.oracle.errors import RUnavailableError
from rtwin.oracle.processes import ForkServer

SYSTEM = "system"

_HERE = Path(__file__).parent

FIXED_SURROUNDINGS = {
    "LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8",
    "LANGUAGE": "en",
    "R_ICU_LOCALE": "en_US",
    "TZ": "UTC",
    "NO_COLOR": "1",
    # One thread gives one order of summation, and is safe to fork.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


@dataclass(frozen=True)
class Runtime:
    """An R, and a Python that has rpy2 for it."""

    name: str
    python: Path
    r_home: Path
    variables: Mapping[str, str]

    @property
    def rscript(self) -> Path:
        return self.r_home / "bin" / "Rscript"

    def start(self) -> ForkServer:
        command = [str(self.python), "-m", "worker"]
        return ForkServer("R", command, self.variables, _HERE)


def find_r(
    version: str = installer.REFERENCE_VERSION, packages: Iterable[str] = (), install: bool = True
) -> Runtime:
    """R of this version (or "system") with these packages, installed first if need be."""
    if os.name != "posix":
        raise RUnavailableError("The harness needs fork(): on Windows, run it under WSL.")
    if version == SYSTEM:
        return system_r()
    packages = tuple(packages)
    environment = installer.find(version, packages)
    if environment is None and not install:
        extras = sorted(set(packages) - installer.BASE_PACKAGES)
        what = f"R {version}" + (f" with {', '.join(extras)}" if extras else "")
        raise RUnavailableError(
            f"{what} is not installed, and installing is switched off. Run "
            f"`{installer.install_command(version, packages)}`, or check against recordings."
        )
    return managed_r(environment or installer.install(version, packages))


def managed_r(environment: installer.Environment) -> Runtime:
    """An R from the cache, shielded from the user's own R libraries and Python settings."""
    prefix = environment.prefix
    r_home = prefix / "lib" / "R"
    foreign = ("R_", "_R_", "RPY2_", "PYTHON", "LD_LIBRARY_PATH")
    variables = {name: text for name, text in os.environ.items() if not name.startswith(foreign)}
    variables |= FIXED_SURROUNDINGS | {
        "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
        "PYTHONNOUSERSITE": "1",
        "R_HOME": str(r_home),
        "R_LIBS_USER": str(r_home / "library"),
        "R_MAKEVARS_USER": str(_HERE / "worker" / "Makevars"),
    }
    return Runtime(f"R {environment.version}", prefix / "bin" / "python", r_home, variables)


def system_r() -> Runtime:
    """The R of $R_HOME or on the PATH, through this Python's own rpy2."""
    r_home = os.environ.get("R_HOME")
    if not r_home:
        program = shutil.which("R")
        if program is None:
            raise RUnavailableError(
                "There is no R on the PATH, and R_HOME is not set. "
                "Leave out `--r system`, and rtwin installs an R of its own."
            )
        asked = subprocess.run([program, "RHOME"], capture_output=True, text=True, check=False)
        r_home = asked.stdout.strip()
    if importlib.util.find_spec("rpy2") is None:
        raise RUnavailableError(
            f"To use the R in {r_home}, this Python needs rpy2: `pip install 'rtwin[system-r]'`. "
            "For R before 4.5: `pip install rpy2-rinterface==3.6.5`."
        )
    libraries = [str(Path(r_home, "lib")), *filter(None, [os.environ.get("LD_LIBRARY_PATH")])]
    variables = {**os.environ, **FIXED_SURROUNDINGS, "R_HOME": r_home}
    variables["LD_LIBRARY_PATH"] = os.pathsep.join(libraries)
    return Runtime("system R", Path(sys.executable), Path(r_home), variables)
