"""Densities, distribution functions and quantiles against R, and against mpmath where R fails."""

import itertools
from math import inf

import numpy as np
import pytest
from distribution_grid import FAMILIES, PAGE, compare, relative_errors
from exact_distributions import exact_value, is_quantile, mp
from support.distribution_forms import in_both_forms
from support.kernel_forms import kernel_form  # noqa: F401

import rtwin as r

pytestmark = pytest.mark.filterwarnings("ignore::rtwin.RWarning")
interpreted = pytest.mark.parametrize("kernel_form", ["interpreted"], indirect=True)
TAILS = list(itertools.product([True, False], repeat=2))


def families(*compiled):
    return in_both_forms(FAMILIES, compiled_by_default=compiled, label=lambda f: f.label)


@families("norm", "t", "pois", "tukey")
def test_random_cases_agree_with_r(r_oracle, request, case, kernel_form):  # noqa: F811
    is_compiled = "compiled" in request.node.name
    if case.label == "tukey" and not is_compiled:
        r_oracle.assert_same("ptukey(3.1, 4, 20)", r.ptukey(3.1, 4, 20))
        return
    count = 150 if is_compiled else 20
    for kind in case.kinds:
        outcome = compare(r_oracle, case, kind, count, seed=2)
        assert outcome.failures == []
        assert outcome.cases == 4 * max(round(count * case.share), 2)
        assert len(outcome.r_less_accurate) < outcome.cases / 4


def test_the_grid_reports_a_small_error(r_oracle, monkeypatch):
    def wrong(*arguments, right=r.dchisq, **named):
        return right(*arguments, **named) * (1 + 1e-11)

    wrong.r_level = "close"
    monkeypatch.setattr(r, "dchisq", wrong)
    family = next(family for family in FAMILIES if family.label == "chisq")
    assert len(compare(r_oracle, family, "d", 4, seed=1).failures) > 8


def test_the_table_in_the_docs_lists_every_function():
    text = PAGE.read_text(encoding="utf-8")
    assert all(f"| `{kind}{f.name}`" in text for f in FAMILIES for kind in f.kinds)


def _rs_known_fault(function, x, parameters):
    """Edges where R gives NaN or nonsense and rtwin the limit, as the docs list them."""
    first, least, most = parameters[0], parameters.min(axis=0), parameters.max(axis=0)
    return {
        "pgamma": first == inf,
        "pchisq": first == inf,
        "pbeta": (x < 0) & ((least == 0) | (most == inf)),
        "df": x == inf,
        "qhyper": x == -inf,
        "dnbinom": (first == inf) | (most == 0),
        "qnbinom": most == inf,
        "dhyper": most == inf,
    }.get(function, np.zeros(x.size, bool))


EDGY = [f for f in FAMILIES if "ncp" not in f.label and f.label != "tukey"]


@in_both_forms(EDGY, compiled_by_default=(), label=lambda f: f.label)
def test_ends_and_bad_parameters_agree_with_r(r_oracle, case, kernel_form):  # noqa: F811
    values = [r.NA, -1, 0, 0.5, 1, 3.3] + [inf] * (case.name not in ("signrank", "wilcox"))
    points = [np.nan, -inf, -1, 0, 0.3, 1, 2, inf]
    x, *columns = np.array(list(itertools.product(points, *[values] * len(case.parameters)))).T
    for kind, log in itertools.product(case.kinds, [False, True]):
        name = kind + case.name
        kept = ~_rs_known_fault(name, x, np.array(columns))
        named = {key: column[kept] for key, column in zip(case.parameters, columns, strict=True)}
        named |= {"log": log} if kind == "d" else {"lower_tail": not log, "log_p": log}
        r_oracle.assert_same(
            f"suppressWarnings(do.call({name}, c(list(x), arguments)))",
            getattr(r, name)(x[kept], **named),
            absolute=1e-15,
            x=x[kept],
            arguments={key.rstrip("_").replace("_", "."): value for key, value in named.items()},
        )


STEPPED = {
    "binom": (10, 0.3),
    "pois": (7.5,),
    "nbinom": (2.5, 0.4),
    "geom": (0.2,),
    "hyper": (12, 17, 9),
    "signrank": (7,),
    "wilcox": (4, 5),
}


