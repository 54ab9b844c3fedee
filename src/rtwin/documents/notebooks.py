"""Jupyter notebooks. A cell's label and options are its `#|` lines, as in Quarto."""

import re
from typing import Any

from rtwin.documents.model import (
    Chunk,
    Document,
    DocumentError,
    Prose,
    prose_of,
    split_front_matter,
)
from rtwin.documents.options import make_chunk, with_option_lines

_KERNELS = {
    "python": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "r": {"name": "ir", "display_name": "R", "language": "R"},
}

# These magics only set up the notebook's display, and mean nothing outside it.
_DISPLAY_MAGIC = re.compile(r"^(?=%(matplotlib|config|load_ext|autoreload)\b)", re.MULTILINE)


def parse(text: str, source: str) -> Document:
    nbformat = _nbformat()
    try:
        notebook = nbformat.reads(text, as_version=4)
        cells = [(cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]
    except Exception as error:  # nbformat lets through whatever a malformed file causes.
        raise DocumentError(
            f"{source}: not a Jupyter notebook: {error.__cause__ or error}"
        ) from None
    language = notebook.metadata.get("kernelspec", {}).get("language", "python").lower()
    front_matter = ""
    parts: list[Prose | Chunk] = []
    for number, (kind, body, metadata) in enumerate(cells, 1):
        lines = body.replace("\r\n", "\n").split("\n")
        if kind == "code" and body.strip():
            lines = [_DISPLAY_MAGIC.sub("# ", line) for line in lines]
            header = {"label": metadata.get("title")}  # Jupytext keeps `# %% label` there.
            parts.append(
                make_chunk(
                    lines, language, header, source=source, line=1, header_line=1, cell=number
                )
            )
            continue
        if number == 1:
            front_matter, start = split_front_matter(lines)
            lines = lines[start:]
        parts += prose_of("\n".join(lines))
    return Document(tuple(parts), front_matter)


def render(document: Document) -> str:
    nbformat = _nbformat()
    language = "r" if document.chunks("r") and not document.chunks("python") else "python"
    header = f"---\n{document.front_matter}\n---"
    cells = [nbformat.v4.new_raw_cell(header)] if document.front_matter else []
    for part in document.parts:
        if isinstance(part, Prose):
            cells.append(nbformat.v4.new_markdown_cell(part.text))
        elif part.language == language:
            cells.append(nbformat.v4.new_code_cell(with_option_lines(part, with_label=True)))
        else:
            cells.append(nbformat.v4.new_markdown_cell(f"```{part.language}\n{part.code}\n```"))
    for number, cell in enumerate(cells, 1):
        cell.id = f"cell-{number}"  # Random ids would make each rewrite a change.
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": _KERNELS[language]})
    return f"{nbformat.writes(notebook)}\n"


def _nbformat() -> Any:
    """Imported on use, since it is slow to load."""
    import nbformat

    return nbformat
