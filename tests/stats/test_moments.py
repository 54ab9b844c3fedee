import pytest
from support.kernel_forms import kernel_form  # noqa: F401
from support.samples import hard_vectors

import rtwin as r

pytestmark = [
    pytest.mark.usefixtures("kernel_form"),
    pytest.mark.filterwarnings("ignore::rtwin.RWarning"),
]


@pytest.mark.parametrize(
    ("code", "function"),
    [
        ("var(x)", r.var),
        ("sd(x)", r.sd),
        ("var(x, na.rm = TRUE)", lambda x: r.var(x, na_rm=True)),
        ("sd(x, TRUE)", lambda x: r.sd(x, True)),
        ("var(x, rev(x))", lambda x: r.var(x, x[::-1])),
        ("cor(x, rev(x))", lambda x: r.cor(x, x[::-1])),
        ("weighted.mean(x, seq_along(x) - 1)", lambda x: r.weighted_mean(x, range(len(x)))),
    ],
)
def test_vectors_have_rs_bits(r_oracle, code, function):
    xs = hard_vectors(3, 400)
    ours = r.RList(map(function, xs))
    r_oracle.assert_same(f"lapply(xs, function(x) {code})", ours, level="bits", xs=xs)


@pytest.mark.parametrize("function", ["cov", "cor"])
@pytest.mark.parametrize("method", ["pearson", "spearman", "kendall"])
@pytest.mark.parametrize("use", ["everything", "complete", "pairwise", "na.or", "all.obs"])
def test_matrices_have_rs_bits(r_oracle, function, method, use):
    for seed, absent in enumerate((0, 1, 3)):
        x = r_oracle.eval(
            """set.seed(seed)
            x <- cbind(a = rnorm(12), b = round(rnorm(12)), c = runif(12), d = 1, e = rexp(12))
            x[sample(60, absent)] <- NA
            x""",
            seed=seed,
            absent=absent,
        )
        for code, y in (("NULL", None), ("x[, 2:3]", x[:, 1:3]), ("x[, 1]", x[:, 0])):
            call = f"{function}(x, {code}, '{use}', '{method}')"
            if r_oracle.run(call).error:
                with pytest.raises(r.RError):
                    getattr(r, function)(x, y, use, method)
            else:
                r_oracle.assert_same(call, getattr(r, function)(x, y, use, method), level="bits")


def test_a_constant_warns():
    with pytest.warns(r.RWarning, match="standard deviation is zero"):
        r.cor([1, 1, 1], [1, 2, 3])


def test_lengths_must_agree():
    with pytest.raises(r.RError, match="incompatible dimensions"):
        r.cov([1, 2, 3], [1, 2])
