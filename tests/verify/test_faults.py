"""Whatever happens to either side, there is no false pass, no hang and no process left behind."""

import os
import signal
import subprocess
import sys

import pytest
from support.twins import COMMAND, is_gone, said, statuses, wait_until, write

R_ENDINGS = {
    "quit(status = 0)": "quit with status 0",
    "tools::pskill(Sys.getpid(), tools::SIGKILL)": "killed by signal 9",
    "repeat try(Sys.sleep(9))": "did not finish within 2 s",
    "repeat cat(strrep('x', 1e4))": "printed more than 32 MB",
    "readline()": "waits for input",
    "menu(1:2)": "non-interactive",
    "f <- function() f(); f()": "",
}
PYTHON_ENDINGS = {
    "sys.exit(0)": "sys.exit(0)",
    "os._exit(0)": "quit with status 0",
    "os.abort()": "killed by signal 6",
    "while True: time.sleep(9)": "did not finish within 2 s",
    "while True: print('x' * 10_000)": "printed more than 32 MB",
    "input()": "EOFError",
}
R_NOTES_PIDS = "cat(Sys.getpid(), system('sleep 600 >/dev/null & echo $!', TRUE), file = 'r.pids')"
PYTHON_NOTES_PIDS = (
    "import os, subprocess, sys, time\n"
    "sleeper = subprocess.Popen(['sleep', '600'])\n"
    "with open('python.pids', 'w') as file: print(os.getpid(), sleeper.pid, file=file)"
)


def assert_nothing_is_left(folder):
    pids = [int(pid) for path in folder.glob("*.pids") for pid in path.read_text().split()]
    assert len(pids) == 4
    wait_until(lambda: all(map(is_gone, pids)))


@pytest.mark.parametrize(
    ("r_code", "python_code", "expected"),
    [(code, "", text) for code, text in R_ENDINGS.items()]
    + [("", code, text) for code, text in PYTHON_ENDINGS.items()],
    ids=[*R_ENDINGS, *PYTHON_ENDINGS],
)
def test_a_side_that_never_finishes_fails(check, tmp_path, r_code, python_code, expected):
    result = check(
        f"## ---- a\nx <- 1\n{R_NOTES_PIDS}\n## ---- b\n{r_code}\n## ---- c\nx <- 2",
        f"# %% a\nx = 1\n{PYTHON_NOTES_PIDS}\n# %% b\n{python_code}\n# %% c\nx = 2",
        timeout=2 if "within" in expected else 120,
    )
    assert list(statuses(result).items())[:2] == [("a", "same"), ("b", "error")]
    assert (len(result.chunks), result.exit_status) == (3, 1)
    assert expected in said(result)
    assert_nothing_is_left(tmp_path)


@pytest.mark.skipif(sys.platform != "linux", reason="finds the server through /proc")
def test_a_killed_server_fails_the_document_and_spares_the_next(check):
    kill_parent = "tools::pskill(as.integer(scan('/proc/self/stat', '', quiet = TRUE)[4]), 9)"
    assert check(f"{kill_parent}\nquit()", "").chunks[0].status == "error"
    assert (
        check("1", "import os\nos.kill(os.getppid(), 9)\nos._exit(0)").chunks[0].status == "error"
    )
    assert statuses(check("x <- 1", "x = 1")) == {"document": "same"}


@pytest.mark.parametrize(
    ("stop", "jobs"), [(signal.SIGINT, 1), (signal.SIGINT, 2), (signal.SIGKILL, 1)]
)
def test_stopping_the_command_leaves_nothing(tmp_path, stop, jobs):
    write(
        tmp_path / "doc.R",
        f"## ---- a\n{R_NOTES_PIDS}\n## ---- b\nfile.create('on'); Sys.sleep(600)",
    )
    write(tmp_path / "doc.py", f"# %% a\n{PYTHON_NOTES_PIDS}\n# %% b\n")
    command = subprocess.Popen(
        [*COMMAND, "verify", "doc.R", "--record", f"-j{jobs}"],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until((tmp_path / "on").exists, seconds=600)
    os.killpg(command.pid, stop)
    output = command.communicate(timeout=60)[0]
    assert command.returncode in (130, -signal.SIGKILL)
    assert "Traceback" not in output
    assert not list(tmp_path.glob("*.json"))
    assert_nothing_is_left(tmp_path)


def test_one_document_does_not_affect_the_next(check):
    check(
        "options(digits = 3); RNGkind('Wichmann-Hill'); Sys.setenv(LEFT = 1);"
        "left <- 1; sink(tempfile())",
        "import math, rtwin as r\nr.options(digits=3)\nmath.pi = 3\nleft = 1",
    )
    result = check(
        "runif(1) * pi\nleft <- exists('left') || nzchar(Sys.getenv('LEFT'))",
        "import math, rtwin as r\nr.print(r.runif(1) * math.pi)\nleft = 'left' in globals()",
    )
    assert statuses(result) == {"document": "same"}, said(result)
    assert len(result.chunks[0].r.text.strip()) > len("[1] 1.234")
