"""Reading and writing a document in the format that its file's ending names."""

from pathlib import Path

from rtwin.core.files import replacing
from rtwin.documents import markdown, notebooks, scripts
from rtwin.documents.model import Chunk, Document, DocumentError

R_ENDINGS = (".r", ".rmd", ".qmd")
PYTHON_ENDINGS = (".py", ".ipynb", ".qmd")


def read_document(path: Path) -> Document:
    try:
        return parse_document(path.read_text(encoding="utf-8-sig"), path)
    except OSError as error:
        raise DocumentError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise DocumentError(f"{path}:{line}: not UTF-8 text; save the file as UTF-8") from None


def parse_document(text: str, path: Path) -> Document:
    """Parse `text` as the content of `path`, which is not opened."""
    match path.suffix.lower():
        case ".rmd" | ".qmd":
            document = markdown.parse(text, str(path))
        case ".r":
            document = scripts.parse(text, str(path), "r")
        case ".py":
            document = scripts.parse(text, str(path), "python")
        case ".ipynb":
            document = notebooks.parse(text, str(path))
        case _:
            raise _unknown_ending(path)
    _check_labels(document, path)
    return document


def render_document(document: Document, path: Path) -> str:
    """The text that `write_document` would write to `path`."""
    match ending := path.suffix.lower():
        case ".rmd" | ".qmd":
            return markdown.render(document, quarto=ending == ".qmd")
        case ".r":
            return scripts.render(document, "r")
        case ".py":
            return scripts.render(document, "python")
        case ".ipynb":
            return notebooks.render(document)
    raise _unknown_ending(path)


def write_document(document: Document, path: Path) -> None:
    text = render_document(document, path)
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def _unknown_ending(path: Path) -> DocumentError:
    return DocumentError(f"{path}: the name must end in .R, .Rmd, .qmd, .py or .ipynb")


def _check_labels(document: Document, path: Path) -> None:
    seen: dict[tuple[str, str], Chunk] = {}
    for chunk in document.parts:
        if isinstance(chunk, Chunk) and chunk.label:
            first = seen.setdefault((chunk.language, chunk.label), chunk)
            if first is not chunk:
                raise DocumentError(
                    f"{chunk.place(path)}: the label {chunk.label!r} is already used at "
                    f"{first.place(path)}"
                )
