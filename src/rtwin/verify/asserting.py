"""The oracle behind the `r_oracle` fixture."""

import dataclasses
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rtwin.core.exchange.from_python import from_python
from rtwin.core.exchange.objects import RObject
from rtwin.oracle import Oracle
from rtwin.verify.compare import compare
from rtwin.verify.rules import Rules, Verdict

_OPTIONS = tuple(field.name for field in dataclasses.fields(Rules))


class AssertingOracle(Oracle):
    """An `Oracle` that also judges Python's values."""

    def assert_same(
        self,
        code: str,
        value: object,
        /,
        inputs: Mapping[str, object] | None = None,
        **options: Any,
    ) -> None:
        """Fail unless `value` is what the R code gives: in shape, names, NA and elements.

        The options are `level`, `tolerance`, `absolute`, `model` and `strict`, as in `Rules`. Any
        other keyword is an R variable, as for `eval`; `inputs` holds those named like an option.
        """
        __tracebackhide__ = True
        rules = Rules(**{name: options.pop(name) for name in _OPTIONS if name in options})
        for name in options:
            if not re.search(rf"(?<![\w.]){re.escape(name)}(?![\w.])", code):
                raise TypeError(
                    f"{name!r} is neither a variable in the code nor one of: {', '.join(_OPTIONS)}"
                )
        _, verdict = self._judge(code, {**options, **(inputs or {})}, from_python(value), rules)
        if verdict.differences:
            listed = "\n".join(map(str, verdict.differences))
            raise AssertionError(f"Python differs from R's {code.strip()[:300]}\n{listed}")
        if verdict.level is None:
            raise AssertionError(f"R's {code.strip()[:300]} holds no data to compare")

    def begin_test(self, file: Path, name: str) -> None:
        self.reset()

    def _judge(
        self, code: str, inputs: Mapping[str, object], actual: RObject, rules: Rules
    ) -> tuple[RObject, Verdict]:
        expected = self.run(code, **inputs).checked().raw
        return expected, compare("value", expected, actual, rules)
