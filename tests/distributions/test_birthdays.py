import itertools

from support.both_sides import BothSides

import rtwin as r


def test_coincidences_agree_with_r(r_oracle):
    sides = BothSides(r_oracle)
    for classes, k in itertools.product([2, 12, 365, 1e4], [1, 2, 3, 10]):
        for n in (0, 1, 2, 3, 23, 88, 366, 2000):
            sides.call(r.pbirthday, n, classes, k)
        for p in (0, 0.01, 0.5, 0.99, 1) if k > 1 else ():
            sides.call(r.qbirthday, p, classes, k)
    sides.check()
