"""What to tell someone who asks for a name that rtwin does not have."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

_DATA_SETS = Path(__file__).parents[1] / "frames" / "datasets"
_CONSTANTS = {"T": "True", "TRUE": "True", "F": "False", "FALSE": "False", "NULL": "None"}


@dataclass(frozen=True)
class UnknownName:
    """A message that is worded only when read, since ``hasattr`` never reads it."""

    name: str
    known: Collection[str]

    def __str__(self) -> str:
        return f"module 'rtwin' has no attribute {self.name!r}{self._hint()}"

    __repr__ = __str__

    def _hint(self) -> str:
        import difflib

        name = self.name
        if name in _CONSTANTS:
            return f"; R's {name} is Python's {_CONSTANTS[name]}"
        for file in _DATA_SETS.glob("*.json"):
            if file.stem.replace(".", "_") == name:
                return f'; load that data set with r.data("{file.stem}")'
        if f"{name}_" in self.known:
            return f"; it is spelled r.{name}_"
        longer = [known for known in self.known if known.startswith(f"{name}_")]
        if longer:
            return f"; a dot in R's name is an underscore here: r.{', r.'.join(sorted(longer))}"
        close = difflib.get_close_matches(name, self.known, cutoff=0.7)
        return f"; did you mean r.{' or r.'.join(close)}?" if close else ""
