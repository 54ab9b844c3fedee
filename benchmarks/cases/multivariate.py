"""Distances, clusters, covariances and tables of several variables."""

from case import Case, same

ROWS = (100, 5000)  # m has a fifth as many rows
MODEL = {"options": {"model": True}}
COMPONENTS = {"r_setup": "p <- princomp(m)", "python_setup": "p = r.princomp(m)"}
DISTANCES = {"r_setup": "e <- dist(m)", "python_setup": "e = r.dist(m)"}
TREE = {"r_setup": "tree <- hclust(dist(m))", "python_setup": "tree = r.hclust(r.dist(m))"}

CASES = [
    same("cov_wt", "m", **MODEL),
    same("princomp", "m", (100, 100_000), **MODEL),
    same("loadings", "p", ROWS, **COMPONENTS, **MODEL),
    same("ginv", "m", package="MASS", **MODEL),
    same("rWishart", "n, 6, S", (3, 10_000), setup="S <- diag(3) + 0.5"),
    same("rowsum", "x, g"),
    same("data_matrix", "d"),
    same("ftable", "e", setup="e <- table(g, h, b)"),
    same("mantelhaen_test", "e", (100, 100_000), setup="e <- table(b, h, g)"),
    Case("dist", "as.vector(dist(m))", "np.asarray(r.dist(m))", ROWS),
    Case("dist", "print(e)", "r.print(e)", (30, 500), compare="text", **DISTANCES),
    Case(
        "as_dist",
        "as.vector(as.dist(square))",
        "np.asarray(r.as_dist(square))",
        ROWS,
        setup="square <- tcrossprod(m)",
    ),
    Case("hclust", "hclust(e)$merge", "r.hclust(e).merge", ROWS, **DISTANCES),
    Case("cutree", "cutree(tree, 3)", "r.cutree(tree, 3)", ROWS, **TREE),
    Case("kmeans", "kmeans(m, 3, 50)", "r.kmeans(m, 3, 50)", (100, 50_000)),
    Case(
        "mahalanobis",
        "mahalanobis(m, middle, S)",
        "r.mahalanobis(m, middle, S)",
        (100, 1_000_000),
        setup="middle <- colMeans(m); S <- cov(m)",
    ),
    Case(
        "cmdscale",
        "abs(cmdscale(e))",
        "abs(r.cmdscale(e))",
        (100, 2000),
        options={"model": True},
        **DISTANCES,
    ),
]
