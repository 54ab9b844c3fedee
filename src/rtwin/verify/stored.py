"""Recordings on disk: JSON that is versioned, checksummed, exact to the bit, and diffs by line."""

import base64
import hashlib
import json
import os
import textwrap
import time
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from rtwin.core.exchange.objects import DTYPES, NA_INTEGER, NA_REAL, RObject, is_na_real
from rtwin.core.exchange.to_python import to_python
from rtwin.core.files import replacing
from rtwin.oracle.install import cache_folder
from rtwin.oracle.session import Session
from rtwin.verify.abridged import Abridged
from rtwin.verify.settings import SetupError

FORMAT = 1

_SYSTEM_FOLDERS = ("/etc", "/proc", "/sys", "/usr/lib", "/usr/share")
_WIDTH = 88
_LONGEST_SPELLED = 1000

Json = dict[str, Any]


class RecordingError(SetupError):
    """A recording is missing, damaged, stale, or could not be written."""


def recording_path(source: Path) -> Path:
    return source.with_name(f"{source.name}.rtwin.json")


def write_json(path: Path, content: Json) -> None:
    body = {"format": FORMAT, **content}
    text = json.dumps({**body, "checksum": digest(body)}, indent=1, ensure_ascii=False)
    try:
        with replacing(path) as draft:
            # A lone surrogate, from bytes that were not text in R, becomes its JSON escape.
            draft.write_text(f"{text}\n", encoding="utf-8", errors="backslashreplace")
    except OSError as error:
        raise RecordingError(
            f"Could not write {path}: {error.strerror}. Any earlier recording is untouched."
        ) from None


def read_json(path: Path, remedy: str) -> Json:
    try:
        body: Json = json.loads(path.read_text(encoding="utf-8-sig"))
        version, checksum = int(body["format"]), body.pop("checksum")
    except FileNotFoundError:
        raise RecordingError(f"There is no recording {path}. {remedy}") from None
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise RecordingError(f"The recording {path} is damaged ({error}). {remedy}") from None
    if version > FORMAT:
        raise RecordingError(f"The recording {path} was made by a later rtwin: upgrade this one.")
    if checksum != digest(body):
        raise RecordingError(f"The recording {path} is damaged or was edited. {remedy}")
    return body


def digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def stamp(session: Session, packages: Iterable[str]) -> Json:
    """R's version, platform, sort order and packages."""
    described: Json = to_python(session.call("describe_session", tuple(packages)).value)
    return described | {"packages": dict(described["packages"])}


def hash_files_read(session: Session, folder: Path, since_ns: int) -> dict[str, str]:
    """The files that R has read, relative to `folder`, leaving out those that the run wrote."""
    paths = {Path(name).expanduser().resolve() for name in session.call("files_seen").value.data}
    return {
        os.path.relpath(path, folder.resolve()): hash_file(path)
        for path in sorted(paths)
        if not any(map(path.is_relative_to, (*_SYSTEM_FOLDERS, str(cache_folder()))))
        and os.path.isfile(path)  # noqa: PTH113 (never raises, whatever the name)
        and not since_ns <= path.stat().st_mtime_ns <= time.time_ns()
    }


def hash_file(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"


def changed_file(hashes: dict[str, str], folder: Path) -> str | None:
    return next((name for name, old in hashes.items() if hash_file(folder / name) != old), None)


def encode(value: RObject) -> Json:
    stored: Json = {"type": value.type}
    if isinstance(value.data, Abridged):
        stored |= {"length": value.data.length, "sha256": value.data.hashes}
    elif value.type == "list":
        stored["items"] = [encode(item) for item in value.data]
    elif value.type not in DTYPES:
        stored["strings" if value.type == "character" else "text"] = value.data or None
    elif len(value) > _LONGEST_SPELLED:
        stored["packed"] = pack(value.data)
    else:
        stored["values"] = textwrap.wrap(" ".join(_spelled(value)), _WIDTH, break_on_hyphens=False)
    if value.attributes:
        stored["attributes"] = {name: encode(item) for name, item in value.attributes.items()}
    return stored


def decode(stored: Json) -> RObject:
    kind = stored["type"]
    data: Any
    if "sha256" in stored:
        data = Abridged(stored["length"], tuple(stored["sha256"]))
    elif kind == "list":
        data = [decode(item) for item in stored["items"]]
    elif kind not in DTYPES:
        data = (stored["strings"] or []) if kind == "character" else (stored["text"] or "")
    elif "packed" in stored:
        data = unpack(stored["packed"], DTYPES[kind])
    else:
        data = _read_spelled(" ".join(stored["values"]).split(), kind)
    attributes = {name: decode(item) for name, item in stored.get("attributes", {}).items()}
    return RObject(kind, data, attributes)


def _spelled(vector: RObject) -> list[str]:
    """Python's shortest text for a double reads back as the same bits."""
    if vector.data.dtype.kind in "iu":
        return ["NA" if number == NA_INTEGER else str(number) for number in vector.data.tolist()]
    numbers = vector.data.view(np.float64)
    pairs = zip(numbers.tolist(), is_na_real(numbers), strict=True)
    return ["NA" if is_na else repr(number) for number, is_na in pairs]


def _read_spelled(words: list[str], kind: str) -> Any:
    if DTYPES[kind].kind in "iu":
        return np.array([NA_INTEGER if word == "NA" else int(word) for word in words], DTYPES[kind])
    return np.array([NA_REAL if word == "NA" else float(word) for word in words]).view(DTYPES[kind])


def pack(array: Any) -> str:
    """On one line, since any change to such an array changes all of it."""
    return base64.b64encode(zlib.compress(array.tobytes())).decode()


def unpack(text: str, dtype: Any) -> Any:
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), dtype).copy()
