"""Cases for rtwin.base."""

from case import Case

LOOPED = (30, 100_000)  # for functions that call back, or make a string, for each element
FIXED = (30, 30)  # for those whose work does not depend on the size
SQUARE = "a <- crossprod(matrix(rnorm(20 * ceiling(sqrt(n))^2), ncol = ceiling(sqrt(n))))"
MATRICES = {"setup": SQUARE, "sizes": (30, 40_000), "options": {"model": True}}
NAMED = {"setup": "v <- setNames(x, paste0('v', seq_len(n)))", "sizes": LOOPED}
LABELLED = {"setup": "colnames(m) <- letters[1:5]; rownames(m) <- seq_len(nrow(m)); l <- m"}
LIST = {"setup": "l <- list(alpha = x, beta = s)"}


def alike(names, arguments, **details):
    """Calls whose arguments are written the same way in both languages."""
    return [
        Case(name, f"{r_name(name)}({arguments})", f"r.{name}({arguments})", **details)
        for name in names.split()
    ]


def r_name(name):
    return (
        name if name in ("seq_len", "seq_along", "rep_len") else name.rstrip("_").replace("_", ".")
    )


def infix(left, right, **symbols):
    return [
        Case(name, f"{left} {symbol} {right}", f"r.{name}({left}, {right})")
        for name, symbol in symbols.items()
    ]


def setter(name, arguments, **details):
    return Case(
        f"set_{name}", f"`{r_name(name)}<-`({arguments})", f"r.set_{name}({arguments})", **details
    )


