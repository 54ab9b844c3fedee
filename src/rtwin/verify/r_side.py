"""R's half of a verification: from a live session, or from a recording."""

import re
from pathlib import Path
from typing import Protocol

import numpy as np

from rtwin.core.exchange.objects import RObject
from rtwin.core.exchange.to_python import to_python
from rtwin.documents import Chunk, RCode
from rtwin.oracle.processes import ForkServer
from rtwin.oracle.session import Session
from rtwin.verify.distribution import Spreads, spreads_of
from rtwin.verify.observation import RUN_SEPARATOR, Failure, Observation, PlotCall, Policy, State
from rtwin.verify.plan import Plan
from rtwin.verify.recording import RecordedChunk, Recording, stale
from rtwin.verify.settings import Settings

_MISSING_PACKAGE = re.compile(r"there is no package called [‘']([\w.]+)")


class RSide(Protocol):
    """Chunks are asked for in order: `policy`, then perhaps `spreads`, then `run` if it runs."""

    start_state: State

    def policy(self, chunk: Chunk) -> Policy: ...

    def spreads(self, chunk: Chunk, seeds: int) -> Spreads: ...

    def run(self, chunk: Chunk, may_fail: bool) -> Observation: ...

    def close(self) -> None: ...


class LiveR:
    def __init__(self, server: ForkServer, plan: Plan, seed: int, settings: Settings) -> None:
        self._plan = plan
        self._timeout = settings.timeout
        self._is_system = settings.r == ("system",)
        self._is_recording = settings.mode == "record"
        self._asks_knitr = "opts_chunk" in plan.r_code
        self.session = Session(server, plan.r_path.parent)
        self.recorded: list[RecordedChunk] = []
        if self._is_recording:
            self.session.call("watch_files")
        self.start_state: State = self.session.call(
            "begin_document", seed, settings.figures
        ).value.data
        self._state = self.start_state

    def policy(self, chunk: Chunk) -> Policy:
        options = [self._plan.r_option(chunk, name) for name in ("eval", "error")]
        if self._asks_knitr or any(isinstance(option, RCode) for option in options):
            answer = self.session.call(
                "chunk_policy", *map(_as_code, options), timeout=self._timeout
            )
            policy = Policy(*map(bool, answer.value.data))
        else:
            policy = Policy(runs=options[0] is not False, may_fail=options[1] is True)
        self.recorded.append(RecordedChunk(chunk.label, policy))
        return policy

    def spreads(self, chunk: Chunk, seeds: int) -> Spreads:
        answer = self.session.call(
            "repeat_chunk", chunk.code, seeds, RUN_SEPARATOR, timeout=self._timeout
        )
        spreads = spreads_of([run.fields() for run in answer.value.data], answer.text)
        self.recorded[-1].spreads = spreads
        return spreads

    def run(self, chunk: Chunk, may_fail: bool) -> Observation:
        is_knitted = self._plan.r_path.suffix.lower() != ".r"
        answer = self.session.call(
            "run_chunk", chunk.code, may_fail, is_knitted, timeout=self._timeout
        )
        report = answer.value.fields()
        seen = Observation(
            text=answer.text,
            plots=[PlotCall(call.data[0].data[0], call.data[1]) for call in report["plots"].data],
            figures=[image.data.tobytes() for image in report["figures"].data],
            warnings=list(report["warnings"].data[:100]),
            failure=self._failure(report),
            variables=report["variables"].fields(),
            removed=list(report["removed"].data),
            loop_variables=list(report["loop_variables"].data),
        )
        state = np.asarray(report["generator"].data, np.int32)
        if not np.array_equal(state, self._state):
            seen.generator = self._state = state
        if self._is_recording:
            self.recorded[-1].observation = seen
        return seen

    def _failure(self, report: dict[str, RObject]) -> Failure | None:
        message = to_python(report["error"])
        if message is None:
            return None
        if missing := _MISSING_PACKAGE.search(message):
            message += (
                f'. Install it in that R with install.packages("{missing[1]}")'
                if self._is_system
                else f". Add it to `packages` under [tool.rtwin], or pass `--package {missing[1]}`;"
                f" conda-forge must have it as r-{missing[1].lower()}"
            )
        return Failure(message, int(report["line"].data[0]))

    def close(self) -> None:
        self.session.close()


def _as_code(option: bool | RCode | None) -> str | None:
    if isinstance(option, bool):
        return str(option).upper()
    return None if option is None else option.text


class ReplayedR:
    def __init__(self, recording: Recording, r_path: Path) -> None:
        self.start_state = recording.start_state
        self._r_path = r_path
        self._chunks = iter(recording.chunks)

    def policy(self, chunk: Chunk) -> Policy:
        self._current = next(self._chunks)
        return self._current.policy

    def spreads(self, chunk: Chunk, seeds: int) -> Spreads:
        spreads = self._current.spreads
        if spreads is None or spreads.seeds != seeds:
            raise stale(
                self._r_path, f"{chunk.place(self._r_path)} was not recorded over {seeds} seeds"
            )
        return spreads

    def run(self, chunk: Chunk, may_fail: bool) -> Observation:
        return self._current.observation

    def close(self) -> None:
        """There is nothing to end."""
