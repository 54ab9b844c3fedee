"""R's answers to a document, kept beside it."""

import math
import shlex
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rtwin.core.exchange.objects import DTYPES, RObject
from rtwin.verify.abridged import abridge
from rtwin.verify.distribution import Cut, Spreads
from rtwin.verify.observation import Failure, Observation, PlotCall, Policy, State
from rtwin.verify.plan import Plan
from rtwin.verify.stored import (
    Json,
    RecordingError,
    changed_file,
    decode,
    digest,
    encode,
    pack,
    read_json,
    recording_path,
    unpack,
    write_json,
)


@dataclass
class RecordedChunk:
    label: str | None
    policy: Policy
    observation: Observation = field(default_factory=Observation)
    spreads: Spreads | None = None


@dataclass(frozen=True)
class Recording:
    r: Json
    """R's version, platform and packages."""
    seed: int
    files: dict[str, str]
    """The hash of each data file that R read."""
    start_state: State
    chunks: list[RecordedChunk]


def stale(r_path: Path, reason: str) -> RecordingError:
    return RecordingError(
        f"The recording {recording_path(r_path)} is stale: {reason}. {_remedy(r_path)}"
    )


def _remedy(r_path: Path) -> str:
    return f"Run `rtwin verify --record {shlex.quote(str(r_path))}` where R is available."


def _code_hash(plan: Plan) -> str:
    """Covers what decides R's answers, so that editing prose or a label leaves a recording good."""
    options = [[str(plan.r_option(c, name)) for name in ("eval", "error")] for c in plan.r_chunks]
    return digest([[chunk.code for chunk in plan.r_chunks], options])


def save(recording: Recording, plan: Plan, needed_whole: set[RObject]) -> None:
    content = {
        "r": recording.r,
        "seed": recording.seed,
        "code": _code_hash(plan),
        "files": recording.files,
        "generator": pack(recording.start_state),
        "chunks": [_encode_chunk(chunk, needed_whole) for chunk in recording.chunks],
    }
    write_json(recording_path(plan.r_path), content)


def load(plan: Plan) -> Recording:
    stored = read_json(recording_path(plan.r_path), _remedy(plan.r_path))
    if stored["code"] != _code_hash(plan):
        raise stale(plan.r_path, "the R code has changed")
    if name := changed_file(stored["files"], plan.r_path.parent):
        raise stale(plan.r_path, f"{name}, which R reads, has changed or is gone")
    state = unpack(stored["generator"], DTYPES["integer"])
    chunks = [_decode_chunk(chunk) for chunk in stored["chunks"]]
    return Recording(stored["r"], stored["seed"], stored["files"], state, chunks)


def _encode_chunk(chunk: RecordedChunk, needed_whole: set[RObject]) -> Json:
    def value(whole: RObject) -> Json:
        return encode(abridge(whole, math.inf) if whole in needed_whole else abridge(whole))

    seen = chunk.observation
    stored = {
        "label": chunk.label,
        "skipped": not chunk.policy.runs,
        "may_fail": chunk.policy.may_fail,
        "text": seen.text.split("\n") if seen.text else None,
        "variables": {name: value(whole) for name, whole in seen.variables.items()},
        "removed": seen.removed,
        "loop_variables": seen.loop_variables,
        "plots": [{"kind": call.kind, "fields": value(call.fields)} for call in seen.plots],
        "warnings": seen.warnings,
        "error": seen.failure and {"message": seen.failure.message, "line": seen.failure.line},
        "generator": None if seen.generator is None else pack(seen.generator),
        "spreads": chunk.spreads and _encode_spreads(chunk.spreads),
    }
    return {name: content for name, content in stored.items() if content}


def _decode_chunk(stored: Json) -> RecordedChunk:
    seen = Observation(
        text="\n".join(stored.get("text", ())),
        plots=[PlotCall(call["kind"], decode(call["fields"])) for call in stored.get("plots", ())],
        warnings=stored.get("warnings", []),
        failure=Failure(**stored["error"]) if "error" in stored else None,
        generator=unpack(stored["generator"], DTYPES["integer"]) if "generator" in stored else None,
        variables={name: decode(value) for name, value in stored.get("variables", {}).items()},
        removed=stored.get("removed", []),
        loop_variables=stored.get("loop_variables", []),
    )
    policy = Policy(runs="skipped" not in stored, may_fail="may_fail" in stored)
    spreads = _decode_spreads(stored["spreads"]) if "spreads" in stored else None
    return RecordedChunk(stored.get("label"), policy, seen, spreads)


def _encode_spreads(spreads: Spreads) -> Json:
    def line(cuts: list[Cut]) -> str:
        return ", ".join(f"{cut.value!r} {cut.below} {cut.at_most}" for cut in cuts)

    cuts = {name: {k: line(v) for k, v in found.items()} for name, found in spreads.cuts.items()}
    return {"seeds": spreads.seeds, "cuts": cuts}


def _decode_spreads(stored: Any) -> Spreads:
    def read(line: str) -> list[Cut]:
        triples = map(str.split, line.split(", "))
        return [Cut(float(value), int(below), int(at_most)) for value, below, at_most in triples]

    cuts = {name: {k: read(v) for k, v in found.items()} for name, found in stored["cuts"].items()}
    return Spreads(stored["seeds"], cuts)