@interpreted
@pytest.mark.parametrize("name", STEPPED)
def test_quantiles_at_rs_own_steps(r_oracle, name, kernel_form):  # noqa: F811
    parameters, quantile = STEPPED[name], getattr(r, f"q{name}")
    for lower, log_p in TAILS:
        rest = ", ".join(map(str, parameters)) + f", lower.tail = lower, log.p = {int(log_p)}"
        steps = r_oracle.eval(f"p{name}(0:8, {rest})", lower=lower)
        # On the log scale R allows no rounding at all, so there its own last bits would decide.
        nudges = [0, 1e-12, -1e-12] + ([] if log_p else [2**-51, -(2**-51)])
        p = np.outer(np.add(1, nudges), steps).ravel()
        flags = {"lower_tail": lower, "log_p": log_p}
        for ours in (
            quantile(p, *parameters, **flags),
            [quantile(v, *parameters, **flags) for v in p],
        ):
            r_oracle.assert_same(f"suppressWarnings(q{name}(p, {rest}))", ours, p=p, lower=lower)


@interpreted
@pytest.mark.parametrize(
    ("family", "x", "parameters", "lower_tail"),
    [
        ("pois", 200, (0.1,), False),
        ("gamma", 1e7, (3.5, 1), False),
        ("gamma", 1e-3, (1e-9, 1), False),
        ("gamma", 1e8 + 5e3, (1e8, 1), True),
        ("gamma", 1e8 - 2e5, (1e8, 1), True),
        ("beta", 0.01, (5000, 2.5), True),
        ("beta", 0.2, (1e-8, 3), False),
        ("beta", 0.50001, (2**23, 2**23), False),
        ("binom", 3, (1e6, 0.5), True),
        ("t", -1e200, (4.5,), True),
        ("f", 1e5, (30, 4000), False),
        ("chisq ncp", 3000, (3, 5), False),
        ("chisq ncp", 1e-20, (40, 100), True),
        ("beta ncp", 0.999, (2, 9, 4), False),
        ("t ncp", -9, (20, 3), True),
        ("t ncp", 40, (30, 1), False),
    ],
)
def test_far_tails_agree_with_mpmath(family, x, parameters, lower_tail, kernel_form):  # noqa: F811
    name, flags = family.split()[0], {"lower_tail": lower_tail, "log_p": True}
    log_p = getattr(r, f"p{name}")(x, *parameters, **flags)
    assert log_p == pytest.approx(exact_value(family, "p", x, parameters, lower_tail, True), 1e-12)
    assert getattr(r, f"q{name}")(log_p, *parameters, **flags) == pytest.approx(x, 1e-11, abs=0)


def test_a_small_quantile_of_f_keeps_its_digits():
    x = r.qf(1e-25, 6.5, 364)
    assert is_quantile("f", x * (1 - 1e-13), x * (1 + 1e-13), 1e-25, (6.5, 364), True, False)


@in_both_forms(
    ["gamma", "lgamma", "factorial", "lfactorial", "digamma", "trigamma"],
    compiled_by_default=["digamma"],
)
def test_the_gamma_function_and_its_kin(r_oracle, case, kernel_form):  # noqa: F811
    random = np.random.default_rng(3)
    edges = [r.NA, np.nan, inf, 0, -1, -2, 1e-100, 172, 1e10]
    x = np.r_[edges, 1:30, random.uniform(-9, 9, 60), random.uniform(9, 170, 30)]
    function = getattr(r, case)
    r_oracle.assert_same(f"suppressWarnings({case}(x))", function(x), absolute=1e-15, x=x)
    assert not relative_errors([function(value) for value in x.tolist()], function(x), 0).any()


@in_both_forms(["beta", "lbeta", "choose", "lchoose"], compiled_by_default=[])
def test_functions_of_two_arguments(r_oracle, case, kernel_form):  # noqa: F811
    first = [r.NA, -7, -2.5, 0, 0.5, 1, 2, 4.3, 10, 52, 60.5, 1000, 1e6]
    a, b = np.array(list(itertools.product(first, [r.NA, -1, 0, 1, 2, 3, 4.6, 12, 35]))).T
    ours = getattr(r, case)(a, b)
    r_oracle.assert_same(f"suppressWarnings({case}(a, b))", ours, absolute=1e-15, a=a, b=b)


def test_whole_results_are_exact():
    assert [r.factorial(n) for n in range(23)] == [mp.factorial(n) for n in range(23)]
    assert r.choose(54, range(55)).tolist() == [mp.binomial(54, k) for k in range(55)]


@pytest.mark.parametrize("call", [lambda: r.psignrank(1, 1e6), lambda: r.pwilcox(1, 1e5, 1e5)])
def test_an_exact_table_past_the_limit_is_refused(call):
    with pytest.raises(r.RError, match="exact"):
        call()


def test_large_rank_sums_agree_with_r(r_oracle):
    r_oracle.assert_same("pwilcox(0:1600, 40, 40)", r.pwilcox(range(1601), 40, 40))
