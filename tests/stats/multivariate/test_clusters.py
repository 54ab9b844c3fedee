"""Distances and clusters, against R on seeded random points."""

import numpy as np
import pytest
from support.kernel_forms import kernel_form  # noqa: F401
from support.same_call import assert_same_text, same_call

import rtwin as r
from rtwin.core.results import console_lines

LINKS = ["complete", "single", "average", "ward.D", "ward.D2", "mcquitty", "median", "centroid"]


def points(seed, count, rows=(4, 25)):
    """Some have ties, and some have names."""
    rng = np.random.default_rng(seed)
    for i in range(count):
        x = rng.normal(size=(rng.integers(*rows), rng.integers(1, 5)))
        x = x.round() if i % 3 == 1 else x
        names = [[f"p{k}" for k in range(len(x))], [f"v{k}" for k in range(x.shape[1])]]
        yield i, rng, r.matrix(x, len(x), dimnames=r.RList(names)) if i % 2 else x


@pytest.mark.usefixtures("kernel_form")
@pytest.mark.parametrize(
    "method", ["euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski"]
)
def test_dist(r_oracle, method):
    for i, rng, x in points(1, 8, (2, 9)):
        if i > 4:
            x[rng.random(x.shape) < 0.2] = r.NA
        ours = r.dist(x, method, diag=i % 3 == 0, upper=i % 4 == 0, p=3)
        r_oracle.eval("d <- dist(x, method, i %% 3 == 0, i %% 4 == 0, 3)", x=x, method=method, i=i)
        r_oracle.assert_same("as.matrix(d)", r.as_matrix(ours))
        assert_same_text(r_oracle.text("d"), console_lines(ours))


def test_as_dist(r_oracle):
    for _, _, x in points(2, 4, (2, 7)):
        square = r.tcrossprod(x)
        assert_same_text(r_oracle.text("as.dist(m)", m=square), console_lines(r.as_dist(square)))


@pytest.mark.usefixtures("kernel_form")
@pytest.mark.parametrize("method", LINKS)
def test_hclust_and_cutree(r_oracle, method):
    for _, _, x in points(3, 12):
        tree = r.hclust(r.dist(x), method)
        r_oracle.eval(f'd <- dist(x); tree <- hclust(d, method = "{method}"); NULL', x=x)
        for name in ("merge", "height", "order", "labels"):
            r_oracle.assert_same(f"list(1, tree${name})", r.RList([1, tree[name]]), model=True)
        assert_same_text(r_oracle.text("tree"), console_lines(tree))
        r_oracle.assert_same("cutree(tree, 3)", r.cutree(tree, 3))
        r_oracle.assert_same("cutree(tree, 1:4)", r.cutree(tree, range(1, 5)))
        if (np.diff(tree.height) >= 0).all():
            r_oracle.assert_same("cutree(tree, h = 1.1)", r.cutree(tree, h=1.1))


@pytest.mark.usefixtures("kernel_form")
@pytest.mark.parametrize("algorithm", ["Hartigan-Wong", "Lloyd"])
def test_kmeans(r_oracle, algorithm):
    for i, rng, x in points(4, 36, (8, 60)):
        options = {"algorithm": algorithm, "nstart": [1, 4][i % 4 == 0], "iter_max": 30}
        data = {"x": x, "k": int(rng.integers(1, 6))}
        same_call(r_oracle, "kmeans", data, options, seed=i, model=True)


def test_kmeans_from_given_centres(r_oracle):
    x = r.as_matrix(r.data("iris").iloc[:, :4])
    for rows in ([0, 50, 100], [0, 1, 2, 3], [0, 0]):
        same_call(r_oracle, "kmeans", {"x": x, "centers": x[rows]}, {"iter_max": 1}, model=True)


def test_mahalanobis(r_oracle):
    for i, _, x in points(5, 8, (12, 20)):
        data = {"x": x[0] if i % 4 == 0 else x, "center": r.colMeans(x), "S": r.cov(x)}
        same_call(r_oracle, "mahalanobis", data, {"inverted": i > 5}, model=True)


def test_cmdscale(r_oracle):
    x = r.data("USArrests")
    ours = r.cmdscale(r.dist(x), 3, eig=True)
    r_oracle.assert_same("cmdscale(dist(USArrests), 3, eig = TRUE)", ours, model=True)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: r.hclust(np.eye(3)), "dist"),
        (lambda: r.hclust(r.dist([1, r.NA, 3])), "NA"),
        (lambda: r.cutree(r.hclust(r.dist([1, 2, 4])), 5), "between 1 and 3"),
        (lambda: r.kmeans([1, 1, 2], 3), "distinct"),
        (lambda: r.kmeans(r.data("iris"), 3), "real numbers"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(r.RError, match=cause):
        call()


@pytest.mark.usefixtures("kernel_form")
def test_every_cut_of_a_tree(r_oracle):
    x = np.random.default_rng(3).normal(size=(25, 2))
    ours = r.cutree(r.hclust(r.dist(x), "single"), range(1, 26))
    r_oracle.assert_same("cutree(hclust(dist(x), 'single'), 1:25)", ours, x=x)
