"""Port a piece of R, run both sides from one seed, and give what each did."""

import contextlib
import io
import warnings

import rtwin as r
from rtwin.graphics.devices import collecting
from rtwin.port.translate import Source, translate


def ported(r_oracle, code):
    """The Python for some R, and the gaps in it."""
    translation = translate(r_oracle, [Source(code)])
    return f"{translation.imports}\n{translation.pieces[0].code}", translation.pieces[0].gaps


def lines(text):
    return [line.rstrip() for line in text.splitlines()]


def python_outcome(python, seed=1):
    """The lines printed, and the next uniform, which tells where the stream stands."""
    printed, saved = io.StringIO(), r.options()
    r.set_seed(seed)
    try:
        with contextlib.redirect_stdout(printed), warnings.catch_warnings(), collecting():
            warnings.simplefilter("ignore")
            exec(python, {"__name__": "__main__"})
    finally:
        r.options(saved)
    return lines(printed.getvalue()), r.runif(1)


def r_outcome(r_oracle, code, seed=1):
    r_oracle.eval("rm(list = setdiff(ls(), 'seed')); set.seed(seed); rm(seed)", seed=seed)
    return lines(r_oracle.text(code)), r_oracle.eval("stats::runif(1)")
