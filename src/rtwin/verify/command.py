"""What `rtwin verify` does, for the command line and for the porter."""

import contextlib
import dataclasses
from collections.abc import Callable, Sequence
from pathlib import Path

from rtwin.core.files import replacing
from rtwin.documents import PYTHON_ENDINGS, R_ENDINGS
from rtwin.verify.page import as_html
from rtwin.verify.pairs import Pair
from rtwin.verify.reports import as_json, as_junit
from rtwin.verify.results import Report
from rtwin.verify.runner import verify_pairs
from rtwin.verify.settings import Settings, SetupError
from rtwin.verify.terminal import Terminal


@dataclasses.dataclass(frozen=True)
class ReportFiles:
    """Where to write reports. A path that cannot serve is refused before anything runs."""

    json: Path | None = None
    junit: Path | None = None
    html: Path | None = None

    def __post_init__(self) -> None:
        for path, _ in self._wanted():
            if path.suffix.lower() in (*R_ENDINGS, *PYTHON_ENDINGS) or path.is_dir():
                raise SetupError(f"{path} is a document or a folder; name a file for the report.")

    def write(self, report: Report) -> None:
        for path, render in self._wanted():
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                with replacing(path) as draft:
                    draft.write_text(render(report), encoding="utf-8")
            except OSError as error:
                raise SetupError(f"Could not write {path}: {error.strerror}.") from None

    def _wanted(self) -> list[tuple[Path, Callable[[Report], str]]]:
        named = ((self.json, as_json), (self.junit, as_junit), (self.html, as_html))
        return [(path, render) for path, render in named if path is not None]


def verify_and_report(pairs: Sequence[Pair], settings: Settings, files: ReportFiles) -> Report:
    """Verify with progress on the terminal, then write the reports."""
    settings = settings.but(figures=files.html is not None)
    with contextlib.closing(Terminal(whole_documents=settings.jobs > 1)) as terminal:
        report = verify_pairs(pairs, settings, terminal)
    terminal.summarise(report)
    files.write(report)
    return report
