"""Run an R document and its twin step by step, and keep them in step."""

import contextlib
import re
import time
from collections.abc import Iterator

import numpy as np

from rtwin.core.exchange.objects import RObject
from rtwin.documents import Chunk
from rtwin.documents.options import yaml_text
from rtwin.oracle import OracleError, ProcessEndedError
from rtwin.verify import classes
from rtwin.verify.distribution import TEXT, Spreads, compare_spreads
from rtwin.verify.generator import describe_states
from rtwin.verify.judge import Judge
from rtwin.verify.observation import Failure, Observation, Policy
from rtwin.verify.plan import Plan, Step
from rtwin.verify.python_side import PythonSide
from rtwin.verify.r_side import RSide
from rtwin.verify.results import ChunkResult, Shown
from rtwin.verify.rules import Difference, Level, Verdict
from rtwin.verify.variables import Variables

# Two sides that write files in one folder must take turns, or each could read the other's half.
_WRITES_FILES = re.compile(
    r"write|save|sink|dput|dump|unlink|\bfile\s*[=(.]|dir\.|\b(png|pdf|jpeg|svg|system2?)\("
)
_SHOWN_CHARACTERS = 50_000


class Lockstep:
    def __init__(self, plan: Plan, r: RSide, twin: PythonSide, recording: bool) -> None:
        self._plan = plan
        self._r = r
        self._twin = twin
        self._variables = Variables(twin)
        self._r_state = self._python_state = r.start_state
        self._take_turns = bool(_WRITES_FILES.search(plan.r_code))
        self._ended: set[str] = set()
        self.needed_whole: set[RObject] | None = set() if recording else None
        self.r_failed = False

    def run(self, step: Step) -> ChunkResult:
        began = time.perf_counter()
        result = ChunkResult(step.label, notes=_declared(step))
        if self._ended and (self.needed_whole is None or "R" in self._ended):
            self._show(step, result, Observation(), Observation())
            result.failed = True
            result.differences.append(Difference("not run", f"{min(self._ended)} ended earlier"))
            return result
        judge = Judge(self._plan, step, self._variables, result, self.needed_whole)
        self._variables.renames |= step.demands.rename
        try:
            self._run_and_judge(step, judge)
        except OracleError as error:  # The twin, or its process, gave way after the chunk itself.
            self._ended.add("Python")
            judge.failures(None, Failure(str(error), excusable=False, place=result.python.place))
        result.seconds = time.perf_counter() - began
        return result

    def _run_and_judge(self, step: Step, judge: Judge) -> None:
        r, python, spreads, sampled = self._run_both(step, judge.result)
        self._show(step, judge.result, r, python)
        self.r_failed |= bool(r.failure and not r.failure.excusable)
        judge.failures(r.failure, python.failure)
        if self._ended:
            return
        touched = [name for name in self._variables.update(r) if not judge.is_ignored(name)]
        portrayed = {name: classes.portrayed_class(value) for name, value in r.variables.items()}
        samplers = {r_class for r_class in portrayed.values() if r_class}
        varying = spreads.cuts if spreads else {}
        if not judge.result.failed and not step.lacks_partner:
            if TEXT in sampled:
                judge.note("text", sampled[TEXT])
            else:
                judge.text(*(_without_noise(side.text, samplers) for side in (r, python)))
            for name in touched:
                if name in sampled:
                    judge.random_variable(name, sampled[name])
                else:
                    judge.variable(name, assigned_in_r=name in r.variables)
            if spreads is None:
                judge.plots(r, python)
            if spreads is None and not samplers:
                judge.warnings(r.warnings, python.warnings)
        self._align_generators(r, python, None if spreads or samplers else judge)
        for name, r_class in portrayed.items():
            if name in varying or r_class:
                self._share(name, r_class)

    def _run_both(
        self, step: Step, result: ChunkResult
    ) -> tuple[Observation, Observation, Spreads | None, dict[str, Verdict]]:
        """Also R's spreads and the verdicts on them, if the chunk draws its own numbers."""
        spreads, sampled = None, {}
        r = Observation()
        policy = Policy(runs=False)
        with self._catching_r(step.r[0], r):
            policy = self._r.policy(step.r[0])
            if step.demands.seeds and policy.runs and step.partner:
                spreads = self._r.spreads(step.r[0], step.demands.seeds)
        chunks = self._python_chunks(step, policy, result)
        may_fail = policy.may_fail or any(
            self._plan.r_option(c, "error") is True for c in step.r[1:]
        )
        python = Observation()
        if spreads and step.partner in chunks:
            split = chunks.index(step.partner)
            python = self._finish_python(self._start_python(chunks[:split], may_fail), may_fail)
            chunks = chunks[split:]
            sampled = self._sample(step, chunks, spreads, python)
        self._start_python(chunks, may_fail)
        if self._take_turns:
            python = python.then(self._finish_python(chunks, may_fail))
        if r.failure is None:
            r = self._run_r(step, policy)
        if not self._take_turns:
            python = python.then(self._finish_python(chunks, may_fail))
        return r, python, spreads, sampled

    def _python_chunks(self, step: Step, policy: Policy, result: ChunkResult) -> list[Chunk]:
        chunks = [chunk for chunk in step.python if chunk.options.get("eval") is not False]
        if len(step.r) == 1 and not policy.runs:
            result.notes.append("eval=FALSE")
            return [chunk for chunk in chunks if chunk is not step.partner]
        if step.lacks_partner:
            reason = "the twin has no chunk to pair with this one"
            place = step.r[0].place(self._plan.r_path)
            result.differences.append(Difference(step.label, reason, r_place=place))
        return chunks

    def _run_r(self, step: Step, policy: Policy) -> Observation:
        seen = Observation()
        for chunk in step.r:
            with self._catching_r(chunk, seen):
                policy = policy if chunk is step.r[0] else self._r.policy(chunk)
                if policy.runs:
                    one = self._r.run(chunk, policy.may_fail)
                    seen = seen.then(one.placed(chunk, self._plan.r_path, policy.may_fail))
            if "R" in self._ended:
                break
        return seen

    @contextlib.contextmanager
    def _catching_r(self, chunk: Chunk, seen: Observation) -> Iterator[None]:
        try:
            yield
        except OracleError as error:
            self._gave_way("R", error, chunk.place(self._plan.r_path), seen)

    def _gave_way(self, side: str, error: OracleError, place: str, seen: Observation) -> None:
        seen.failure = Failure(str(error).removeprefix(f"{side} "), excusable=False, place=place)
        if isinstance(error, ProcessEndedError):
            self._ended.add(side)
            seen.text += error.text

    def _start_python(self, chunks: list[Chunk], may_fail: bool) -> list[Chunk]:
        is_knitted = self._plan.r_path.suffix.lower() != ".r"
        self._twin.start("run", [chunk.code for chunk in chunks], may_fail, is_knitted)
        return chunks

    def _finish_python(self, chunks: list[Chunk], may_fail: bool) -> Observation:
        path = self._plan.python_path
        seen = Observation()
        try:
            observations, seen.text = self._twin.finish()
        except OracleError as error:
            self._gave_way("Python", error, chunks[-1].place(path) if chunks else str(path), seen)
            return seen
        for chunk, one in zip(chunks, observations, strict=True):
            seen = seen.then(one.placed(chunk, path, may_fail))
        return seen

    def _sample(
        self, step: Step, chunks: list[Chunk], spreads: Spreads, seen: Observation
    ) -> dict[str, Verdict]:
        """Repeat the twin's chunk, and compare what varies in R in distribution."""
        left_out = {*step.demands.ignore, *([TEXT] if "text" in step.demands.skip else [])}
        names = {name: self._variables.name_in_python(name) for name in spreads.cuts}
        names = {
            ours: theirs for ours, theirs in names.items() if left_out.isdisjoint((ours, theirs))
        }
        code = "\n".join(chunk.code for chunk in chunks)
        try:
            self._twin.start("repeat", code, spreads.seeds, list(names.values()))
            runs, text = self._twin.finish()
        except OracleError as error:
            self._gave_way("Python", error, chunks[0].place(self._plan.python_path), seen)
            return {}
        renamed = [
            {ours: run[theirs] for ours, theirs in names.items() if theirs in run} for run in runs
        ]
        return compare_spreads({name: spreads.cuts[name] for name in names}, renamed, text)

    def _align_generators(self, r: Observation, python: Observation, judge: Judge | None) -> None:
        """Compare the states if either moved, then give Python R's for the later chunks."""
        if r.generator is None and python.generator is None:
            return
        self._r_state = self._r_state if r.generator is None else r.generator
        self._python_state = self._python_state if python.generator is None else python.generator
        if judge and judge.result.failed:
            judge = None
        if np.array_equal(self._r_state, self._python_state):
            if judge:
                judge.note("generator", Verdict(Level.BITS))
            return
        if judge:
            difference = describe_states(self._r_state, self._python_state)
            if python.generator is None:
                hint = " (a chunk that uses another generator needs `random: own`)"
                difference = Difference(difference.where, difference.reason + hint)
            judge.differ(difference)
        self._python_state = self._twin.call("set_generator", self._r_state)

    def _share(self, name: str, r_class: str | None) -> None:
        actual = self._variables.in_python(name)
        if self.needed_whole is not None:
            self.needed_whole.add(self._variables.r[name])
        if actual is not None and classes.portrayed_class(actual) == r_class:
            self._variables.give_to_python(name)

    def _show(self, step: Step, result: ChunkResult, r: Observation, python: Observation) -> None:
        def shown(chunks: list[Chunk], place: str, seen: Observation) -> Shown:
            code = "\n\n".join(chunk.code for chunk in chunks)
            return Shown(place, code, seen.text[:_SHOWN_CHARACTERS], tuple(seen.figures))

        path = self._plan.python_path
        result.r = shown(step.r, step.r[0].place(self._plan.r_path), r)
        result.python = shown(
            step.python, step.partner.place(path) if step.partner else str(path), python
        )


def _declared(step: Step) -> list[str]:
    return [f"{name}: {yaml_text(value)}" for name, value in step.demands.declared.items()]


def _without_noise(text: str, samplers: set[str]) -> str:
    for r_class in samplers:
        text = classes.judge_of(r_class).without_noise(text)
    return text
