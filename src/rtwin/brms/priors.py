"""Tables of priors: how users write them, and how brms prints them."""

import dataclasses
import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from rtwin.core.arrays import string_array
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.number_text import double_as_string
from rtwin.core.results import RResult
from rtwin.printing.matrices import grid_lines

_FIELDS = ("prior", "class", "coef", "group", "resp", "dpar", "nlpar", "lb", "ub", "tag", "source")


@dataclasses.dataclass(frozen=True)
class PriorRow:
    """One prior. Empty text, and None for a bound, leave it to the wider row above."""

    prior: str
    class_: str
    coef: str = ""
    group: str = ""
    dpar: str = ""
    lb: str | None = ""
    ub: str | None = ""
    source: str = "default"

    @property
    def key(self) -> tuple[str, str, str, str]:
        """What it is a prior for."""
        return self.class_, self.dpar, self.group, self.coef

    def cells(self) -> tuple[str | None, ...]:
        """The row under brms's columns."""
        return (
            *(self.prior, self.class_, self.coef, self.group, "", self.dpar, ""),
            *(self.lb, self.ub, "", self.source),
        )

    def statement(self) -> str:
        """The row as one line, such as ``<lower=0> sigma ~ normal(0, 1)``."""
        ends = [f"{end}={x}" for end, x in (("lower", self.lb), ("upper", self.ub)) if x]
        parts = [self.class_, self.group and self.group + "_", self.dpar, self.coef]
        bounds = f"<{','.join(ends)}> " if ends else ""
        return f"{bounds}{'_'.join(filter(None, parts))} ~ {self.prior or '(flat)'}"


class BrmsPrior(RResult):
    """brms's table of priors. Join tables with ``+``, `c` or a list; ``to_pandas()`` converts."""

    r_class = ("brmsprior", "data.frame")

    def __init__(self, rows: Iterable[PriorRow]) -> None:
        self.rows = tuple(rows)
        self._by_key = {row.key: row for row in self.rows}

    def __add__(self, other: Any) -> "BrmsPrior":
        return as_priors([self, other])

    def r_combine(self, others: Iterable[Any]) -> "BrmsPrior":
        """The method behind ``c``."""
        return as_priors([self, *others])

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> Any:
        return self.r_fields()[name.rstrip("_")]

    def r_fields(self) -> dict[str, Any]:
        cells = [row.cells() for row in self.rows]
        return {
            name: string_array(NA if row[j] is None else row[j] for row in cells)
            for j, name in enumerate(_FIELDS)
        }

    def to_pandas(self) -> Any:
        """The table as a DataFrame."""
        import pandas as pd

        return pd.DataFrame(self.r_fields())

    def find(self, class_: str, dpar: str = "", group: str = "", coef: str = "") -> PriorRow | None:
        """The row for exactly this."""
        return self._by_key.get((class_, dpar, group, coef))

    def in_effect(self, row: PriorRow) -> PriorRow:
        """A row with what it leaves open taken from its group's row, then from its class's."""
        for wider in (self.find(row.class_, row.dpar, row.group), self.find(row.class_, row.dpar)):
            if wider is not None and wider.key != row.key:
                row = dataclasses.replace(
                    row,
                    prior=row.prior or wider.prior,
                    lb=row.lb or wider.lb or row.lb,
                    ub=row.ub or wider.ub or row.ub,
                    source=row.source if row.prior else "(vectorized)",
                )
        return row

    def console_lines(self, show_df: bool | None = None) -> list[str]:  # type: ignore[override]
        rows = [self.in_effect(row) for row in self.rows]
        if not (len(rows) > 1 if show_df is None else show_df):
            return [row.statement() for row in rows]
        cells = [dataclasses.replace(row, prior=row.prior or "(flat)").cells() for row in rows]
        columns = [["<NA>" if row[j] is None else str(row[j]) for row in cells] for j in range(11)]
        return grid_lines(columns, _FIELDS, [""] * len(rows))


def _bound_text(bound: Any) -> str | None:
    if bound is None or bound != bound:
        return None
    if isinstance(bound, str):
        return bound
    return "" if math.isinf(bound) else double_as_string(float(bound))


@public("text", "set_prior")
def set_prior(
    prior: Any,
    class_: Any = "b",
    coef: Any = "",
    group: Any = "",
    resp: str = "",
    dpar: Any = "",
    nlpar: str = "",
    lb: Any = NA,
    ub: Any = NA,
) -> BrmsPrior:
    """A prior for `brm`, in Stan's notation: ``set_prior("normal(0, 2)", class_="b", coef="x")``.

    The classes are "b", "Intercept", "sd", "cor" and the family's own, such as "sigma".
    ``lb`` and ``ub`` bound a whole class. `get_prior` lists what a model has.
    """
    if resp or nlpar:
        raise RError("'resp' and 'nlpar' belong to kinds of model that are not implemented")
    given = [np.array(a, object, ndmin=1) for a in (prior, class_, coef, group, dpar, lb, ub)]
    rows = []
    for *words, low, high in zip(*np.broadcast_arrays(*given), strict=True):
        if not all(isinstance(word, str) for word in words):
            raise RError('a prior and what it is for are given as text, such as "normal(0, 1)"')
        text, kind, name, grouping, parameter = words
        row = PriorRow(
            text, kind, name, grouping, parameter, _bound_text(low), _bound_text(high), "user"
        )
        if row.coef and (row.lb or row.ub):
            raise RError("Prior argument 'coef' may not be specified when using boundaries.")
        rows.append(row)
    return BrmsPrior(rows)


@public("text")
def prior(prior: str, *args: Any, **named: Any) -> BrmsPrior:
    """`set_prior`. What R takes unquoted is text here: ``prior("normal(0, 2)", class_="b")``."""
    return set_prior(prior, *args, **named)


@public("text", "prior_string")
def prior_string(prior: str, *args: Any, **named: Any) -> BrmsPrior:
    """Another name for `set_prior`."""
    return set_prior(prior, *args, **named)


def _rows_in(priors: Any) -> Iterator[PriorRow]:
    if isinstance(priors, BrmsPrior):
        yield from priors.rows
    elif isinstance(priors, list | tuple):
        for part in priors:
            yield from _rows_in(part)
    elif priors is not None:
        raise RError(
            "Argument 'prior' must come from set_prior() or prior(), or be a list of such."
        )


def as_priors(priors: Any) -> BrmsPrior:
    """One table from none, one or a list of them."""
    return BrmsPrior(_rows_in(priors))
