"""Whole plots: their coordinates, their pictures, and their arguments."""

import io

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from support.plot_gallery import GALLERY, INPUTS, Names

import rtwin as r

pytestmark = pytest.mark.filterwarnings("ignore:some notches")


def ink(picture):
    return np.asarray(Image.open(picture).convert("L")) < 200


def stray(ours, theirs):
    """The share of either picture's ink that lies over 4 pixels from any of the other's."""
    pairs = ((ours, theirs), (theirs, ours))
    return max((ndimage.distance_transform_edt(~b)[a] > 4).mean() for a, b in pairs)


def pictures(r_oracle, folder, r_code, python):
    variables = Names(r_oracle.eval(INPUTS))
    usr = r_oracle.eval(
        f"set.seed(2); png(path)\n{r_code}\n.u <- par('usr'); dev.off(); .u",
        path=str(folder / "r.png"),
    )
    r.set_seed(2)
    r.png(folder / "ours.png")
    exec(python, {}, variables)
    limits = r.par("usr")
    r.dev_off()
    return limits, usr, stray(ink(folder / "ours.png"), ink(folder / "r.png"))


@pytest.mark.parametrize("name", GALLERY)
def test_picture_is_like_rs(r_oracle, tmp_path, name):
    ours, theirs, apart = pictures(r_oracle, tmp_path, *GALLERY[name])
    assert apart < 0.1  # fonts differ, and so do labels that R takes from the code
    if name not in ("mosaic", "pairs", "dendrogram"):  # which leave nothing to draw in
        # R finds Tukey's quantile to fewer digits.
        assert ours == pytest.approx(theirs, rel=1e-7 if name == "tukey" else 1e-9)


def test_a_wrong_picture_is_noticed(r_oracle, tmp_path):
    assert pictures(r_oracle, tmp_path, "plot(x, y)", "plot(y, x)")[2] > 0.1


def test_par(r_oracle):
    r_oracle.eval("pdf(NULL)")
    for changes in (
        {},
        {"mfrow": (2, 2)},
        {"mfcol": (2, 3), "oma": (1, 2, 3, 4), "pty": "s", "lty": 2},
    ):
        r.par(changes)
        r.plot([1, 2])
        r.plot([1, 5], [3, 9])
        r_oracle.eval("par(as.list(a)); plot(1:2); plot(c(1, 5), c(3, 9))", a=changes or None)
        r_oracle.assert_same("par()", r.par(), absolute=1e-15)
        r_oracle.assert_same("grid(3, NULL)", r.grid(3, None))


def test_saved_parameters_restore(r_oracle, pages):
    before = r.par(no_readonly=True)
    r_oracle.assert_same("pdf(NULL); par(no.readonly = TRUE)", before)
    old = r.par(mfrow=(3, 3), mar=(1, 1, 1, 1), col="red")
    r.par(old)
    assert repr(r.par(no_readonly=True)) == repr(before)
    r.par(mfrow=(1, 2), cex=2)
    r.par(before)
    r.plot(1)
    r.plot(2)
    assert (len(pages), r.par("cex")) == (2, 1)


def test_curve_takes_its_range_as_in_r(r_oracle):
    r_oracle.assert_same("pdf(NULL); curve(sin)", r.curve(np.sin))
    r.plot([2, 30], [0, 1], log="x")
    r_oracle.assert_same(
        "plot(c(2, 30), 0:1, log = 'x'); curve(sqrt, add = TRUE)", r.curve(np.sqrt, add=True)
    )
    r_oracle.assert_same(
        "curve(exp, to = 3, xlim = c(-1, 5), n = 7)", r.curve(np.exp, to=3, xlim=(-1, 5), n=7)
    )


def test_data_are_copied_when_drawn():
    x = np.array([1.0, 2, 3])
    r.plot(x, x, type="l")
    x[:] = 0
    assert list(r.current_figure().axes[0].lines[0].get_ydata()) == [1, 2, 3]


def test_a_loop_of_calls_gives_the_picture_of_one_call(pages):
    x, colours = np.arange(50.0), np.arange(50) % 3 + 1
    r.plot(x, x, type="n")
    r.points(x, x, col=colours, cex=colours)
    r.segments(x, 0, x, x, lwd=colours)
    r.plot(x, x, type="n")
    for place, colour in zip(x, colours, strict=True):
        r.points(place, place, col=colour, cex=colour)
    for place, width in zip(x, colours, strict=True):
        r.segments(place, 0, place, place, lwd=width)
    assert pages[0].png() == pages[1].png()
    assert len(pages[1].figure().axes[0].collections) == 3


