"""Time every public function beside R and its peers, and list the ratios worst first.

python benchmarks/functions.py [FUNCTION or FILE in cases/ ...] [--size small|large] [--scale 10]
"""

import argparse
import contextlib
import importlib.util
import io
import itertools
import json
import math
import statistics
import time
import timeit
import tracemalloc
import warnings
from operator import itemgetter
from pathlib import Path

from case import all_cases, prepare

from rtwin.oracle import Oracle

PEERS = {"hea": ("hea", "hea.R"), "scipy": ("stats", "scipy.stats")}
BATCH_SECONDS = 0.01
BATCHES = 5
# Longer than any compilation: a call that takes this long is timed once.
PATIENCE_SECONDS = 30
# Long enough for a kernel to pass from its interpreted form to the compiled one.
WARM_UP_SECONDS = 0.03

# The call is the body of a byte-compiled loop, as it is in `timeit`.
R_TIMER = """
local({
  loop <- bquote(function(.times) for (.i in seq_len(.times)) .(str2lang(.code)))
  loop <- compiler::cmpfun(eval(loop))
  batch <- function(times) {
    start <- Sys.time()
    loop(times)
    as.numeric(Sys.time() - start, units = "secs")
  }
  sink(nullfile()); pdf(NULL); on.exit({ sink(); dev.off() })
  suppressWarnings(suppressMessages({
    times <- 1
    while ((first <- batch(times)) < .seconds) times <- times * 4
    min(first, if (first < 1) replicate(.batches - 1, batch(times))) / times
  }))
})
"""


def python_seconds(code, namespace):
    """The least time of one call, over several batches."""
    timer = timeit.Timer(code, globals=namespace)
    if (first := timer.timeit(1)) > PATIENCE_SECONDS:
        return first
    started = time.perf_counter()
    while time.perf_counter() - started < WARM_UP_SECONDS:
        timer.timeit(1)
    times = 1
    while (first := timer.timeit(times)) < BATCH_SECONDS:
        times *= 4
    return min([first, *(timer.repeat(BATCHES - 1, times) if first < 1 else ())]) / times


def peak_bytes(code, namespace):
    tracemalloc.start()
    exec(code, namespace)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def measure(oracle, case, size, n, with_memory):
    namespace = prepare(oracle, case, n, seed=n)
    row = {"function": case.function, "call": case.r, "size": size, "n": n, "peers": {}}
    timing = {".code": f"{{{case.r}}}", ".seconds": BATCH_SECONDS, ".batches": BATCHES}
    row["r"] = oracle.eval(R_TIMER, **timing)
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        row["rtwin"] = python_seconds(case.python, namespace)
        if with_memory:
            row["peak"] = peak_bytes(case.python, namespace)
        for peer, code in case.peers.items():
            if importlib.util.find_spec(peer):
                alias, module = PEERS[peer]
                namespace[alias] = importlib.import_module(module)
                row["peers"][peer] = python_seconds(code, namespace)
    return row


def duration(seconds):
    power = min(max(math.floor(math.log10(seconds) / 3), -3), 0)
    return f"{seconds / 1000.0**power:.3g} {('ns', 'µs', 'ms', 's')[power + 3]}"


def report(rows):
    for row in sorted(rows, key=lambda row: row["r"] / row["rtwin"]):
        extras = [f"{name} {t / row['rtwin']:.1f}x" for name, t in row["peers"].items()]
        extras += [f"peak {row['peak'] / 1e6:.0f} MB"] if "peak" in row else []
        print(
            f"{row['r'] / row['rtwin']:7.2f}x R  {row['call'][:46]:46} n={row['n']:<8}"
            f" R {duration(row['r']):>8}  rtwin {duration(row['rtwin']):>8}  {', '.join(extras)}"
        )
    for area in dict.fromkeys(row["area"] for row in rows):
        own = [row for row in rows if row["area"] == area]
        by_size = itertools.groupby(sorted(own, key=itemgetter("size")), itemgetter("size"))
        means = {s: statistics.geometric_mean(x["r"] / x["rtwin"] for x in xs) for s, xs in by_size}
        print(f"{area}:", ", ".join(f"{size} {mean:.1f}x R" for size, mean in means.items()))
    for size in sorted({row["size"] for row in rows}, reverse=True):
        chosen = [row for row in rows if row["size"] == size]
        for rival in ("R", *PEERS):
            times = [(row["r"] if rival == "R" else row["peers"].get(rival), row) for row in chosen]
            if ratios := [seconds / row["rtwin"] for seconds, row in times if seconds]:
                print(
                    f"{size}: geometric mean {statistics.geometric_mean(ratios):.2f}x {rival};"
                    f" slower in {sum(ratio < 1 for ratio in ratios)} of {len(ratios)} calls"
                )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="public names, or files in cases/ without .py")
    parser.add_argument("--size", choices=["small", "large"])
    parser.add_argument("--scale", type=float, default=1, help="multiply the sizes by this")
    parser.add_argument("--memory", action="store_true", help="also measure peak memory")
    parser.add_argument("--json", type=Path, help="write the measurements here")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    # These are the times of a long run, in which Numba is loaded. `processes.py` counts start-up.
    importlib.import_module("rtwin.core.compiler")
    rows = []
    with Oracle(packages=["MASS", "knitr", "tibble"]) as oracle:
        for area, case in all_cases():
            if arguments.only and not {area, case.function} & set(arguments.only):
                continue
            for size, n in zip(("small", "large"), case.sizes, strict=True):
                if arguments.size in (None, size):
                    oracle.reset()
                    n = round(n * arguments.scale)
                    rows.append({"area": area, **measure(oracle, case, size, n, arguments.memory)})
    report(rows)
    if arguments.json:
        arguments.json.write_text(json.dumps(rows), encoding="utf-8")


if __name__ == "__main__":
    main()