CASES = [
    *alike("exp expm1 sin cos tan atan sinh cosh tanh asinh abs sign floor ceiling trunc", "x"),
    *alike("log log1p log2 log10 sqrt asin acos atanh", "u"),
    *alike("acosh", "k"),
    *alike("Re Im Mod as_complex zapsmall identity storage_mode", "x"),
    *alike("sQuote dQuote", "s", sizes=LOOPED),
    *alike("match_arg", "'me', e", setup="e <- c('mean', 'sum')", sizes=FIXED),
    *alike("simplify2array", "l", setup="l <- list(x, y)"),
    *alike("exp log sqrt floor", "2.5", sizes=FIXED),
    *alike("max min range which_max which_min cummax cummin diff rev sort order rank", "x"),
    *alike("is_unsorted is_na anyNA is_nan is_finite is_infinite as_integer as_array", "x"),
    *alike("unique duplicated anyDuplicated tabulate rle as_numeric as_double as_logical", "k"),
    *alike("unique sort", "s", sizes=LOOPED),
    *alike("any all which", "b"),
    *alike("c append pmax pmin atan2 identical all_equal list", "x, y"),
    *alike("cbind rbind", "x = x, y = y"),
    *alike("cbind", "m, 1"),
    *alike("rbind", "m, m"),
    *alike("c max", "1.5, 2, 3", sizes=FIXED),
    *alike("c", "lower = 1.5, upper = 2", sizes=FIXED),
    *alike("match is_element union intersect setdiff setequal", "k, top", setup="top <- 5:15"),
    *alike("match", "x, y"),
    *alike("length seq_along NROW NCOL typeof mode class_ is_null is_numeric is_integer", "x"),
    *alike("is_double is_logical is_character is_list is_function is_atomic is_vector", "x"),
    *alike("isTRUE isFALSE", "n", sizes=FIXED),
    *alike("dim nrow ncol t is_matrix is_array as_vector drop aperm row col diag", "m"),
    *alike("lower_tri upper_tri", "m"),
    *alike("scale crossprod norm", "m", options={"model": True}),
    *alike("dimnames rownames colnames row_names attributes", "l", **LABELLED),
    *alike("names unname as_list", "v", **NAMED),
    *alike("unlist lengths", "l", setup="l <- list(x, y)"),
    *alike("as_matrix", "e", setup="e <- d[1:3]"),
    *alike("unclass", "g"),
    *alike("numeric double integer logical character seq_len", "n"),
    *alike("vector", "'numeric', n"),
    *alike("seq", "0, n, by = 0.5"),
    *alike("rep", "x, 3"),
    *alike("rep rep_len", "0, n"),
    *alike("matrix", "x, ncol = 5"),
    *alike("array", "x, e", setup="e <- c(5, 2, n / 10)"),
    *alike("setNames", "x, s", sizes=LOOPED),
    *alike("inherits", "x, 'factor'"),
    *alike("attr", "m, 'dim'"),
    *alike("structure", "x, unit = 'm'"),
    *alike("replace", "x, b, 0"),
    *alike("ifelse", "b, x, y"),
    *alike("xor", "b, e", setup="e <- x > 0"),
    *alike("findInterval", "x, e", setup="e <- c(-1, 0, 1)"),
    *alike("combn", "n, 2", sizes=(10, 400)),
    *alike("outer kronecker", "x, y", sizes=(30, 1000)),
    *alike("sweep", "m, 2, e", setup="e <- colMeans(m)"),
    *alike("solve det chol svd isSymmetric tcrossprod qr_solve", "a", **MATRICES),
    *alike("chol2inv", "a", **MATRICES | {"setup": f"{SQUARE}; a <- chol(a)"}),
    *alike("backsolve forwardsolve", "a, a", **MATRICES),
    *alike("eigen", "a", setup="a <- cov(m)", sizes=FIXED, options={"model": True}),
    *alike("qr", "m", sizes=LOOPED, options={"model": True}),
    *[
        Case(
            name,
            f"{r_name(name)}(q{more})",
            f"r.{name}(q{more})",
            LOOPED,
            setup="e <- rnorm(nrow(m))",
            r_setup="q <- qr(m)",
            python_setup="q = r.qr(m)",
            options={"model": True},
        )
        for name, more in (("qr_Q", ""), ("qr_R", ""), ("qr_coef", ", e"))
    ],
    *alike("format formatC as_character toString", "x", sizes=LOOPED),
    *alike("prettyNum", "x", sizes=(30, 10_000)),
    *alike("nchar nzchar toupper tolower trimws basename noquote", "s", sizes=LOOPED),
    *alike("paste paste0 file_path", "s, k", sizes=LOOPED),
    *alike("paste", "'run', n", sizes=FIXED),
    *alike("sprintf", "'%s: %5.2f', s, x", sizes=LOOPED),
    *alike("sprintf", "'n is %d', n", sizes=FIXED),
    *alike("substr substring", "s, 2, 3", sizes=LOOPED),
    *alike("startsWith endsWith strsplit", "s, 'r'", sizes=LOOPED),
    *alike("strrep", "s, 2", sizes=LOOPED),
    *alike("chartr", "'a-c', 'A-C', s", sizes=LOOPED),
    *alike("grepl grep regexpr gregexpr", "'[aeiou]r', s", sizes=LOOPED),
    *alike("sub gsub", "'[aeiou]', '_', s", sizes=LOOPED),
    *alike("cat", "x", sizes=LOOPED, compare="text"),
    *alike("writeLines", "s", sizes=LOOPED, compare="text"),
    *alike("do_call", "'rbind', l", setup="l <- replicate(n, runif(3), FALSE)", sizes=LOOPED),
    *infix("x", "y", add="+", subtract="-", multiply="*", divide="/", less="<", greater=">"),
    *infix("k", "5", equal="==", not_equal="!=", less_equal="<=", greater_equal=">="),
    *infix("k", "3", mod="%%", intdiv="%/%", is_in="%in%"),
    *infix("w", "x", power="^"),
    *infix("b", "b", and_="&", or_="|"),
    *infix("1", "n", colon=":"),
    Case("not_", "!b", "r.not_(b)"),
    Case("negate", "-x", "r.negate(x)"),
    Case("and_then", "NA && n < 0", "r.and_then(r.NA, lambda: n < 0)", FIXED),
    Case("or_else", "NA || n > 0", "r.or_else(r.NA, lambda: n > 0)", FIXED),
    Case("condition", "if (n > 0) 1 else 2", "1 if r.condition(n > 0) else 2", FIXED),
    Case("matmul", "a %*% a", "r.matmul(a, a)", **MATRICES),
    Case("at", "x[3]", "r.at(x, 3)", FIXED),
    Case("at", "x[k]", "r.at(x, k)"),
    Case("at", "x[b]", "r.at(x, b)"),
    Case("at", "m[, 2]", "r.at(m, r.ALL, 2)"),
    Case("at", "m[-1, ]", "r.at(m, -1, r.ALL)"),
    Case("at", "l[2, 'c']", "r.at(l, 2, 'c')", FIXED, **LABELLED),
    Case("at", "v['v7']", "r.at(v, 'v7')", **NAMED),
    Case("element", "l[['beta']]", "r.element(l, 'beta')", FIXED, **LIST),
    Case("field", "l$alpha", "r.field(l, 'alpha')", FIXED, **LIST),
    Case("assign_at", "`[<-`(x + 0, b, 0)", "r.assign_at(x, b, value=0)"),
    Case("assign_at", "`[<-`(x + 0, k, y)", "r.assign_at(x, k, value=y)"),
    Case("assign_element", "`[[<-`(l, 'z', 1)", "r.assign_element(l, 'z', value=1)", FIXED, **LIST),
    Case("assign_field", "`$<-`(l, 'z', 1)", "r.assign_field(l, 'z', value=1)", FIXED, **LIST),
    setter("names", "x, s", sizes=LOOPED),
    setter("length", "x, 40", sizes=FIXED),
    setter("dim", "x, e", setup="e <- c(5, n / 5)"),
    setter("colnames", "m, e", setup="e <- letters[1:5]"),
    setter("rownames", "m, e", setup="e <- paste0('r', seq_len(nrow(m)))", sizes=LOOPED),
    setter("row_names", "m, e", setup="e <- paste0('r', seq_len(nrow(m)))", sizes=LOOPED),
    setter("dimnames", "m, e", setup="e <- list(NULL, letters[1:5])"),
    setter("attributes", "x, e", setup="e <- list(dim = c(5L, n %/% 5L))"),
    setter("storage_mode", "m, 'integer'"),
    Case("Negate", "Negate(is.na)(x)", "r.Negate(r.is_na)(x)"),
    setter("diag", "m, 0"),
    setter("attr", "x, 'unit', 'm'"),
    Case("lapply", "lapply(x, function(v) v + 1)", "r.lapply(x, lambda v: v + 1)", LOOPED),
    Case("sapply", "sapply(x, function(v) v + 1)", "r.sapply(x, lambda v: v + 1)", LOOPED),
    Case(
        "sapply",
        "sapply(x, function(v) c(a = v, b = -v))",
        "r.sapply(x, lambda v: r.c(a=v, b=-v))",
        LOOPED,
    ),
    Case("vapply", "vapply(x, function(v) -v, 0)", "r.vapply(x, lambda v: -v, 0)", LOOPED),
    Case("replicate", "replicate(n, n + 1)", "r.replicate(n, lambda: n + 1)", LOOPED),
    Case(
        "mapply", "mapply(function(p, q) p * q, x, y)", "r.mapply(lambda p, q: p * q, x, y)", LOOPED
    ),
    Case("Map", "Map(function(p, q) p * q, x, y)", "r.Map(lambda p, q: p * q, x, y)", LOOPED),
    Case("Reduce", "Reduce(function(p, q) p + q, x)", "r.Reduce(lambda p, q: p + q, x)", LOOPED),
    Case("Filter", "Filter(function(v) v > 0, x)", "r.Filter(lambda v: v > 0, x)", LOOPED),
    Case("Vectorize", "Vectorize(function(v) -v)(x)", "r.Vectorize(lambda v: -v)(x)", LOOPED),
    Case("apply", "apply(m, 1, max)", "r.apply(m, 1, r.max)", LOOPED),
    Case("apply", "apply(m, 2, mean)", "r.apply(m, 2, r.mean)"),
    Case("inverse_rle", "inverse.rle(e)", "r.inverse_rle(e)", setup="e <- unclass(rle(k))"),
    Case(
        "regmatches",
        "regmatches(s, regexpr('[aeiou].', s))",
        "r.regmatches(s, r.regexpr('[aeiou].', s))",
        LOOPED,
    ),
]
