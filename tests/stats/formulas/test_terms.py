import random

import pytest
from support.model_data import assert_prints

import rtwin as r
from rtwin.core.lists import RList
from rtwin.stats.formulas.deparse import deparse, deparse_lines
from rtwin.stats.formulas.syntax import parse_expression, parse_formula
from rtwin.stats.formulas.terms import terms_of


def random_side(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(["a", "b", "c", "d", "e.f", "log(a)", "`g h`", "I(a + b)"])
    operator = rng.choice(["+", "+", "+", "*", ":", "/", "-", "%in%", "^", "()", "1"])
    left, right = random_side(rng, depth - 1), random_side(rng, depth - 1)
    special = {
        "^": f"({left})^{rng.randint(2, 3)}",
        "()": f"({left})",
        "1": f"({left} {rng.choice(['+ 0', '- 1', '+ 1', '+ offset(w)'])})",
    }
    return special.get(operator, f"{left} {operator} {right}")


def random_code(rng, depth):
    if depth == 0 or rng.random() < 0.1:
        atoms = ["x", "Sepal.Length", "a_long_name", "`a b`", "2", "1e5", "0.001", "3L", "TRUE"]
        return rng.choice([*atoms, "'it\\'s'", '"a\\"b"', "d$x", "d[, 1]", "d[['a']]", "NULL"])
    parts = [random_code(rng, depth - 1) for _ in range(4)]
    operator = rng.choice("+ + + - * / ^ : %in% %% %/% %*% | & || () f g - ! ==".split())  # noqa: SIM905
    special = {
        "()": f"({parts[0]})",
        "f": f"f({', '.join(parts)})",
        "g": f"stats::g({parts[0]}, na.rm={parts[1]})",
        "!": f"(!{parts[0]})",
        "==": f"(({parts[0]})==-({parts[1]}))",
    }
    return special.get(operator, f"{parts[0]}{operator}{parts[1]}")


def test_random_formulas_expand_as_in_r(r_oracle):
    rng = random.Random(1)
    texts = [f"y ~ {random_side(rng, 4)}" for _ in range(600)]
    expected = r_oracle.eval(
        """lapply(texts, function(f) { t <- terms(as.formula(f)); m <- attr(t, "factors")
             paste(c(attr(t, "term.labels"), attr(t, "intercept"), m[m > 0]), collapse = ";") })""",
        texts=texts,
    )
    for text, wanted in zip(texts, expected, strict=True):
        terms = terms_of(parse_formula(text))
        codes = [str(2 - flag) for term in terms.uses_contrasts for flag in term]
        assert ";".join([*terms.labels, str(int(terms.intercept)), *codes]) == wanted, text


def test_random_code_deparses_and_breaks_lines_as_in_r(r_oracle):
    rng = random.Random(2)
    texts = [random_code(rng, 4) for _ in range(500)]
    code = (
        'lapply(texts, function(x) paste(deparse(str2lang(x), backtick = TRUE), collapse = "\\n"))'
    )
    for text, wanted in zip(texts, r_oracle.eval(code, texts=texts), strict=True):
        assert "\n".join(deparse_lines(parse_expression(text))) == wanted, text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("y ~ a * b", ". ~ . - a:b"),
        ("y ~ a + b", "log(.) ~ .^2"),
        ("y ~ a + b", "~ . : c"),
        ("y ~ x + offset(w)", "~ . - 1 - x"),
        ("y ~ x", "~ . - 1 - x"),
        ("y ~ a + (1 | g)", "z ~ . + b"),
        ("~ a", "~ b + ."),
    ],
)
def test_update_simplifies_as_r_does(r_oracle, old, new):
    assert_prints(r_oracle, f"update({old}, {new})", r.update(old, new))


def test_formulas_as_values(r_oracle):
    names = [f"variable{i}" for i in range(14)]
    r_oracle.eval("v <- x", x=names)
    assert_prints(r_oracle, 'reformulate(v, "y", FALSE)', r.reformulate(names, "y", False))
    assert_prints(r_oracle, 'as.formula("y~a/b+I(x^2)")', r.as_formula("y~a/b+I(x^2)"))
    r_oracle.assert_same("all.vars(log(y) ~ a + b:a)", r.all_vars("log(y) ~ a + b:a"))


def test_the_syntax_of_brms_survives(r_oracle):
    texts = ["y|trials(n)~0+Intercept+(x||g)+(1|a/b)", "cbind(a,b)~`x 1`+x.2+(1+x|g:h)"]
    ours = RList(deparse(parse_formula(text)) for text in texts)
    r_oracle.assert_same("lapply(texts, function(f) deparse(as.formula(f)))", ours, texts=texts)


def test_thousands_of_terms_need_no_recursion():
    text = "y ~ " + " + ".join(f"x{i}" for i in range(3000))
    assert len(terms_of(parse_formula(text)).labels) == 3000
    assert deparse(parse_formula(text)) == text
    assert r.update(text, ". ~ . - x0").startswith("y ~ x1 + x2")


@pytest.mark.parametrize(
    ("text", "reason", "culprit"),
    [
        ("y ~ a + * b", "unexpected '\\*'", "*"),
        ("y ~ a b", "unexpected 'b'", "b"),
        ("y ~ a + 2", "only 0 and 1", "2"),
        ("y ~ a^b", "invalid power", "a^b"),
        ("y ~ a; b", "unexpected ';'", ";"),
        ("y + a", "no '~'", "y + a"),
        ("y ~ _a", "backticks", "_"),
        ("y ~ lgo(a)", 'could not find function "lgo"', "lgo(a)"),
        ("y ~ a + A", "object 'A' not found; did you mean 'a'", "A"),
        ("y ~ write.csv(a, 'f')", "could not find function", "write.csv(a, 'f')"),
    ],
)
def test_errors_underline_the_culprit(text, reason, culprit):
    with pytest.raises(r.RError, match=reason) as caught:
        r.model_frame(text, {"y": [1, 2], "a": [1, 2]})
    *_, source, marks = str(caught.value).split("\n")
    assert source[marks.index("^") : len(marks)] == culprit


def test_absurd_formulas_are_refused():
    with pytest.raises(r.RError, match="nested more than"):
        parse_formula("y ~ " + "(" * 5000 + "x" + ")" * 5000)
    with pytest.raises(r.RError, match="expands to more than"):
        terms_of(parse_formula("y ~ " + " * ".join(f"x{i}" for i in range(40))))
