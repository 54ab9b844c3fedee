"""Factors, tables, data frames, dates and files."""

from case import Case

MEDIUM = (30, 100_000)
FIXED = (30, 30)
TABLE = "tab <- table(k, s)"
KEYS = "e <- data.frame(k = 1:10, z = rnorm(10))"
DAYS = "day <- as.Date('2020-01-01') + sample(3000, n, TRUE)"
PAIR = "p <- data.frame(id = paste0('r', 1:n), x)"
LOAD = "capture.output(tibble::glimpse(tibble::tribble(~a, 1)))"
FILE = "file <- tempfile()"


def same(function, arguments, r_name=None, **options):
    """A call whose arguments are written alike in both languages."""
    r_name = r_name or function.replace("_", ".")
    return Case(function, f"{r_name}({arguments})", f"r.{function}({arguments})", **options)


def shown(function, r, python, sizes=FIXED, **options):
    return Case(function, r, python, sizes, compare="text", **options)


def of_tibble(function, arguments, **options):
    """R's first call loads several packages, which is not what is timed."""
    call = f"tibble::{function}({arguments})"
    return same(function, arguments, f"tibble::{function}", r_setup=call, **options)


def reader(function, writing):
    return same(function, "file", sizes=MEDIUM, setup=f"{FILE}; {writing}")


