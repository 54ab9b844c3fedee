"""The lecture on voice onset times: its slides' table, its twin, and its port."""

import json
from pathlib import Path

import numpy as np
import pytest
from support.twins import rtwin

import rtwin as r
from rtwin.core.results import console_lines

ROOT = Path(__file__).parents[2]
LECTURES = ROOT.parent / "shared" / "lectures"
needs_lecture = pytest.mark.skipif(
    not (LECTURES / "vot.Rmd").exists(), reason="the original lecture is not in this checkout"
)


@pytest.fixture(scope="module")
def fit():
    times = r.read_csv(LECTURES / "alb_vot.csv")
    times["vot"] = 1000 * (times["voi_onset"] - times["release"])
    alb_vot_vl = times[times["label"].isin(["p", "t", "k"]) & (times["vot"] < 20)]
    return r.brm("vot ~ 1", alb_vot_vl, r.gaussian(), backend="cmdstanr", seed=1)


@pytest.fixture(scope="module")
def slide():
    lines = (LECTURES / "vot.txt").read_text(encoding="utf-8").splitlines()
    start = lines.index("##  Family: gaussian ")
    return [line[3:] for line in lines[start : lines.index("```", start)]]


@needs_lecture
@pytest.mark.parametrize(("label", "variable"), [("Intercept", "b_Intercept"), ("sigma", "sigma")])
def test_the_fit_gives_the_slides_numbers(fit, slide, label, variable):
    (row,) = (line.split()[1:] for line in slide if line.startswith(label))
    *printed, _, bulk, tail = map(float, row)
    draws = fit.draws.of(fit.draws.chosen(variable))[0]

    def table(x):
        return np.array([x.mean(-1), x.std(-1), *np.quantile(x, (0.025, 0.975), axis=-1)])

    # The slide's Monte Carlo error follows from the effective sample sizes that it prints.
    resampled = np.random.default_rng(1).choice(draws, (200, int(min(bulk, tail))))
    errors = np.sqrt(2) * table(resampled).std(axis=1)
    assert (np.abs(table(draws) - printed) < 3.5 * errors + 0.005).all()


@needs_lecture
def test_the_old_layout_is_the_slides(fit, slide):
    saved = r.options(brms_version="2.20")
    try:
        ours = console_lines(r.summary(fit))
    finally:
        r.options(saved)

    def without_results(lines):
        zeros = str.maketrans("123456789", "0" * 9)
        return [x.translate(zeros) if x.startswith(("Intercept", "sigma")) else x for x in lines]

    assert without_results(ours) == without_results(slide)


@pytest.mark.slow
@pytest.mark.brms_live
@pytest.mark.parametrize(
    "arguments",
    [
        pytest.param(
            ("verify", LECTURES / "vot.Rmd", ROOT / "tests/brms/twins/vot.py"), marks=needs_lecture
        ),
        pytest.param(("port", LECTURES / "vot.Rmd", "-o", "vot.py"), marks=needs_lecture),
        ("port", ROOT / "r_reference/bayesian_regression.Rmd", "-o", "regression.py"),
        ("verify", ROOT / "r_reference/bayesian_regression.Rmd"),
    ],
    ids=lambda arguments: f"{arguments[0]}-{arguments[1].stem}",
)
def test_every_chunk_agrees_with_live_brms(arguments, tmp_path):
    done = rtwin(*arguments, "--json", "report.json", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    (report,) = json.loads((tmp_path / "report.json").read_text())["documents"]
    assert [chunk["status"] for chunk in report["chunks"]] == ["same"] * 6


@needs_lecture
def test_the_seed_gives_the_slides_ten_samples():
    text = (LECTURES / "vot.txt").read_text(encoding="utf-8")
    shown = text[text.index("## [[1]]") :].partition("```")[0]
    r.set_seed(9899)
    samples = [r.rnorm(24, mean=12, sd=3) for _ in range(10)]
    ours = "\n".join(console_lines(samples, width=100))
    assert ours.split() == shown.replace("##", "").split()
