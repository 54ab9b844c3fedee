"""`brm` as users meet it: seeds, saved fits, refits, warnings and bad input."""

import _thread
import pickle
import shutil
import threading
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support.brms_models import RECORDINGS, model_data

import rtwin as r
from rtwin.brms import fitting, sampling

SMALL = {"y": [1.2, 2.9, 2.1, 4.4, 5.3, 5.8], "x": [1, 2, 3, 4, 5, 6]}


@pytest.fixture
def d():
    return model_data().copy()


@pytest.fixture
def no_sampling(monkeypatch):
    def forbid():
        monkeypatch.setattr(fitting, "sample", lambda *_, **__: pytest.fail("it sampled"))

    return forbid


def values(fit):
    return fit.draws.values


def test_a_seed_decides_the_draws_whatever_the_cores(d):
    fits = [r.brm("yes ~ x + (1 | g)", d, "bernoulli", seed=3, cores=k) for k in (1, 2, 4)]
    assert all(np.array_equal(values(fit), values(fits[0])) for fit in fits)
    assert not np.array_equal(values(fits[0])[:, 0], values(fits[0])[:, 1])
    assert not np.array_equal(values(r.update(fits[0], seed=4)), values(fits[0]))


def test_without_a_seed_set_seed_decides(d):
    drawn = []
    for seed, cores in ((1, None), (1, 2), (2, None)):
        r.set_seed(seed)
        drawn.append(values(r.brm("y ~ x", d, cores=cores)))
    assert np.array_equal(drawn[0], drawn[1])
    assert not np.array_equal(drawn[0], drawn[2])


@pytest.mark.filterwarnings("ignore::rtwin.RWarning")
@pytest.mark.parametrize(
    ("arguments", "used"),
    [({"chains": 1}, 165), ({}, 321), ({"seed": 1}, 295), ({"cores": 2}, 0)],
)
def test_the_stream_moves_as_far_as_in_brms(d, arguments, used):
    """The counts of uniforms are those of brms 2.23 with rstan, after set.seed(5)."""
    r.set_seed(5)
    expected = r.runif(400)[used]
    r.set_seed(5)
    r.brm("y ~ 1", d, **({"iter": 200, "chains": 2} | arguments))
    assert r.runif(1) == expected


def test_a_saved_fit_comes_back_without_sampling(d, tmp_path, no_sampling):
    arguments = {"family": r.poisson(), "file": tmp_path / "fit.rds", "sample_prior": True}
    first = r.brm("count ~ poly(x, 2) + (1 | g)", d, **arguments)
    assert [path.name for path in tmp_path.iterdir()] == ["fit.brmsfit"]
    no_sampling()
    again = r.brm("count~poly(x,2)+(1|g)", d.assign(unused=1), **arguments, data_name="d")
    assert repr(again) == repr(first)
    assert np.array_equal(r.log_lik(again), r.log_lik(first))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"formula": "y ~ 0 + x"}, "formula"),
        ({"data": SMALL | {"x": [1, 2, 3, 4, 5, 6.000001]}}, "data"),
        ({"data": SMALL | {"y": SMALL["y"][::-1]}}, "data"),
        ({"data": pd.DataFrame(SMALL)[1:]}, "data"),
        ({"family": r.student()}, "family"),
        ({"prior": r.prior("normal(0, 1)")}, "priors"),
        ({"prior": r.prior("", lb=0)}, "priors"),
        ({"sample_prior": "yes"}, "priors"),
        ({"iter": 3000}, "settings"),
        ({"seed": 2}, "settings"),
    ],
)
@pytest.mark.filterwarnings("ignore::rtwin.RWarning")
def test_a_fit_saved_for_another_model_is_never_returned(tmp_path, capsys, change, reason):
    arguments = {"formula": "y ~ x", "data": SMALL, "seed": 1}
    file = tmp_path / "fit"
    r.brm(**arguments, file=file)
    if reason != "settings":
        with pytest.raises(r.RError, match=reason):
            r.brm(**arguments | change, file=file, file_refit="never")
    refit = r.brm(**arguments | change, file=file)
    assert f"its {reason} changed" in capsys.readouterr().err
    assert np.array_equal(values(refit), values(r.brm(**arguments | change)))


@pytest.mark.filterwarnings("ignore::rtwin.RWarning")
def test_a_fit_saved_in_version_1_still_opens(tmp_path, no_sampling):
    file = shutil.copy(RECORDINGS / "version_1.brmsfit", tmp_path)
    no_sampling()
    data = SMALL | {"g": list("aabbcc")}
    fit = r.brm(
        "y ~ x + (1 | g)", data, prior=r.prior("normal(0, 2)"), iter=120, warmup=100, file=file
    )
    with np.load(file) as archive:
        assert np.array_equal(r.as_draws_df(fit)["b_x"], archive["values"][1].ravel())


