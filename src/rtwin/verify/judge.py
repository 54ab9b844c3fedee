"""Judge what the two sides did in one step."""

import dataclasses
import re
from pathlib import Path

from rtwin.core.exchange.objects import DATA_TYPES, RObject, named_list
from rtwin.core.exchange.to_python import to_python
from rtwin.documents import Chunk
from rtwin.verify import classes
from rtwin.verify.compare import compare, needs_whole
from rtwin.verify.describe import describe, kind_of
from rtwin.verify.observation import Failure, Observation
from rtwin.verify.plan import Plan, Step
from rtwin.verify.results import ChunkResult
from rtwin.verify.rules import Difference, Level, Rules, Verdict
from rtwin.verify.text import compare_text
from rtwin.verify.variables import Variables

_MOST_PLOT_DIFFERENCES = 3


@dataclasses.dataclass
class Judge:
    """Writes its findings into `result`."""

    plan: Plan
    step: Step
    variables: Variables
    result: ChunkResult
    needed_whole: set[RObject] | None
    """While recording, this collects R's values for which hashes would not give the verdict."""

    def note(self, subject: str, verdict: Verdict, variable: str | None = None) -> None:
        for difference in verdict.differences:
            self.differ(difference, variable)
        if verdict.level is not None and not verdict.differences:
            self.result.compared.append((subject, verdict.level))

    def differ(self, difference: Difference, variable: str | None = None) -> None:
        """Add a difference, placed at the variable's last assignment or else at the chunks."""
        python_name = variable and self.variables.name_in_python(variable)
        r_place = _assignment(self.step.r, variable, self.plan.r_path) or self.result.r.place
        place = _assignment(self.step.python, python_name, self.plan.python_path)
        self.result.differences.append(
            dataclasses.replace(
                difference, r_place=r_place, python_place=place or self.result.python.place
            )
        )

    def failures(self, r: Failure | None, python: Failure | None) -> None:
        """An error is in order only where R's chunk expects one, and then both must fail."""
        self.result.failed = any(failure and not failure.excusable for failure in (r, python))
        if r and python and not self.result.failed:
            self.result.notes.append("both sides fail, as the chunk expects")
            return
        only = "" if self.result.failed else ", and the other side did not"
        if r:
            self.result.differences.append(
                Difference(f"R failed{only}", r.message, r_place=r.place)
            )
        if python:
            self.result.differences.append(
                Difference(f"Python failed{only}", python.message, python_place=python.place)
            )

    def text(self, r: str, python: str) -> None:
        if "text" not in self.step.demands.skip:
            self.note("text", compare_text(r, python, self.step.demands.rules))

    def warnings(self, r: list[str], python: list[str]) -> None:
        if bool(r) != bool(python) and "warnings" not in self.step.demands.skip:
            said = [warnings[0] if warnings else "(no warning)" for warnings in (r, python)]
            self.differ(Difference("warnings", f"only {'R' if r else 'Python'} warned", *said))

    def plots(self, r: Observation, python: Observation) -> None:
        if "plots" in self.step.demands.skip:
            return
        kinds = [[call.kind for call in side.plots] for side in (r, python)]
        if kinds[0] != kinds[1]:
            listed = [f"{len(calls)} calls: {', '.join(calls[:12]) or 'none'}" for calls in kinds]
            hint = "" if python.plots else " (a twin that draws by other means needs `skip: plots`)"
            self.differ(Difference("plots", f"the plot calls differ{hint}", *listed))
            return
        # A picture is drawn to the scale of its largest value.
        rules = dataclasses.replace(
            self.step.demands.rules, model=self.step.demands.rules.model is not False
        )
        verdict = Verdict()
        for number, (ours, theirs) in enumerate(zip(r.plots, python.plots, strict=True), 1):
            where = f"plot call {number} ({ours.kind})"
            found = self._compare(
                where, ours.fields, _in_order_of(ours.fields, theirs.fields), rules
            )
            verdict.differences += found.differences
            verdict.met(found.level or Level.BITS)
        del verdict.differences[_MOST_PLOT_DIFFERENCES:]
        self.note("plots", verdict)

    def is_ignored(self, name: str) -> bool:
        return not self.step.demands.ignore.isdisjoint((name, self.variables.name_in_python(name)))

    def variable(self, name: str, assigned_in_r: bool) -> None:
        verdict = self._variable(name)
        if verdict.differences and name in self.variables.loop_indices:
            if assigned_in_r:
                self.result.notes.append(f"loop index {name} not compared")
        elif assigned_in_r:
            self.note(name, verdict, name)
            kind = self.variables.r[name].type
            if kind not in (*DATA_TYPES, "function", "language") and not verdict.differences:
                self.result.notes.append(f"{name} is an R {kind}, whose content is not compared")
        else:
            for difference in verdict.differences:
                reason = f"changed in Python only; {difference.reason}"
                self.differ(dataclasses.replace(difference, reason=reason), name)

    def random_variable(self, name: str, in_distribution: Verdict) -> None:
        expected, actual = self.variables.r[name], self.variables.in_python(name)
        if actual is None:
            self.note(name, self._variable(name), name)
        elif actual.origin != "sequence" and _form(expected) != _form(actual):
            self.differ(
                Difference(name, "the types differ", describe(expected), describe(actual)), name
            )
        else:
            self.note(name, in_distribution, name)

    def _variable(self, name: str) -> Verdict:
        expected, actual = self.variables.r[name], self.variables.in_python(name)
        if actual is None:
            reason = f"Python has no variable {self.variables.name_in_python(name)}"
            return Verdict(None, [Difference(name, reason)])
        if r_class := classes.portrayed_class(expected):
            if classes.portrayed_class(actual) != r_class:
                return Verdict(
                    None, [Difference(name, "the types differ", r_class, describe(actual))]
                )
            return classes.judge_of(r_class).judge(name, to_python(expected), to_python(actual))
        return self._compare(name, expected, actual, self.step.demands.rules)

    def _compare(self, where: str, expected: RObject, actual: RObject, rules: Rules) -> Verdict:
        verdict = compare(where, expected, actual, rules)
        if self.needed_whole is not None and needs_whole(verdict, expected, actual, rules):
            self.needed_whole.add(expected)
        return verdict


def _form(value: RObject) -> tuple[str, int]:
    return kind_of(value), len(value.shape)


def _in_order_of(expected: RObject, actual: RObject) -> RObject:
    """The fields of a plot call, whose order does not matter."""
    ours, theirs = expected.fields(), actual.fields()
    return named_list({name: theirs[name] for name in ours if name in theirs} | theirs)


def _assignment(chunks: list[Chunk], name: str | None, path: Path) -> str | None:
    if name is None:
        return None
    assigns = re.compile(rf"\s*{re.escape(name)}(\[.*\]|\$\S+)?\s*(<<?-|[-+*/]?=(?!=))")
    places = [
        chunk.place(path, number)
        for chunk in chunks
        for number, line in enumerate(chunk.code.split("\n"), 1)
        if assigns.match(line)
    ]
    return places[-1] if places else None
