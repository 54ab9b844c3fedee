"""Least squares on a design matrix, without a formula."""

from typing import Any

import numpy as np

from rtwin.base.elements import refuse
from rtwin.base.linear_algebra import matrix_labels, real_matrix
from rtwin.base.qr import QR
from rtwin.core.arrays import labelled, named, names_of
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.missing import all_true
from rtwin.core.vectors import VectorLike, as_array, as_doubles, result
from rtwin.stats.models.linear import Solution

_BLANK = np.array([""], object)


@public("close")
def lm_fit(x: Any, y: VectorLike, offset: VectorLike = None) -> dict[str, Any]:
    """The fit of ``y`` to the columns of ``x``, as a dict of `lm`'s plain fields."""
    if np.ndim(x) != 2:
        raise RError("'x' must be a matrix")
    given = as_array(y)
    refuse(**{"several responses": given.ndim == 2 and given.shape[1] > 1})
    cells, response = real_matrix(x, "x", finite=True), as_doubles(given)
    if len(response) != len(cells):
        raise RError("incompatible dimensions: 'y' needs a value for each row of 'x'")
    if not all_true(np.isfinite(response)):
        raise RError("NA/NaN/Inf in 'y'")
    solution = Solution(cells, response if offset is None else response - as_doubles(offset), None)
    parts, residuals, (rows, titles) = (
        solution.decomposition,
        solution.residuals(),
        matrix_labels(x),
    )
    columns = [f"x{j + 1}" for j in range(cells.shape[1])] if titles is None else titles.tolist()
    effect_names = _BLANK.repeat(len(cells))
    effect_names[: parts.rank] = [columns[j] for j in parts.estimable]
    (packed, leads), pivot, names = parts.packed(), np.array(parts.pivot), names_of(given)
    packed = labelled(packed, (rows, None if titles is None else titles[pivot]))
    return {
        "coefficients": named(parts.coefficients(solution.effects), columns),
        "residuals": result(named(residuals, names)),
        "effects": named(solution.effects, effect_names),
        "rank": np.int64(parts.rank),
        "fitted.values": result(named(response - residuals, names)),
        "assign": (getattr(x, "attributes", None) or {}).get("assign"),
        "qr": QR(packed, np.int64(parts.rank), result(leads), result(pivot + 1)),
        "df.residual": np.int64(len(cells) - parts.rank),
    }
