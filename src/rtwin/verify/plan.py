"""Read a pair, and decide which chunks are compared with which."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rtwin.documents import Chunk, Document, DocumentError, RCode, read_document
from rtwin.documents.options import parse_yaml
from rtwin.oracle.install import BASE_PACKAGES
from rtwin.verify.demands import Demands, read_demands
from rtwin.verify.pairs import Pair

_CODE_FROM_ELSEWHERE = ("child", "ref.label", "ref-label", "code", "file")
_R_STRING_OR_COMMENT = re.compile(r"""#.*|(["'])(?:\\.|[^\\])*?\1""")
_ATTACHED = re.compile(
    r"""\b(?:library|require)\(\s*["']?([A-Za-z][A-Za-z0-9.]*)["']?\s*(?:\)|,(?![^)]*character\.only))"""
)
_QUALIFIED = re.compile(r"(?<![\w.])([A-Za-z][A-Za-z0-9.]*)::")
_OF_DATA = re.compile(r"""\bdata\([^()]*\bpackage\s*=\s*["']([A-Za-z][A-Za-z0-9.]*)""")
_R_CODE_LINE = re.compile(r"^[ \t]*[^#\s]", re.MULTILINE)
_MORE_THAN_IMPORTS = re.compile(r"^(?!\s|#|import |from |\)|$)", re.MULTILINE)

Match = tuple[Chunk | None, Chunk | None]


@dataclass
class Step:
    """What is run and then compared in one go: as a rule, one chunk on each side."""

    label: str
    r: list[Chunk]
    partner: Chunk | None
    """The twin's chunk that pairs with R's, if there is one."""
    python: list[Chunk]
    """The partner, with the twin's unpaired chunks that go with it."""
    demands: Demands = field(init=False)

    @property
    def lacks_partner(self) -> bool:
        return self.partner is None and _must_pair(self.r[0])


@dataclass(frozen=True)
class Plan:
    r_path: Path
    python_path: Path
    r_chunks: list[Chunk]
    steps: list[Step]
    r_defaults: dict[str, Any]
    """Chunk options for the whole R document, from Quarto's `execute`."""

    @property
    def r_code(self) -> str:
        """All the R code that may run."""
        return "\n".join(chunk.code for chunk in self.r_chunks if _may_run(chunk))

    @property
    def packages(self) -> frozenset[str]:
        return named_packages(self.r_code)

    def r_option(self, chunk: Chunk, name: str) -> bool | RCode | None:
        value = chunk.options.get(name, self.r_defaults.get(name))
        if not isinstance(value, bool | RCode | None):
            place = chunk.place(self.r_path)
            raise DocumentError(f"{place}: the option {name} must be TRUE or FALSE, not {value}")
        return value


def named_packages(r_code: str) -> frozenset[str]:
    """The packages that R code names, beyond those that come with every R."""
    code = _R_STRING_OR_COMMENT.sub(lambda m: m[0] if _is_word(m[0]) else " ", r_code)
    names = {name for form in (_ATTACHED, _QUALIFIED, _OF_DATA) for name in form.findall(code)}
    return frozenset(names - BASE_PACKAGES)


def _is_word(token: str) -> bool:
    return bool(re.fullmatch(r"""["'][\w.]+["']""", token))


def make_plan(pair: Pair) -> Plan:
    """Raises `DocumentError` for what can be found wrong without running anything."""
    if pair.python is None:
        raise DocumentError(
            f"{pair.r} has no twin. Write {pair.r.with_suffix('.py').name}, or list the "
            "document in `exclude` under [tool.rtwin]."
        )
    r_document, twin = read_document(pair.r), read_document(pair.python)
    r_chunks, python_chunks = r_document.chunks("r"), twin.chunks("python")
    if not r_chunks:
        raise DocumentError(f"{pair.r}: there is no R code in it")
    steps = _steps(r_chunks, python_chunks, pair.python)
    defaults = front_matter_options(twin, pair.python, "rtwin")
    for step in steps:
        options = dict(defaults)
        for chunk in step.python:
            options |= chunk.options
        first = step.partner.place(pair.python) if step.partner else str(pair.python)
        step.demands = read_demands(options, first)
        if step.demands.seeds and len(step.r) > 1:
            raise DocumentError(f"{first}: `random: own` needs a chunk that pairs with one of R's")
    plan = Plan(
        pair.r, pair.python, r_chunks, steps, front_matter_options(r_document, pair.r, "execute")
    )
    for chunk in r_chunks:
        plan.r_option(chunk, "error")
        if plan.r_option(chunk, "eval") is not False:
            _refuse_code_from_elsewhere(chunk, pair.r)
    return plan


