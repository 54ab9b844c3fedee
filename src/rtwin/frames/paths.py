"""Files and folders, as far as course documents touch them."""

import atexit
import functools
import os
import re
import shutil
import tempfile as temporary
import uuid
from pathlib import Path

import numpy as np

from rtwin.base.collation import sorted_strings
from rtwin.core.arrays import string_array
from rtwin.core.conditions import warn
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike, result
from rtwin.frames.coding import as_labels
from rtwin.frames.text_files import source_bytes, write_bytes


def _paths(paths: VectorLike) -> list[str]:
    if type(paths) is str:
        return [paths]
    listed = paths if isinstance(paths, list | tuple) else [paths]
    if all(isinstance(path, str | os.PathLike) for path in listed):
        return [os.fspath(path) for path in listed]
    return [path if isinstance(path, str) else "" for path in as_labels(paths)]


def _answers(found: list[bool]) -> Value:
    return found[0] if len(found) == 1 else np.array(found, np.bool_)


@public("bits")
def file_exists(*paths: VectorLike) -> Value:
    """Whether each file or folder exists."""
    names = [os.path.expanduser(name) for given in paths for name in _paths(given)]  # noqa: PTH111
    return _answers([os.access(name, os.F_OK) for name in names])


@public("bits")
def dir_exists(paths: VectorLike) -> Value:
    """Whether each folder exists."""
    return _answers([os.path.isdir(os.path.expanduser(name)) for name in _paths(paths)])  # noqa: PTH111, PTH112


@public("bits")
def dir_create(
    path: str | os.PathLike[str], showWarnings: bool = True, recursive: bool = False
) -> bool:
    """Make a folder, and say whether that succeeded. One that exists already gives a warning."""
    try:
        Path(path).expanduser().mkdir(parents=recursive)
    except OSError as error:
        if showWarnings and isinstance(error, FileExistsError):
            warn(f"'{path}' already exists")
        elif showWarnings:
            warn(f"cannot create dir '{path}', reason '{error.strerror}'")
        return False
    return True


@public("bits")
def list_files(
    path: VectorLike = ".",
    pattern: str | None = None,
    *,
    full_names: bool = False,
    recursive: bool = False,
    ignore_case: bool = False,
) -> Value:
    """The sorted names in a folder that match a regular expression, hidden ones aside."""
    matches = re.compile((pattern or "").lstrip("*"), re.IGNORECASE if ignore_case else 0).search
    found = []
    for top in _paths(path):
        root = os.path.expanduser(top)  # noqa: PTH111
        for folder, folders, files in os.walk(root):
            prefix = f"{root}/" * full_names + (folder[len(root) :].lstrip("/") + "/").lstrip("/")
            names = files if recursive else files + folders
            found += [prefix + name for name in names if name[0] != "." and matches(name)]
            folders[:] = [name for name in folders if recursive and name[0] != "."]
    return result(string_array(sorted_strings(found)))


@functools.cache
def _session_folder(process: int) -> str:
    folder = temporary.mkdtemp(prefix="rtwin-")

    @atexit.register
    def remove() -> None:
        if os.getpid() == process:  # and not in a forked child
            shutil.rmtree(folder, ignore_errors=True)

    return folder


@public("own")
def tempdir() -> str:
    """A private folder that is removed when Python exits."""
    return _session_folder(os.getpid())


@public("own")
def tempfile(pattern: str = "file", tmpdir: str | None = None, fileext: str = "") -> str:
    """A name for a new file, by default in `tempdir`."""
    return f"{tmpdir or tempdir()}{os.sep}{pattern}{uuid.uuid4().hex[:12]}{fileext}"


@public("own")
def url(description: str) -> str:
    """The address as it is: the readers take one wherever they take a path."""
    return description


@public("own")
def download_file(
    url: str, destfile: str | os.PathLike[str], *, quiet: bool = False, mode: str = "wb"
) -> None:
    """Copy a web address to a file, byte for byte and silently. A failure leaves the old file."""
    write_bytes(source_bytes(url), destfile, append=mode.startswith("a"))
