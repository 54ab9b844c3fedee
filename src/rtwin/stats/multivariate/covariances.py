"""Weighted covariances, and principal components from the eigenvectors of a covariance matrix."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np

from rtwin.base.linear_algebra import eigen
from rtwin.base.products import inner
from rtwin.core.arrays import Array, dimnames_of, labelled
from rtwin.core.conditions import RError, match_arg
from rtwin.core.levels import public
from rtwin.core.results import RResult, console_lines
from rtwin.core.vectors import Value, VectorLike, as_array, as_doubles
from rtwin.printing.loadings import sparse_lines
from rtwin.stats.formulas.frame import ModelFrame, build_frame
from rtwin.stats.formulas.syntax import is_formula
from rtwin.stats.formulas.tables import Code
from rtwin.stats.generics import predict
from rtwin.stats.models.calls import matched_lines
from rtwin.stats.models.components import IMPORTANCE, Prcomp, frame_matrix, numeric_matrix
from rtwin.stats.summary import summary


@public("close")
@np.errstate(all="ignore")
def cov_wt(
    x: Any,
    wt: VectorLike = None,
    cor: bool = False,
    center: VectorLike = True,
    method: str = "unbiased",
) -> dict[str, Any]:
    """The weighted ``"cov"`` and ``"center"`` of a matrix's columns, and if asked ``"cor"``."""
    is_unbiased = match_arg(method, ("unbiased", "ML"), "method") == "unbiased"
    if as_array(x).ndim != 2:
        raise RError("'x' must be a matrix or a data frame")
    given = numeric_matrix(x)
    matrix, names = np.asarray(given), dimnames_of(given)[1]
    if not np.isfinite(matrix).all():
        raise RError("'x' must contain finite values only")
    weights = np.ones(len(matrix)) if wt is None else as_doubles(wt)
    if len(weights) != len(matrix):
        raise RError("length of 'wt' must equal the number of rows in 'x'")
    if not (weights >= 0).all() or not weights.any():
        raise RError("weights must be non-negative and not all zero")
    weights = weights / weights.sum()
    if isinstance(center, bool | np.bool_):
        center = labelled(weights @ matrix, (names,)) if center else 0.0
    elif len(center := as_array(center).copy()) != matrix.shape[1]:
        raise RError("length of 'center' must equal the number of columns in 'x'")
    scaled = np.sqrt(weights)[:, np.newaxis] * (matrix - np.asarray(center))
    covariance = scaled.T @ scaled / (1 - inner(weights, weights) if is_unbiased else 1)
    found = {
        "cov": labelled(covariance, (names, names)),
        "center": center,
        "n.obs": np.int64(len(matrix)),
    }
    if wt is not None:
        found["wt"] = weights
    if cor:
        sds = np.sqrt(covariance.diagonal())
        found["cor"] = labelled(covariance / np.outer(sds, sds), (names, names))
    return found


@dataclasses.dataclass(repr=False, eq=False)
class Princomp(RResult):
    """The result of `princomp`."""

    r_class = ("princomp",)
    field_names = ("sdev", "loadings", "center", "scale", "n.obs", "scores", "call")

    sdev: Array
    loadings: Array
    center: Array
    scale: Array
    n_obs: np.int64
    scores: Array | None
    call: str
    frame: ModelFrame | None

    def as_prcomp(self) -> Prcomp:
        rotation = labelled(self.loadings, dimnames_of(self.loadings))
        return Prcomp(self.sdev, rotation, self.center, self.scale, self.scores, self.frame)

    def console_lines(self, **arguments: Any) -> list[str]:
        method = "princomp" if self.frame is None else "princomp.formula"
        return [
            *("Call:", *matched_lines(self.call, method), "", "Standard deviations:"),
            *console_lines(self.sdev, **arguments),
            *("", f" {len(self.sdev)}  variables and  {self.n_obs} observations."),
        ]


@dataclasses.dataclass(repr=False, eq=False)
class PrincompSummary(Princomp):
    """A `Princomp` that prints the importance of each component."""

    r_class = ("summary.princomp",)
    field_names = (*Princomp.field_names, "cutoff", "print.loadings")  # type: ignore[assignment]

    cutoff: float
    print_loadings: bool

    def console_lines(self, digits: int | None = 3, **arguments: Any) -> list[str]:
        shares = np.asarray(self.sdev**2 / (self.sdev**2).sum())
        table = labelled(
            np.array([self.sdev, shares, shares.cumsum()]), (IMPORTANCE, *dimnames_of(self.sdev))
        )
        lines = ["Importance of components:", *console_lines(table)]
        if arguments.pop("loadings", self.print_loadings):
            lines += sparse_lines(self.loadings, digits or 3, arguments.pop("cutoff", self.cutoff))
        return lines


@public("close")
def princomp(
    x: Any,
    cor: bool = False,
    scores: bool = True,
    *,
    fix_sign: bool = True,
    data: Any = None,
    subset: Any = None,
    na_action: Any = None,
    env: Mapping[str, Any] | None = None,
    call: str | None = None,
) -> Princomp:
    """Principal components with the divisor n, of the covariances or with ``cor`` correlations."""
    frame = None
    if is_formula(x):
        frame = build_frame(x, data, env=env, subset=subset, na_action=na_action)
    elif any(given is not None for given in (data, subset, na_action)):
        raise RError("'data', 'subset' and 'na_action' need a formula as 'x'")
    given = numeric_matrix(x) if frame is None else frame_matrix(frame)
    if len(given) < given.shape[1]:
        raise RError("'princomp' can only be used with more units than variables")
    moments, names = cov_wt(given, cor=cor, method="ML"), dimnames_of(given)[1]
    scale = np.sqrt(np.diagonal(moments["cov"])) if cor else np.ones(given.shape[1])
    if not scale.all():
        raise RError("cannot use 'cor = TRUE' with a constant variable")
    spectrum = eigen(moments["cor" if cor else "cov"], symmetric=True)
    vectors = np.asarray(spectrum["vectors"])
    vectors = vectors * np.where(vectors[0] < 0, -1, 1) if fix_sign else vectors
    components = [f"Comp.{k + 1}" for k in range(len(vectors))]
    fit = Princomp(
        labelled(np.sqrt(as_doubles(spectrum["values"]).clip(0)), (components,)),
        labelled(vectors, (names, components), r_class="loadings"),
        moments["center"],
        labelled(np.array(scale), (names,)),
        moments["n.obs"],
        None,
        Code(call or f"princomp({x if frame else 'x'}{', cor = TRUE' * bool(cor)})"),
        None,
    )
    fit.scores = _predict(fit, given) if scores else None
    fit.frame = frame
    return fit


@public("close")
def loadings(x: Princomp) -> Value:
    """The eigenvectors of a `princomp`, which print without their small entries."""
    return x.loadings.copy() if isinstance(x, Princomp) else None


@summary.register
def _summarise(fit: Princomp, loadings: bool = False, cutoff: float = 0.1) -> PrincompSummary:
    fields = {field.name: getattr(fit, field.name) for field in dataclasses.fields(Princomp)}
    return PrincompSummary(**fields, cutoff=cutoff, print_loadings=loadings)


@predict.register
def _predict(fit: Princomp, newdata: Any = None) -> Value:
    return predict(fit.as_prcomp(), newdata)
