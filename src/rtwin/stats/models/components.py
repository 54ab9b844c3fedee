"""Principal components, from the singular values of the data (Mardia, Kent and Bibby 1979)."""

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from rtwin.base.products import thin_product
from rtwin.base.sums import colMeans
from rtwin.core.arrays import Array, Doubles, dimnames_of, labelled
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.results import RResult, console_lines
from rtwin.core.vectors import VectorLike, as_array, as_doubles, is_frame, typeof
from rtwin.printing.coefficients import default_digits, rounded
from rtwin.stats.formulas.design import build_design
from rtwin.stats.formulas.frame import ModelFrame, build_frame
from rtwin.stats.formulas.syntax import is_formula
from rtwin.stats.generics import predict
from rtwin.stats.summary import summary

IMPORTANCE = ("Standard deviation", "Proportion of Variance", "Cumulative Proportion")


@dataclasses.dataclass(repr=False, eq=False)
class Prcomp(RResult):
    """The result of `prcomp`. ``center`` and ``scale`` are False where they were not applied."""

    sdev: Doubles
    rotation: Array
    center: Any
    scale: Any
    x: Array | None
    frame: ModelFrame | None = None

    r_class = ("prcomp",)

    def r_fields(self) -> dict[str, Any]:
        fields = {name: self[name] for name in ("sdev", "rotation", "center", "scale", "x")}
        return {name: value for name, value in fields.items() if value is not None}

    def console_lines(self, digits: int | None = None) -> list[str]:  # type: ignore[override]
        rows, columns = self.rotation.shape
        return [
            f"Standard deviations (1, .., p={len(self.sdev)}):",
            *console_lines(self.sdev, digits=digits),
            *("", f"Rotation (n x k) = ({rows} x {columns}):"),
            *console_lines(self.rotation, digits=digits),
        ]


class PrcompSummary(Prcomp):
    """A `Prcomp` with the ``importance`` of each component."""

    r_class = ("summary.prcomp",)

    @property
    def importance(self) -> Array:
        shares = self.sdev**2 / (self.sdev**2).sum()
        table = np.array([self.sdev, rounded(shares, 5), rounded(shares.cumsum(), 5)])
        return labelled(table, (IMPORTANCE, _component_names(len(shares))))

    def r_fields(self) -> dict[str, Any]:
        return super().r_fields() | {"importance": self.importance}

    def console_lines(self, digits: int | None = None) -> list[str]:  # type: ignore[override]
        kept, count = self.rotation.shape[1], len(self.sdev)
        which = f"first k={kept} (out of {count}) " if kept < count else ""
        table = console_lines(self.importance[:, :kept], digits=digits or default_digits())
        return [f"Importance of {which}components:", *table]


def _component_names(count: int) -> list[str]:
    return [f"PC{number}" for number in range(1, count + 1)]


def frame_matrix(frame: ModelFrame) -> Array:
    design = build_design(frame)
    if frame.terms.has_response or design.contrasts:
        raise RError("PCA applies only to numerical variables, in a formula without a response")
    first = int(frame.terms.intercept)
    return labelled(design.matrix[:, first:], (frame.row_names, design.columns[first:]))


def numeric_matrix(x: VectorLike) -> Array:
    values = as_array(x)
    if typeof(values) == "character" or values.ndim > 2:
        raise RError("'x' must be a numeric matrix or data frame")
    matrix = as_doubles(values).reshape((len(values), -1), order="F")
    return labelled(matrix, (*dimnames_of(values), None)[:2])


def _shift(setting: Any, count: int, argument: str) -> Doubles:
    if len(values := as_doubles(setting)) != count:
        raise RError(f"length of '{argument}' must equal the number of columns of 'x'")
    return values.copy()


def _standardised(matrix: Doubles, center: Any, scale: Any) -> tuple[Doubles, Any, Any]:
    size, count = matrix.shape
    if center is not False:
        center = (
            np.atleast_1d(colMeans(matrix)) if center is True else _shift(center, count, "center")
        )
        matrix = matrix - center
    if scale is not False:
        if scale is True:
            scale = np.sqrt(np.einsum("ij,ij->j", matrix, matrix) / max(1, size - 1))
        if not (scale := _shift(scale, count, "scale")).all():
            raise RError("cannot rescale a constant/zero column to unit variance")
        matrix = matrix / scale
    return matrix, center, scale


@public("close")
def prcomp(
    x: Any,
    retx: bool = True,
    center: Any = True,
    scale_: Any = False,
    tol: float | None = None,
    rank_: int | None = None,
    *,
    scale: Any = None,
    data: Any = None,
    subset: Any = None,
    na_action: Any = None,
    env: Mapping[str, Any] | None = None,
) -> Prcomp:
    """The principal components of a matrix, a data frame, or a formula such as ``"~ a + b"``.

    R's ``scale.`` is ``scale_``, or as R lets it be shortened, ``scale``.
    """
    frame = None
    if is_formula(x):
        frame = build_frame(x, data, env=env, subset=subset, na_action=na_action)
    elif any(given is not None for given in (data, subset, na_action)):
        raise RError("'data', 'subset' and 'na_action' need a formula as 'x'")
    given = numeric_matrix(x) if frame is None else frame_matrix(frame)
    if not given.size or not np.isfinite(given).all():
        raise RError("infinite or missing values in 'x'" if given.size else "a dimension is zero")
    rows, columns = dimnames_of(given)
    matrix, *shifts = _standardised(np.asarray(given), center, scale_ if scale is None else scale)
    # LAPACK starts on a tall matrix with the same QR step, so the signs are R's.
    is_tall = len(matrix) >= 2 * matrix.shape[1] and len(matrix) > 100
    _, singular, axes = np.linalg.svd(np.linalg.qr(matrix, "r") if is_tall else matrix, False)
    kept = len(singular) if tol is None else int((singular > singular[0] * tol).sum())
    loadings = axes[: kept if rank_ is None else min(kept, int(rank_))].T
    names = _component_names(loadings.shape[1])
    centre, spread = (s if s is False else labelled(s, (columns,)) for s in shifts)
    scores = labelled(thin_product(matrix, loadings), (rows, names)) if retx else None
    sdev = singular / math.sqrt(max(1, len(matrix) - 1))
    return Prcomp(sdev, labelled(loadings, (columns, names)), centre, spread, scores, frame)


@summary.register
def _summarise(fit: Prcomp) -> PrcompSummary:
    return PrcompSummary(fit.sdev, fit.rotation, fit.center, fit.scale, fit.x)


@predict.register
def _predict(fit: Prcomp, newdata: Any = None) -> Array:
    if newdata is None:
        if fit.x is None:
            raise RError("no scores are available: refit with 'retx=True'")
        return fit.x.copy()
    wanted, components = dimnames_of(fit.rotation)
    if fit.frame is not None:
        newdata = frame_matrix(fit.frame.replay(newdata))
    elif wanted is not None and (
        is_frame(newdata) or dimnames_of(as_array(newdata))[-1] is not None
    ):
        try:
            newdata = newdata[list(wanted)] if is_frame(newdata) else newdata[:, list(wanted)]
        except KeyError:
            raise RError(f"'newdata' must have the columns {', '.join(wanted)}") from None
    given = numeric_matrix(newdata)
    if given.shape[1] != len(fit.rotation):
        raise RError("'newdata' does not have the correct number of columns")
    matrix = _standardised(np.asarray(given), fit.center, fit.scale)[0]
    return labelled(
        thin_product(matrix, np.asarray(fit.rotation)), (dimnames_of(given)[0], components)
    )
