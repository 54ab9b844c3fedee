""".R, .Rmd, .qmd, .py and .ipynb as one sequence of prose and chunks."""

from rtwin.documents.files import (
    PYTHON_ENDINGS,
    R_ENDINGS,
    parse_document,
    read_document,
    render_document,
    write_document,
)
from rtwin.documents.model import Chunk, Document, DocumentError, Prose, RCode

__all__ = [
    "PYTHON_ENDINGS",
    "R_ENDINGS",
    "Chunk",
    "Document",
    "DocumentError",
    "Prose",
    "RCode",
    "parse_document",
    "read_document",
    "render_document",
    "write_document",
]
