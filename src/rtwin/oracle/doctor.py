"""Say what R there is, and what is wrong with it, by starting it."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from rtwin.core.exchange.to_python import to_python
from rtwin.oracle import install
from rtwin.oracle.errors import OracleError
from rtwin.oracle.runtime import Runtime, find_r, managed_r, system_r
from rtwin.oracle.session import Session

_ENGLISH_ORDER = "a A b B"
_SHOWN_PACKAGES = 8


@dataclass(frozen=True)
class Finding:
    subject: str
    healthy: bool
    detail: str


def survey() -> Iterator[Finding]:
    """Start every R in the cache, and the system's."""
    for environment in install.installed():
        finding = examine(managed_r(environment), ())
        packages = sorted(environment.packages - {"base"})
        listed = ", ".join(packages[:_SHOWN_PACKAGES]) or "none"
        more = len(packages) - _SHOWN_PACKAGES
        detail = f"{finding.detail}\n{environment.prefix}\npackages: {listed}"
        yield Finding(finding.subject, finding.healthy, detail + f" and {more} more" * (more > 0))
    if os.environ.get("R_HOME") or shutil.which("R"):
        try:
            yield examine(system_r(), ())
        except OracleError as error:
            yield Finding("system R", False, str(error))


def diagnose(version: str, packages: Iterable[str]) -> Finding:
    """Whether this R is there, starts, and loads these packages. Nothing is installed."""
    packages = tuple(packages)
    try:
        return examine(find_r(version, packages, install=False), packages)
    except OracleError as error:
        return Finding("system R" if version == "system" else f"R {version}", False, str(error))


def examine(runtime: Runtime, packages: tuple[str, ...]) -> Finding:
    try:
        with closing(runtime.start()) as server, closing(Session(server, Path.cwd())) as session:
            facts = to_python(session.call("describe_session").value)
            broken = session.call("packages_that_do_not_load", packages).value.data
    except OracleError as error:
        return Finding(runtime.name, False, str(error))
    faults = [f'{name} does not load: in that R, run install.packages("{name}")' for name in broken]
    if facts["collation"] != _ENGLISH_ORDER:
        faults.append(
            f"sorts letters as {facts['collation']}, not {_ENGLISH_ORDER}, so factor levels will "
            "differ from rtwin's: use an R that is built with ICU"
        )
    detail = "\n".join([f"R {facts['version']} starts, on {facts['platform']}", *faults])
    return Finding(runtime.name, not faults, detail)
