"""Tests that a series has no autocorrelation (Box and Pierce 1970; Ljung and Box 1978)."""

import numpy as np

from rtwin.core.conditions import RError, match_arg
from rtwin.core.levels import public
from rtwin.core.vectors import VectorLike, as_array, as_count, as_doubles
from rtwin.distributions.chi_squared import pchisq
from rtwin.stats.htests.htest import Htest
from rtwin.stats.smoothing.autocorrelation import acf


@public("close")
def Box_test(
    x: VectorLike, lag: int = 1, type: str = "Box-Pierce", fitdf: int = 0, *, data_name: str = "x"
) -> Htest:
    """The "Box-Pierce" or "Ljung-Box" test of the first ``lag`` autocorrelations."""
    is_ljung = match_arg(type, ("Box-Pierce", "Ljung-Box"), "type") == "Ljung-Box"
    values, lags = as_doubles(x), as_count(lag, "lag")
    if len(values) != len(as_array(x)):
        raise RError("x is not a vector or univariate time series")
    size = len(values)
    if not 0 < lags < size:
        raise RError("'lag' must be at least 1, and less than the length of the series")
    squares = acf(values, lags, plot=False).acf.ravel()[1:] ** 2
    weights = (size + 2) / (size - np.arange(1, lags + 1)) if is_ljung else 1
    statistic, df = size * float((weights * squares).sum()), float(lags - fitdf)
    return Htest(
        {
            "statistic": {"X-squared": statistic},
            "parameter": {"df": df},
            # As R does it, which gives 0 beyond 1e-16.
            "p.value": 1 - pchisq(statistic, df),
            "method": "Box-Ljung test" if is_ljung else "Box-Pierce test",
            "data.name": data_name,
        }
    )
