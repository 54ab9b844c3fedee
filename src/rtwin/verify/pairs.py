"""Which R document goes with which Python twin."""

import fnmatch
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from rtwin.documents import PYTHON_ENDINGS, R_ENDINGS
from rtwin.verify.settings import Settings, SetupError

DEFAULT_FOLDER = "r_reference"

_NOT_DOCUMENTS = frozenset({"__pycache__", "node_modules", "packrat", "renv", "site-packages"})


@dataclass(frozen=True)
class Pair:
    r: Path
    python: Path | None
    """None if no twin was found, which fails the document."""


def configured_pairs(settings: Settings) -> list[Pair]:
    """The pairs that `[tool.rtwin]` names, or else those under r_reference/."""
    root = Path(os.path.relpath(settings.root))
    if settings.pairs:
        named = ([root / name for name in names] for names in settings.pairs)
        return [pair for paths in named for pair in find_pairs(paths, settings)]
    for folder in (Path(DEFAULT_FOLDER), root / DEFAULT_FOLDER):
        if folder.is_dir():
            return find_pairs([folder], settings)
    raise SetupError(
        f"There is no folder {DEFAULT_FOLDER} here, and no `pairs` under [tool.rtwin]. "
        "Name what to check: `rtwin verify R_FILE PYTHON_FILE`, or `rtwin verify FOLDER`."
    )


def find_pairs(paths: Sequence[Path], settings: Settings) -> list[Pair]:
    """The pairs for an R document or a folder, and optionally the twin or the twins' folder."""
    for path in paths:
        if not path.exists():
            raise SetupError(f"{path}: no such file or folder")
    source, target = paths[0], paths[-1]
    if source.is_dir():
        if not target.is_dir():
            raise SetupError(f"{source} is a folder, so {target} must be the folder of its twins.")
        return _pairs_in(source, target, settings)
    if source.suffix.lower() not in R_ENDINGS:
        raise SetupError(f"{source}: name the R document first (.R, .Rmd or .qmd), then its twin")
    if len(paths) == 2 and target.is_file():
        if target.suffix.lower() not in PYTHON_ENDINGS:
            raise SetupError(f"{target}: a twin's name must end in .py, .ipynb or .qmd")
        return [Pair(source, target)]
    folder = target if target.is_dir() else source.parent
    twins = _twins_by_name(sorted(folder.iterdir()), folder)
    return [Pair(source, twin) for twin in twins[_name(Path(source.name))]] or [Pair(source, None)]


def _pairs_in(source: Path, target: Path, settings: Settings) -> list[Pair]:
    documents = [path for path in _files_under(source, settings) if _holds(path, "r")]
    if not documents:
        raise SetupError(f"There is no R document (.R, .Rmd or .qmd) under {source}.")
    twins = _twins_by_name(list(_files_under(target, settings)), target)
    sourced = {name for path in documents for name in _sourced_by(path)}
    pairs = []
    for path in documents:
        found = twins.get(_name(path.relative_to(source)), [])
        pairs += [Pair(path, twin) for twin in found]
        if not found and path.name not in sourced:
            pairs.append(Pair(path, None))
    return pairs


def _files_under(folder: Path, settings: Settings) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(
            name for name in folders if name[0] != "." and name not in _NOT_DOCUMENTS
        )
        for path in (Path(parent, name) for name in sorted(files) if name[0] != "."):
            relative = os.path.relpath(path, settings.root)
            if not any(fnmatch.fnmatch(relative, pattern) for pattern in settings.exclude):
                yield path


def _twins_by_name(files: list[Path], folder: Path) -> dict[Path, list[Path]]:
    twins = defaultdict(list)
    for path in files:
        if _holds(path, "python"):
            twins[_name(path.relative_to(folder))].append(path)
    return twins


def _name(path: Path) -> Path:
    """What a document shares with its twin: `Week-1.Rmd`, `week_1.py` and `week-1-py.qmd` agree."""
    name = re.sub(r"[-. ]", "_", path.stem.lower())
    if path.suffix.lower() == ".qmd":
        name = re.sub(r"_(py|python)$", "", name)
    return path.parent / name


def _holds(path: Path, language: str) -> bool:
    if path.suffix.lower() == ".qmd":
        return bool(re.search(rb"(?i)```\s*\{%b[ ,}]" % language.encode(), path.read_bytes()))
    return path.suffix.lower() in (R_ENDINGS if language == "r" else PYTHON_ENDINGS)


def _sourced_by(path: Path) -> set[str]:
    """A file that another document runs with `source` is checked there, and needs no twin."""
    names = re.findall(rb"""\bsource\(.*?([^"'/]+\.[Rr])["']""", path.read_bytes())
    return set(map(os.fsdecode, names)) - {path.name}
