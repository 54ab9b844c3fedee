"""The library and the pytest plugin need nothing that only x86-64 Linux has."""

import json
import subprocess
import sys

import numpy as np

import rtwin as r

# Other packages choose their ways by the real platform, so they are loaded first.
ELSEWHERE = """
import concurrent.futures.thread, json, os, select, signal, socket, sys
import numba, numpy, pandas, pytest, scipy.special

for name in "fcntl resource pwd grp termios".split():
    sys.modules[name] = None
del os.fork, os.register_at_fork, os.killpg, os.setsid, os.sched_getaffinity, os.getuid, os.pread
del select.poll, signal.SIGKILL, socket.send_fds, socket.AF_UNIX
numpy.longdouble = numpy.float64

import rtwin as r
import rtwin.verify.plugin
from rtwin.base.means import AVERAGE

for name in dir(r):
    getattr(r, name)
r.set_seed(1)
x = r.rnorm(5)
answers = [*x, r.sd(x), r.mean(x), r.sum(x), r.mod(7.5, 2), r.factorial(20), r.ptukey(3, 3, 9)]
AVERAGE.compiled()
answers += [r.mean(x), *r.as_numeric(["0.1234567890123456789", "1.23456789012345e-300", "2.5e300"])]
print(json.dumps(list(map(float, answers))))
"""
IN_R = """
set.seed(1); x <- rnorm(5)
c(x, sd(x), mean(x), sum(x), 7.5 %% 2, factorial(20), ptukey(3, 3, 9), mean(x),
  as.numeric(c("0.1234567890123456789", "1.23456789012345e-300", "2.5e300")))
"""


def test_a_system_without_posix_or_long_double(r_oracle):
    done = subprocess.run([sys.executable, "-c", ELSEWHERE], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    answers = np.array(json.loads(done.stdout))
    r_oracle.assert_same(IN_R, answers, level="close")
    r.set_seed(1)
    assert answers[:5].tolist() == r.rnorm(5).tolist()