def test_dates_get_a_calendar():
    r.plot(
        np.arange("2001-01", "2006-01", dtype="datetime64[M]").astype("datetime64[D]"), range(60)
    )
    labels = [label.get_text() for label in r.current_figure().axes[0].get_xticklabels()]
    assert labels == ["2001", "2002", "2003", "2004", "2005", "2006"]


@pytest.mark.parametrize(
    "code",
    [
        "points([], []); lines([], []); segments([], [], [], []); text([], [], [])",
        "points([1, NA, 2], [1, 2, Inf], cex=[NA, 1, 2], col=[NA, 2], pch=[NA, 1])",
        "lines([1, 2], [1, 2], lty=0); lines([1, 2], [1, 2], lwd=0, lty=2); lines(1, 1, type='b')",
        "abline(h=[], v=NA); abline(0, 1, col=[1, 2], lty=['dashed', '1234'], lwd=NA)",
        "legend('top', ['a', expression('mu')], lty=[1, NA], pch=[NA, 1], fill=[NA, 2])",
        "axis(1, at=[]); axis(3, at=100); axis(2, labels=False, pos=2, tck=1); box('figure')",
        "plot([0, 1], log='y', ylim=(0, 1)); plot([1e-300, 1e300], log='y'); plot([1, 1 + 1e-15])",
        "legend('top', ['a', 'b'], lwd=[2, NA]); polygon([], []); rect([], [], [], [])",
        "barplot([1, NA, 0], density=[5, 0, NA]); barplot([0, 0]); hist([1, 1], labels=True)",
        "boxplot([1, 2], [NA], [5], log='y'); image([[1, NA], [1, 1]]); plot(ecdf(0))",
        "par(family='serif', bg='gray', xpd=NA); plot(1, main=['two', 'lines'], font_main=4)",
    ],
)
@pytest.mark.filterwarnings("ignore::rtwin.RWarning")
def test_what_is_accepted_can_be_drawn(pages, code):
    r.plot([1, 2, 3])
    exec(code, {}, Names(Inf=np.inf))
    assert all(ink(io.BytesIO(page.png(30))).any() for page in pages)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("lines([1, 2])", "plot.new has not been called yet"),
        ("plot([1, 2], [1, 2, 3])", "'x' and 'y' lengths differ"),
        ("plot([NA, NA])", "need finite 'ylim' values"),
        ("plot(1, xlim=1)", "invalid 'xlim' value"),
        ("plot(1, col='reddish')", "invalid color name 'reddish'"),
        ("plot(1, col=-1)", "must be >= 0"),
        ("plot(1, type='x')", "invalid plot type"),
        ("plot(1, type='l', lty='wavy')", "invalid line type"),
        ("plot(1, las=7)", 'graphical parameter "las"'),
        ("plot(1, lheight=2)", "not implemented"),
        ("plot(1, log='z')", "invalid"),
        ("plot(1); abline(NA, 1)", "must be finite"),
        ("plot(1); axis(1, at=[1, 2], labels=['a'])", "lengths differ"),
        ("plot(1); legend('middle', 'a')", "should be one of"),
        ("par(mfrow=(20, 20)); plot(1)", "figure margins too large"),
        ("par(mfrow=2)", 'graphical parameter "mfrow"'),
        ("curve(lambda x: 1)", "did not evaluate to an object of length 'n'"),
        ("hist([1], prob=True)", "write probability"),
        ("hist(['a'])", "'x' must be numeric"),
        ("barplot([1, 2, 3], names_arg=['a', 'b'])", "incorrect number of names"),
        ("contour([2, 1], [1, 2], [[1, 2], [3, 4]])", "increasing"),
        ("layout([1, 3])", "at least one reference"),
        ("rgb(2, 0, 0)", "color intensity 2"),
    ],
)
def test_errors_arise_at_the_call(code, reason):
    with pytest.raises(r.RError, match=reason):
        exec(code, {}, Names())


def test_an_unknown_parameter_warns():
    with pytest.warns(r.RWarning, match='"colour" is not a graphical parameter'):
        r.plot(1, colour="red")
