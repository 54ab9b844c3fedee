"""The host's side of a fork server: start it, ask for children, talk to them, end them."""

import contextlib
import functools
import os
import select
import signal
import socket
import subprocess
import tempfile
import threading
import time
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from rtwin.oracle.errors import ProcessEndedError
from rtwin.oracle.worker import forking

OUTPUT_LIMIT = 32 << 20
"""The most bytes that one request may print."""

_START_SECONDS = 120
_KEPT_BYTES = 2000


@dataclass(frozen=True, slots=True)
class Reply:
    """A child's answer, and what it printed while it worked."""

    message: bytearray
    text: str
    log: str


class Child:
    """One forked session. It answers each message with one message."""

    def __init__(self, name: str, control: socket.socket, hint: bytes) -> None:
        self.name = name
        self._channel, far_channel = socket.socketpair()
        self._lifeline, far_lifeline = socket.socketpair()
        (self._out, far_out), (self._err, far_err) = os.pipe(), os.pipe()
        far = [far_channel.detach(), far_out, far_err, far_lifeline.detach()]
        self._printed = {self._out: bytearray(), self._err: bytearray()}
        self._poll = select.poll()
        for descriptor in (self._channel.fileno(), self._out, self._err):
            self._poll.register(descriptor, select.POLLIN)
        self.closed = False
        with contextlib.suppress(OSError):
            socket.send_fds(control, [b"+"], far)
            forking.send(control, hint)
        for descriptor in far:
            os.close(descriptor)
        self.pid = self._hear()
        if self.pid is None:
            raise self._ended("could not start a session")

    def send(self, message: bytes) -> None:
        # A dead child is reported by `receive`, with its exit status.
        with contextlib.suppress(OSError):
            forking.send(self._channel, message)

    def receive(self, timeout: float) -> Reply:
        """Wait for the answer. Whatever goes wrong meanwhile, Ctrl-C too, ends the child."""
        if self.closed:
            raise ProcessEndedError(f"{self.name} has ended")
        try:
            self._wait_for_answer(timeout)
            message = forking.receive(self._channel)
        except (EOFError, ConnectionError):
            raise self._ended() from None
        except BaseException:
            self._kill()
            raise
        return Reply(message, self._take(self._out), self._take(self._err))

    def close(self) -> None:
        """Have the server kill the child and all that it started, without waiting for that."""
        if not self.closed:
            self.closed = True
            with contextlib.suppress(OSError):  # Closing is not enough if this process has forked.
                self._lifeline.shutdown(socket.SHUT_RDWR)
            self._lifeline.close()
            self._channel.close()
            os.close(self._out)
            os.close(self._err)

    def _kill(self) -> int | None:
        """Close, and wait until the child is gone. Return its exit status, if known."""
        if self.closed:
            return None
        with contextlib.suppress(OSError):
            self._lifeline.shutdown(socket.SHUT_WR)
        status = self._hear()
        if status is None and self.pid is not None:  # The server is gone and cannot do it.
            with contextlib.suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
        self.close()
        return status

    def _wait_for_answer(self, timeout: float) -> None:
        """Collect output until the channel is readable and the pipes are empty."""
        deadline = time.monotonic() + timeout
        while True:
            left = deadline - time.monotonic()
            ready = [descriptor for descriptor, _ in self._poll.poll(1000 * min(max(left, 0), 60))]
            if ready == [self._channel.fileno()]:
                return
            if left <= 0:
                raise self._ended(f"did not finish within {timeout:g} s")
            for pipe in self._printed.keys() & ready:
                self._collect(pipe)

    def _collect(self, pipe: int) -> None:
        data = os.read(pipe, 1 << 16)
        if not data:
            self._poll.unregister(pipe)
        self._printed[pipe] += data
        if len(self._printed[pipe]) > OUTPUT_LIMIT:
            raise self._ended(f"printed more than {OUTPUT_LIMIT >> 20} MB")

    def _take(self, pipe: int) -> str:
        text = self._printed[pipe].decode(errors="backslashreplace")
        self._printed[pipe].clear()
        return text

    def _hear(self) -> int | None:
        try:
            data = forking.read_exactly(self._lifeline, forking.NUMBER.size)
        except (EOFError, OSError):
            return None
        return int(forking.NUMBER.unpack(data)[0])

    def _ended(self, reason: str | None = None) -> ProcessEndedError:
        status = self._kill()
        if reason is None:
            last_words = self._take(self._err).strip()[-_KEPT_BYTES:]
            reason = _describe_exit(status) + (f": {last_words}" if last_words else "")
        del self._printed[self._out][_KEPT_BYTES:]
        return ProcessEndedError(f"{self.name} {reason}", self._take(self._out))


def _describe_exit(status: int | None) -> str:
    if status is None:
        return "ended before the code had finished"
    if status < 0:
        return f"was killed by signal {-status} ({signal.strsignal(-status)})"
    return f"quit with status {status} before the code had finished"


class ForkServer:
    """A process that runs `forking.serve`. It warms up in the background from the start, and is
    replaced if something kills it."""

    def __init__(
        self, name: str, command: Sequence[str], environment: Mapping[str, str], folder: Path
    ) -> None:
        self._name = name
        self._spawn = functools.partial(_ServerProcess, command, environment, folder)
        self._process = self._spawn()
        self._lock = threading.Lock()
        self._closed = False

    def fork(self, hint: bytes = b"") -> Child:
        with self._lock:
            try:
                return self._fork(hint)
            except ProcessEndedError:
                if self._closed or not self._process.ready:
                    raise
            self._process.stop()
            self._process = self._spawn()
            return self._fork(hint)

    def close(self) -> None:
        """End the server and every child."""
        self._closed = True
        self._process.stop()

    def _fork(self, hint: bytes) -> Child:
        if not self._process.wait_until_ready():
            raise ProcessEndedError(f"{self._name} did not start:\n{self._process.last_words()}")
        return Child(self._name, self._process.control, hint)


class _ServerProcess:
    def __init__(
        self, command: Sequence[str], environment: Mapping[str, str], folder: Path
    ) -> None:
        self.ready = False
        self.control, far = socket.socketpair()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the process)
        with far:
            self._process = subprocess.Popen(
                [*command, str(far.fileno())],
                pass_fds=[far.fileno()],
                env=environment,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                start_new_session=True,
            )
        self._finish = weakref.finalize(self, _stop, self._process, self.control, self._log)

    def wait_until_ready(self) -> bool:
        if not self.ready:
            with contextlib.suppress(OSError):
                self.control.settimeout(_START_SECONDS)
                self.ready = self.control.recv(1) == forking.READY
                self.control.settimeout(None)
        return self.ready

    def last_words(self) -> str:
        log = b"" if self._log.closed else os.pread(self._log.fileno(), 1 << 20, 0)
        return log.decode(errors="replace").strip()[-_KEPT_BYTES:]

    def stop(self) -> None:
        if not self.ready:
            self._process.kill()
        self._finish()


def _stop(process: "subprocess.Popen[bytes]", control: socket.socket, log: IO[bytes]) -> None:
    with contextlib.suppress(OSError):
        control.shutdown(socket.SHUT_RDWR)
    process.wait()
    control.close()
    log.close()
