"""Compare in distribution a chunk that draws from another generator than R's.

Each side runs the chunk many times. Every variable, and the printed numbers, are reduced to a few
statistics for each run. At quantiles of each of R's statistics, the shares of runs that fall below
are compared by Fisher's exact test: these are precedence tests (Nelson 1963, Technometrics 5,
491-499). Bonferroni's bound then holds the false-alarm rate of the whole chunk. Only the counts
are needed from R, so a recording of them is small.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rtwin.core.exchange.objects import DTYPES, RObject, doubles_of
from rtwin.verify.observation import RUN_SEPARATOR
from rtwin.verify.rules import Difference, Level, Verdict, internal_fields
from rtwin.verify.text import numbers_in

FALSE_ALARM_RATE = 0.001
"""At most this share of correct chunks is reported as different."""

TEXT = "printed numbers"

_QUANTILES = (0.002, 0.02, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.98, 0.998)
_MOST_PARTS = 50
# Values this close count as tied: two sides may round a discrete value differently, and print more
# or fewer of its digits.
_TIE, _PRINTED_TIE = 1e-9, 1e-6

Sample = NDArray[np.float64]
Run = Mapping[str, RObject]


class Cut(NamedTuple):
    """How many of R's runs fell below a value, and how many did not exceed it."""

    value: float
    below: int
    at_most: int


@dataclass(frozen=True)
class Spreads:
    """For each variable that varies between R's runs, and each of its statistics, the cuts."""

    seeds: int
    cuts: dict[str, dict[str, list[Cut]]]


def spreads_of(runs: Sequence[Run], text: str) -> Spreads:
    cuts = {}
    for name, statistics in _statistics(runs, text).items():
        if any(
            np.ptp(np.nan_to_num(sample, posinf=1e300, neginf=-1e300))
            for sample in statistics.values()
        ):
            cuts[name] = {title: _cuts(sample, name) for title, sample in statistics.items()}
    return Spreads(len(runs), cuts)


def compare_spreads(
    expected: Mapping[str, dict[str, list[Cut]]], runs: Sequence[Run], text: str
) -> dict[str, Verdict]:
    """A verdict for each name in `expected`, from as many runs as R made."""
    found = _statistics(runs, text)
    tests = 2 * sum(len(cuts) for statistics in expected.values() for cuts in statistics.values())
    verdicts = {}
    for name, statistics in expected.items():
        absent = np.full(len(runs), np.inf)
        chance, title, cut, counts = min(
            _least_likely(title, cuts, found.get(name, {}).get(title, absent), name)
            for title, cuts in statistics.items()
        )
        verdicts[name] = Verdict(Level.DISTRIBUTION)
        if chance * tests < FALSE_ALARM_RATE:
            reason = (
                f"differs in distribution over {len(runs)} seeds "
                f"(adjusted p = {chance * tests:.1g}, false-alarm rate {FALSE_ALARM_RATE:g})"
            )
            shares = [f"{title} is {cut} in {count / len(runs):.1%} of runs" for count in counts]
            verdicts[name].differences.append(Difference(name, reason, *shares))
    return verdicts


def _least_likely(
    title: str, cuts: list[Cut], sample: Sample, name: str
) -> tuple[float, str, str, tuple[int, int]]:
    from scipy.stats import hypergeom

    values = np.array([cut.value for cut in cuts])
    ours = np.array([[cut.below for cut in cuts], [cut.at_most for cut in cuts]])
    theirs = np.array(_counts(np.sort(sample), values, name))
    margins = (2 * len(sample), len(sample), ours + theirs)
    chances = 2 * hypergeom.cdf(np.minimum(ours, theirs), *margins)
    worst = np.unravel_index(np.argmin(chances), chances.shape)
    relation = f"{('below', 'at most')[worst[0]]} {values[worst[1]]:.4g}"
    return float(chances[worst]), title, relation, (int(ours[worst]), int(theirs[worst]))


def _cuts(sample: Sample, name: str) -> list[Cut]:
    ordered = np.sort(sample)
    values = np.unique(ordered[[int(share * len(ordered)) for share in _QUANTILES]])
    below, at_most = _counts(ordered, values, name)
    return list(map(Cut, values.tolist(), below.tolist(), at_most.tolist()))


def _counts(
    ordered: Sample, values: Sample, name: str
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    margin = np.where(np.isfinite(values), np.abs(values), 0) * (
        _PRINTED_TIE if name == TEXT else _TIE
    )
    return ordered.searchsorted(values - margin), ordered.searchsorted(values + margin, "right")


def _statistics(runs: Sequence[Run], text: str) -> dict[str, dict[str, Sample]]:
    """By variable and statistic, a value for each run: infinity where a run has none."""
    found: dict[str, dict[str, Sample]] = defaultdict(dict)
    printed = text.split(RUN_SEPARATOR)
    for index, run in enumerate(runs):
        numbers = RObject("double", np.array(numbers_in(printed[index]), np.float64))
        for name, value in (*run.items(), (TEXT, numbers)):
            for part, values in islice(_parts(value, ""), _MOST_PARTS):
                for statistic, number in _summary(values):
                    title = f"the {statistic}{part}"
                    if title not in found[name]:
                        found[name][title] = np.full(len(runs), np.inf)
                    found[name][title][index] = np.inf if number != number else number
    return found


def _parts(value: RObject, path: str) -> Iterator[tuple[str, Sample]]:
    """The vectors in a value, as numbers. A string counts as its checksum."""
    if value.type == "character":
        codes = [
            np.nan if s is None else zlib.crc32(s.encode(errors="replace")) for s in value.data
        ]
        yield path, np.array(codes, np.float64)
    elif value.type in DTYPES:
        yield path, doubles_of(value).view(np.float64)
    elif value.type == "list":
        names = value.strings("names")
        if (
            names is None
            and len(value)
            and all(v.type in DTYPES and len(v) == 1 for v in value.data)
        ):
            yield path, np.concatenate([doubles_of(item).real for item in value.data])
            return
        internal = internal_fields(value.classes)
        for index, item in enumerate(value.data):
            name = names[index] if names and names[index] else str(index + 1)
            if name not in internal:
                yield from _parts(item, f"{path or ' of '}${name.replace('.', '_')}")


def _summary(values: Sample) -> Iterator[tuple[str, float]]:
    yield "length", len(values)
    if len(values) == 1:
        yield "value", values[0]
        return
    finite = values[np.isfinite(values)]
    yield "number of finite elements", len(finite)
    if len(finite) < 2:
        return
    yield from zip(
        ("first element", "second element", "last element"), finite[[0, 1, -1]], strict=True
    )
    least, greatest = finite.min(), finite.max()
    size = max(-least, greatest) or 1.0
    scaled = finite / size
    mean = scaled.sum() / len(finite)
    centred = scaled - mean
    yield "minimum", least
    yield "maximum", greatest
    # Rounding error must not pass for signal, as in the mean of a centred vector.
    yield "mean", round(mean, 12) * size
    yield "spread", round(float(centred @ centred) ** 0.5, 12) * size
    yield "serial covariance", round(float(centred[1:] @ centred[:-1]), 12)
