"""Tests of hypotheses about a fit's parameters (``?hypothesis``)."""

import dataclasses
import math
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

import rtwin
from rtwin.brms.draws import as_draws
from rtwin.brms.effects import group_coefficients, ranef
from rtwin.brms.estimates import estimates
from rtwin.brms.fit import Brmsfit, Draws, as_fit
from rtwin.core.arrays import Doubles, dimnames_of, names_of
from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.number_text import double_as_string
from rtwin.core.results import RResult, console_lines
from rtwin.core.vectors import as_doubles
from rtwin.stats.formulas.evaluation import Scope
from rtwin.stats.formulas.syntax import parse_expression

# A name that no digit runs into and no bracket follows, perhaps with brms's [level,coefficient].
_VARIABLE = re.compile(r"(?<![\w.])[^\W\d_][\w.:]*+(?:\[[^\]]*\])?+(?!\()")
_NUMBERS = ("Estimate", "Est.Error", "CI.Lower", "CI.Upper", "Evid.Ratio", "Post.Prob")


@dataclasses.dataclass(eq=False, repr=False)
class Hypotheses(RResult):
    """``hypothesis`` is the table of results; ``samples`` has the draws of each left less right."""

    hypothesis: Any
    samples: Any
    prior_samples: Any
    class_: str
    alpha: float

    r_class = ("brmshypothesis",)

    def r_fields(self) -> dict[str, Any]:
        return {name.rstrip("_"): value for name, value in vars(self).items()}

    def console_lines(self, digits: int = 2, chars: int = 20) -> list[str]:  # type: ignore[override]
        table = self.hypothesis.copy()
        table["Hypothesis"] = [
            text if len(text) <= chars + 4 else f"{text[: chars - 3]}...{text[-4:]}"
            for text in table["Hypothesis"]
        ]
        for name in _NUMBERS:
            table[name] = rtwin.round(table[name].to_numpy(), digits)
        one, two = (double_as_string(100 * (1 - k * self.alpha)) for k in (2, 1))
        return [
            f"Hypothesis Tests for class {self.class_}:",
            *console_lines(table),
            "---",
            f"'CI': {one}%-CI for one-sided and {two}%-CI for two-sided hypotheses.",
            f"'*': For one-sided hypotheses, the posterior probability exceeds {two}%;",
            f"for two-sided hypotheses, the value tested against lies outside the {two}%-CI.",
            "Posterior probabilities of point hypotheses assume equal prior probabilities.",
        ]


def _density_at_zero(draws: Doubles) -> float:
    from scipy.interpolate import CubicSpline

    margin = draws.std(ddof=1) / 4
    ends = {"from_": min(draws.min(), -margin), "to": max(draws.max(), margin)}
    curve = rtwin.density(draws, n=4096, **ends)
    return float(CubicSpline(curve.x, curve.y)(0))


def _test(
    text: str,
    draws: Draws,
    prefix: str,
    prior_of: Callable[[str], Doubles | None],
    alpha: float,
    robust: bool,
) -> tuple[dict[str, Any], Doubles, Doubles]:
    """A row of the table, and the posterior and prior draws behind it."""
    sides = re.split(r"([<>=])", re.sub(r"\s", "", text))
    if len(sides) != 3 or not all(sides):
        raise RError("Every hypothesis must be of the form 'left (= OR < OR >) right'.")
    left, sign, right = sides
    difference = f"({left})" + ("" if right == "0" else f"-({right})")
    names = list(dict.fromkeys(_VARIABLE.findall(difference)))
    if unknown := [prefix + name for name in names if prefix + name not in draws.places]:
        raise RError(
            f"Some parameters cannot be found in the model: \n{', '.join(map(repr, unknown))}"
        )
    if not names:
        raise RError(f"the hypothesis '{text}' names no parameter")
    code = parse_expression(_VARIABLE.sub(r"`\g<0>`", difference))

    def evaluated(values: Any) -> Doubles:
        return as_doubles(Scope(dict(zip(names, values, strict=True))).evaluate(code))

    posterior, priors = (
        evaluated(draws.of([prefix + n for n in names])),
        [prior_of(prefix + n) for n in names],
    )
    has_prior = all(prior is not None for prior in priors)
    prior = evaluated(priors) if has_prior else np.full(len(posterior), NA)
    tail = alpha / 2 if sign == "=" else alpha
    centre, spread, low, high = estimates(posterior[np.newaxis], (tail, 1 - tail), robust)[0]
    if sign == "=":
        ratio = _density_at_zero(posterior) / _density_at_zero(prior) if has_prior else NA
    else:
        agreeing = np.count_nonzero(posterior > 0 if sign == ">" else posterior < 0)
        ratio = agreeing / (len(posterior) - agreeing) if agreeing < len(posterior) else math.inf
    chance = 1.0 if math.isinf(ratio) else ratio / (1 + ratio)
    is_starred = not low <= 0 <= high if sign == "=" else chance > 1 - alpha
    numbers = dict(zip(_NUMBERS, (centre, spread, low, high, ratio, chance), strict=True))
    row = {"Hypothesis": f"{difference} {sign} 0", **numbers, "Star": "*" if is_starred else ""}
    return row, posterior, prior


