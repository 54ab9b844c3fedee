"""From the sampler's values to brms's variables, in brms's order."""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from rtwin.brms.densities import log_beta
from rtwin.brms.observations import LOG_ROOT_TWO_PI
from rtwin.brms.parameters import Parameters, Scalar, TermPlaces
from rtwin.brms.settings import Settings
from rtwin.core.arrays import Doubles

# Names, and their draws as [draw, name].
_Block = tuple[list[str], Doubles]


def named_draws(
    parameters: Parameters, values: Doubles, settings: Settings
) -> tuple[list[str], Doubles]:
    """The names of the variables, and their draws as [variable, draw]."""
    model, terms = parameters.model, parameters.terms
    centred = [dpar for dpar, predictor in model.predictors.items() if predictor.is_centred]
    blocks = [
        *_coefficients(parameters, values),
        *((t.term.sd_names(), values[:, t.sds : t.sds + t.size]) for t in terms),
        *((t.term.correlation_names(), _correlations(t, values)) for t in terms),
        *(([dpar], values[:, parameters.fixed[dpar]]) for dpar in model.scalar_dpars),
        *(([_suffixed("Intercept", d)], values[:, parameters.fixed[d][:1]]) for d in centred),
        *((t.term.effect_names(), values[:, t.effects : t.effects + t.n_effects]) for t in terms),
    ]
    if settings.sample_prior == "yes":
        random = np.random.Generator(np.random.PCG64([settings.seed, 2**32]))
        seen: Counter[str] = Counter()
        for (name,), drawn in _prior_draws(parameters, random, len(values)):
            blocks.append(([f"{name}__{seen[name]}" if seen[name] else name], drawn))
            seen[name] += 1
    blocks.append((["lprior", "lp__"], _log_densities(parameters, values)))
    return [name for names, _ in blocks for name in names], np.vstack([b.T for _, b in blocks])


def _suffixed(name: str, dpar: str) -> str:
    return name if dpar in ("mu", "") else f"{name}_{dpar}"


def _coefficients(parameters: Parameters, values: Doubles) -> list[_Block]:
    intercepts, slopes = [], []
    for dpar, predictor in parameters.model.predictors.items():
        names, draws = predictor.variables(), values[:, parameters.fixed[dpar]]
        if predictor.is_centred:
            shift = draws[:, 1:] @ predictor.columns.matrix[:, 1:].mean(axis=0)
            intercepts.append((names[:1], draws[:, :1] - shift[:, np.newaxis]))
        slopes.append((names[predictor.is_centred :], draws[:, predictor.is_centred :]))
    return intercepts + slopes


def _cholesky(places: TermPlaces, values: Doubles) -> Doubles:
    size = places.size
    return values[:, places.cholesky : places.cholesky + size**2].reshape(-1, size, size)


def _correlations(places: TermPlaces, values: Doubles) -> Doubles:
    factor = _cholesky(places, values)
    first, second = np.array(places.term.pairs(), int).reshape(-1, 2).T
    return np.einsum("dpk,dpk->dp", factor[:, first], factor[:, second])  # type: ignore[no-any-return]


def _lkj_constant(places: TermPlaces) -> float:
    """The partial correlations in column k of the factor are betas stretched over (-1, 1)."""
    total = 0.0
    for k in range(places.size - 1):
        shape = places.lkj + (places.size - 2 - k) / 2
        total -= (places.size - 1 - k) * ((2 * shape - 1) * math.log(2) + log_beta(shape, shape))
    return total


def _log_jacobian(scalar: Scalar, x: Doubles) -> Doubles | float:
    """Of Stan's transformation to the declared bounds."""
    gaps = [abs(x - end) for end in (scalar.lower, scalar.upper) if math.isfinite(end)]
    if scalar.density.is_constant or not gaps:
        return 0.0
    return np.log(gaps[0] if len(gaps) == 1 else gaps[0] * gaps[1] / (scalar.upper - scalar.lower))


def _log_densities(parameters: Parameters, values: Doubles) -> Doubles:
    """``lprior`` and ``lp__`` as Stan has them, whatever coordinates the sampler moved in."""
    model = parameters.model
    lprior = values[:, -2] + sum(
        s.density.log_constant(s.lower, s.upper) for s in parameters.scalars
    )
    total = lprior + values[:, -1]
    with np.errstate(divide="ignore"):
        for place, scalar in enumerate(parameters.scalars):
            total += _log_jacobian(scalar, values[:, place])
        for places in parameters.terms:
            total -= places.n_effects * LOG_ROOT_TWO_PI
            if places.term.has_correlations:
                powers = places.size - 3 + 2 * places.lkj - np.arange(1, places.size)
                diagonal = _cholesky(places, values).diagonal(axis1=1, axis2=2)[:, 1:]
                lprior += np.log(diagonal) @ powers + _lkj_constant(places)
                total += _lkj_constant(places)
    if not parameters.prior_only:
        total += model.family.observation.constant(model.y, model.trials).sum()
    return np.column_stack([lprior, total])


def _prior_draws(
    parameters: Parameters, random: np.random.Generator, count: int
) -> Iterator[_Block]:
    def drawn(whole: str, names: list[str], places: list[int]) -> Iterator[_Block]:
        """One variable if all share their class's prior, else one each."""
        scalars = [parameters.scalars[place] for place in places]
        is_shared = all(s.row.source == "(vectorized)" for s in scalars)
        for name, scalar in zip([whole] if is_shared else names, scalars, strict=False):
            if scalar.density.is_proper and not scalar.density.is_constant:
                chances = random.random((count, 1))
                yield (
                    ["prior_" + name],
                    scalar.density.quantiles(chances, scalar.lower, scalar.upper),
                )

    for dpar, places in parameters.fixed.items():
        if (predictor := parameters.model.predictors.get(dpar)) is None:
            yield from drawn(dpar, [dpar], places)
            continue
        first, name = int(predictor.is_centred), _suffixed("Intercept", dpar)
        intercept = list(drawn(name, [name], places[:first]))
        slopes = list(drawn(_suffixed("b", dpar), predictor.variables()[first:], places[first:]))
        yield from intercept + slopes if dpar == "mu" else slopes + intercept
    for t in parameters.terms:
        yield from drawn(
            f"sd_{t.term.group}", t.term.sd_names(), list(range(t.sds, t.sds + t.size))
        )
        if t.term.has_correlations:
            shape = t.lkj + (t.size - 2) / 2
            yield [f"prior_cor_{t.term.group}"], 2 * random.beta(shape, shape, (count, 1)) - 1
