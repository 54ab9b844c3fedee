"""What `rtwin port` does before it verifies."""

import sys
from pathlib import Path

from rtwin.documents import PYTHON_ENDINGS, DocumentError, read_document, write_document
from rtwin.oracle import Oracle
from rtwin.port.document import port_document
from rtwin.verify.pairs import Pair, find_pairs
from rtwin.verify.settings import Settings, SetupError


def planned_pairs(source: Path, output: Path | None, ending: str, settings: Settings) -> list[Pair]:
    """Each R document with the file that its twin is to be."""
    documents = sorted({pair.r for pair in find_pairs([source], settings)})
    if source.is_file() and output is not None and not output.is_dir():
        if output.suffix.lower() not in PYTHON_ENDINGS:
            raise SetupError(f"{output}: a twin's name must end in .py, .ipynb or .qmd")
        return [Pair(source, output)]
    root = source if source.is_dir() else source.parent
    twins = [(output or root) / path.relative_to(root).with_suffix(ending) for path in documents]
    return [
        Pair(path, twin.with_stem(f"{twin.stem}-py") if twin == path else twin)
        for path, twin in zip(documents, twins, strict=True)
    ]


def _check_targets(pairs: list[Pair], *, force: bool) -> None:
    """Refuse before anything is written, so that a folder is not left half ported."""
    origins: dict[Path, Path] = {}
    for pair in pairs:
        assert pair.python is not None
        if origins.setdefault(pair.python, pair.r) != pair.r:
            raise SetupError(
                f"{origins[pair.python]} and {pair.r} would both become {pair.python}."
            )
        if pair.python.exists() and pair.python.samefile(pair.r):
            raise SetupError(f"{pair.python} is the R document itself; name another file.")
        if pair.python.exists() and not force:
            raise SetupError(f"{pair.python} exists; --force overwrites it.")


def write_twins(pairs: list[Pair], settings: Settings, *, force: bool) -> None:
    """Port each document, and list what stays in R."""
    _check_targets(pairs, force=force)
    with Oracle(settings.r[0], settings.packages, install=settings.install) as oracle:
        for pair in pairs:
            assert pair.python is not None
            try:
                document = read_document(pair.r)
            except DocumentError:
                if len(pairs) == 1:
                    raise
                continue  # verifying it reports the same error, beside the others' results
            port = port_document(oracle, document, pair.r, pair.python)
            pair.python.parent.mkdir(parents=True, exist_ok=True)
            write_document(port.twin, pair.python)
            print(f"Wrote {pair.python}" + ("; not translated:" if port.gaps else ""))
            sys.stdout.writelines(f"  {gap}\n" for gap in port.gaps)
