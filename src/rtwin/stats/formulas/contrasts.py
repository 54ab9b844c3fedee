"""Contrasts: how a factor's levels become columns (Chambers and Hastie 1992, section 2.3)."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.base.means import mean
from rtwin.core.arrays import Array, Doubles, dimnames_of, labelled
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.options import OPTIONS
from rtwin.core.vectors import VectorLike, as_array, as_doubles, coerce, is_factor, typeof
from rtwin.stats.formulas.factors import (
    CONTRASTS_ATTRIBUTE,
    Factor,
    from_categorical,
    from_vector,
)
from rtwin.stats.formulas.polynomials import column_sums, orthogonal_basis

_MAX_LEVELS = 5_000
_MAX_POLYNOMIAL_DEGREE = 95


def _level_names(n: VectorLike) -> list[str]:
    """``n`` is the levels, or their number."""
    values = None if type(n) is int else as_array(n)
    is_count = values is None or (values.size == 1 and typeof(values) != "character")
    count = n if values is None else int(values.item()) if is_count else values.size
    if count < 2:
        raise RError(f"contrasts not defined for {count - 1} degrees of freedom")
    if count > _MAX_LEVELS:
        raise RError(
            f"contrasts for {count} levels are past the limit of {_MAX_LEVELS}; "
            "is a numeric variable stored as text?"
        )
    return (
        [str(i + 1) for i in range(count)] if is_count else list(coerce(as_array(n), "character"))
    )


def _indicators(levels: list[str]) -> Array:
    return labelled(np.eye(len(levels)), (levels, levels))


@public("bits")
def contr_treatment(n: VectorLike, base: int = 1, contrasts: bool = True) -> Array:
    """Compare each level with the one at position ``base``. ``n``: the levels, or how many."""
    levels = _level_names(n)
    if not contrasts:
        return _indicators(levels)
    if not 1 <= base <= len(levels):
        raise RError("baseline group number out of range")
    coding, skipped = np.eye(len(levels), len(levels) - 1), int(base) - 1
    coding[skipped:] = np.eye(len(levels) - skipped, len(levels) - 1, skipped - 1)
    coding[skipped] = 0
    return labelled(coding, (levels, levels[:skipped] + levels[skipped + 1 :]))


@public("bits")
def contr_SAS(n: VectorLike, contrasts: bool = True) -> Array:
    """Compare each level with the last."""
    return contr_treatment(n, len(_level_names(n)), contrasts)


@public("bits")
def contr_sum(n: VectorLike, contrasts: bool = True) -> Array:
    """Compare each level but the last with the mean of all levels."""
    levels = _level_names(n)
    if not contrasts:
        return _indicators(levels)
    coding = np.eye(len(levels), len(levels) - 1)
    coding[-1] = -1
    return labelled(coding, (levels, None))


@public("bits")
def contr_helmert(n: VectorLike, contrasts: bool = True) -> Array:
    """Compare each level with the mean of those before it."""
    levels = _level_names(n)
    if not contrasts:
        return _indicators(levels)
    coding = np.zeros((len(levels), len(levels) - 1))
    for later in range(1, len(levels)):
        coding[:later, later - 1], coding[later, later - 1] = -1, later
    return labelled(coding, (levels, None))


@public("close")
def contr_poly(n: VectorLike, scores: VectorLike = None, contrasts: bool = True) -> Array:
    """Orthogonal polynomials in the levels' ``scores``, which are equally spaced by default."""
    count = len(_level_names(n))
    if count > _MAX_POLYNOMIAL_DEGREE:
        raise RError(
            "orthogonal polynomials cannot be represented accurately enough for "
            f"{count - 1} degrees of freedom"
        )
    points = np.arange(1.0, count + 1) if scores is None else as_doubles(scores)
    if len(points) != count or len(np.unique(points)) != count:
        raise RError(f"'scores' must be {count} different numbers")
    basis = orthogonal_basis(points - mean(points), count - 1)
    basis /= np.sqrt(column_sums(basis * basis))
    powers = [f"^{degree}" for degree in range(count)]
    if contrasts:
        return labelled(basis[:, 1:], (None, [".L", ".Q", ".C", *powers[4:]][: count - 1]))
    basis[:, 0] = 1
    return labelled(basis, (None, powers))


