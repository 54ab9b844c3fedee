"""Indexing, assignment and binding on data frames."""

import pytest
from support.frames import same

import rtwin as r

INDICES = [
    ("2", "2"),
    ("-1", "-1"),
    ('c("k", "k")', '["k", "k"]'),
    ('"nothing"', '"nothing"'),
    ("2, ", "2, ALL"),
    (", 2", "ALL, 2"),
    (", 9", "ALL, 9"),
    (", 5, drop = FALSE", "ALL, 5, drop=False"),
    ("b, ", "b, ALL"),
    ("c(2, 2, 9, 1), 4:6", "[2, 2, 9, 1], range(4, 7)"),
    ("-(1:2), -1", "[-1, -2], -1"),
    ("6:1, ", "range(6, 0, -1), ALL"),
    ("0, ", "0, ALL"),
    (", 0", "ALL, 0"),
    ('3, "s"', '3, "s"'),
    ('c(1, 4), "f"', '[1, 4], "f"'),
    ('1, "day"', '1, "day"'),
]
CALLS = [
    *[(f"d[{a}]", f"r.at(d, {b})") for a, b in INDICES],
    ("d[c(TRUE, FALSE)]", "r.at(d, [True, False])"),
    ("d[f, 1:2]", "r.at(d, f, [1, 2])"),
    ("d[1, , drop = TRUE]", "r.at(d, 1, ALL, drop=True)"),
    ('mt[c("Hornet 4 Drive", "Dat", "Maz"), ]', 'r.at(mt, ["Hornet 4 Drive", "Dat", "Maz"], ALL)'),
    ('d[4:6, ]["5", ]', 'r.at(d[3:], "5", ALL)'),
    ("mt[mt > 100]", "r.at(mt, mt > 100)"),
    ("mt[cbind(1:2, 2:3)]", "r.at(mt, np.array([[1, 2], [2, 3]]))"),
    (
        "cbind(e, k, `a b` = 1, m = cbind(x, y))",
        'r.cbind(e, k=k, **{"a b": 1}, m=r.cbind(x=x, y=y))',
    ),
    ("cbind(z = 1:5, mt, mt)", 'r.cbind(r.Tag("z", range(1, 6)), mt, mt)'),
    ("cbind(tb, e)", "r.cbind(tb, e)"),
    ("cbind(e, mt)", "r.cbind(e, mt)"),
    ("rbind(d, d)", "r.rbind(d, d)"),
    ("rbind(tb, tb[2, ])", "r.rbind(tb, tb[1:2])"),
    ("rbind(d[1:2, ], d[2:3, ], d[1, 6:1])", "r.rbind(d[:2], d[1:3], d.iloc[:1, ::-1])"),
    ("rbind(d[3:4, ], d[1:2, ])", "r.rbind(d[2:4], d[:2])"),
    ("rbind(a = e[2:3, ], b = e[5, ], c = e[1:2, ])", "r.rbind(a=e[1:3], b=e[4:5], c=e[:2])"),
    (
        "rbind(mt, mt[1, ], 1:4, total = colSums(mt))",
        "r.rbind(mt, mt[:1], range(1, 5), total=r.colSums(mt))",
    ),
    (
        'rbind(e, list(1, "z"), list(g = "q", y = NA), NULL)',
        'r.rbind(e, [1, "z"], {"g": "q", "y": NA}, None)',
    ),
    ('rbind(e, c(1, "z"))', 'r.rbind(e, ["1", "z"])'),
    ('rbind(list(1, "z"), e)', 'r.rbind([1, "z"], e)'),
    (
        'rbind(d[5], data.frame(f = c("z", "a")), data.frame(f = factor("k")))',
        'r.rbind(d[["f"]], r.data_frame(f=["z", "a"]), r.data_frame(f=r.factor("k")))',
    ),
    ('rbind(d[5], "new")', 'r.rbind(d[["f"]], "new")'),
    ("rbind(data.frame(), e, e[0, ])", "r.rbind(r.data_frame(), e, e[:0])"),
    ("rbind(data.frame(), c(1, 2))", "r.rbind(r.data_frame(), [1, 2])"),
    ('rbind(e[0, ], list(a = 1, b = "z"))', 'r.rbind(e[:0], {"a": 1, "b": "z"})'),
    ("rbind(e[0, ], e[0, ])", "r.rbind(e[:0], e[:0])"),
    ("rbind(as.data.frame(m), m)", "r.rbind(r.as_data_frame(m), m)"),
    ("rbind(e, mt)", "r.rbind(e, mt)"),
    ("rbind(e, d[1:2])", "r.rbind(e, d.iloc[:, :2])"),
    ("`$<-`(d, z, 1:2)", 'r.assign_element(d, "z", value=range(1, 3))'),
    ("`$<-`(d, z, 1:4)", 'r.assign_element(d, "z", value=range(1, 5))'),
    ("`$<-`(tb, k, NULL)", 'r.assign_element(tb, "k", value=None)'),
    ("`$<-`(d, z, NULL)", 'r.assign_element(d, "z", value=None)'),
    ("`[[<-`(e, 1, value = f)", "r.assign_element(e, 1, value=f)"),
    ("`[[<-`(e, 2, 1, value = 0)", "r.assign_element(e, 2, 1, value=0)"),
]
ASSIGNMENTS = [
    ("d[2, 1] <- 7", "d, 2, 1, value=7"),
    ("d[2, 2] <- 0.5", "d, 2, 2, value=0.5"),
    ("d[1, ] <- NA", "d, 1, ALL, value=NA"),
    ('d[1:2, "f"] <- "mid"', 'd, [1, 2], "f", value="mid"'),
    ('d[1, "f"] <- "new"', 'd, 1, "f", value="new"'),
    ('d[2, "x"] <- "text"', 'd, 2, "x", value="text"'),
    ('d[2:3, "z"] <- c("p", "q")', 'd, [2, 3], "z", value=["p", "q"]'),
    ("d[8, ] <- d[1, ]", "d, 8, ALL, value=d[:1]"),
    ("d[b, 1] <- 0", "d, b, 1, value=0"),
    ("d[y > 100, 1] <- 0", "d, y > 100, 1, value=0"),
    (
        "d[1:2] <- lapply(d[1:2], as.character)",
        "d, [1, 2], value=r.lapply(d.iloc[:, :2], r.as_character)",
    ),
    ('d[c("x", "b")] <- NULL', 'd, ["x", "b"], value=None'),
    ("d[, 7] <- y", "d, ALL, 7, value=y"),
    ("d[, 9] <- y", "d, ALL, 9, value=y"),
    ('e[7, ] <- list(1, "z")', 'e, 7, ALL, value=[1, "z"]'),
    ('e[c("p", "q")] <- list(1, k)', 'e, ["p", "q"], value=[1, k]'),
    ("e[is.na(e)] <- 0", "e, e.isna(), value=0"),
    ('mt["new", ] <- 1:4', 'mt, "new", ALL, value=range(1, 5)'),
    ("mt[6, 2] <- 1", "mt, 6, 2, value=1"),
    ("mt[1:2, 2:3] <- matrix(1:4, 2)", "mt, [1, 2], [2, 3], value=np.array([[1, 3], [2, 4]])"),
    ("mt[1:2, 2:3] <- 1:3", "mt, [1, 2], [2, 3], value=range(1, 4)"),
    ("mt[mt > 100] <- NA", "mt, mt > 100, value=NA"),
    ("mt[] <- 0", "mt, value=0"),
    ("tb[2, 1] <- 7", "tb, 2, 1, value=7"),
]


