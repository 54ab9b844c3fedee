"""Verify pairs: choose each one's R, start the two sides, and collect the results."""

import dataclasses
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from rtwin.documents import DocumentError
from rtwin.oracle import OracleError, RUnavailableError, find_r
from rtwin.oracle.processes import ForkServer
from rtwin.oracle.runtime import Runtime
from rtwin.verify import recording, stored
from rtwin.verify.lockstep import Lockstep
from rtwin.verify.pairs import Pair
from rtwin.verify.plan import Plan, make_plan
from rtwin.verify.python_side import PythonSide, TwinServer
from rtwin.verify.r_side import LiveR, ReplayedR
from rtwin.verify.results import ChunkResult, DocumentResult, Report
from rtwin.verify.settings import DEFAULT_SEED, Settings, SetupError

_SLOW_TO_COMPILE = frozenset({"brms", "rstan"})


class Listener:
    """Told of progress, from several threads if `jobs` is above 1. This one does nothing."""

    def chunk_started(self, document: DocumentResult, label: str) -> None:
        """Both sides are about to run the chunk."""

    def chunk_finished(self, document: DocumentResult, chunk: ChunkResult) -> None:
        """The chunk is now the last of `document.chunks`."""

    def document_finished(self, document: DocumentResult) -> None:
        """Called also for a document that could not start."""


def verify_pairs(
    pairs: Sequence[Pair], settings: Settings | None = None, listener: Listener | None = None
) -> Report:
    """Verify each pair against each R. What stops a document is in its result, and not raised."""
    settings = settings or Settings()
    work = [(pair, each) for each in settings.for_each_r() for pair in pairs]
    verifier = Verifier(listener)
    # The verifier closes first, so that on Ctrl-C the threads find their processes gone.
    with ThreadPoolExecutor(settings.jobs) as pool, closing(verifier):
        run = pool.map if settings.jobs > 1 else map
        try:
            return Report(list(run(lambda item: verifier.verify(*item), work)))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


class Verifier:
    """Keeps R and Python warm from one document to the next."""

    def __init__(self, listener: Listener | None = None) -> None:
        self._listener = listener or Listener()
        self._twins = TwinServer()
        self._runtimes: dict[tuple[str, frozenset[str]], Runtime | RUnavailableError] = {}
        self._servers: dict[Path, ForkServer] = {}
        self._lock = threading.Lock()
        self._closed = False

    def close(self) -> None:
        self._closed = True
        self._twins.close()
        for server in list(self._servers.values()):
            server.close()

    def verify(self, pair: Pair, settings: Settings) -> DocumentResult:
        """Verify one pair against the first R of the settings."""
        result = DocumentResult(pair.r, pair.python)
        try:
            plan = make_plan(pair)
            if settings.mode == "quick" and plan.packages & _SLOW_TO_COMPILE:
                result.notes.append("Stan is slow to compile, so R was not run; `--live` runs it.")
                self._replay(plan, dataclasses.replace(settings, seed=None), result)
            elif settings.mode == "replay":
                self._replay(plan, settings, result)
            else:
                self._live(plan, settings, result)
        except (DocumentError, SetupError, OracleError) as error:
            result.problem = str(error)
        if not self._closed:
            self._listener.document_finished(result)
        return result

    def _replay(self, plan: Plan, settings: Settings, result: DocumentResult) -> None:
        recorded = recording.load(plan)
        if settings.seed not in (None, recorded.seed):
            raise recording.stale(
                plan.r_path, f"it is of seed {recorded.seed}, not {settings.seed}"
            )
        result.source, result.seed = f"a recording of R {recorded.r['version']}", recorded.seed
        with closing(PythonSide(self._twins, plan, recorded.seed, settings)) as twin:
            r = ReplayedR(recorded, plan.r_path)
            self._walk(plan, Lockstep(plan, r, twin, recording=False), result)

    def _live(self, plan: Plan, settings: Settings, result: DocumentResult) -> None:
        runtime = self._runtime(plan, settings, result)
        seed = DEFAULT_SEED if settings.seed is None else settings.seed
        result.source, result.seed = runtime.name, seed
        server = self._server(runtime)
        with (
            closing(PythonSide(self._twins, plan, seed, settings)) as twin,
            closing(LiveR(server, plan, seed, settings)) as r,
        ):
            began = time.time_ns()
            lockstep = Lockstep(plan, r, twin, recording=settings.mode == "record")
            self._walk(plan, lockstep, result)
            if lockstep.needed_whole is None:
                return
            if lockstep.r_failed:
                result.notes.append("Nothing was recorded, because R failed.")
                return
            files = stored.hash_files_read(r.session, plan.r_path.parent, began)
            stamp = stored.stamp(r.session, plan.packages)
        recorded = recording.Recording(stamp, seed, files, r.start_state, r.recorded)
        recording.save(recorded, plan, lockstep.needed_whole)
        result.notes.append(f"Recorded R's answers in {stored.recording_path(plan.r_path)}.")

    def _walk(self, plan: Plan, lockstep: Lockstep, result: DocumentResult) -> None:
        for step in plan.steps:
            self._listener.chunk_started(result, step.label)
            result.chunks.append(lockstep.run(step))
            self._listener.chunk_finished(result, result.chunks[-1])

    def _runtime(self, plan: Plan, settings: Settings, result: DocumentResult) -> Runtime:
        """R with the configured packages, and with those of the document's that can be had.

        The document may do without the others, and if not, R's error then names what is missing.
        """
        configured = frozenset(settings.packages)
        named = plan.packages - configured
        notes = []
        while isinstance(found := self._find(settings, configured | named), RUnavailableError):
            if not named:
                raise found
            notes.append(str(found))
            named -= {name for name in named if f"r-{name.lower()} " in str(found)} or named
        result.notes += notes
        return found

    def _find(self, settings: Settings, packages: frozenset[str]) -> Runtime | RUnavailableError:
        key = settings.r[0], packages
        with self._lock:
            if key not in self._runtimes:
                try:
                    self._runtimes[key] = find_r(*key, install=settings.install)
                except RUnavailableError as error:
                    self._runtimes[key] = error
            return self._runtimes[key]

    def _server(self, runtime: Runtime) -> ForkServer:
        with self._lock:
            if self._closed:
                raise RUnavailableError("The run was stopped.")
            if runtime.r_home not in self._servers:
                self._servers[runtime.r_home] = runtime.start()
            return self._servers[runtime.r_home]
