"""Judges a fit by `brm` at the Monte Carlo level, and hands it R's draws afterwards.

The two fits must have the same family, priors, data, settings and variables. Then each variable's
mean, variance and tails are compared by Welch's test on batch means (Flegal and Jones 2010), which
shares no code with the library's own diagnostics.
"""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rtwin.verify.rules import CLOSE, Difference, Level, Verdict

FALSE_ALARMS = 0.001
"""The chance that two right fits are called different, over all their variables together."""

_BATCHES = 32
_LEAST_BATCH = 10
_SETTINGS = "chains, iter, warmup and thin"
_NOISE = re.compile(
    r"^(SAMPLING FOR MODEL .*|Chain \d+:.*|Trying to compile a simple C file)\n?", re.MULTILINE
)


def portrait(value: Any) -> dict[str, Any]:
    """The counterpart of ``portrait_brmsfit`` in the worker's brms.R."""
    from rtwin.brms.draws import standata

    settings, rows = value.settings, [row for row in value.prior.rows if row.prior]
    priors = [(*row.key, row.prior.replace(" ", ""), row.lb or "", row.ub or "") for row in rows]
    return {
        "family": [value.family.family, value.family.link],
        "priors": np.array(list(map("|".join, priors)), object),
        "data": {
            name: np.ravel(np.asarray(part, float), "F")
            for name, part in standata(value).items()
            if re.match("Y|trials|X|Z_|J_|offsets", name)
        },
        "settings": [settings.chains, settings.iter, settings.warmup, settings.thin],
        "variables": np.array(value.draws.names, object),
        "draws": value.draws.values.ravel(),
    }


def _items(value: Any) -> list[Any]:
    return np.atleast_1d(value).tolist()  # type: ignore[no-any-return]


def _model_differences(where: str, expected: Any, actual: Any) -> Iterator[Difference]:
    for part, what in (("family", "family and link"), ("settings", _SETTINGS)):
        if _items(expected[part]) != _items(actual[part]):
            shown = (", ".join(map(str, _items(side[part]))) for side in (expected, actual))
            yield Difference(where, f"the {what} differ", *shown)
    for part, place in (
        ("priors", f"prior_summary({where})"),
        ("variables", f"variables({where})"),
    ):
        r, python = (_items(side[part]) for side in (expected, actual))
        if sorted(r) != sorted(python):
            only = (sorted(set(own) - set(other))[:5] for own, other in ((r, python), (python, r)))
            shown = ("; ".join(re.sub(r"\|+", " ", item).strip() for item in own) for own in only)
            yield Difference(place, f"the {part} differ", *(text or "(none)" for text in shown))


def _data_differences(where: str, expected: Any, actual: Any) -> Iterator[Difference]:
    for name in expected["data"] | actual["data"]:
        r, python = (np.atleast_1d(side["data"].get(name, ())) for side in (expected, actual))
        if r.shape != python.shape:
            yield Difference(
                f"standata({where})${name}", "lengths differ", str(r.size), str(python.size)
            )
        elif len(wrong := np.flatnonzero(np.abs(r - python) > CLOSE * np.abs(r).max(initial=0))):
            place = f"standata({where})${name}[{wrong[0] + 1}]"
            yield Difference(
                place, "the model's data differ", *(f"{x[wrong[0]]:.15g}" for x in (r, python))
            )


def _by_variable(side: Any) -> dict[str, NDArray[np.float64]]:
    names = _items(side["variables"])
    return dict(zip(names, np.reshape(side["draws"], (len(names), -1)), strict=True))


def _chance(sides: NDArray[np.float64]) -> float:
    """Of a gap this wide between the means of two rows of draws."""
    from scipy.special import stdtr

    count = min(_BATCHES, sides.shape[1] // _LEAST_BATCH)
    means = sides[:, : sides.shape[1] // count * count].reshape(2, count, -1).mean(axis=2)
    gap, variances = abs(np.subtract(*means.mean(axis=1))), means.var(axis=1, ddof=1) / count
    if gap <= CLOSE * np.abs(means).max():
        return 1.0
    if not variances.any():
        return 0.0
    freedom = (count - 1) / np.square(variances / variances.sum()).sum()
    return 2 * float(stdtr(freedom, -gap / np.sqrt(variances.sum())))


def _draw_differences(where: str, expected: Any, actual: Any) -> Iterator[Difference]:
    theirs, ours = _by_variable(expected), _by_variable(actual)
    for name, draws in theirs.items():
        if len(draws) < 4 * _LEAST_BATCH:
            yield Difference(where, f"{len(draws)} draws are too few to judge a fit by")
            return
        both = np.array([draws, ours[name]])
        low, high = np.quantile(both, (0.025, 0.975))
        features = {
            "mean": (both, both.mean(axis=1)),
            "sd": (np.square(both - both.mean()), both.std(axis=1)),
            "2.5% quantile": (both < low, np.quantile(both, 0.025, axis=1)),
            "97.5% quantile": (both > high, np.quantile(both, 0.975, axis=1)),
        }
        for what, (feature, shown) in features.items():
            if not _chance(feature) > FALSE_ALARMS / (len(features) * len(theirs)):
                reason = f"the {what} of {name} differs by more than Monte Carlo error"
                yield Difference(where, reason, *(f"{x:.5g}" for x in shown))
                break


def judge(where: str, expected: Any, actual: Any) -> Verdict:
    """Compare the models, and if they are the same, the draws."""
    sides = where, expected, actual
    differences = [*_model_differences(*sides), *_data_differences(*sides)]
    return Verdict(Level.MONTE_CARLO, differences or list(_draw_differences(*sides)))


def adopt(value: Any, expected: Any) -> None:
    """Give a fit R's draws, if they have its shape."""
    from rtwin.brms.fit import Draws

    old, names = value.draws, _items(expected["variables"])
    if sorted(names) != sorted(old.names) or np.size(expected["draws"]) != old.values.size:
        return
    value.draws = Draws(
        names, np.reshape(expected["draws"], old.values.shape), old.statistics.copy()
    )
    is_divergent = np.isin(np.arange(1, old.count + 1), expected["divergent"])
    value.draws.statistic("divergent__")[:] = is_divergent.reshape(old.values.shape[1:])
    value.criteria = {}


def without_noise(text: str) -> str:
    """Without Stan's report of its progress, and the blank line before each chain's."""
    return _NOISE.sub("", re.sub(r"(?m)^\n(?=SAMPLING FOR MODEL)", "", text))
