from case import Case

ONE_VECTOR = "sum prod cumsum mean var sd median quantile IQR mad fivenum summary"
MARGINS = "rowSums colSums rowMeans colMeans cov cor"

CASES = [
    *(Case(name, f"{name}(x)", f"r.{name}(x)") for name in ONE_VECTOR.split()),
    *(Case(name, f"{name}(m)", f"r.{name}(m)") for name in MARGINS.split()),
    Case("sum", "sum(b)", "r.sum(b)"),
    Case("mean", "mean(b)", "r.mean(b)"),
    Case("mean", "mean(k)", "r.mean(k)"),
    Case("cumprod", "cumprod(v)", "r.cumprod(v)", setup="v <- exp(x / 100)"),
    Case("cor", "cor(x, y)", "r.cor(x, y)"),
    Case("cov2cor", "cov2cor(v)", "r.cov2cor(v)", setup="v <- cov(m)"),
    Case("weighted_mean", "weighted.mean(x, w)", "r.weighted_mean(x, w)"),
    Case("quantile", "quantile(x, 0.975)", "r.quantile(x, 0.975)"),
    Case("round", "round(x, 2)", "r.round(x, 2)"),
    Case("signif", "signif(x, 3)", "r.signif(x, 3)"),
    Case("print", "print(x)", "r.print(x)", sizes=(30, 50_000), compare="text"),
    Case("print", "print(m)", "r.print(m)", sizes=(30, 50_000), compare="text"),
]
