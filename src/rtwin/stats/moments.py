"""Variances, covariances and correlations."""

import math
from collections.abc import Callable

import numpy as np

from rtwin.base.means import average
from rtwin.base.sums import sum as total
from rtwin.core.arrays import Array, Doubles, dimnames_of, labelled, with_attributes_of
from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.direct_entry import DirectEntry
from rtwin.core.kernels import Entry, kernel
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.primitives import narrow, wide_sqrt, widen
from rtwin.core.vectors import (
    DOUBLE,
    Value,
    VectorLike,
    as_array,
    as_doubles,
    coerce,
    is_factor,
)

_USES = ("all.obs", "complete.obs", "pairwise.complete.obs", "everything", "na.or.complete")
_METHODS = ("pearson", "kendall", "spearman")
_ZERO_SD = "the standard deviation is zero"


@kernel
def _comoment(x: Doubles, x_centre: float, y: Doubles, y_centre: float) -> float:
    """The sum of products of deviations, as a long double."""
    products, x_mean, y_mean = widen(0.0), widen(x_centre), widen(y_centre)
    for i in range(x.size):
        products += (x[i] - x_mean) * (y[i] - y_mean)
    return products  # type: ignore[no-any-return]


@kernel
def _has_missing(values: Doubles) -> bool:
    for value in values:  # noqa: SIM110
        if value != value:
            return True
    return False


@kernel
def variance(values: Doubles) -> float:
    """The sample variance; NA if a value is missing or there are fewer than two."""
    centre = average(values)
    if values.size < 2 or (centre != centre and _has_missing(values)):
        return NA
    return narrow(_comoment(values, centre, values, centre) / (values.size - 1))


@kernel
def _spread(values: Doubles, centre: float) -> float:
    """The standard deviation as correlations use it: rounded to a double only after the root."""
    return narrow(wide_sqrt(_comoment(values, centre, values, centre) / (values.size - 1)))


def _describe(rows: Doubles, with_spread: bool, out: Doubles) -> None:
    """For each row its mean, or NA if it has missing values, and its standard deviation."""
    for i in range(len(rows)):
        row = rows[i]
        out[i, 0] = centre = average(row)
        out[i, 2] = centre != centre and _has_missing(row)
        if with_spread:
            out[i, 1] = _spread(row, centre)


def _cross(
    xs: Doubles, x_about: Doubles, ys: Doubles, y_about: Doubles, same: bool, out: Doubles
) -> None:
    for i in range(len(xs)):
        for j in range(len(ys)):
            if same and j < i:
                out[i, j] = out[j, i]
            elif x_about[i, 2] or y_about[j, 2]:
                out[i, j] = NA
            else:
                products = _comoment(xs[i], x_about[i, 0], ys[j], y_about[j, 0])
                out[i, j] = narrow(products / (xs.shape[1] - 1))


def _pair_moments(x: Doubles, y: Doubles) -> tuple[float, float, bool]:
    """Covariance, correlation and whether an sd is zero, from R's one-pass means of pairs."""
    x_mean, y_mean, degrees = widen(0.0), widen(0.0), x.size - 1
    for i in range(x.size):
        x_mean += x[i]
        y_mean += y[i]
    x_mean, y_mean = x_mean / x.size, y_mean / x.size
    covariance = _comoment(x, x_mean, y, y_mean) / degrees
    x_sd = wide_sqrt(_comoment(x, x_mean, x, x_mean) / degrees)
    y_sd = wide_sqrt(_comoment(y, y_mean, y, y_mean) / degrees)
    is_flat = narrow(x_sd) == 0 or narrow(y_sd) == 0
    return narrow(covariance), narrow(covariance / (x_sd * y_sd)), is_flat


def _two_vectors(x: Doubles, y: Doubles) -> tuple[float, float]:
    """The covariance, and the product of the standard deviations."""
    x_mean, y_mean = average(x), average(y)
    return narrow(_comoment(x, x_mean, y, y_mean) / (x.size - 1)), _spread(x, x_mean) * _spread(
        y, y_mean
    )


VARIANCE = DirectEntry(variance, "S", cost=5e-7)
_TWO_VECTORS = DirectEntry(_two_vectors, "SS", cost=2e-6)
_DESCRIBE = Entry(_describe, cost=5e-7)
_CROSS = Entry(_cross)
_PAIR_MOMENTS = Entry(_pair_moments, cost=2e-6)


def _pearson(xs: Doubles, ys: Doubles, correlate: bool) -> Doubles:
    x_about = y_about = np.empty((len(xs), 3))
    _DESCRIBE.run(xs, correlate, x_about)
    if ys is not xs:
        y_about = np.empty((len(ys), 3))
        _DESCRIBE.run(ys, correlate, y_about)
    out = np.empty((len(xs), len(ys)))
    _CROSS.for_size(xs.size * len(ys))(xs, x_about, ys, y_about, ys is xs, out)
    return _scaled(out, x_about[:, 1], y_about[:, 1], ys is xs) if correlate else out


