"""The variables of both sides, kept up to date chunk by chunk."""

import keyword
import re
import unicodedata
from collections.abc import Iterable

from rtwin.core.exchange.objects import RObject
from rtwin.verify.observation import Observation
from rtwin.verify.python_side import PythonSide


def python_name(r_name: str) -> str:
    """`true.mean` is `true_mean`, and `lambda` is `lambda_`."""
    name = re.sub(r"\W|^(?=\d)", "_", unicodedata.normalize("NFKC", r_name))
    return f"{name}_" if keyword.iskeyword(name) else name


class Variables:
    """Everything here is by R's name."""

    def __init__(self, twin: PythonSide) -> None:
        self._twin = twin
        self.r: dict[str, RObject] = {}
        self.loop_indices: set[str] = set()
        """Variables whose value is left over from a top-level `for`."""
        self.renames: dict[str, str] = {}
        self._python: dict[str, RObject | None] = {}

    def name_in_python(self, name: str) -> str:
        return self.renames.get(name) or python_name(name)

    def in_python(self, name: str) -> RObject | None:
        return self._python[self.name_in_python(name)]

    def update(self, r: Observation) -> list[str]:
        """Take in a chunk. Return R's variables that either side has assigned or changed in it."""
        for name in r.removed:
            self.r.pop(name, None)
        self.r |= r.variables
        self.loop_indices = (self.loop_indices - r.variables.keys()) | {*r.loop_variables}
        changed = self._fetch(self.r)
        return [
            name for name in self.r if name in r.variables or self.name_in_python(name) in changed
        ]

    def give_to_python(self, name: str) -> None:
        self._twin.call("adopt", self.name_in_python(name), self.r[name])
        self._fetch([name])

    def _fetch(self, names: Iterable[str]) -> set[str]:
        wanted = [self.name_in_python(name) for name in names]
        changed = self._twin.call("variables", wanted) if wanted else {}
        self._python |= changed
        # Python may free a variable that R keeps.
        return {name for name, value in changed.items() if value is not None}
