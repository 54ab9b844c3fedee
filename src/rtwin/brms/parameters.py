"""A model's parameters: their priors and bounds, and their places in the sampler's vector."""

import dataclasses
import math

from rtwin.brms.densities import Density, parse_density, parse_lkj, stan_number
from rtwin.brms.model import GroupTerm, Model
from rtwin.brms.priors import BrmsPrior, PriorRow
from rtwin.core.conditions import RError, warn
from rtwin.stats.formulas.syntax import parse_expression

_LEAST = {"sd": 0.0, "sigma": 0.0, "shape": 0.0, "phi": 0.0, "nu": 0.0}


@dataclasses.dataclass(frozen=True)
class Scalar:
    """A coefficient, an sd or a family's parameter, with the bounds that were declared."""

    row: PriorRow
    density: Density
    lower: float
    upper: float

    @property
    def range(self) -> tuple[float, float]:
        """The values that it can take. Stan would reject the others one by one."""
        low, high = self.density.support
        return max(low, self.lower, _LEAST.get(self.row.class_, -math.inf)), min(high, self.upper)


@dataclasses.dataclass
class TermPlaces:
    """Where a group term's parts start. ``correlations`` is -1 if it has none."""

    term: GroupTerm
    lkj: float
    sds: int
    correlations: int = -1
    effects: int = 0
    cholesky: int = 0

    @property
    def size(self) -> int:
        """The number of coefficients."""
        return len(self.term.columns.names)

    @property
    def n_effects(self) -> int:
        """The number of coefficients in all groups together."""
        return self.size * len(self.term.levels)


class Parameters:
    """The layout that `rtwin.brms.sampler.density` describes."""

    def __init__(self, model: Model, priors: BrmsPrior, prior_only: bool) -> None:
        self.model, self.priors, self.prior_only = model, priors, prior_only
        self.scalars: list[Scalar] = []
        # For each distributional parameter, the places of its coefficients, or of itself.
        self.fixed: dict[str, list[int]] = {}
        for dpar in model.family.links:
            if predictor := model.predictors.get(dpar):
                slopes = predictor.columns.names[predictor.is_centred :]
                self.fixed[dpar] = [self._add("Intercept", dpar)] if predictor.is_centred else []
                self.fixed[dpar] += [self._add("b", dpar, coef=name) for name in slopes]
            else:
                self.fixed[dpar] = [self._add(dpar, "mu")]
        self.terms = [self._add_term(term) for term in model.groups]
        # Each term is standardised given those before it, so the finest grouping comes last.
        self.sampled_terms = sorted(self.terms, key=lambda places: len(places.term.levels))
        self._place_terms()
        if not self.size:
            raise RError("The model has no parameters to estimate.")

    def _place_terms(self) -> None:
        end = len(self.scalars)
        for places in self.terms:
            if places.term.has_correlations:
                places.correlations, end = end, end + len(places.term.pairs())
        self.n_global = end
        for places in self.sampled_terms:
            places.effects, end = end, end + places.n_effects
        self.size = end
        for places in self.terms:
            places.cholesky, end = end, end + places.size**2
        self.n_values = end + 2

    def _add(self, class_: str, dpar: str, group: str = "", coef: str = "") -> int:
        own = self.priors.find(class_, "" if dpar == "mu" else dpar, group, coef)
        assert own is not None
        row = self.priors.in_effect(own)
        scalar = Scalar(
            row, parse_density(row.prior), _bound(row.lb, -math.inf), _bound(row.ub, math.inf)
        )
        low, high = scalar.range
        if low > high or (low == high and not scalar.density.is_constant):
            raise RError(f"The prior {row.statement()} allows no value within its bounds.")
        if self.prior_only and not (scalar.density.is_proper or math.isfinite(high - low)):
            raise RError(
                "Sampling from priors is not possible as some parameters have no proper priors. "
                f"Error occurred for parameter '{row.statement().partition(' ~')[0]}'."
            )
        self.scalars.append(scalar)
        return len(self.scalars) - 1

    def _add_term(self, term: GroupTerm) -> TermPlaces:
        sds = [self._add("sd", term.dpar, term.group, name) for name in term.columns.names]
        row = self.priors.find("L", group=term.group)
        return TermPlaces(term, parse_lkj(self.priors.in_effect(row).prior if row else ""), sds[0])

    def warn_of_missing_bounds(self) -> None:
        """As brms does, for a prior that ends where its parameter does not."""
        unbounded: dict[str, list[str]] = {"a lower": [], "an upper": []}
        for scalar in self.scalars:
            ends = zip(unbounded, scalar.density.support, (scalar.lower, scalar.upper), strict=True)
            for side, of_prior, declared in ends:
                if math.isfinite(of_prior) and math.isinf(declared):
                    unbounded[side] += (
                        [] if scalar.density.is_constant else [scalar.row.statement()]
                    )
        for (side, statements), argument in zip(unbounded.items(), ("lb", "ub"), strict=True):
            if statements:
                warn(
                    f"It appears as if you have specified {side} bounded prior on a parameter that "
                    f"has no natural {side.split()[1]} bound.\nIf this is really what you want, "
                    f"please specify argument '{argument}' of 'set_prior' appropriately.\n"
                    "Warning occurred for prior \n" + "\n".join(statements)
                )


def _bound(text: str | None, otherwise: float) -> float:
    return stan_number(parse_expression(text)) if text else otherwise
