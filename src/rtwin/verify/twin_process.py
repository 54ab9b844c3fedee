"""The process in which a twin runs: a fork server whose children each hold one `Twin`."""

import ast
import codeop
import contextlib
import copy
import functools
import hashlib
import importlib
import os
import pickle
import random
import sys
import traceback
import types
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from rtwin.core import plot_log
from rtwin.core.conditions import RError, RWarning
from rtwin.core.exchange.from_python import from_python
from rtwin.core.exchange.objects import RObject, character
from rtwin.core.exchange.to_python import to_python
from rtwin.oracle.worker import forking
from rtwin.random.seeds import random_seed, set_random_seed, set_seed
from rtwin.verify import classes
from rtwin.verify.observation import RUN_SEPARATOR, Failure, Observation, PlotCall, State
from rtwin.verify.pictures import Pictures, close_plots

_MOST_WARNINGS = 100
_WORTH_PRELOADING = ("rtwin", "numpy", "numba", "scipy", "pandas", "matplotlib")
_CONTAINERS = (np.ndarray, list, dict, set)


class Twin:
    """The host calls these methods by name."""

    def begin(self, path: Path, folder: Path, seed: int, search: list[str], figures: bool) -> None:
        """Make this process look as `python path` would, run in the R document's folder."""
        main = sys.modules["__main__"] = types.ModuleType("__main__")
        main.__file__ = str(path)
        self._names = vars(main)
        self._compile: Any = codeop.Compile()  # It carries `from __future__` to later chunks.
        self._fingerprints: dict[str, bytes] = {}
        self._seed = seed % 2**32
        self._pictures = Pictures(keep=figures)
        sys.argv = [str(path)]
        sys.path[:] = [str(path.parent), *search]
        sys.dont_write_bytecode = True
        os.chdir(folder)
        set_seed(seed)
        random.seed(self._seed)
        np.random.seed(self._seed)
        self._state = _generator_state()

    def run(self, codes: list[str], carry_on: bool, is_knitted: bool) -> list[Observation]:
        """Run chunks. Their text goes to stdout, where the host collects it."""
        seen = [self._run(code, carry_on) for code in codes]
        if is_knitted:
            close_plots()
        return seen

    def _run(self, code: str, carry_on: bool) -> Observation:
        seen = Observation()
        warnings.showwarning = functools.partial(_note_warning, seen.warnings)
        with plot_log.listening() as calls:
            seen.failure = self._execute(code, carry_on)
        seen.plots = [PlotCall(kind, from_python(fields)) for kind, fields in calls]
        seen.figures = self._pictures.take()
        if not np.array_equal(state := _generator_state(), self._state):
            seen.generator = self._state = state
        return seen

    def _execute(self, code: str, carry_on: bool) -> Failure | None:
        """After an error, `carry_on` goes to the next statement, as knitr does in R."""
        name = f"<chunk {hashlib.sha256(code.encode()).hexdigest()[:8]}>"
        try:
            body = ast.parse(code, name).body
            parts = [[statement] for statement in body] if carry_on else [body]
            programs = [self._compile(ast.Module(part, []), name, "exec") for part in parts]
        except SyntaxError as error:
            return Failure(f"syntax error: {error.msg}", error.lineno)
        failures = []
        for program in programs:
            try:
                exec(program, self._names)
            except BaseException as error:
                failures.append(_failure(error, name))
        return min(failures, key=lambda failure: failure.excusable, default=None)

    def variables(self, names: list[str]) -> dict[str, RObject | None]:
        """Those of these variables that have changed since last asked for; None if unassigned."""
        changed = {}
        for name in names:
            value = _observed(self._names[name]) if name in self._names else None
            fingerprint = _fingerprint(value)
            if self._fingerprints.get(name) != fingerprint:
                changed[name], self._fingerprints[name] = value, fingerprint
        return changed

    def set_generator(self, state: State) -> State:
        with contextlib.suppress(RError):  # R may be using a generator that rtwin lacks.
            set_random_seed(state)
        self._state = _generator_state()
        return self._state

    def adopt(self, name: str, value: RObject) -> None:
        """Take R's value of a random variable, so that later chunks can be compared."""
        if r_class := classes.portrayed_class(value):
            classes.judge_of(r_class).adopt(self._names[name], to_python(value))
        else:
            self._names[name] = _like(self._names.get(name), to_python(value))

    def repeat(self, code: str, times: int, names: list[str]) -> list[dict[str, RObject]]:
        """Run a chunk many times from the same variables, then put them back as they were."""
        tree = ast.parse(code)
        program = self._compile(tree, "<chunk>", "exec")
        used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        runs = []
        with _fresh_seeds(self._names, self._seed), warnings.catch_warnings(action="ignore"):
            before = dict(self._names)
            changeable = {k: v for k, v in before.items() if k in used and _is_container(v)}
            try:
                for _ in range(times):
                    self._names.update(before | copy.deepcopy(changeable))
                    exec(program, self._names)
                    print(end=RUN_SEPARATOR)
                    found = {k: _observed(self._names[k]) for k in names if k in self._names}
                    runs.append(copy.deepcopy(found))
                    close_plots()
            finally:
                self._names.update(before)
                self._pictures.discard()
        self.set_generator(self._state)
        return runs


