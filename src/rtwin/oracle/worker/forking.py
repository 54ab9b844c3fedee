"""A server that forks one clean, warmed-up child for each session, and outlives none of them.

The host sends four descriptors for each session: the child's channel, its stdout and stderr, and
a lifeline. When the host shuts the lifeline, or dies, the server kills the child's whole process
group, removes its scratch folder and answers with the exit status.
"""

from __future__ import annotations

import contextlib
import gc
import os
import selectors
import shutil
import signal
import socket
import struct
import sys
import tempfile
import traceback
from collections.abc import Callable
from typing import NoReturn

LENGTH = struct.Struct("<Q")
NUMBER = struct.Struct("<q")
READY = b"+"

Handler = Callable[[bytearray], "bytes | memoryview"]


def send(channel: socket.socket, message: bytes | memoryview) -> None:
    """Write one length-prefixed message."""
    channel.sendall(LENGTH.pack(len(message)))
    channel.sendall(message)


def receive(channel: socket.socket) -> bytearray:
    """Read one length-prefixed message; raise EOFError if the other end is gone."""
    (size,) = LENGTH.unpack(read_exactly(channel, LENGTH.size))
    return read_exactly(channel, size)


def read_exactly(channel: socket.socket, size: int) -> bytearray:
    buffer = bytearray(size)
    rest = memoryview(buffer)
    while rest:
        count = channel.recv_into(rest)
        if not count:
            raise EOFError
        rest = rest[count:]
    return buffer


def serve(
    start_session: Callable[[str], Handler], warm_up: Callable[[bytearray], object] = len
) -> NoReturn:
    """Serve the host on the descriptor named by the last argument, until the host is gone.

    `start_session` runs in each child, is given a scratch folder, and returns the function that
    answers the child's messages. `warm_up` runs before each fork, on a hint from the host.
    """
    control = socket.socket(fileno=int(sys.argv[-1]))
    children: dict[socket.socket, tuple[int, str]] = {}
    selector = selectors.PollSelector()
    selector.register(control, selectors.EVENT_READ)
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        control.sendall(READY)
        while True:
            ready = [key.fileobj for key, _ in selector.select()]
            for lifeline in [line for line in children if line in ready]:
                selector.unregister(lifeline)
                _end_child(lifeline, *children.pop(lifeline))
            if control not in ready:
                continue
            _, descriptors, _, _ = socket.recv_fds(control, 1, 4)
            if not descriptors:
                break
            warm_up(receive(control))
            lifeline = socket.socket(fileno=descriptors.pop())
            children[lifeline] = _fork(start_session, descriptors, [control, lifeline, *children])
            selector.register(lifeline, selectors.EVENT_READ)
            _tell(lifeline, children[lifeline][0])
    finally:
        for lifeline, child in children.items():
            _end_child(lifeline, *child)
        os._exit(0)


def _fork(
    start_session: Callable[[str], Handler], descriptors: list[int], private: list[socket.socket]
) -> tuple[int, str]:
    scratch = tempfile.mkdtemp(prefix="rtwin-")
    gc.freeze()  # A collection in the child would copy the memory that it shares with us.
    pid = os.fork()
    if pid == 0:
        for connection in private:
            connection.close()
        _run_child(start_session, scratch, *descriptors)
    # Both sides set the group, so that it exists whichever runs first.
    with contextlib.suppress(OSError):
        os.setpgid(pid, pid)
    for descriptor in descriptors:
        os.close(descriptor)
    return pid, scratch


def _run_child(
    start_session: Callable[[str], Handler], scratch: str, descriptor: int, out: int, err: int
) -> NoReturn:
    try:
        os.setpgid(0, 0)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        for source, target in ((out, 1), (err, 2)):
            os.dup2(source, target)
            os.close(source)
        os.set_inheritable(descriptor, False)
        os.environ["TMPDIR"] = tempfile.tempdir = scratch
        channel = socket.socket(fileno=descriptor)
        answer = start_session(scratch)
        while True:
            send(channel, answer(receive(channel)))
    except EOFError:
        pass
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _end_child(lifeline: socket.socket, pid: int, scratch: str) -> None:
    with contextlib.suppress(OSError):
        os.killpg(pid, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    shutil.rmtree(scratch, ignore_errors=True)
    _tell(lifeline, status)
    lifeline.close()


def _tell(lifeline: socket.socket, number: int) -> None:
    with contextlib.suppress(OSError):
        lifeline.sendall(NUMBER.pack(number))
