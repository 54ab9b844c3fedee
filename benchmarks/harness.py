"""Time the harness: many small documents, one call to R, and one large comparison.

python benchmarks/harness.py
"""

import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

from processes import ENVIRONMENT

import rtwin as r
from rtwin.core.exchange.from_python import from_python
from rtwin.oracle import Oracle, find_r
from rtwin.verify.compare import compare
from rtwin.verify.rules import Rules

DOCUMENTS = 100
R_DOCUMENT = "x <- rnorm({n})\nm <- mean(x)\nsummary(x)\n"
TWIN = "import rtwin as r\nx = r.rnorm({n})\nm = r.mean(x)\nr.print(r.summary(x))\n"


def seconds(commands, env=ENVIRONMENT):
    started = time.perf_counter()
    for command in commands:
        subprocess.run(command, env=env, check=True, capture_output=True)
    return time.perf_counter() - started


def small_documents(folder):
    for n in range(10, 10 + DOCUMENTS):
        (folder / f"d{n}.R").write_text(R_DOCUMENT.format(n=n))
        (folder / f"d{n}.py").write_text(TWIN.format(n=n))
    runtime = find_r()
    rscript = seconds(([runtime.rscript, path] for path in folder.glob("*.R")), runtime.variables)
    print(f"{DOCUMENTS} documents, one Rscript each   {rscript:7.2f} s")
    command = [sys.executable, "-c", "from rtwin.cli import main; main()", "verify", folder]
    for jobs in ("-j1", "-j2"):
        ours = min(seconds([[*command, jobs]]) for _ in range(3))
        print(f"{DOCUMENTS} documents, verify {jobs} (both)  {ours:7.2f} s {rscript / ours:5.1f}x")


def least(action, number=1):
    return min(timeit.repeat(action, number=number, repeat=5)) / number


def calls_and_comparisons():
    with Oracle() as oracle:
        call = least(lambda: oracle.eval("x + 1", x=1.0), number=500)
        print(f"r_oracle.eval                              {1000 * call:7.2f} ms")
        fresh = least(lambda: (oracle.reset(), oracle.eval("1")), number=20)
        print(f"a fresh R session                          {1000 * fresh:7.2f} ms")
        oracle.eval("set.seed(1); x <- runif(1e7); NULL")
        r.set_seed(1)
        equal = r.runif(10_000_000)
        for name, value in (("equal", equal), ("close", equal * (1 + 1e-15))):

            def fetch_and_compare(value=value):
                assert not compare(
                    "x", oracle.run("x").raw, from_python(value), Rules()
                ).differences

            print(
                f"1e7 {name} doubles, fetched from R and compared {least(fetch_and_compare):4.2f} s"
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        small_documents(Path(scratch))
    calls_and_comparisons()
