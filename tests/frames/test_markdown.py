import pytest
from support.same_call import assert_same_text

import rtwin as r
from rtwin.core.results import console_lines

TABLES = [
    "head(iris)",
    "head(mtcars)",
    "airquality[4:7, ]",
    "VADeaths",
    "cbind(u = c(1.5, NA), v = c(1e6, 1e-9))",
    "table(mtcars$cyl, mtcars$am)",
    "table(cyl = mtcars$cyl)",
    "c(a = 1.25, b = 22)",
    "data.frame(s = c('a|b', NA, 'É'), b = c(TRUE, NA, FALSE), k = c(1L, NA, 1000000L))",
    "coef(summary(lm(dist ~ speed, cars)))",
]
OPTIONS = {
    "": {},
    "digits = 1": {"digits": 1},
    "align = 'c', caption = 'Cars'": {"align": "c", "caption": "Cars"},
    "row.names = FALSE, align = 'lr'": {"row_names": False, "align": "lr"},
    "row.names = TRUE": {"row_names": True},
    "format.args = list(big.mark = ',')": {"format_args": {"big.mark": ","}},
}


@pytest.mark.parametrize("table", TABLES)
def test_kable_prints_knitrs_text(r_oracle, table):
    x = r_oracle.eval(f"x <- {table}")
    for code, options in OPTIONS.items():
        if "cbind" in table and "row.names = TRUE" in code:
            continue  # knitr fails to show row names that a matrix lacks
        theirs = r_oracle.text(f"knitr::kable(x{', ' * bool(code)}{code})")
        assert_same_text(theirs, console_lines(r.kable(x, **options)), code)


def test_headers_must_fit_the_columns():
    with pytest.raises(r.RError, match="1 names for 2 columns"):
        r.kable(r.data("cars"), col_names=["a"])