@np.errstate(all="ignore")
def _scaled(covariances: Doubles, x_sds: Doubles, y_sds: Doubles, same: bool) -> Doubles:
    spreads = x_sds[:, np.newaxis] * y_sds
    if not spreads.all():
        warn(_ZERO_SD)
        spreads[spreads == 0] = NA
    out: Doubles = np.minimum(np.maximum(covariances / spreads, -1.0), 1.0)
    if same:
        np.fill_diagonal(out, 1.0)
    return out


def _concordance(x: Doubles, y: Doubles) -> float:
    """Twice the number of concordant pairs less the discordant ones."""
    balance = 0
    for i in range(x.size):
        for j in range(i):
            x_sign = int(x[i] > x[j]) - int(x[i] < x[j])
            balance += x_sign * (int(y[i] > y[j]) - int(y[i] < y[j]))
    return 2.0 * balance


def _root(square: float) -> float:
    return narrow(wide_sqrt(widen(square)))


_CONCORDANCE = Entry(_concordance)


def _kendall(xs: Doubles, ys: Doubles, correlate: bool) -> Doubles:
    count = _CONCORDANCE.for_size(xs.shape[1] ** 2 * len(xs) * len(ys))

    def balance(x: Doubles, y: Doubles) -> float:
        return NA if np.isnan(x).any() or np.isnan(y).any() else count(x, y)

    out = np.array([[balance(x, y) for y in ys] for x in xs]).reshape(len(xs), len(ys))
    if not correlate:
        return out
    x_sds, y_sds = (np.array([_root(balance(v, v)) for v in rows]) for rows in (xs, ys))
    return _scaled(out, x_sds, y_sds, ys is xs)


def _ranks(values: Doubles) -> Doubles:
    """Average ranks; missing values stay missing."""
    _, positions, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks = (np.cumsum(counts) - (counts - 1) / 2)[positions]
    return np.where(np.isnan(values), NA, ranks)


def _spearman(xs: Doubles, ys: Doubles, correlate: bool) -> Doubles:
    x_ranks = np.array([_ranks(row) for row in xs])
    y_ranks = x_ranks if ys is xs else np.array([_ranks(row) for row in ys])
    return _pearson(x_ranks, y_ranks, correlate)


_BY_METHOD: dict[str, Callable[[Doubles, Doubles, bool], Doubles]] = {
    "pearson": _pearson,
    "kendall": _kendall,
    "spearman": _spearman,
}


def _pairwise(x: Doubles, y: Doubles, method: str, correlate: bool) -> float:
    complete = ~(np.isnan(x) | np.isnan(y))
    x, y = x[complete], y[complete]
    if x.size < 2:
        return NA
    if method != "pearson":
        return float(_BY_METHOD[method](x[np.newaxis], y[np.newaxis], correlate)[0, 0])
    covariance, correlation, is_flat = _PAIR_MOMENTS.run(x, y)
    if correlate and is_flat:
        warn(_ZERO_SD)
        return NA
    return min(max(correlation, -1.0), 1.0) if correlate else covariance


def _variables(values: Array, argument: str) -> Doubles:
    """One contiguous row for each variable."""
    if values.dtype.kind not in "bif":
        raise RError(f"'{argument}' must be numeric")
    plain = np.asarray(values, DOUBLE)
    return np.ascontiguousarray(plain.T if plain.ndim == 2 else plain.reshape(1, -1, order="F"))


def _association(xs: Doubles, ys: Doubles, use: str, method: str, correlate: bool) -> Doubles:
    if xs.shape[1] != ys.shape[1]:
        raise RError("incompatible dimensions")
    if not xs.shape[1] and use not in ("everything", "na.or.complete"):
        raise RError("'x' is empty")
    if use == "pairwise.complete.obs":
        if method != "pearson" and not correlate:
            raise RError("cannot handle 'pairwise.complete.obs'")
        return np.array([[_pairwise(x, y, method, correlate) for y in ys] for x in xs])
    if use != "everything":
        complete = ~(np.isnan(xs).any(axis=0) | np.isnan(ys).any(axis=0))
        if use == "all.obs" and not complete.all():
            raise RError("missing observations in cov/cor")
        if use == "complete.obs" and not complete.any():
            raise RError("no complete element pairs")
        kept = xs.compress(complete, axis=1)
        xs, ys = kept, kept if ys is xs else ys.compress(complete, axis=1)
        if ys is xs and correlate and method == "pearson" and use != "all.obs" and xs.shape[1] > 1:
            # Only here R takes each sd from the variance already rounded to a double.
            covariances = _pearson(xs, xs, False)
            sds = np.sqrt(covariances.diagonal())
            return _scaled(covariances, sds, sds, True)
    if xs.shape[1] < 2:
        return np.full((len(xs), len(ys)), NA)
    return _BY_METHOD[method](xs, ys, correlate)


