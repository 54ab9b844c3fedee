"""R classes that are judged in a way of their own, as a fit by MCMC must be.

To add one, name its module in `_MODULES`, and define `portrait_CLASS(value)` in an R file of the
oracle's worker. That function returns the plain data that stands for R's object.

In a chunk that assigns such a variable, the generator and the warnings are not compared, since
each side's sampler draws in its own way.
"""

import importlib
from typing import Any, Protocol, cast

from rtwin.core.exchange.objects import RObject
from rtwin.verify.rules import Verdict

PORTRAIT = "rtwin.portrait"
"""The attribute that names the class which a portrait stands for."""

_MODULES: dict[str, str] = {"brmsfit": "rtwin.verify.brms_fit"}


class ClassJudge(Protocol):
    """The functions of such a module. Portraits reach them in the library's Python forms."""

    def portrait(self, value: Any) -> dict[str, Any]:
        """In the twin's process: the data that stands for a value whose `r_class` has the class."""

    def judge(self, where: str, expected: Any, actual: Any) -> Verdict:
        """Compare R's portrait with Python's."""

    def adopt(self, value: Any, expected: Any) -> None:
        """In the twin's process: change the value in place to hold the draws in R's portrait."""

    def without_noise(self, text: str) -> str:
        """Either side's printed text, without the sampler's and the compiler's progress."""


def judge_of(r_class: str) -> ClassJudge:
    return cast(ClassJudge, importlib.import_module(_MODULES[r_class]))


def portrayed_class(value: RObject) -> str | None:
    """The class that a portrait stands for; None for any other value."""
    names = value.strings(PORTRAIT)
    return str(names[0]) if names else None


def judged_class(value: object) -> str | None:
    """The class under which a Python value is portrayed, if any."""
    classes = getattr(type(value), "r_class", None)
    return next((c for c in classes if c in _MODULES), None) if isinstance(classes, tuple) else None
