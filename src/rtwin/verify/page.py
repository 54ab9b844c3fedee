"""The report as one self-contained HTML page, with differences first. It has no scripts."""

import base64
import html
from importlib import resources

from rtwin.verify.results import NOTHING_COMPARED, ChunkResult, DocumentResult, Report, Shown
from rtwin.verify.rules import Difference
from rtwin.verify.terminal import printable

_ORDER = {"error": 0, "different": 0, "same": 1, "unchecked": 2}
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def as_html(report: Report) -> str:
    style = resources.files("rtwin.verify").joinpath("page.css").read_text(encoding="utf-8")
    documents = sorted(report.documents, key=lambda document: not document.exit_status)
    verdict, status = ("Failed", "different") if report.exit_status else ("Passed", "same")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{verdict}: rtwin verify</title>
<style>
{style}</style>
</head>
<body>
<header>
<h1>R and Python, chunk by chunk</h1>
<p>{_badge(status, verdict)} {report.summary}</p>
</header>
<main>
{"".join(map(_document, documents))}</main>
</body>
</html>
"""


def _text(text: object) -> str:
    return html.escape(printable(str(text)))


def _badge(status: str, word: str) -> str:
    return f'<span class="badge {status}">{word}</span>'


def _document(document: DocumentResult) -> str:
    parts = [f"<section><h2>{_text(document.title)}</h2>"]
    facts = [f"Against {document.source}, from seed {document.seed}."] if document.source else []
    parts.append(f'<p class="quiet">{_text(" ".join(facts + document.notes))}</p>')
    if document.problem or document.compared_nothing:
        parts.append(f'<p class="finding">{_text(document.problem or NOTHING_COMPARED)}</p>')
    parts += map(_chunk, sorted(document.chunks, key=lambda chunk: _ORDER[chunk.status]))
    return "\n".join([*parts, "</section>\n"])


def _chunk(chunk: ChunkResult) -> str:
    details = "; ".join(filter(None, [chunk.evidence, *chunk.notes]))
    sides = (chunk.r, chunk.python)
    rows = [
        [
            f"<h3>{name} <small>{_text(s.place)}</small></h3>"
            for name, s in zip(("R", "Python"), sides, strict=True)
        ],
        [f'<pre class="code">{_text(side.code)}</pre>' for side in sides],
    ]
    if chunk.r.text or chunk.python.text:
        differs = any(difference.where == "text" for difference in chunk.differences)
        rows.append([_output(ours, theirs, differs) for ours, theirs in (sides, sides[::-1])])
    if chunk.r.figures or chunk.python.figures:
        rows.append([_figures(chunk.r, "R"), _figures(chunk.python, "Python")])
    columns = "".join(
        f'<div class="side">{"".join(cells)}</div>' for cells in zip(*rows, strict=True)
    )
    return (
        f"<details{' open' * bool(chunk.differences)}>"
        f"<summary>{_badge(chunk.status, chunk.status)} <b>{_text(chunk.label)}</b> "
        f'<span class="quiet">{_text(details)}</span></summary>'
        f"{''.join(map(_difference, chunk.differences))}"
        f'<div class="sides">{columns}</div></details>'
    )


def _difference(difference: Difference) -> str:
    values = ""
    if difference.r is not None:
        values = f"<dl><dt>R<dd>{_text(difference.r)}<dt>Python<dd>{_text(difference.python)}</dl>"
    places = " and ".join(filter(None, (difference.r_place, difference.python_place)))
    return (
        f'<div class="finding"><code>{_text(difference.where)}</code>: {_text(difference.reason)}'
        f'{values}<div class="quiet">{_text(places)}</div></div>'
    )


def _output(side: Shown, other: Shown, differs: bool) -> str:
    """The printed text, in which lines that the other side did not print are marked."""
    others = {line.rstrip() for line in other.text.split("\n")}
    lines = [
        f"<mark>{_text(line)}</mark>" if differs and line.rstrip() not in others else _text(line)
        for line in side.text.rstrip("\n").split("\n")
    ]
    return '<pre class="output">\n' + "\n".join(lines) + "</pre>"


def _figures(side: Shown, name: str) -> str:
    images = (
        f'<img alt="Plot {number} by {name}" '
        f'src="data:image/png;base64,{base64.b64encode(image).decode()}">'
        for number, image in enumerate(side.figures, 1)
    )
    return f"<div>{''.join(images)}</div>"
