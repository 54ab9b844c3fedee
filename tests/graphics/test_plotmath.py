import pytest

import rtwin as r
from rtwin.graphics import plotmath
from rtwin.graphics.labels import Math, as_labels

FORMS = [
    *(f"x {operator} y" for operator in plotmath._OPERATORS),
    *(f"`{name}`({', '.join('xy'[:count])})" for name, count in plotmath._FORMS),
    *(f"{name}(x[i], i == 1, n)" for name in plotmath._LARGE),
    *(f"{name}(alpha + x * 'a, b')" for name in plotmath._FONTS),
    " * ".join(plotmath._SYMBOLS),
    "x[i]^2 + x[i, j] + {x^2}^3 + x^y^z + {x[1]}[2] + sqrt(x, 3) + -x + f(x, y) + g()",
    "group('(', list(a, b), ']') * bgroup('{', atop(x, y), '') * group(lceil, x, rceil)",
    "phantom(0) + x ~~ y + ''^2 + bar(bar(X)[n]) + hat(paste('a', '')) + 1e-20 + TRUE",
    r"""paste(" !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~ é\n", x)""",
]


def test_every_form_can_be_drawn():
    r.plot_new()
    r.text(0.5, 0.5, r.expression(*FORMS))
    figure = r.current_figure()
    figure.draw_without_rendering()
    widths = [text.get_window_extent().width for text in figure.axes[0].texts]
    assert len(widths) == len(FORMS)
    assert min(widths) > 0


def test_translation():
    assert r.expression("hat(beta)[1]^2").label == r"{\hat{\mathrm{β}}}_{\mathrm{1}}^{\mathrm{2}}"
    assert r.expression("'just $ text'").label == "just $ text"


def test_values_are_filled_in_as_text_not_as_code():
    assert r.bquote("n == .(k + 1)", k=2).label == r.expression("n == 3").label
    assert r.expression("a * b", b="x^2").label == r.expression("a * 'x^2'").label
    assert r.expression("a * b", b=r.expression("x^2")).label == r.expression("a * x^2").label


@pytest.mark.parametrize("label", ["$5 to $10", r"$\frac$", r"a\$b$", "$"])
def test_dollars_in_strings_are_dollars(label):
    r.barplot([1], names_arg=label, main=label, legend_text=label)
    figure = r.current_figure()
    figure.draw_without_rendering()
    title = figure.axes[0].title
    assert title._preprocess_math(title.get_text()) == (label, False)


@pytest.mark.parametrize(
    ("source", "reason"), [("x +", "unexpected end"), ("symbol(a)", "not implemented")]
)
def test_bad_expression(source, reason):
    with pytest.raises(r.RError, match=reason):
        r.expression(source)


def test_expressions_mix_with_plain_labels():
    mu = r.expression("mu")
    mixed = r.c("mu", r.expression("a", "mu"), r.sapply([1, 2], lambda i: r.expression("mu")))
    assert as_labels(r.at(mixed, [1, 3, 5])) == ["mu", mu.label, mu.label]
    assert isinstance(as_labels(["mu", mu])[1], Math)
    assert as_labels(r.as_expression(r.RList([mu, 1, "mu"]))) == [mu.label, "1", "mu"]
