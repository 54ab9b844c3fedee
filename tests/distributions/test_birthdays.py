import itertools

import pytest
from support.both_sides import BothSides
from support.kernel_forms import kernel_form  # noqa: F401

import rtwin as r


@pytest.mark.usefixtures("kernel_form")
def test_coincidences_agree_with_r(r_oracle):
    sides = BothSides(r_oracle)
    for classes, k in itertools.product([1, 2, 12, 365, 365.25, 1e4, 1e6], [1, 2, 3, 10]):
        for n in (0, 0.5, 1, 2, 2.5, 3, 22.7, 23, 88, 366, 2000):
            sides.call(r.pbirthday, n, classes, k)
        for p in (0, 1e-9, 0.01, 0.5, 0.99, 1 - 1e-9, 1) if k > 1 else ():
            sides.call(r.qbirthday, p, classes, k)
    sides.check()


@pytest.mark.parametrize("k", [2, 3, 5])
def test_names_are_kept_where_r_keeps_them(r_oracle, k):
    sides = BothSides(r_oracle)
    firsts = {r.pbirthday: (2, 23, 2000), r.qbirthday: (0, 1e-9, 0.1, 0.5, 0.99, 1)}
    for function, values in firsts.items():
        for x in values:
            for arguments in itertools.product((x, r.c(x=x)), (365, r.c(c=365)), (k, r.c(k=k))):
                sides.call(function, *arguments)
    sides.check()


def test_too_many_people_to_count_are_refused():
    with pytest.raises(r.RError, match="at most 4294967296"):
        r.qbirthday(0.5, 2.0**128)
    with pytest.raises(r.RError, match="at most 4294967296"):
        r.pbirthday(1e18, 2.0**128)


@pytest.mark.parametrize(
    "call",
    ["pbirthday(-1)", "pbirthday(Inf)", "pbirthday(NA)", "pbirthday(c(2, 3))", "qbirthday(NA)"],
)
def test_what_r_refuses_is_refused(r_oracle, call):
    assert r_oracle.eval(f"inherits(try({call}, silent = TRUE), 'try-error')")
    names = {name: getattr(r, name) for name in ("pbirthday", "qbirthday", "c", "NA", "Inf")}
    with pytest.raises(r.RError, match="must be"):
        eval(call, names)
