"""Progress and results on the terminal: one line a chunk."""

import re
import textwrap
import threading

from rich.console import Console
from rich.status import Status as Spinner
from rich.text import Text

from rtwin.verify.results import NOTHING_COMPARED, ChunkResult, DocumentResult, Report, explain
from rtwin.verify.runner import Listener

_STYLES = {"same": "green", "different": "bold red", "error": "bold red", "unchecked": "yellow"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff￾￿]")


def printable(text: str) -> str:
    """Text from a document, with what a terminal or an XML file cannot take spelled out."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


class Terminal(Listener):
    """Prints each chunk as it ends or, when documents run side by side, each document whole."""

    def __init__(self, whole_documents: bool) -> None:
        self._console = Console(soft_wrap=True, highlight=False)
        self._whole_documents = whole_documents
        self._spinner = Spinner("", console=self._console)
        self._lock = threading.Lock()

    def chunk_started(self, document: DocumentResult, label: str) -> None:
        with self._lock:
            if not self._whole_documents and not document.chunks:
                self._heading(document)
            if self._console.is_terminal:
                self._spinner.update(Text(printable(f"{document.r.name}: {label}")))
                self._spinner.start()

    def chunk_finished(self, document: DocumentResult, chunk: ChunkResult) -> None:
        if not self._whole_documents:
            self._chunk(chunk)

    def document_finished(self, document: DocumentResult) -> None:
        with self._lock:
            self._spinner.stop()
            if self._whole_documents or not document.chunks:
                self._heading(document)
                for chunk in document.chunks:
                    self._chunk(chunk)
            for note in document.notes:
                self._indented(note, 2, "dim")
            if document.problem or document.compared_nothing:
                self._indented(document.problem or NOTHING_COMPARED, 2, "bold red")

    def close(self) -> None:
        self._spinner.stop()

    def summarise(self, report: Report) -> None:
        self._indented(report.summary, 0, "bold red" if report.exit_status else "bold green")

    def _heading(self, document: DocumentResult) -> None:
        source = f"  {document.source}, seed {document.seed}" if document.source else ""
        self._console.print(Text.assemble((printable(document.title), "bold"), (source, "dim")))

    def _chunk(self, chunk: ChunkResult) -> None:
        notes = f"({'; '.join(chunk.notes)})" if chunk.notes else ""
        details = " ".join(filter(None, ["" if chunk.differences else chunk.evidence, notes]))
        line = Text.assemble(
            (f"  {chunk.status:<10}", _STYLES[chunk.status]),
            printable(f"{chunk.label:<24} "),
            (printable(details), "dim"),
        )
        line.rstrip()
        self._console.print(line)
        for difference in chunk.differences:
            self._indented(explain(difference), 4, "")

    def _indented(self, text: str, width: int, style: str) -> None:
        self._console.print(Text(textwrap.indent(printable(text), " " * width), style))
