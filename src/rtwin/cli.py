"""The `rtwin` command. Each command imports what it needs, so that `--help` is quick."""

import enum
import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from rtwin.oracle.doctor import Finding
    from rtwin.verify.settings import Mode, Settings

app = typer.Typer(
    help="Check Python against real R, and port R to Python.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)
r_app = typer.Typer(help="Install and list versions of R.", no_args_is_help=True)
app.add_typer(r_app, name="r")

_COULD_NOT_START = 2

Seed = Annotated[int | None, typer.Option(help="The seed that both sides start from.")]
Timeout = Annotated[float | None, typer.Option(help="Seconds for each chunk: 600 by default.")]
Versions = Annotated[
    list[str] | None,
    typer.Option("--r", metavar="VERSION", help="Such as 4.4, or system. Repeat it for several."),
]
Packages = Annotated[
    list[str] | None, typer.Option("--package", metavar="NAME", help="An R package to provide.")
]
NoInstall = Annotated[bool, typer.Option("--no-install", help="Fail where R would be installed.")]
Jobs = Annotated[int, typer.Option("--jobs", "-j", min=1, help="Documents to run at once.")]
Record = Annotated[bool, typer.Option("--record", help="Store R's answers beside each document.")]
Replay = Annotated[bool, typer.Option("--replay", help="Check against recordings, without R.")]
Live = Annotated[bool, typer.Option("--live", help="With no paths: run R for brms documents too.")]
JsonFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a JSON report.")]
JunitFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")]
HtmlFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a side-by-side page.")]


@app.command()
def verify(
    r_path: Annotated[Path | None, typer.Argument(help="An R document, or a folder.")] = None,
    python_path: Annotated[
        Path | None, typer.Argument(help="The twin, or the twins' folder.")
    ] = None,
    seed: Seed = None,
    timeout: Timeout = None,
    r: Versions = None,
    package: Packages = None,
    no_install: NoInstall = False,
    jobs: Jobs = 1,
    record: Record = False,
    replay: Replay = False,
    live: Live = False,
    json: JsonFile = None,
    junit: JunitFile = None,
    html: HtmlFile = None,
) -> None:
    """Run R documents and their Python twins, and compare them chunk by chunk.

    With no paths, check the pairs named in pyproject.toml, or else those under r_reference/.
    The documents' code runs with your rights. Exit status: 0 all agrees; 1 a difference, an error
    or nothing compared; 2 it could not start.
    """
    from rtwin.verify.command import ReportFiles, verify_and_report
    from rtwin.verify.pairs import configured_pairs, find_pairs

    if record + replay + live > 1:
        raise typer.BadParameter("choose one of --record, --replay and --live")
    paths = [path for path in (r_path, python_path) if path is not None]
    mode: Mode = (
        "record" if record else "replay" if replay else "live" if live or paths else "quick"
    )
    settings = _settings(r, package, no_install, seed=seed, timeout=timeout, jobs=jobs, mode=mode)
    files = ReportFiles(json, junit, html)
    pairs = find_pairs(paths, settings) if paths else configured_pairs(settings)
    raise typer.Exit(verify_and_report(pairs, settings, files).exit_status)


class Ending(enum.StrEnum):
    py = "py"
    ipynb = "ipynb"
    qmd = "qmd"


@app.command()
def port(
    source: Annotated[Path, typer.Argument(help="An R document, or a folder of them.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The twin (.py, .ipynb or .qmd), or a folder."),
    ] = None,
    to: Annotated[Ending, typer.Option(help="The format, where -o names no file.")] = Ending.py,
    force: Annotated[bool, typer.Option("--force", help="Overwrite existing twins.")] = False,
    seed: Seed = None,
    timeout: Timeout = None,
    r: Versions = None,
    package: Packages = None,
    no_install: NoInstall = False,
    jobs: Jobs = 1,
    record: Record = False,
    json: JsonFile = None,
    junit: JunitFile = None,
    html: HtmlFile = None,
) -> None:
    """Translate R documents into Python, then verify each twin against R.

    What has no translation stays as commented R above a statement that raises, and is listed.
    The documents' code runs with your rights. The exit status is that of `verify`.
    """
    from rtwin.port.command import planned_pairs, write_twins
    from rtwin.verify.command import ReportFiles, verify_and_report

    mode: Mode = "record" if record else "live"
    settings = _settings(r, package, no_install, seed=seed, timeout=timeout, jobs=jobs, mode=mode)
    files = ReportFiles(json, junit, html)
    pairs = planned_pairs(source, output, f".{to}", settings)
    write_twins(pairs, settings, force=force)
    raise typer.Exit(verify_and_report(pairs, settings, files).exit_status)


@app.command()
def doctor(r: Versions = None, package: Packages = None) -> None:
    """Start the R that this project uses, and say what is wrong, if anything."""
    from rtwin.oracle.doctor import diagnose
    from rtwin.oracle.install import cache_folder

    settings = _settings(r, package, no_install=True)
    print(f"Python {sys.version.split()[0]} at {sys.executable}\nCache: {cache_folder()}")
    findings = _show(diagnose(version, settings.packages) for version in settings.r)
    raise typer.Exit(int(not all(finding.healthy for finding in findings)))


@r_app.command("install")
def install_r(
    versions: Annotated[list[str] | None, typer.Argument(help="By default, the project's.")] = None,
    package: Packages = None,
) -> None:
    """Install R from conda-forge in your cache, without root, and check that it starts."""
    from rtwin.oracle import find_r
    from rtwin.oracle.doctor import examine

    settings = _settings(versions, package, no_install=False)
    packages = settings.packages
    findings = _show(examine(find_r(version, packages), packages) for version in settings.r)
    raise typer.Exit(int(not all(finding.healthy for finding in findings)))


@r_app.command("list")
def list_r() -> None:
    """Start each R in the cache, and the system's, and list them."""
    from rtwin.oracle.doctor import survey

    if not _show(survey()):
        print(
            "There is no R yet. `rtwin r install` installs one; so does the first `rtwin verify`."
        )


def _settings(
    r: list[str] | None, packages: list[str] | None, no_install: bool, **changes: object
) -> "Settings":
    """The project's settings under the command line's."""
    from rtwin.verify.settings import read_settings

    settings = read_settings(Path.cwd())
    return settings.but(
        r=tuple(version for listed in r for version in listed.split(",")) if r else None,
        packages=(*settings.packages, *(packages or ())),
        install=False if no_install else None,
        **changes,
    )


def _show(findings: "Iterable[Finding]") -> "list[Finding]":
    shown = []
    for finding in findings:
        word, colour = ("ok", "green") if finding.healthy else ("problem", "red")
        typer.echo(f"{typer.style(word, colour)}: {finding.subject}")
        typer.echo(textwrap.indent(finding.detail, "  "))
        shown.append(finding)
    return shown


def main() -> None:
    try:
        app()
    except Exception as error:
        from rtwin.documents import DocumentError
        from rtwin.oracle import OracleError
        from rtwin.verify.settings import SetupError

        if not isinstance(error, DocumentError | OracleError | SetupError | OSError):
            raise
        print(f"rtwin: {error}", file=sys.stderr)
        sys.exit(_COULD_NOT_START)