@pytest.mark.parametrize(("r_code", "python_code"), CALLS)
def test_calls(r_oracle, r_code, python_code):
    same(r_oracle, r_code, python_code)


def test_a_tibble_neither_drops_nor_keeps_row_names(r_oracle):
    for r_indices, python_indices in INDICES:
        same(r_oracle, f"tb[{r_indices}]", f"r.at(tb, {python_indices})")


@pytest.mark.parametrize(("r_code", "arguments"), ASSIGNMENTS)
def test_assignments(r_oracle, r_code, arguments):
    same(r_oracle, f"{{ {r_code}; {r_code.partition('[')[0]} }}", f"r.assign_at({arguments})")


@pytest.mark.parametrize(
    ("code", "part"),
    [
        ("cars[1:2, ]", lambda d: r.at(d, range(1, 3), r.ALL)),
        ("cars[, 1:2]", lambda d: r.at(d, r.ALL, range(1, 3))),
        ("head(cars, 3)", lambda d: r.head(d, 3)),
        ("subset(cars, speed < 8)", lambda d: r.subset(d, lambda d: d.speed < 8)),
        ("cbind(head(cars), z = 1)", lambda d: r.cbind(r.head(d), z=1)),
        ("rbind(head(cars), head(cars))", lambda d: r.rbind(r.head(d), r.head(d))),
        ("rbind(head(cars), cars[7, ])", lambda d: r.rbind(r.head(d), r.at(d, 7, r.ALL))),
        ("na.omit(cars)", r.na_omit),
        ("unique(head(cars))", lambda d: r.unique(r.head(d))),
    ],
)
def test_picked_rows_keep_their_numbers_as_names(r_oracle, code, part):
    r_oracle.assert_same(f"rowSums({code})", r.rowSums(part(r.data("cars"))))