def _moments(x: Array, y: Array | None, use: str, method: str, correlate: bool) -> Value:
    xs = _variables(x, "x")
    y, ys = (x, xs) if y is None else (y, _variables(y, "y"))
    use, method = match_arg(use, _USES, "use"), match_arg(method, _METHODS, "method")
    out = _association(xs, ys, use, method, correlate)
    if x.ndim != 2 and y.ndim != 2:
        return out.item()
    return labelled(out, [dimnames_of(v)[1] if v.ndim == 2 else None for v in (x, y)])


def _two_samples(x: VectorLike, y: VectorLike) -> tuple[Array, Array | None]:
    values = as_array(x)
    if y is None and values.ndim != 2:
        raise RError("supply both 'x' and 'y' or a matrix-like 'x'")
    return values, None if y is None else as_array(y)


@public("bits")
def cov(
    x: VectorLike, y: VectorLike = None, use: str = "everything", method: str = "pearson"
) -> Value:
    """The covariance of two vectors, or of the columns of matrices or data frames."""
    return _moments(*_two_samples(x, y), use, method, correlate=False)


@public("bits")
def cor(
    x: VectorLike, y: VectorLike = None, use: str = "everything", method: str = "pearson"
) -> Value:
    """Pearson's, Kendall's or Spearman's correlation of two vectors, or of columns."""
    are_arrays = type(x) is type(y) is np.ndarray and x.dtype is y.dtype is DOUBLE
    if (
        are_arrays
        and x.shape == y.shape == (x.size,)
        and (use, method) == ("everything", "pearson")
    ):
        covariance, spreads = _TWO_VECTORS.run(x, y)
        if 0 < spreads < math.inf and x.size > 1:
            return min(max(covariance / spreads, -1.0), 1.0)
    return _moments(*_two_samples(x, y), use, method, correlate=True)


@public("bits")
def var(x: VectorLike, y: VectorLike = None, na_rm: bool = False, use: str | None = None) -> Value:
    """The sample variance, with n - 1; for a matrix or two vectors, their covariance."""
    is_doubles = type(x) is np.ndarray and x.dtype is DOUBLE and x.ndim == 1
    if is_doubles and y is None and use is None and not na_rm:
        return VARIANCE.run(x)
    if x is None or is_factor(x) or is_factor(y):
        raise RError("'x' is NULL" if x is None else "Calling var(x) on a factor x is defunct.")
    values = as_array(x)
    if values.dtype.kind == "O":
        values = coerce(values, "double")
    use = use or ("na.or.complete" if na_rm else "everything")
    return _moments(values, None if y is None else as_array(y), use, "pearson", correlate=False)


@public("bits")
def sd(x: VectorLike, na_rm: bool = False) -> float:
    """The sample standard deviation, with n - 1."""
    if not (type(x) is np.ndarray and x.dtype is DOUBLE and x.ndim == 1):
        if is_factor(x):
            raise RError("Calling var(x) on a factor x is defunct.")
        x = as_doubles(coerce(as_array(x), "double"))
    return math.sqrt(VARIANCE.run(x[~np.isnan(x)] if na_rm else x))


@public("bits")
def cov2cor(V: VectorLike) -> Array:
    """A covariance matrix scaled to a correlation matrix."""
    values = as_array(V)
    if values.ndim != 2 or len(values) != values.shape[1] or values.dtype.kind not in "if":
        raise RError("'V' is not a square numeric matrix")
    with np.errstate(all="ignore"):
        scales = np.sqrt(1 / np.asarray(values).diagonal())
        out = scales[:, np.newaxis] * np.asarray(values) * scales
    if not np.isfinite(scales).all():
        warn("diag(V) had non-positive or NA entries; the non-finite result may be dubious")
    np.fill_diagonal(out, 1.0)
    return with_attributes_of(values, out)


@public("bits")
def weighted_mean(x: VectorLike, w: VectorLike = None, na_rm: bool = False) -> float:
    """The mean with weights; a value of weight zero does not count, even if it is NA."""
    values = as_doubles(x)
    weights = np.ones(values.size) if w is None else as_doubles(w)
    if weights.size != values.size:
        raise RError("'x' and 'w' must have the same length")
    if na_rm:
        present = ~np.isnan(values)
        values, weights = values[present], weights[present]
    with np.errstate(all="ignore"):
        return float(np.divide(total((values * weights)[weights != 0]), total(weights)))
