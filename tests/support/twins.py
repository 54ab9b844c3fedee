"""Helpers for the harness's own tests."""

import contextlib
import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

COMMAND = [sys.executable, "-c", "from rtwin.cli import main; main()"]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def rtwin(*arguments, cwd, env=None, **options):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
        **options,
    )


def statuses(document):
    assert document.problem is None, document.problem
    return {chunk.label: chunk.status for chunk in document.chunks}


def said(document):
    """Every difference of a document, as the terminal shows it."""
    from rtwin.verify.results import explain

    return "\n".join(explain(d) for chunk in document.chunks for d in chunk.differences)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def is_gone(pid):
    """A zombie counts: in a container, nothing may be there to reap an orphan."""
    with contextlib.suppress(OSError):
        if ") Z " in Path(f"/proc/{pid}/stat").read_text():
            return True
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return True
    return False
