"""Every path through a simulator's random choices, found by running it again and again.

Goodman and Stuhlmüller (2014), The Design and Implementation of Probabilistic Programming
Languages, chapter 3, enumerate with continuations; here each path is a fresh run.
"""

import itertools
import math
import random
from collections.abc import Callable, Hashable
from typing import NamedTuple

from rtwin.core.conditions import RError
from rtwin.networks.choices import DISAGREEING, Chances, Refusal, Run, option_count
from rtwin.networks.outside_chance import watching
from rtwin.random.stream import STREAM

_PROBES = 125
_LEAST_REPLAYS = 100

Experiment = Callable[[], Hashable]


class Path(NamedTuple):
    """One way that a run can go. It shares ``shared`` choices with the path before it."""

    outcome: Hashable
    probability: float
    shared: int
    taken: list[int]
    offered: list[Chances]


def _performed(experiment: Experiment, run: Run) -> Hashable:
    STREAM.interceptor = run
    try:
        outcome = experiment()
    except RecursionError:
        run.refuse("it recurses without end on one of its paths")
    except (RError, TypeError) as error:
        if "Uniform" not in str(error):
            raise
        run.refuse("it passes a draw of runif to a function; only runif(1) < p can be followed")
    if run.refusal or run.made < len(run.taken):
        run.refuse(run.refusal or DISAGREEING)
    return outcome


def _too_many(max_paths: int) -> Refusal:
    return Refusal(f"it has more than max_paths = {max_paths} paths")


def _repeats(experiment: Experiment, path: Path, max_paths: int) -> bool:
    """Whether a second run along a path makes the same choices and ends alike."""
    run = Run(path.taken, path.offered, max_paths)
    return _performed(experiment, run) == path.outcome and run.made == len(path.taken)


def _probe(experiment: Experiment, max_paths: int) -> None:
    """Refuse at once a model that is endless, or far too large (after Knuth 1975).

    Of N paths, those that a uniform walk takes with probability under 0.8 / N have together under
    0.8. So all probes of a model within the limit take such paths with probability under 1e-12.
    """
    # An endless loop mostly shows when the last option, or each in turn, is always taken.
    turns, first = itertools.count(), Run((), (), max_paths, lambda count: count - 1)
    outcome = _performed(experiment, first)
    _performed(experiment, Run((), (), max_paths, lambda count: next(turns) % count))
    # A model that caches its draws makes them in its very first run only.
    if not _repeats(experiment, Path(outcome, 1.0, 0, first.taken, first.offered), max_paths):
        raise Refusal(DISAGREEING)
    walker = random.Random(0)
    for _ in range(_PROBES):
        run = Run((), (), max_paths, walker.randrange)
        _performed(experiment, run)
        if math.prod(map(option_count, run.offered)) <= 1.25 * max_paths:
            return
    raise _too_many(max_paths)


def _explore(experiment: Experiment, max_paths: int) -> list[Path]:
    paths: list[Path] = []
    run, shared = Run((), (), max_paths), 0
    while len(paths) < max_paths:
        outcome = _performed(experiment, run)
        taken, offered = run.taken, run.offered
        paths.append(Path(outcome, run.probability, shared, taken, offered))
        shared = len(taken) - 1
        while shared >= 0 and taken[shared] + 1 == option_count(offered[shared]):
            shared -= 1
        if shared < 0:
            return paths
        run = Run([*taken[:shared], taken[shared] + 1], offered[: shared + 1], max_paths)
    raise _too_many(max_paths)


def _confirm(experiment: Experiment, paths: list[Path], max_paths: int) -> None:
    """Run every path again, in another order, and watch for randomness from elsewhere."""
    sources: list[str] = []
    agrees = True
    with watching(sources.append):
        for path in paths[::-1] * math.ceil(_LEAST_REPLAYS / len(paths)):
            agrees = _repeats(experiment, path, max_paths)
            if sources or not agrees:
                break
    if sources:
        raise Refusal(f"it uses {sources[0]}; draw with rtwin's runif, sample or rbinom")
    if not agrees:
        raise Refusal(DISAGREEING)


def all_paths(experiment: Experiment, max_paths: int) -> list[Path]:
    """Every path of an experiment that draws with rtwin. The stream does not move."""
    with STREAM.lock:
        earlier, state = STREAM.interceptor, STREAM.state.tobytes()
        try:
            _probe(experiment, max_paths)
            paths = _explore(experiment, max_paths)
            _confirm(experiment, paths, max_paths)
            if STREAM.state.tobytes() != state:
                raise Refusal("it calls a function whose draws cannot be followed")
        except Refusal as refusal:
            raise RError(f"the model cannot be enumerated: {refusal}") from None
        finally:
            STREAM.interceptor = earlier
            STREAM.cells.cast("B")[:] = state
    return paths