def _prior_finder(x: Any) -> Callable[[str], Doubles | None]:
    """Finds a variable's own prior draws, or its class's, and shuffles them as brms does."""

    def prior_of(name: str) -> Doubles | None:
        stored = x.draws.chosen("^prior_", regex=True) if isinstance(x, Brmsfit) else []
        if not stored:
            return None
        if any(p.is_centred and name == p.variables()[0] for p in x.model.predictors.values()):
            warn("Sampling from the prior of an overall intercept is not possible by default.")
            return None
        owner = _prior_owner(x, name)
        wanted = next((f"prior_{n}" for n in (name, owner) if f"prior_{n}" in stored), None)
        return None if wanted is None else as_doubles(rtwin.sample(x.draws.of([wanted])[0]))

    return prior_of


def _prior_owner(fit: Brmsfit, name: str) -> str:
    """The name under which the prior draws are kept that a variable shares with its class."""
    for dpar, predictor in fit.model.predictors.items():
        if name in predictor.variables():
            return "b" if dpar == "mu" else f"b_{dpar}"
    for term in fit.model.groups:
        # With several terms of one grouping, the names no longer tell whose prior is whose.
        if sum(other.group == term.group for other in fit.model.groups) == 1:
            if name in term.sd_names():
                return f"sd_{term.group}"
            if name in term.correlation_names():
                return f"cor_{term.group}"
    return name


def _group_draws(fit: Brmsfit, scope: str, group: str) -> dict[str | None, Draws]:
    tables = (ranef if scope == "ranef" else group_coefficients)(fit, summary=False)
    if group not in tables:
        raise RError(f"'group' should be one of {', '.join(map(repr, tables))}")
    levels: Any = dimnames_of(tables[group])[1]
    return {level: as_draws(tables[group][:, j, :]) for j, level in enumerate(levels)}


@public("text")
def hypothesis(
    x: Any,
    hypothesis: Any,
    class_: str | None = "b",
    group: str = "",
    scope: str = "standard",
    alpha: float = 0.05,
    robust: bool = False,
    seed: int | None = None,
) -> Hypotheses:
    """Test statements such as ``"x > 0"`` or ``"a + b = 1"``; a dict gives them names.

    One-sided tests give posterior odds. Point hypotheses give the Savage-Dickey ratio, if the fit
    has ``sample_prior="yes"``. ``class_=None`` takes the variables' full names, and
    ``scope="coef"`` or ``"ranef"`` tests each level of ``group``.
    """
    import pandas as pd

    if not 0 < alpha < 1:
        raise RError("Argument 'alpha' must be a single value in [0,1].")
    if seed is not None:
        rtwin.set_seed(seed)
    texts = np.array(
        list(hypothesis.values()) if isinstance(hypothesis, Mapping) else hypothesis,
        object,
        ndmin=1,
    )
    titles = list(hypothesis) if isinstance(hypothesis, Mapping) else names_of(hypothesis)
    if not len(texts) or not all(isinstance(text, str) for text in texts):
        raise RError("Argument 'hypothesis' must be a character vector.")
    scope = match_arg(scope, ("standard", "ranef", "coef"), "scope")
    if scope == "standard":
        sources: dict[str | None, Draws] = {None: as_draws(x)}
        prefix = f"{class_}_" if class_ and isinstance(x, Brmsfit) else ""
        prefix += f"{group}__" if group and class_ in ("sd", "cor") else ""
    else:
        sources, prefix, x = _group_draws(as_fit(x, "hypothesis"), scope, group), "", None
    results = []
    for number, text in enumerate(texts):
        for level, draws in sources.items():
            row, *behind = _test(text, draws, prefix, _prior_finder(x), alpha, robust)
            row["Hypothesis"] = (titles is not None and titles[number]) or row["Hypothesis"]
            results.append((row if level is None else {"Group": level} | row, *behind))
    rows, *samples = zip(*results, strict=True)
    table = pd.DataFrame(rows)
    if scope != "standard":
        table["Group"] = pd.Categorical(table["Group"], list(sources))
    frames = [pd.DataFrame({f"H{k}": d for k, d in enumerate(part, 1)}) for part in samples]
    return Hypotheses(table, frames[0], frames[1], prefix.rstrip("_"), alpha)
