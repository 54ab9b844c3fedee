"""What the bodies of simulation loops do, on integers, logicals, names, NA and distinct strings."""

from case import Case

MEDIUM = (30, 100_000)
FIXED = (30, 30)
MORE = """
v <- c(a = 1.5, b = 2, c = 3); one <- v[2]; z <- replace(x, 2, NA); tab <- table(k)
ids <- paste0('id', sample(n)); digits <- as.character(round(x, 2)); p <- matrix(u[1:9], 3)
"""


def case(function, r, python, sizes=MEDIUM):
    return Case(function, r, python, sizes, setup=MORE)


def of(argument, names, sizes=MEDIUM):
    return [
        case(name, f"{name.replace('_', '.')}({argument})", f"r.{name}({argument})", sizes)
        for name in names.split()
    ]


def in_place(index, value, target="x"):
    python = f"r.assign_at({target}, {index}, value={value}, in_place=True)"
    r_index = index.replace("r.ALL", "")
    return case("assign_at", f"{{{target}[{r_index}] <- {value}; {target}}}", python, FIXED)


CASES = [
    *of("k", "cumsum mean var abs diff sqrt exp rev range sort"),
    *of("b", "cumsum mean as_integer"),
    *of("z", "is_na abs"),
    *of("v", "sum max exp sqrt which_max cumsum rev", FIXED),
    *of("one", "as_numeric abs log", FIXED),
    *of("tab", "max sum names", FIXED),
    *of("ids", "nchar toupper unique sort"),
    *of("digits", "as_numeric"),
    *of("k, 5", "pmin c"),
    *of("2.5, 1", "pmax", FIXED),
    *of("k, k", "c"),
    *of("i=k, j=k", "cbind"),
    *of("s, 'a'", "c"),
    *of("b, k, 0", "ifelse"),
    *of("ids, 3, 4", "substr"),
    *of("ids, ids", "match"),
    case("mean", "mean(z, na.rm = TRUE)", "r.mean(z, na_rm=True)"),
    case("greater", "z > 0", "r.greater(z, 0)"),
    case("greater", "k > 2.5", "r.greater(k, 2.5)"),
    case("less", "one < 0.05", "r.less(one, 0.05)", FIXED),
    case("equal", "s == 'ash'", "r.equal(s, 'ash')"),
    case("equal", "g == 'a'", "r.equal(g, 'a')"),
    case("add", "k + k", "r.add(k, k)"),
    case("add", "v + v", "r.add(v, v)", FIXED),
    case("multiply", "one * 2", "r.multiply(one, 2)", FIXED),
    case("multiply", "p * v", "r.multiply(p, v)", FIXED),
    case("divide", "tab / n", "r.divide(tab, n)", FIXED),
    case("power", "x ^ 2", "r.power(x, 2)"),
    case("at", "v[2]", "r.at(v, 2)", FIXED),
    case("at", "x[-1]", "r.at(x, -1)"),
    case("at", "x[-k]", "r.at(x, -k)"),
    case("at", "p[2, 3]", "r.at(p, 2, 3)", FIXED),
    case("at", "m[k %% 5 + 1, ]", "r.at(m, k % 5 + 1, r.ALL)"),
    case("element", "v[[2]]", "r.element(v, 2)", FIXED),
    case("condition", "if (one > 1) 1 else 2", "1 if r.condition(one > 1) else 2", FIXED),
    in_place("3", "one"),
    in_place("3", "n"),
    in_place("2, 3", "0.5", "p"),
    in_place("2, r.ALL", "v", "p"),
]
