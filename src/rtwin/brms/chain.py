"""One chain, from its start through warm-up to its draws."""

import math

import numpy as np

from rtwin.brms import centring
from rtwin.brms.posterior import Posterior
from rtwin.brms.sampler import metric, nuts, step_size
from rtwin.brms.sampler.conditional import BASE
from rtwin.brms.settings import Settings
from rtwin.brms.starts import Start
from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError

# A dense metric costs the square of its size in each step.
_DENSE_WITH_EFFECTS, _DENSE_AT_MOST = 160, 1000
# In the first windows the metric is poor, and long trajectories would be wasted.
_EARLY_ITERATIONS, _EARLY_DEPTH = 50, 6


class ChainRun:
    """Its draws depend on the seed and its number alone."""

    def __init__(self, posterior: Posterior, start: Start, settings: Settings, number: int) -> None:
        self.posterior, self.start, self.settings = posterior, start, settings
        self.problem = posterior.problem()
        self.random = np.random.Generator(np.random.PCG64([settings.seed, number]))
        parameters = posterior.parameters
        dense = parameters.sampled_terms[-1].effects if parameters.terms else parameters.size
        if dense > _DENSE_WITH_EFFECTS:
            dense = parameters.n_global if parameters.n_global <= _DENSE_AT_MOST else 0
        self.chain = nuts.Chain(
            state=np.zeros((nuts.STACK + 3 * (settings.max_treedepth + 2), parameters.size)),
            metric=np.eye(dense),
            tuning=np.zeros(step_size.TUNING_SIZE),
            control=np.zeros(3, np.int64),
            generator=self.random.bit_generator.random_raw(1),
        )
        self.chain.tuning[step_size.TARGET] = settings.adapt_delta
        self.chain.state[nuts.SCALE] = 1
        if dense:
            self.chain.metric[: len(start.root), : len(start.root)] = start.root
        else:
            self.chain.state[nuts.SCALE, : len(start.root)] = np.linalg.norm(start.root, axis=1)

    def advance(
        self, count: int, out: Doubles, *, thin: int = 1, adapting: bool = False
    ) -> Doubles:
        """Fill ``out`` from ``count`` transitions, and return their statistics."""
        reports = np.zeros((len(out) + 1, len(nuts.STATISTICS)))
        run = nuts.ADVANCE.compiled()
        self.density = run(self.problem, self.chain, count, thin, adapting, out, reports)
        return reports[:-1]

    def evaluate(self) -> bool:
        """Evaluate the density where the chain is. Whether a trajectory can start there."""
        self.advance(0, np.zeros((0, 0)))
        return math.isfinite(self.density) and bool(
            np.isfinite(self.chain.state[nuts.GRADIENT]).all()
        )

    def run(self, out: Doubles) -> Doubles:
        """Fill ``out`` with the values of the kept draws, and return their statistics."""
        self._find_start()
        self._warm_up()
        self.chain.control[nuts.MAX_DEPTH] = self.settings.max_treedepth
        return self.advance(self.settings.iter - self.settings.warmup, out, thin=self.settings.thin)

    def _find_start(self) -> None:
        start, state = self.start, self.chain.state
        centring.centre(self.posterior, self.problem, start.eta, 0 * start.eta, start.values)
        for attempt in range(100):
            if attempt == 10:
                self.problem.followers[:] = self.problem.slots[:] = 0
            state[nuts.CENTRE] = start.fitted if attempt < 10 else start.plain
            reach = 2 * 0.5 ** (attempt % 10)
            state[nuts.POSITION] = reach * (2 * self.random.random(state.shape[1]) - 1)
            if self.evaluate():
                return
        raise RError(
            "Initialization failed: found no values of the parameters that the priors, their "
            "bounds and the link all allow."
        )

    def _warm_up(self) -> None:
        state, tuning, control = self.chain.state, self.chain.tuning, self.chain.control
        size = state.shape[1]
        step = size**-0.25
        *learning, last = metric.windows(self.settings.warmup)
        for number, count in enumerate([*learning, last]):
            if control[nuts.STOP]:
                return
            is_early = control[nuts.DONE] < _EARLY_ITERATIONS and number < len(learning)
            depth = self.settings.max_treedepth
            control[nuts.MAX_DEPTH] = min(depth, _EARLY_DEPTH) if is_early else depth
            step_size.restart(tuning, step)
            trace = np.zeros((count, 2 * size))
            self.advance(count, trace, adapting=True)
            step = step_size.settled_step(tuning)
            if number < len(learning):
                self._learn(trace[:, :size], trace[:, size:], number < len(learning) - 1)
                step = max(step, 0.1 * size**-0.25) if is_early else step
        tuning[step_size.STEP] = step

    def _learn(self, draws: Doubles, gradients: Doubles, may_recentre: bool) -> None:
        state = self.chain.state
        here = state[nuts.THETA].copy()
        if may_recentre and centring.can_improve(self.posterior):
            self._recentre(draws[len(draws) // 2 :].mean(axis=0))
        metric.improve(self.chain.metric, state[nuts.SCALE], draws, gradients)
        state[nuts.CENTRE], state[nuts.POSITION] = here, 0

    def _recentre(self, typical: Doubles) -> None:
        """Renew the stand-in for the likelihood, unless that would leave the link's range."""
        position, problem = self.chain.state[nuts.POSITION], self.problem
        here, old = position.copy(), (problem.followers.copy(), problem.slots[:, : BASE + 1].copy())
        position[:] = typical
        if self.evaluate():
            centring.recentre(self.posterior, problem)
        position[:] = here
        if not self.evaluate():
            problem.followers[:], problem.slots[:, : BASE + 1] = old
