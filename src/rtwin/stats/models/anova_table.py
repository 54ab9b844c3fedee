"""The data frame that ``anova`` and its kin return. Importing this module loads pandas."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rtwin.core.pandas_values import row_names
from rtwin.core.results import console_lines
from rtwin.printing.coefficients import coefficient_lines, default_digits


class AnovaTable(pd.DataFrame):
    """A DataFrame that prints as R's ``anova`` does. What is derived from it is a plain one."""

    _metadata = ["heading"]  # noqa: RUF012
    heading: Sequence[str] = ()

    def __repr__(self) -> str:
        return "\n".join(console_lines(self))


@functools.lru_cache(maxsize=64)
def _index(labels: tuple[str, ...]) -> "pd.Index[str]":
    return pd.Index(labels)


def anova_table(
    columns: Mapping[str, Any], rows: Sequence[str] | None, heading: Sequence[str]
) -> AnovaTable:
    """The table of these columns of numbers, under these lines of text."""
    cells = np.array(list(columns.values()), np.float64).T
    index = None if rows is None else _index(tuple(rows)).view()
    table = AnovaTable(cells, index, _index(tuple(columns)).view(), copy=False)
    table.heading = heading
    return table


@console_lines.register
def _table_lines(
    table: AnovaTable, digits: int | None = None, signif_stars: bool | None = None, **options: Any
) -> list[str]:
    if any(dtype.kind not in "fi" for dtype in table.dtypes):
        return console_lines(pd.DataFrame(table))
    headers = list(map(str, table.columns))
    statistics = [j for j, h in enumerate(headers) if h in ("F", "F value", "Cp", "Chisq")]
    has_p = headers[-1].startswith("Pr(")
    body = coefficient_lines(
        table.to_numpy(np.float64),
        row_names(table).tolist(),
        headers,
        digits or default_digits(2),
        statistics=statistics,
        zap=[j for j in range(len(headers) - has_p) if j not in statistics],
        has_p=has_p,
        signif_stars=signif_stars,
        na_print="",
        **options,
    )
    return [*table.heading, *body]