@pytest.mark.parametrize("content", [b"", b"my notes", pickle.dumps([1]), "truncated", "newer"])
def test_a_file_that_is_no_saved_fit_is_refused_and_kept(tmp_path, content):
    file, sample = tmp_path / "fit.brmsfit", RECORDINGS / "version_1.brmsfit"
    if content == "newer":
        with file.open("wb") as out:
            np.savez(out, header=np.frombuffer(b'{"format":"rtwin brmsfit","version":2}', np.uint8))
    else:
        file.write_bytes(sample.read_bytes()[:3000] if content == "truncated" else content)
    before = file.read_bytes()
    with pytest.raises(r.RError, match="cannot be read as a saved fit"):
        r.brm("y ~ x", SMALL, file=file)
    assert file.read_bytes() == before


def test_a_failed_save_keeps_the_old_file_and_the_new_fit(d, tmp_path, monkeypatch):
    r.brm("y ~ x", d, file=tmp_path / "fit")
    before = (tmp_path / "fit.brmsfit").read_bytes()

    def fill_the_disk(file, **_):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np, "savez", fill_the_disk)
    with pytest.warns(r.RWarning, match="No space left"):
        fit = r.brm("y ~ z", d, file=tmp_path / "fit")
    assert "b_z" in r.variables(fit)
    assert [path.read_bytes() for path in Path(tmp_path).iterdir()] == [before]


def test_update_keeps_what_is_not_changed(d):
    priors = r.c(r.prior("normal(0, 1)", coef="x"), r.prior("exponential(2)", "sigma"))
    fit = r.brm("y ~ x + z + (1 | g)", d, prior=priors, chains=2, control={"adapt_delta": 0.95})
    larger = d.assign(y=100 * d["y"])
    refit = r.update(fit, ". ~ . - x + f", newdata=larger, prior=r.prior("normal(0, 50)"))
    assert repr(refit.formula) == "y ~ z + (1 | g) + f "
    assert (refit.data_name, refit.settings.chains, refit.settings.adapt_delta) == (
        "larger",
        2,
        0.95,
    )
    # As in brms, even the old defaults stay.
    assert list(r.prior_summary(refit, all=False)["prior"]) == [
        "normal(0, 50)",
        "student_t(3, 4.1, 2.5)",
        "student_t(3, 0, 2.5)",
        "exponential(2)",
    ]
    with pytest.raises(r.RError, match="do not correspond"):
        r.update(fit, ". ~ . - x", prior=r.prior("normal(0, 1)", coef="x"))


def test_a_fit_keeps_its_own_copy_of_the_data(d):
    fit = r.brm("y ~ x + f", d)
    before = r.fitted(fit)
    d.loc[:, ["x", "y"]] = 0.0
    assert np.array_equal(r.fitted(fit), before)
    assert np.allclose(r.fitted(fit, fit.data), before)


def test_rows_with_na_are_dropped_with_brmss_warning(d):
    d.loc[[0, 5], "h"], d.loc[7, "size"], d.loc[9, "y"] = None, np.nan, np.nan
    with pytest.warns(r.RWarning, match="^Rows containing NAs were excluded from the model.$"):
        fit = r.brm("hits | trials(size) ~ gappy + (1 | h)", d, r.binomial())
    assert r.nobs(fit) == len(fit.data) == 91


def test_poor_sampling_is_reported(d):
    with warnings.catch_warnings(record=True, action="always") as caught:
        fit = r.brm("y ~ (1 | g)", d, iter=40, seed=1, control={"adapt_delta": 0.01})
        r.summary(fit)
    said = "\n".join(str(warning.message) for warning in caught)
    for words in ("divergent transitions", "largest R-hat", "Bulk Effective", "have not converged"):
        assert words in said
    with pytest.warns(r.RWarning) as caught:
        r.brm("y ~ x", d, control={"max_treedepth": 1})
    assert "exceeded the maximum treedepth" in str(caught[0].message)


def test_a_long_fit_shows_progress_and_stops_at_ctrl_c(d, monkeypatch, capsys):
    r.brm("y ~ 1", d)
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sampling, "_QUIET_SECONDS", 0.01)
    threads = threading.active_count()
    timer = threading.Timer(1.5, _thread.interrupt_main)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        r.brm("y ~ x + (x | g)", d, iter=10**9, warmup=100, thin=10**6)
    timer.join()
    time.sleep(0.05)
    assert threading.active_count() == threads
    assert "Sampling" in capsys.readouterr().err


