"""The host's handle on a twin that runs in a process of its own."""

import os
import pickle
import sys
import threading
from pathlib import Path
from typing import Any

from rtwin.oracle import OracleError
from rtwin.oracle.processes import Child, ForkServer
from rtwin.oracle.session import DEFAULT_TIMEOUT
from rtwin.verify.plan import Plan
from rtwin.verify.settings import Settings


class TwinError(OracleError):
    """The twin raised outside a chunk's ordinary run, as in one of its repetitions."""


class TwinServer:
    """Forks a process for each twin, with the libraries that earlier twins needed loaded."""

    def __init__(self) -> None:
        command = [
            sys.executable,
            "-P",
            "-c",
            "from rtwin.verify.twin_process import serve; serve()",
        ]
        variables = {**os.environ, "MPLBACKEND": "Agg", "PYTHONIOENCODING": "utf-8:surrogateescape"}
        self._server = ForkServer("Python", command, variables, Path.cwd())
        self._wanted: list[str] = []
        self._lock = threading.Lock()

    def fork(self) -> Child:
        with self._lock:
            hint, self._wanted = " ".join(self._wanted), []
        return self._server.fork(hint.encode())

    def preload(self, modules: list[str]) -> None:
        with self._lock:
            self._wanted += modules

    def close(self) -> None:
        self._server.close()


class PythonSide:
    """Calls the methods of `twin_process.Twin`."""

    def __init__(self, server: TwinServer, plan: Plan, seed: int, settings: Settings) -> None:
        self._server = server
        self._child = server.fork()
        self._timeout = settings.timeout
        paths = plan.python_path.absolute(), plan.r_path.absolute().parent
        search = [str(Path(entry).absolute()) for entry in sys.path]
        self._beginning = False
        self.start("begin", *paths, seed, search, settings.figures)
        self._beginning = True  # R can start meanwhile.

    def start(self, method: str, *arguments: object) -> None:
        if self._beginning:
            self._beginning = False
            self.finish(DEFAULT_TIMEOUT)
        self._child.send(pickle.dumps((method, arguments), protocol=5))

    def finish(self, timeout: float | None = None) -> tuple[Any, str]:
        """The method's result, and what the twin printed."""
        reply = self._child.receive(timeout or self._timeout)
        result, failure, libraries = pickle.loads(reply.message)
        self._server.preload(libraries)
        if failure is not None:
            raise TwinError(failure)
        return result, reply.text

    def call(self, method: str, *arguments: object) -> Any:
        self.start(method, *arguments)
        return self.finish()[0]

    def close(self) -> None:
        self._child.close()