CASES = [
    same("factor", "s"),
    same("factor", "k"),
    same("as_factor", "s"),
    same("ordered", "s"),
    same("as_ordered", "g"),
    *[same(name, "g", sizes=FIXED) for name in ("is_factor", "is_ordered", "levels", "nlevels")],
    Case("set_levels", "`levels<-`(h, c('N', 'Y'))", "r.set_levels(h, ['N', 'Y'])"),
    same("droplevels", "g"),
    same("relevel", "g, 'b'"),
    Case("reorder", "levels(reorder(g, x))", "r.levels(r.reorder(g, x))"),
    same("gl", "3, n"),
    same("interaction", "g, h"),
    same("cut", "x, 5"),
    shown("kable", "print(knitr::kable(d))", "r.print(r.kable(d))", (30, 5000)),
    *[Case("table", f"table({v})", f"r.table({v}={v})") for v in "skgb"],
    Case("table", "table(z)", "r.table(z=z)", setup="z <- round(x)"),
    Case("table", "table(g, h)", "r.table(g=g, h=h)"),
    Case("table", "table(d$s)", "r.table(d['s'])"),
    same("as_table", "m", sizes=FIXED),
    *[
        same(name, arguments, r_name, sizes=FIXED, setup=TABLE)
        for name, arguments, r_name in [
            ("is_table", "tab", None),
            ("prop_table", "tab", None),
            ("proportions", "tab, 1", None),
            ("margin_table", "tab, 1", None),
            ("marginSums", "tab, 2", None),
            ("addmargins", "tab", None),
        ]
    ],
    Case("xtabs", "xtabs(~ g + h, d)", "r.xtabs('~ g + h', d)"),
    Case("tapply", "tapply(x, g, mean)", "r.tapply(x, g, r.mean)"),
    Case("by", "by(x, g, mean)", "r.by(x, g, r.mean, data_name='g')"),
    Case("aggregate", "aggregate(x ~ g + h, d, mean)", "r.aggregate('x ~ g + h', d, r.mean)"),
    same("ave", "x, g"),
    same("split", "x, g"),
    same("split", "d, g"),
    same("unsplit", "parts, g", setup="parts <- split(x, g)"),
    same("stack", "parts", setup="parts <- split(x, g)"),
    same("merge", "d, e", setup=KEYS),
    same("data_frame", "x=x, k=k, s=s, g=g"),
    same("as_data_frame", "m"),
    same("is_data_frame", "d", sizes=FIXED),
    Case("expand_grid", "expand.grid(x, s[1:3])", "r.expand_grid(x, s[:3])"),
    of_tibble("tibble", "x=x, k=k, s=s, g=g"),
    of_tibble("as_tibble", "d"),
    Case(
        "tribble",
        "tibble::tribble(~a, ~b, 1, 2)",
        "r.tribble('~a', '~b', 1, 2)",
        FIXED,
        r_setup=LOAD,
    ),
    of_tibble("rownames_to_column", "d", sizes=MEDIUM),
    of_tibble("column_to_rownames", "p, 'id'", sizes=MEDIUM, setup=PAIR),
    Case("data", "get(data('mtcars'))", "r.data('mtcars')", FIXED),
    Case("subset", "subset(d, b)", "r.subset(d, b)"),
    Case("with_", "with(d, mean(x))", "r.with_(d, lambda d: r.mean(d['x']))"),
    Case("transform", "transform(d, z = y)", "r.transform(d, z=y)"),
    same("complete_cases", "d"),
    same("na_omit", "d", setup="d$x[2] <- NA"),
    same("I", "x"),
    same("head", "d"),
    same("head", "x"),
    same("tail", "d"),
    Case("at", "d[b, ]", "r.at(d, b, r.ALL)"),
    Case("at", "d[3, 'x']", "r.at(d, 3, 'x')"),
    Case("at", "d[, c('x', 's')]", "r.at(d, r.ALL, ['x', 's'])"),
    Case("assign_at", "`[<-`(d, 3, 'x', value = 1)", "r.assign_at(d, 3, 'x', value=1)"),
    Case("assign_element", "`$<-`(d, z, y)", "r.assign_element(d, 'z', value=y)"),
    same("rbind", "d, d"),
    same("cbind", "d, z=y"),
    same("make_names", "s", sizes=MEDIUM),
    same("make_unique", "s", sizes=MEDIUM),
    shown("print", "print(d)", "r.print(d)", (30, 5000)),
    shown("print", "print(g)", "r.print(g)", (30, 5000)),
    shown("print", "print(tb)", "r.print(tb)", MEDIUM, setup="tb <- tibble::as_tibble(d)"),
    shown("str", "str(d)", "r.str(d)", MEDIUM),
    shown("glimpse", "tibble::glimpse(d)", "r.glimpse(d)", MEDIUM, r_setup=LOAD),
    same("summary", "d"),
    same("summary", "g"),
    same("as_Date", "text", setup=f"{DAYS}; text <- format(day)"),
    same("weekdays", "day", setup=DAYS),
    same("months", "day", setup=DAYS),
    reader("read_csv", "write.csv(d, file)"),
    reader("read_csv2", "write.csv2(d, file)"),
    reader("read_table", "write.table(d, file)"),
    reader("read_delim", "write.table(d, file, sep = '\\t', row.names = FALSE)"),
    reader("read_delim2", "write.table(d, file, sep = '\\t', dec = ',', row.names = FALSE)"),
    reader("readLines", "write.csv(d, file)"),
    reader("scan", "write(x, file)"),
    reader("readRDS", "saveRDS(d, file)"),
    Case("load", "mget(load(file))", "r.load(file)", MEDIUM, f"{FILE}; save(x, g, file = file)"),
    Case(
        "save",
        "{ save(x, g, file = file); mget(load(file)) }",
        "r.save(x=x, g=g, file=file + '2') or r.load(file + '2')",
        MEDIUM,
        FILE,
    ),
    Case(
        "saveRDS",
        "{ saveRDS(d, file); file.exists(file) }",
        "r.saveRDS(d, file + '2') or r.file_exists(file + '2')",
        MEDIUM,
        FILE,
    ),
    *[
        same(name, "d", sizes=MEDIUM, compare="text")
        for name in ("write_csv", "write_csv2", "write_table")
    ],
    *[same(name, "'.'", sizes=FIXED) for name in ("file_exists", "dir_exists", "list_files")],
    Case("dir_create", "dir.create('.', FALSE)", "r.dir_create('.', False)", FIXED),
]