P = r.prior


@pytest.mark.parametrize(
    ("formula", "arguments", "cause"),
    [
        ("y ~ X", {}, "'X' not found; did you mean 'x'"),
        ("y ~ (1 | school)", {}, "'school' not found"),
        ("~ x", {}, "Response variable is missing"),
        ("y ~ s(x)", {}, r"s\(\) terms are not implemented"),
        ("y ~ gp(x)", {}, r"gp\(\) terms"),
        ("y ~ z * mo(o)", {}, r"mo\(\) terms"),
        ("y ~ (1 | mm(g, h))", {}, r"mm\(\) terms"),
        ("y ~ (1 | p | g)", {}, "correlations across terms"),
        ("y ~ x:(1 | g)", {}, "part of an interaction"),
        ("y ~ (1 | g) + (x | g)", {}, "Duplicated group-level effects"),
        ("y | weights(w.pos) ~ x", {}, r"only trials\(\)"),
        ("y ~ __import__('os')", {}, "unexpected|could not find"),
        ("y ~ log(days)", {}, "'logdays' has infinite values"),
        ("log(days) ~ x", {}, "finite responses"),
        ("f ~ x", {}, "requires numeric responses"),
        ("cbind(y, x) ~ z", {}, "a single response"),
        ("y ~ x", {"family": "poisson"}, "integer responses"),
        ("I(count - 1) ~ x", {"family": "negbinomial"}, "greater than or equal to 0"),
        ("y ~ x", {"family": r.lognormal}, "greater than 0"),
        ("time ~ x", {"family": r.Beta()}, "smaller than 1"),
        ("f ~ x", {"family": r.bernoulli()}, "only two different values"),
        ("hits ~ x", {"family": r.binomial()}, "'trials' is required"),
        ("size | trials(hits) ~ x", {"family": r.binomial()}, "smaller than the number of events"),
        ("y | trials(size) ~ x", {}, "not supported for family 'gaussian'"),
        ("y ~ x", {"family": "cumulative"}, "'cumulative' is not implemented"),
        ("count ~ x", {"family": r.poisson("logit")}, "not a supported link"),
        (r.bf("y ~ x", "phi ~ x"), {}, "'phi' is not a valid distributional parameter"),
        ("y ~ x", {"prior": P("normal(0, 1)", coef="z")}, r"b_z ~ normal\(0, 1\)"),
        ("y ~ x", {"prior": P("lkj(2)", "cor")}, "do not correspond to any model parameter"),
        ("y ~ x", {"prior": P("normal(0, 1)") + P("normal(0, 2)")}, "Duplicated prior"),
        ("y ~ x", {"prior": P("horseshoe(1)")}, "is not implemented"),
        ("y ~ x", {"prior": P("normal(0)")}, "takes 2"),
        ("y ~ x", {"prior": P("normal(0, -1)")}, "must be positive"),
        ("y ~ x", {"prior": P("normal(0, s)")}, "must be numbers"),
        ("y ~ x", {"prior": P("exponential(1/5)", "sigma")}, "divide these as integers"),
        ("y ~ x", {"prior": P("beta(1, 1)", lb=2)}, "allows no value"),
        ("y ~ x", {"prior": "normal(0, 1)"}, "must come from set_prior"),
        ("y ~ x", {"sample_prior": "only"}, "no proper priors"),
        ("y ~ x", {"warmup": 2000}, "'warmup' must be"),
        ("y ~ x", {"chains": 0}, "'chains' must be"),
        ("y ~ x", {"control": {"adapt_delta": 1}}, "between 0 and 1"),
        ("y ~ x", {"control": {"metric": "dense_e"}}, "'metric' is not implemented"),
        ("y ~ x", {"stanvars": 1}, "'stanvars' is not implemented"),
        ("y ~ x", {"algorithm": "meanfield"}, "'algorithm' should be"),
        ("y ~ x", {"file": "no/such/folder/fit"}, "does not exist"),
    ],
)
def test_bad_input_is_named_before_sampling(d, no_sampling, formula, arguments, cause):
    no_sampling()
    with pytest.raises(r.RError, match=cause):
        r.brm(formula, d, **arguments)


def test_absurd_sizes_and_impossible_models_are_refused(d):
    with pytest.raises(r.RError, match="more than 8 GB"):
        r.brm("y ~ x", d, iter=10**9)
    with pytest.raises(r.RError, match="does not contain observations"):
        r.brm("y ~ x", d[:0])
    with pytest.raises(r.RError, match="Initialization failed"):
        r.brm("yes ~ 1", d, r.bernoulli("identity"), P("normal(0, 1)", "Intercept", lb=2))
