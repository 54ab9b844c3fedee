"""Time `brm` beside brms, and beside bambi with nutpie: 4 chains of 2,000 iterations.

python benchmarks/brms.py [--bambi PYTHON] [--without NAME ...] [--vot CSV]

bambi needs an environment with ``pip install bambi nutpie 'matplotlib<3.11'``, by default this one.
Each fit is a process of its own, from its start to a printed summary. brms is not given the large
model.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from processes import ENVIRONMENT

from rtwin.oracle import find_r

MODELS = {
    "vot": ("vot ~ 1", "gaussian"),
    "sleepstudy": ("Reaction ~ Days + (Days | Subject)", "gaussian"),
    "large": ("y ~ x + z + (1 | g)", "bernoulli"),
}

# Each script prints its summary, then the clock. What it does afterwards is only for measuring:
# the seconds of sampling with warm-up, and the least bulk ESS of any parameter, group effects too.
RTWIN = """
import sys, time
import rtwin as r
file, formula, family = sys.argv[1:]
fit = r.brm(formula, r.read_csv(file), family, seed=1)
r.print(r.summary(fit))
ended = time.time()
from rtwin.brms.parameters import Parameters
from rtwin.brms.sampling import sample
import os, resource
memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
started = time.perf_counter()
parameters = Parameters(fit.model, fit.prior, False)
sample(parameters, fit.settings, os.cpu_count(), shows_progress=False, is_silent=True)
seconds = time.perf_counter() - started
ess = r.summarise_draws(fit, "ess_bulk")["ess_bulk"][:-2].min()
print([ended, seconds, float(ess), memory])
"""
BAMBI = """
import os, sys, time
import arviz, bambi, nutpie, pandas
file, formula, family = sys.argv[1:]
sample, seconds = nutpie.sample, []
def timed(*arguments, **named):
    started = time.perf_counter()
    trace = sample(*arguments, **named)
    seconds.append(time.perf_counter() - started)
    return trace
nutpie.sample = timed
model = bambi.Model(formula, pandas.read_csv(file), family=family)
fit = model.fit(chains=4, cores=os.cpu_count(), inference_method="nutpie", random_seed=1,
                draws=1000, tune=1000, progressbar=False)
table = arviz.summary(fit)
print(table)
ended = time.time()
import resource
memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print([ended, seconds[0], float(table["ess_bulk"].min()), memory])
"""
BRMS = """
given <- commandArgs(trailingOnly = TRUE)
fit <- brms::brm(as.formula(given[2]), read.csv(given[1]), given[3], seed = 1, refresh = 0,
                 cores = parallel::detectCores())
print(summary(fit))
ended <- as.numeric(Sys.time())
seconds <- sum(rstan::get_elapsed_time(fit$fit)) / min(4, parallel::detectCores())
ess <- min(head(posterior::summarise_draws(fit, "ess_bulk")$ess_bulk, -2))
cat(sprintf("[%f, %f, %f, NaN]\\n", ended, seconds, ess))
"""


class Timing(NamedTuple):
    whole: float
    sampling: float
    ess: float
    kilobytes: float


def write_data(folder, vot):
    random = np.random.default_rng(1)
    if vot:
        rows = pd.read_csv(vot).eval("vot = 1000 * (voi_onset - release)")
        times = rows.query("label in ['p', 't', 'k'] and vot < 20")["vot"]
    else:
        times = random.normal(12, 3, 24)
    pd.DataFrame({"vot": times}).to_csv(folder / "vot.csv")
    g, (x, z) = random.integers(500, size=50_000), random.normal(size=(2, 50_000))
    odds = np.exp(-0.5 + 0.8 * x - 0.3 * z + random.normal(0, 0.7, 500)[g])
    y = random.binomial(1, odds / (1 + odds))
    pd.DataFrame({"y": y, "x": x, "z": z, "g": g}).to_csv(folder / "large.csv")
    runtime = find_r(packages=["lme4"])
    command = [runtime.rscript, "-e", "write.csv(lme4::sleepstudy, 'sleepstudy.csv')"]
    subprocess.run(command, cwd=folder, env=runtime.variables, check=True)


def timing(folder, command, environment, model):
    started = time.time()
    done = subprocess.run(
        [*command, f"{model}.csv", *MODELS[model]],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(done.stderr)
    ended, *others = json.loads(done.stdout.splitlines()[-1])
    return Timing(ended - started, *others)


def programs(folder, bambi, without):
    """For each name, its command and its environment. The Python ones start with empty caches."""
    found = {}
    for name, python, script in (("rtwin", sys.executable, RTWIN), ("bambi", bambi, BAMBI)):
        caches = {
            "NUMBA_CACHE_DIR": str(folder / name),
            "PYTENSOR_FLAGS": f"base_compiledir={folder / name}",
        }
        if name not in without:
            found[name] = [python, "-c", script], ENVIRONMENT | caches
    if "brms" not in without:
        runtime = find_r(packages=["brms"])
        (folder / "fit.R").write_text(BRMS)
        found["brms"] = [runtime.rscript, "fit.R"], runtime.variables
    return found


def show(work, figures, best=min):
    cells = [f"{name} {value:,.{0 if value > 500 else 2}f}" for name, value in figures.items()]
    if "bambi" in figures:
        ratio = figures["bambi"] / figures["rtwin"]
        cells.append(f"{ratio if best is min else 1 / ratio:.1f}x bambi")
    print(f"{work:46}", *(f"{cell:16}" for cell in cells), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bambi", default=sys.executable, metavar="PYTHON")
    parser.add_argument("--without", nargs="+", default=(), choices=["bambi", "brms", *MODELS])
    parser.add_argument("--vot", type=Path, help="the lecture's data; else 24 simulated rows")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_data(folder, options.vot)
        found = programs(folder, options.bambi, options.without)
        first = {n: timing(folder, *p, "vot").whole for n, p in found.items() if n != "brms"}
        show("the very first fit, seconds", first)
        for model in (model for model in MODELS if model not in options.without):
            is_large, best = model == "large", {}
            for name, program in found.items():
                if not (is_large and name == "brms"):
                    count = 1 if is_large or name == "brms" else 3
                    runs = [timing(folder, *program, model) for _ in range(count)]
                    best[name] = Timing(*np.min(runs, axis=0))
            show(f"{model}: start to summary, seconds", {n: t.whole for n, t in best.items()})
            rates = {name: t.ess / t.sampling for name, t in best.items()}
            show(f"{model}: least bulk ESS a second", rates, max)
            if is_large:
                show("large: peak memory, MB", {n: t.kilobytes / 1024 for n, t in best.items()})


if __name__ == "__main__":
    main()
