"""Real R from Python."""

import functools
import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from rtwin.core.exchange import serial
from rtwin.core.exchange.from_python import from_python
from rtwin.core.exchange.objects import RObject
from rtwin.core.exchange.to_python import to_python
from rtwin.oracle.errors import ProcessEndedError, RCodeError, RUnavailableError
from rtwin.oracle.install import REFERENCE_VERSION
from rtwin.oracle.processes import Child, ForkServer
from rtwin.oracle.runtime import find_r

DEFAULT_TIMEOUT = 600.0

_REMEDY = (
    "`rtwin r list` shows where each R is. Delete the folder of one that rtwin installed, and it "
    "is installed again. A system R needs an rpy2 that was built for it: before R 4.5, "
    "`pip install rpy2-rinterface==3.6.5`."
)


@dataclass(frozen=True)
class Answer:
    """What a function of the worker returned, and what R wrote to stdout meanwhile."""

    value: RObject
    text: str


class Session:
    """A fresh R, in which the functions of the worker's R files can be called."""

    def __init__(self, server: ForkServer, folder: Path) -> None:
        try:
            self.child: Child = server.fork()
        except ProcessEndedError as error:
            raise RUnavailableError(f"{error}\n{_REMEDY}") from None
        self.call("enter_folder", str(folder.absolute()))

    def start(self, function: str, *arguments: object) -> None:
        """Begin a call, so that other work can go on until `finish`."""
        request = RObject("list", [from_python(part) for part in (function, *arguments)])
        self.child.send(serial.dumps(request))

    def finish(self, timeout: float = DEFAULT_TIMEOUT) -> Answer:
        reply = self.child.receive(timeout)
        fields = serial.loads(reply.message).fields()
        if "failure" in fields:
            raise RCodeError(fields["failure"].data[0])
        return Answer(fields["value"], reply.text)

    def call(self, function: str, *arguments: object, timeout: float = DEFAULT_TIMEOUT) -> Answer:
        self.start(function, *arguments)
        return self.finish(timeout)

    def close(self) -> None:
        self.child.close()


@dataclass(frozen=True)
class Outcome:
    """All that running some R code gave."""

    raw: RObject
    """The value of the last expression, as R holds it."""
    text: str
    warnings: list[str]
    messages: list[str]
    error: str | None

    @functools.cached_property
    def value(self) -> Any:
        return to_python(self.raw)

    def checked(self) -> Self:
        if self.error is not None:
            raise RCodeError(self.error)
        return self


class Oracle:
    """A real R in another process. It starts on first use, and keeps its variables until `reset`.

    Keyword arguments of `eval`, `text` and `run` become R variables. They cross as data, and are
    never written into the code.
    """

    def __init__(
        self,
        r: str = REFERENCE_VERSION,
        packages: Iterable[str] = (),
        *,
        install: bool = True,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        self.r = r
        self.packages = tuple(packages)
        self.install = install
        self.timeout = timeout
        self._server: ForkServer | None = None
        self._session: Session | None = None
        self._lock = threading.RLock()

    def eval(self, code: str, /, **inputs: object) -> Any:
        """The value of the last expression. Raises `RCodeError` if R stops."""
        return self._evaluate(code, inputs, autoprint=False, keep_value=True).checked().value

    def text(self, code: str, /, **inputs: object) -> str:
        """What R prints for the code at its console. Raises `RCodeError` if R stops."""
        return self._evaluate(code, inputs, autoprint=True, keep_value=False).checked().text

    def run(self, code: str, /, **inputs: object) -> Outcome:
        """The value, with R's warnings, messages and error. Nothing is printed automatically."""
        return self._evaluate(code, inputs, autoprint=False, keep_value=True)

    def reset(self) -> None:
        """Forget everything: the next call gets a fresh R, within milliseconds."""
        with self._lock:
            if self._session is not None:
                self._session.close()
            self._session = None

    def close(self) -> None:
        with self._lock:
            self.reset()
            if self._server is not None:
                self._server.close()
            self._server = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def call(self, function: str, *arguments: object) -> Answer:
        """Call a function of the worker's R files."""
        with self._lock:
            if self._session is None or self._session.child.closed:
                self._session = self._new_session()
            return self._session.call(function, *arguments, timeout=self.timeout)

    def _new_session(self) -> Session:
        if self._server is None:
            self._server = find_r(self.r, self.packages, self.install).start()
        return Session(self._server, Path.cwd())

    def _evaluate(
        self, code: str, inputs: Mapping[str, object], autoprint: bool, keep_value: bool
    ) -> Outcome:
        answer = self.call("evaluate", code, inputs, autoprint, keep_value)
        fields = answer.value.fields()
        return Outcome(
            fields["value"],
            answer.text,
            fields["warnings"].data,
            fields["messages"].data,
            to_python(fields["error"]),
        )
