"""Runs chains side by side on threads, and tells the user while that takes long."""

import sys
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from typing import Any

import numpy as np

from rtwin.brms.chain import ChainRun
from rtwin.brms.parameters import Parameters
from rtwin.brms.posterior import Posterior
from rtwin.brms.sampler import nuts
from rtwin.brms.settings import Settings
from rtwin.brms.starts import first_guess
from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError

_QUIET_SECONDS = 1.0
_MOST_VALUES = 2**30


def refuse_absurd_size(parameters: Parameters, settings: Settings) -> None:
    """Raise if the draws could not be held in memory."""
    if max(settings.chains * settings.kept, settings.warmup) * parameters.n_values > _MOST_VALUES:
        raise RError(
            f"{settings.chains} chains of {settings.iter} iterations of {parameters.size} "
            "parameters would need more than 8 GB; lower 'iter' or raise 'thin'"
        )


def sample(
    parameters: Parameters, settings: Settings, cores: int, *, shows_progress: bool, is_silent: bool
) -> tuple[Doubles, Doubles]:
    """The values and the sampler's statistics, each as [chain, draw, which]."""
    posterior = Posterior(parameters)
    start = first_guess(posterior)
    runs = [ChainRun(posterior, start, settings, number) for number in range(settings.chains)]
    _load_sampler(runs[0], is_silent)
    values = np.empty((settings.chains, settings.kept, parameters.n_values))
    with ThreadPoolExecutor(min(cores, settings.chains)) as pool:
        try:
            futures = [pool.submit(run.run, out) for run, out in zip(runs, values, strict=True)]
            if not _have_ended(futures, _QUIET_SECONDS):
                _watch(futures, runs, shows_progress)
            for future in futures:
                if future.done():
                    future.result()
            return values, np.array([future.result() for future in futures])
        finally:
            # After Ctrl-C or an error in one chain, the others must not run on.
            for run in runs:
                run.chain.control[nuts.STOP] = 1


def _load_sampler(run: ChainRun, is_silent: bool) -> None:
    """Load the compiled sampler, and say so if it has to be compiled first."""
    from numba.core import event

    class Announcer(event.Listener):  # type: ignore[misc]
        has_spoken = is_silent

        def on_start(self, _: Any) -> None:
            if not self.has_spoken:
                self.has_spoken = True
                print("Compiling the sampler, once for all models...", file=sys.stderr, flush=True)

        def on_end(self, _: Any) -> None:
            pass

    with event.install_listener("numba:compile", Announcer()):
        run.evaluate()


def _have_ended(futures: list[Future[Doubles]], seconds: float) -> bool:
    done, running = wait(futures, seconds, FIRST_EXCEPTION)
    return not running or any(future.exception() for future in done)


def _watch(futures: list[Future[Doubles]], runs: list[ChainRun], shows_progress: bool) -> None:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    is_seen = shows_progress and (console.is_terminal or console.is_jupyter)
    with Progress(console=console, transient=True, auto_refresh=False, disable=not is_seen) as bar:
        task = bar.add_task("Sampling", total=len(runs) * runs[0].settings.iter)
        while not _have_ended(futures, 0.2):
            done = sum(int(run.chain.control[nuts.DONE]) for run in runs)
            bar.update(task, completed=done, refresh=True)