_SCHEMES: dict[str, Callable[..., Array]] = {
    "contr.treatment": contr_treatment,
    "contr.SAS": contr_SAS,
    "contr.sum": contr_sum,
    "contr.helmert": contr_helmert,
    "contr.poly": contr_poly,
}


@functools.lru_cache(maxsize=64)
def _scheme_matrix(scheme: str, levels: tuple[str, ...]) -> Array:
    if (make := _SCHEMES.get(scheme.replace("_", "."))) is None:
        raise RError(f"unknown contrasts '{scheme}'; use a matrix or one of {', '.join(_SCHEMES)}")
    return make(levels)


def coding_of(factor: Factor, chosen: Any = None) -> str | Array:
    """The scheme or matrix in force: the ``chosen`` one, the factor's own, or the option's."""
    if len(factor.levels) < 2:
        raise RError("contrasts can be applied only to factors with 2 or more levels")
    if chosen is not None:
        return _assigned(factor.levels, chosen, chosen.shape[1] if np.ndim(chosen) == 2 else None)
    coding: str | Array | None = factor.contrasts
    if coding is None or (not isinstance(coding, str) and len(coding) != len(factor.levels)):
        defaults = OPTIONS["contrasts"]
        return str(
            (list(defaults.values()) if isinstance(defaults, dict) else defaults)[+factor.ordered]
        )
    return coding


def contrast_matrix(levels: tuple[str, ...], coding: str | Array) -> Array:
    """The matrix for a result of `coding_of`. It is shared: do not change it."""
    return _scheme_matrix(coding, levels) if isinstance(coding, str) else coding


def _assigned(levels: tuple[str, ...], value: Any, how_many: int | None) -> str | Array:
    if isinstance(value, str):
        _scheme_matrix(value, levels)
        return value.replace("_", ".")
    given = as_array(value(len(levels)) if callable(value) else value)
    if len(given) != len(levels):
        raise RError(f"wrong number of contrast matrix rows: {len(given)} for {len(levels)} levels")
    coding = as_doubles(given, "numeric contrasts or contrast name expected")
    coding = coding.reshape((len(levels), -1), order="F")
    names = dimnames_of(given)[1] if given.ndim == 2 else None
    wanted = len(levels) - 1 if how_many is None else int(how_many)
    if coding.shape[1] < wanted:
        blanks = [""] * (wanted - coding.shape[1])
        return labelled(
            _completed(coding)[:, :wanted], (levels, None if names is None else [*names, *blanks])
        )
    return labelled(coding[:, :wanted].copy(), (levels, None if names is None else names[:wanted]))


def _completed(coding: Doubles) -> Doubles:
    """The given columns, then an orthonormal basis of what they and the mean leave."""
    spanned = np.column_stack([np.ones(len(coding)), coding])
    if np.linalg.matrix_rank(spanned) < spanned.shape[1]:
        raise RError("singular contrast matrix")
    return np.hstack([coding, np.linalg.qr(spanned, "complete").Q[:, spanned.shape[1] :]])


def _as_factor(x: VectorLike) -> Factor:
    if is_factor(x):
        return from_categorical(x)
    if typeof(values := as_array(x)) != "logical":
        raise RError("contrasts apply only to factors")
    return from_vector(values)


@public("close")
def contrasts(x: VectorLike, contrasts: bool = True) -> Array:
    """The matrix by which models code a factor."""
    factor = _as_factor(x)
    if not contrasts:
        return _indicators(list(factor.levels))
    return contrast_matrix(factor.levels, coding_of(factor)).copy()


@public("close", "contrasts<-")
def set_contrasts(x: VectorLike, value: Any, how_many: int | None = None) -> Any:
    """A copy of a factor that models will code by ``value``: a matrix, a function or its name.

    Too few columns are filled up with orthogonal ones, unless ``how_many`` says otherwise.
    """
    factor = _as_factor(x)
    coding_of(factor)
    coded = factor.to_value()
    assigned = None if value is None else _assigned(factor.levels, value, how_many)
    setattr(coded.dtype, CONTRASTS_ATTRIBUTE, assigned)
    return coded
