import warnings

import numpy as np
import pytest

import rtwin as r
from rtwin.graphics.shapes import Axis


def ranges(seed, count):
    """Ranges of every size and place: round, ragged, tiny and empty."""
    rng = np.random.default_rng(seed)
    scale = 10.0 ** rng.integers(-12, 13, count)
    low = rng.normal(size=count) * rng.choice([0, 1, 1, 10, 1000], count)
    width = rng.exponential(size=count) * rng.choice([0, 1e-6, 1, 1, 1, 10, 100], count)
    ends = np.column_stack([low, low + width])
    rounded = rng.random(count) < 0.5
    ends[rounded] = ends[rounded].round(1)
    return ends * scale[:, np.newaxis]


@pytest.mark.parametrize("n", [0, 1, 2, 5, 10, 37])
def test_pretty(r_oracle, n):
    ends = ranges(n, 500)
    ours = r.RList(r.pretty(pair, n) for pair in ends)
    r_oracle.assert_same("apply(ends, 1, pretty, n, simplify = FALSE)", ours, ends=ends, n=n)


def test_pretty_arguments(r_oracle):
    r_oracle.assert_same(
        "pretty(c(NA, 1, Inf, 15), high.u.bias = 2)", r.pretty([r.NA, 1, np.inf, 15], high_u_bias=2)
    )
    r_oracle.assert_same(
        "pretty(1001.1, shrink.sml = 0.2, min.n = 4)", r.pretty(1001.1, shrink_sml=0.2, min_n=4)
    )
    r_oracle.assert_same("pretty(c(0, 10), eps.correct = 1)", r.pretty([0, 10], eps_correct=1))
    assert len(r.pretty([r.NA])) == 0
    with pytest.raises(r.RError, match="at most"):
        r.pretty([0, 1], 1e9)


@pytest.mark.parametrize("style", ["r", "i"])
@pytest.mark.parametrize("log", ["", "x"])
def test_axis_limits_and_ticks(r_oracle, style, log):
    ends = ranges(7, 600)
    if log:
        rng = np.random.default_rng(8)
        powers = rng.normal(size=(600, 2)) * rng.choice([0.1, 0.5, 1, 3, 10], (600, 1))
        ends = np.sort(10 ** np.where(rng.random((600, 2)) < 0.2, powers.round(), powers))
    ends[::5] = ends[::5, ::-1].copy()
    ours = r.RList()
    for pair in ends:
        r.plot(pair, [0, 1], xlim=pair, xaxs=style, log=log)
        ours.append(r.RList([r.par("usr"), r.par("xaxp"), r.axis(1)]))
    code = """pdf(NULL); apply(ends, 1, simplify = FALSE, function(pair) {
      plot(pair, 0:1, xlim = pair, xaxs = style, log = log); list(par("usr"), par("xaxp"), axis(1))
    })"""
    r_oracle.assert_same(code, ours, model=True, ends=ends, style=style, log=log)


def test_tick_labels_are_those_in_rs_picture(r_oracle, pages):
    code = r"""path <- tempfile(); pdf(path, compress = FALSE, useKerning = FALSE)
    plot(pair, 0:1, yaxt = "n", ann = FALSE, log = log); dev.off()
    texts <- grep(" Tj$", readLines(path, warn = FALSE), value = TRUE, useBytes = TRUE)
    sub(".*[(](.*)[)] Tj", "\\1", texts)"""
    cases = [(pair, "") for pair in ranges(3, 25)]
    cases += [
        ((0, 1e5), ""),
        ((0, 2.5e5), ""),
        ((1, 1e5), "x"),
        ((0.01, 50), "x"),
        ((1e-4, 5e-4), ""),
    ]
    for pair, log in cases:
        r.plot(pair, [0, 1], yaxt="n", ann=False, log=log)
        drawn = [label.get_text() for label in r.current_figure().axes[0].get_xticklabels()]
        expected = r_oracle.eval(code, pair=np.array(pair, float), log=log)
        assert [label for label in drawn if label] == list(np.atleast_1d(expected))


def test_axis_labels_from_numbers_and_text(pages):
    r.plot([1, 2, 3], axes=False)
    assert list(r.axis(1, at=[3, 1, r.NA, 2], labels=[1e6, 31, 0, 0.5])) == [1, 2, 3]
    (axis,) = (shape for _, shape in pages[0].shapes if isinstance(shape, Axis))
    assert axis.labels == ["31", "0.5", "1e+06"]


def test_aspect_ratio(r_oracle):
    for asp in (0.2, 1, 3):
        r.plot([1, 5], [9, 2], asp=asp, ylim=(10, 0))
        code = "pdf(NULL); plot(c(1, 5), c(9, 2), asp = asp, ylim = c(10, 0)); par('usr')"
        r_oracle.assert_same(code, r.par("usr"), asp=asp)


def test_values_that_a_log_axis_cannot_show():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        r.plot([-1, 0, 1, 10], log="y")
    assert [str(w.message) for w in caught] == ["2 y values <= 0 omitted from logarithmic plot"]
    assert r.par("usr")[2:] == pytest.approx([-0.04, 1.04])