def _generator_state() -> State:
    return random_seed().astype(np.int32)


def _failure(error: BaseException, chunk_name: str) -> Failure:
    frames = traceback.extract_tb(error.__traceback__)
    line = next((f.lineno for f in reversed(frames) if f.filename == chunk_name), None)
    if isinstance(error, SystemExit):
        return Failure(f"sys.exit({error.code!r}) was called before the end", line, False)
    excusable = isinstance(error, Exception) and not isinstance(error, NotImplementedError)
    return Failure(f"{type(error).__name__}: {error}"[:2000], line, excusable)


def _note_warning(noted: list[str], message: object, category: type[Warning], *_: Any) -> None:
    if issubclass(category, RWarning) and len(noted) < _MOST_WARNINGS:
        noted.append(str(message))


def _observed(value: object) -> RObject:
    try:
        if r_class := classes.judged_class(value):
            portrait = from_python(classes.judge_of(r_class).portrait(value))
            portrait.attributes[classes.PORTRAIT] = character([r_class])
            return portrait
        return from_python(value)
    except Exception as error:  # A list that holds itself, say, or an int beyond any double.
        return RObject("python", f"a Python {type(value).__name__} that R cannot hold: {error!r}")


def _fingerprint(value: RObject | None) -> bytes:
    digest = hashlib.sha256()
    pickler = pickle.Pickler(types.SimpleNamespace(write=digest.update), protocol=5)
    pickler.fast = True  # With no memo, equal values give equal bytes.
    pickler.dump(value)
    return digest.digest()


def _like(own: object, value: Any) -> Any:
    """R's value in the container that the twin chose, so that the twin's later code still works."""
    if type(own) in (list, tuple) and isinstance(value, np.ndarray):
        return value.tolist() if isinstance(own, list) else tuple(value.tolist())
    if type(own) is int or isinstance(own, np.integer):
        return int(value) if isinstance(value, float) and value.is_integer() else value
    return value


def _is_container(value: object) -> bool:
    return isinstance(value, _CONTAINERS) or type(value).__module__.startswith("pandas")


@contextlib.contextmanager
def _fresh_seeds(names: dict[str, Any], seed: int) -> Iterator[None]:
    """Stop a chunk that seeds its own generator from drawing the same numbers in every run."""
    seeds = np.random.SeedSequence(seed)
    default_rng = np.random.default_rng
    stand_ins: list[tuple[Any, Any]] = [
        (default_rng, lambda *_, **__: default_rng(seeds.spawn(1)[0])),
        *((seeder, lambda *_, **__: None) for seeder in (np.random.seed, random.seed, set_seed)),
    ]
    importlib.import_module("rtwin").set_seed  # noqa: B018 (loads the lazy name)
    replaced = [
        (scope, name, value, stand_in)
        for scope in (names, vars(np.random), vars(random), vars(sys.modules["rtwin"]))
        for name, value in scope.items()
        for original, stand_in in stand_ins
        if value is original
    ]
    for scope, name, _, stand_in in replaced:
        scope[name] = stand_in
    try:
        yield
    finally:
        for scope, name, original, _ in replaced:
            scope[name] = original


def _start_session(_scratch: str) -> forking.Handler:
    twin = Twin()
    stdout = sys.stdout
    known_modules = len(sys.modules)
    warnings.simplefilter("always", RWarning)

    def answer(request: bytearray) -> bytes:
        nonlocal known_modules
        method, arguments = pickle.loads(request)
        reply: tuple[object, str | None]
        try:
            reply = getattr(twin, method)(*arguments), None
        except BaseException as error:
            reply = None, f"{type(error).__name__}: {error}"
        with contextlib.suppress(ValueError):  # The twin may have closed it.
            stdout.flush()
        # What the twin had to import, the server can load once for all later twins.
        imported, known_modules = list(sys.modules)[known_modules:], len(sys.modules)
        libraries = [name for name in imported if name.partition(".")[0] in _WORTH_PRELOADING]
        return pickle.dumps((*reply, libraries), protocol=5)

    return answer


def _preload(hint: bytearray) -> None:
    for name in hint.decode().split():
        with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
            importlib.import_module(name)


def serve() -> None:
    forking.serve(_start_session, _preload)
