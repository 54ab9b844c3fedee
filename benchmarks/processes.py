"""Time whole processes and long loops beside R: what a user waits for, start-up included.

python benchmarks/processes.py [--lecture R_FILE]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rtwin.documents import read_document
from rtwin.oracle import Oracle, find_r
from rtwin.port.translate import Source, translate

REFERENCE = Path(__file__).parents[1] / "r_reference"
RUNS = 3
# Without stored bytecode, which pip writes and uv does not, each process would compile its imports.
ENVIRONMENT = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}

# Each is timed within one process, on its second run: set-up in R, then R, then Python.
LOOPS = {
    "query at 1e5": ("{rain}", "query('wet.grass', 1e5)", "r.lectures.query('wet.grass', 100_000)"),
    "1e5 of var(runif(15))": (
        "",
        "for (i in 1:1e5) var(runif(15))",
        "for i in range(100_000): r.var(r.runif(15))",
    ),
    "1e5 of mean(rnorm(24))": (
        "",
        "for (i in 1:1e5) mean(rnorm(24))",
        "for i in range(100_000): r.mean(r.rnorm(24))",
    ),
    "runif(1e7)": ("", "runif(1e7)", "r.runif(10_000_000)"),
    "rnorm(1e7)": ("", "rnorm(1e7)", "r.rnorm(10_000_000)"),
    "mean of 1e7": ("x <- runif(1e7)", "mean(x)", "r.mean(x)"),
    "var of 1e7": ("x <- runif(1e7)", "var(x)", "r.var(x)"),
    "1e4 of lm": (
        "",
        "for (i in 1:1e4) coef(lm(y ~ x, list(x = 1:50, y = rnorm(50))))",
        "for i in range(10_000): r.coef(r.lm('y ~ x', {'x': range(1, 51), 'y': r.rnorm(50)}))",
    ),
    "2e4 of t.test": (
        "",
        "for (i in 1:2e4) t.test(rnorm(20), rnorm(20))$p.value",
        "for i in range(20_000): r.t_test(r.rnorm(20), r.rnorm(20)).p_value",
    ),
}


def least_seconds(action, runs=RUNS):
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return min(times)


def process_seconds(command, runs=RUNS, **environment):
    def run():
        subprocess.run(command, check=True, capture_output=True, env=ENVIRONMENT | environment)

    return least_seconds(run, runs)


def show(name, rival, theirs, ours):
    print(f"{name:34} {rival} {theirs:7.3f} s   rtwin {ours:7.3f} s   {theirs / ours:5.2f}x")


def time_loops(oracle, rain):
    import rtwin as r

    namespace = {"r": r, "x": r.runif(10_000_000)}
    for name, (set_up, r_code, python) in LOOPS.items():
        oracle.eval(f"{set_up.replace('{rain}', rain)}\nNULL")
        theirs = least_seconds(lambda code=r_code: oracle.eval(f"{code}\nNULL"))
        show(name, "R", theirs, least_seconds(lambda code=python: exec(code, namespace)))


def time_documents(oracle, lecture, scratch):
    runtime = find_r()
    chunks = read_document(lecture).chunks("r")
    script, port = scratch / "lecture.R", scratch / "port.py"
    script.write_text("\n".join(["pdf(NULL)", *(chunk.code for chunk in chunks)]))
    translation = translate(oracle, [Source(chunk.code) for chunk in chunks])
    port.write_text("\n".join([translation.imports, *(p.code for p in translation.pieces)]))
    theirs = process_seconds([runtime.rscript, script], 1, **runtime.variables)
    for name, twin in (("twin", REFERENCE / "continuous_rvs.py"), ("port", port)):
        show(f"the lecture's {name}", "R", theirs, process_seconds([sys.executable, twin], 2))
    long = "\n".join(chunk.code for chunk in chunks) + "\n"
    for lines in (1_000, 10_000):
        sources = [Source(long)] * -(-lines // long.count("\n"))
        seconds = least_seconds(lambda sources=sources: translate(oracle, sources), 1)
        print(f"translating {len(sources) * long.count(chr(10))} lines: {seconds:.2f} s")


def time_start():
    short = "import rtwin as r; r.set_seed(1); r.print(r.summary(r.rnorm(100)))"
    theirs, ours = (process_seconds([sys.executable, "-c", c], 20) for c in ("import numpy", short))
    print(f"a short script takes {ours:.3f} s, {ours / theirs:.2f} times `import numpy`")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lecture", type=Path, default=REFERENCE / "continuous_rvs.Rmd")
    lecture = parser.parse_args().lecture
    chunks = read_document(lecture).chunks("r")
    rain = "\n".join(chunk.code for chunk in chunks if chunk.label in ("rain-sim", "query"))
    time_start()
    with Oracle() as oracle, tempfile.TemporaryDirectory() as scratch:
        time_loops(oracle, rain)
        time_documents(oracle, lecture, Path(scratch))


if __name__ == "__main__":
    main()
