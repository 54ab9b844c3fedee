"""The twins of the models in tests/brms/models.R, and what brms said about them."""

import functools
import gzip
import json
from pathlib import Path

import numpy as np
import pandas as pd

import rtwin as r
from rtwin.brms.default_priors import model_priors
from rtwin.brms.fit import Brmsfit, Draws
from rtwin.brms.model import build_model
from rtwin.brms.settings import Settings

RECORDINGS = Path(__file__).parents[1] / "brms" / "recordings"
P = r.set_prior

MODELS = {
    "intercept": {"formula": "y ~ 1"},
    "slopes": {"formula": "reaction ~ days + (days | g)"},
    "linear": {
        "formula": "y ~ x * f + I(x^2) + log(w.pos) + o",
        "sample_prior": "yes",
        "prior": [
            P("normal(0, 2)"),
            P("cauchy(1, 0.5)", coef="x"),
            P("normal(2, 3)", "Intercept"),
            P("exponential(1)", "sigma"),
        ],
    },
    "crossed": {"formula": "yes ~ x + (1 | g) + (1 | h)", "family": r.bernoulli()},
    "distributional": {
        "formula": r.bf("y ~ x + (1 | g)", "sigma ~ x + (1 | h)"),
        "prior": P("normal(0, 0.5)", dpar="sigma"),
    },
    "student": {
        "formula": "heavy ~ 0 + Intercept + x + poly(z, 2)",
        "family": r.student(),
        "prior": P("student_t(4, 8, 2)", coef="Intercept"),
    },
    "binomial": {"formula": "hits | trials(size) ~ x + (x || g)", "family": r.binomial("probit")},
    "nested": {"formula": "count ~ x + offset(log(w.pos)) + (1 | g/h)", "family": r.poisson()},
    "negbinomial": {"formula": "spread ~ (x + gappy + f)^2 - x:f", "family": r.negbinomial()},
    "lognormal": {
        "formula": "time ~ 0 + f",
        "family": r.lognormal(),
        "prior": P("normal(0, 0.5)", lb=0.1) + P("gamma(2, 3)", "sigma", ub=0.7),
    },
    "beta": {"formula": r.bf("share ~ x", "phi ~ z"), "family": r.Beta()},
    "correlated": {
        "formula": "y ~ x + z + (x + z | g) + (1 | h)",
        "sample_prior": "yes",
        "prior": [
            P("normal(0, 3)"),
            P("lkj(2)", "cor"),
            P("exponential(2)", "sd", group="g"),
            P("lognormal(-1, 0.5)", "sd", group="g", coef="z"),
        ],
    },
    "prior_only": {
        "formula": "share ~ x + (x | g)",
        "family": r.Beta(),
        "sample_prior": "only",
        "prior": [
            P("double_exponential(1, 0.5)"),
            P("normal(0, 1)", "sd"),
            P("logistic(0, 1)", "Intercept"),
            P("weibull(2, 9)", "phi"),
        ],
    },
    "several": {
        "formula": r.bf(
            "heavy ~ x + (1 | h) + (0 + x | h)", "sigma ~ x + (1 | h) + (x | g)", "nu ~ 1"
        ),
        "family": r.student(),
        "sample_prior": "yes",
        "prior": [
            P("normal(0, 5)"),
            P("std_normal()", dpar="sigma"),
            P("chi_square(2)", "sd"),
            P("normal(0, 0.3)", "sd", dpar="sigma"),
        ],
    },
    "proportion": {
        "formula": "yes ~ 1",
        "family": r.bernoulli("identity"),
        "prior": P("beta(4, 9)", "Intercept", lb=0, ub=1),
    },
    "log_link": {
        "formula": "time ~ x + (1 | h)",
        "family": r.gaussian("log"),
        "prior": [P("constant(0.3)", "sd"), P("inv_gamma(3, 2)", "sigma")],
    },
}


def _decoded(value):
    if "dim" not in value:
        return value
    cells = np.array([r.NA if x is None else float(x) for x in value["cells"]])
    return cells.reshape(value["dim"], order="F"), value["dimnames"]


@functools.cache
def _read(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return json.load(file, object_hook=_decoded)


def recording(name):
    """An array is a pair of its cells and its dimnames."""
    return _read(RECORDINGS / f"{name}.json.gz")


@functools.cache
def model_data():
    columns = recording("data")["columns"]
    frame = pd.DataFrame({n: c[0] if isinstance(c, tuple) else c for n, c in columns.items()})
    frame["o"] = pd.Categorical(frame["o"], ["low", "mid", "high"], ordered=True)
    return frame


def model_and_priors(name, **changes):
    arguments = MODELS[name] | changes
    model = build_model(arguments["formula"], model_data(), arguments.get("family"))
    return model, model_priors(model, arguments.get("prior"))


def fit_with_brms_draws(name):
    """Our fit of the model, holding the few draws that brms's recorded answers came from."""
    few = recording(name)["few"]
    values, (_, _, names) = few["draws"]
    statistics = np.zeros((values.shape[1], len(values), 6))
    statistics[..., 4] = few["divergent"][0].T
    settings = Settings(*(int(few[key][0][0]) for key in ("chains", "iter", "warmup", "thin")), 1)
    draws = Draws(names, np.ascontiguousarray(values.T), statistics)
    return Brmsfit(*model_and_priors(name), settings, draws, "d")