def front_matter_options(document: Document, path: Path, key: str) -> dict[str, Any]:
    if not re.search(rf"(?m)^{key}:", document.front_matter):
        return {}
    found = parse_yaml(document.front_matter, f"{path}:1")[key]
    if not isinstance(found, dict):
        raise DocumentError(f"{path}:1: `{key}:` in the header must hold `name: value` lines")
    return found


def _refuse_code_from_elsewhere(chunk: Chunk, path: Path) -> None:
    for name in _CODE_FROM_ELSEWHERE:
        if name in chunk.options:
            raise DocumentError(
                f"{chunk.place(path)}: the option {name} takes code from elsewhere, which rtwin "
                "does not follow; put the code in the chunk, or call source()"
            )


def _steps(r_chunks: list[Chunk], twin: list[Chunk], python_path: Path) -> list[Step]:
    if twin and not (any(c.marked for c in r_chunks) and any(c.marked for c in twin)):
        label = r_chunks[0].label if len(r_chunks) == 1 else None
        return [Step(label or "document", r_chunks, twin[0], twin)]
    steps: list[Step] = []
    leading: list[Chunk] = []
    for ours, theirs in _matches(r_chunks, twin, python_path):
        if ours is not None:
            label = ours.label or (theirs and theirs.label) or f"chunk-{len(steps) + 1}"
            steps.append(Step(label, [ours], theirs, [] if steps else leading))
        if theirs is not None:
            (steps[-1].python if steps else leading).append(theirs)
    return steps


def _matches(r_chunks: list[Chunk], twin: list[Chunk], python_path: Path) -> Iterator[Match]:
    """Pair equal labels, and the chunks between them by position."""
    positions = {chunk.label: i for i, chunk in enumerate(twin) if chunk.label}
    r_start = start = 0
    for r_at, chunk in enumerate(r_chunks):
        at = positions.get(chunk.label) if chunk.label else None
        if at is None:
            continue
        if at < start:
            raise DocumentError(
                f"{twin[at].place(python_path)}: chunk {chunk.label!r} comes before "
                f"{twin[start - 1].label!r} here, and after it in the R document"
            )
        yield from _by_position(r_chunks[r_start:r_at], twin[start:at])
        yield chunk, twin[at]
        r_start, start = r_at + 1, at + 1
    yield from _by_position(r_chunks[r_start:], twin[start:])


def _by_position(ours: list[Chunk], theirs: list[Chunk]) -> Iterator[Match]:
    """Where one side has more chunks, those that do not run or only import are passed over."""
    i = j = 0
    while i < len(ours) and j < len(theirs):
        surplus = (len(theirs) - j) - (len(ours) - i)
        both_labelled = ours[i].label and theirs[j].label
        is_set_up = ours[i].marked and not theirs[j].marked
        is_idle = not _may_run(theirs[j]) or not _MORE_THAN_IMPORTS.search(theirs[j].code)
        if is_set_up or (surplus > 0 and is_idle) or (surplus >= 0 and both_labelled):
            yield None, theirs[j]
            j += 1
        elif surplus < 0 and (both_labelled or not _must_pair(ours[i])):
            yield ours[i], None
            i += 1
        else:
            yield ours[i], theirs[j]
            i, j = i + 1, j + 1
    yield from ((chunk, None) for chunk in ours[i:])
    yield from ((None, chunk) for chunk in theirs[j:])


def _must_pair(chunk: Chunk) -> bool:
    """A script's opening lines need no chunk of their own in the twin, and nor do comments."""
    return chunk.marked and _may_run(chunk) and bool(_R_CODE_LINE.search(chunk.code))


def _may_run(chunk: Chunk) -> bool:
    return chunk.options.get("eval") is not False
