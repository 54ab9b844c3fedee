"""Reports for programs: JSON, and JUnit XML for CI."""

import dataclasses
import json
from xml.etree import ElementTree

from rtwin.verify.results import NOTHING_COMPARED, ChunkResult, DocumentResult, Report, explain
from rtwin.verify.terminal import printable

_JUNIT_TAGS = {"different": "failure", "error": "error", "unchecked": "skipped"}


def as_json(report: Report) -> str:
    documents = [
        {
            "r": str(document.r),
            "python": document.python and str(document.python),
            "passed": not document.exit_status,
            "source": document.source,
            "seed": document.seed,
            "problem": document.problem,
            "notes": document.notes,
            "chunks": [_chunk_json(chunk) for chunk in document.chunks],
        }
        for document in report.documents
    ]
    return json.dumps({"documents": documents}, indent=2) + "\n"


def _chunk_json(chunk: ChunkResult) -> dict[str, object]:
    return {
        "label": chunk.label,
        "status": chunk.status,
        "differences": [dataclasses.asdict(difference) for difference in chunk.differences],
        "compared": [{"what": what, "level": str(level)} for what, level in chunk.compared],
        "notes": chunk.notes,
        "seconds": round(chunk.seconds, 3),
    }


def as_junit(report: Report) -> str:
    """A suite for each document and a case for each chunk. An unchecked chunk counts as skipped."""
    root = ElementTree.Element("testsuites", name="rtwin")
    root.extend(map(_suite, report.documents))
    _count_cases(root)
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode", xml_declaration=True) + "\n"


def _suite(document: DocumentResult) -> ElementTree.Element:
    name = printable(f"{document.title} ({document.source or 'not run'})")
    suite = ElementTree.Element("testsuite", name=name)

    def add_case(label: str, seconds: float, tag: str | None, text: str) -> None:
        case = ElementTree.SubElement(
            suite, "testcase", classname=name, name=printable(label), time=f"{seconds:.3f}"
        )
        if tag:
            text = printable(text)
            ElementTree.SubElement(case, tag, message=text.partition("\n")[0]).text = text

    for chunk in document.chunks:
        text = "\n".join(map(explain, chunk.differences)) or "nothing to compare"
        add_case(chunk.label, chunk.seconds, _JUNIT_TAGS.get(chunk.status), text)
    if document.problem or document.compared_nothing:
        add_case("document", 0, "error", document.problem or NOTHING_COMPARED)
    _count_cases(suite)
    return suite


def _count_cases(parent: ElementTree.Element) -> None:
    counted = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for attribute, tag in counted.items():
        parent.set(attribute, str(len(parent.findall(f".//{tag}"))))
